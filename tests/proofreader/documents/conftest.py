import pytest

from seqdemo import Spacer
from seqdemo.cli import build_parser


@pytest.fixture
def space(spacer, capfdbinary, monkeypatch, tmp_path):
    """Runs the command in this process and in an empty folder: (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Spacer, "load", lambda model: spacer)

    def command(*arguments, binary=False):
        args = build_parser().parse_args(["space", *map(str, arguments)])
        status = args.run(args)
        out, err = capfdbinary.readouterr()
        return status, out if binary else out.decode(), err.decode()

    return command
