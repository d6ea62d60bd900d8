import argparse
from pathlib import Path

from seqdemo.terminal import note, run_command
from train import data
from train.data.sources import SOURCES


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m train.data",
        description=data.__doc__,
        epilog="GITHUB_MIRROR names a server to use instead of https://github.com.",
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"{' or '.join(SOURCES)} (default: both)")
    add("--out", type=Path, default=Path("data"), metavar="FOLDER", help="(default: data)")
    args = parser.parse_args()
    for name in args.names:  # with `choices`, Python 3.11 refuses an empty list
        if name not in SOURCES:
            parser.error(f"NAME must be {' or '.join(SOURCES)}, not {name!r}")
    for name in args.names or SOURCES:
        data.prepare(name, args.out)
        note(f"The {name.title()} files are in {args.out}.")


if __name__ == "__main__":
    run_command(main)
