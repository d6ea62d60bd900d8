"""A run loses nothing, lays nothing open, and its status tells the truth."""

import json
import os
import random
import signal
import stat
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from seqdemo import InputError, Spacer
from seqdemo.cli import main
from seqdemo.proofreader.documents import FORMATS, read
from tests.helpers import ROOT, SENTENCES
from tests.proofreader.documents.repository import FIXED, SLIP, git, write
from tests.proofreader.documents.samples import docx, hwpx, run, xlsx

CUE = "00:00:01{0}000 --> 00:00:02{0}000"
# For each format, a file that holds two sentences.
AROUND = {
    "text": "{}\r\n\t{}".format,
    "csv": '번호,말\n1,{}\n2,"{}"\n'.format,
    "tsv": "번호\t말\n1\t{}\n2\t{}\n".format,
    "xlsx": lambda a, b: xlsx([["말"], [a], [b]]),
    "json": lambda a, b: json.dumps({"말": [a, b]}),
    "jsonl": '{{"말": "{}"}}\n{{"말": "{}"}}\n'.format,
    "markdown": "# {}\n\n- **{}** `a b`\n".format,
    "mdx": "import A from 'a'\n\n<A>{}</A>\n\n{} {{a}}\n".format,
    "ipynb": lambda a, b: json.dumps(
        {"nbformat": 4, "cells": [{"cell_type": "markdown", "source": [f"{a}\n", "\n", b]}]}
    ),
    "po": 'msgid "a"\nmsgstr "{}"\n\nmsgid "b"\nmsgstr ""\n"{}\\n"\n'.format,
    "html": "<p>{} <b>{}</b></p>".format,
    "srt": f"1\n{CUE.format(',')}\n{{}}\n<i>{{}}</i>\n".format,
    "vtt": f"WEBVTT\n\n{CUE.format('.')}\n{{}}\n{{}}\n".format,
    "smi": "<SAMI><BODY><SYNC Start=1><P>{}<br>{}</BODY></SAMI>".format,
    "ass": "[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,{}\\N{}\n".format,
    "docx": lambda a, b: docx(f"<w:p>{run(a[:5])}{run(a[5:])}</w:p><w:p>{run(b)}</w:p>"),
    "hwpx": lambda *both: hwpx(
        "".join(f"<hp:p><hp:run><hp:t>{one}</hp:t></hp:run></hp:p>" for one in both)
    ),
}
# The chances that a space is dropped, and that one is typed after another character.
SLOPPINESS = [(0, 0), (1, 0), (0.2, 0), (0.2, 0.05), (0.6, 0.2), (0, 1)]


def sloppy_sentence(rng):
    dropped, added = rng.choice(SLOPPINESS)
    return "".join(
        " " * (rng.random() >= dropped) if one == " " else one + " " * (rng.random() < added)
        for one in rng.choice([*SENTENCES, SLIP])
    ).strip()


@pytest.mark.parametrize("seed", range(3))
def test_after_in_place_a_check_passes(space, seed):
    assert AROUND.keys() == FORMATS.keys()
    rng = random.Random(seed)
    for format, around in AROUND.items():
        extension = FORMATS[format].extensions.split()[0]
        write({f"0.{extension}": around(SLIP, SLIP)})
        for number in range(1, 4):
            write({f"{number}.{extension}": around(sloppy_sentence(rng), sloppy_sentence(rng))})
    status, out, _ = space(".", "--all-columns", "--in-place", "--json")
    assert status == 0
    assert len({one["file"] for one in json.loads(out) if one["file"][0] == "0"}) == len(AROUND)
    assert space(".", "--all-columns", "--check")[:2] == (0, "")


def test_every_format_takes_the_loss_of_several_spaces(space):
    old, new = "저는   대학생  입니다.", "저는 대학생입니다."
    for format, around in AROUND.items():
        extension = FORMATS[format].extensions.split()[0]
        write({f"old/a.{extension}": around(old, old), f"new/a.{extension}": around(new, new)})
    assert space("old", "--all-columns", "--reset-spaces", "--in-place")[0] == 0
    for path in Path("old").iterdir():
        fixed, expected = (
            read(one.read_bytes(), one.name, all_columns=True).text
            for one in (path, Path("new", path.name))
        )
        assert fixed == expected, path


@pytest.mark.parametrize("named", [".", "docs/a.md"])
@pytest.mark.parametrize("other", ["b.md", ".github/b.md", ".github/ISSUE_TEMPLATE/b.yml"])
def test_a_heading_that_another_file_links_to_stays(space, named, other):
    write({"docs/a.md": f"# {SLIP}\n\n{SLIP}\n", other: "[a](/docs/a.md#이것을-바꿀수-있습니다)"})
    if named != ".":  # as pre-commit names it. The link is then outside the run
        git("init", "-q")
    status, _, err = space(named, "--in-place")
    assert status == 0 and err.startswith("note: docs/a.md:1:")
    assert Path("docs/a.md").read_text("utf-8") == f"# {SLIP}\n\n{FIXED}\n"
    assert space(named, "--check")[:2] == (0, "")


def meanwhile(monkeypatch, action):
    """Do something while the Spacer is at work."""

    def space(*arguments, real=Spacer.space, **options):
        action()
        return real(*arguments, **options)

    monkeypatch.setattr(Spacer, "space", space)


@pytest.mark.parametrize("how", [["--in-place"], ["-o", "a.txt"], ["--in-place", "--unwrap"]])
def test_an_edit_that_is_saved_during_the_run_stays(space, monkeypatch, how):
    write(["a.txt"])
    meanwhile(monkeypatch, lambda: write({"a.txt": SLIP.replace("이것", "저것")}))
    status, _, err = space("a.txt", *how)
    assert status == 1 and "a.txt changed while" in err
    assert Path("a.txt").read_text("utf-8").startswith("저것") and os.listdir() == ["a.txt"]


def test_python_too_spares_an_edit_a_deletion_and_the_word_list(spacer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(["a.txt", "names.txt"])
    with pytest.raises(InputError, match="would overwrite"):
        spacer.space_file("a.txt", "names.txt", words=Path("names.txt"))
    with pytest.raises(InputError, match="can't be named"):
        spacer.space_file("a.txt", "a.docx")
    result = spacer.space_file("a.txt", "a.txt")
    result.save("a.txt")
    write({"a.txt": "new"})
    with pytest.raises(InputError, match="changed while"):
        result.save("a.txt")
    meanwhile(monkeypatch, Path("names.txt").unlink)
    with pytest.raises(InputError, match="changed while"):
        spacer.space_file("names.txt", "names.txt")
    assert os.listdir() == ["a.txt"] and Path("a.txt").read_text() == "new"


@pytest.mark.skipif(os.name != "posix", reason="needs permissions")
def test_a_result_is_as_private_as_its_source(space, spacer):
    write(["in/mine/a.md", "in/b.md"])
    Path("in/mine").chmod(0o700)
    Path("in/b.md").chmod(0o400)
    assert space("in", "-o", "out/put")[0] == space("in/b.md", "-o", "c.md")[0] == 0
    spacer.space_file("in/b.md", "d.md")
    modes = [
        stat.S_IMODE(os.stat(name).st_mode)
        for name in ("out/put/mine", "out/put/b.md", "c.md", "d.md")
    ]
    assert modes == [0o700, 0o600, 0o600, 0o600]


@pytest.mark.parametrize(("how", "status"), [(["--check"], 1), (["--in-place", "--diff"], 0)])
def test_the_work_is_finished_after_the_reader_has_left(tmp_path, how, status):
    write({"a.md": SLIP, "b.csv": "a,b", "c.md": SLIP}, tmp_path)
    reading, writing = os.pipe()
    os.close(reading)  # as `2>&1 | head` does
    command = [sys.executable, "-m", "seqdemo", "space", tmp_path, *how]
    done = subprocess.run(command, stdout=writing, stderr=writing, cwd=ROOT)
    os.close(writing)
    assert done.returncode == status
    assert (tmp_path / "c.md").read_text("utf-8") == (SLIP if status else FIXED)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("kill", ["SIGTERM", "SIGHUP"])
def test_a_kill_leaves_no_temporary_file(tmp_path, kill):
    script = (
        "import os, pathlib, signal, sys; from seqdemo.proofreader.documents import saving;"
        f"signal.signal(signal.{kill}, signal.SIG_DFL);"
        f"os.fsync = lambda _: signal.raise_signal(signal.{kill});"
        "saving.write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    write({"a.md": "old"}, tmp_path)
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "a.md"], cwd=ROOT)
    assert done.returncode == -getattr(signal, kill)
    assert os.listdir(tmp_path) == ["a.md"] and (tmp_path / "a.md").read_text() == "new"


def status_of(*arguments):
    with pytest.raises(SystemExit) as end:
        main(["space", *arguments])
    return end.value.code


@pytest.mark.usefixtures("space")
def test_a_check_exits_with_1_for_findings_and_2_for_errors(monkeypatch):
    write({"slip.md": SLIP, "good.md": FIXED, "bad.docx": b"PK"})
    assert [status_of(name, "--check") for name in ("good.md", "slip.md", ".")] == [0, 1, 2]
    for wrong in (["missing.md"], ["--words", "missing.txt"], ["--format", "pdf"], ["--tags"]):
        assert status_of("slip.md", *wrong, "--check") == 2
        assert status_of("slip.md", *wrong, "-o", "out") == 1
    meanwhile(monkeypatch, lambda: 1 / 0)  # a bug of ours is no finding either
    assert status_of("good.md", "--check") == 2


@pytest.mark.usefixtures("space")
@pytest.mark.parametrize("how", [[], ["--in-place"]])
@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_gives_one_line(monkeypatch, capfdbinary, how, error):
    write(["a.txt"])
    meanwhile(monkeypatch, Mock(side_effect=error))
    assert status_of("a.txt", *how) == 1
    [line] = capfdbinary.readouterr().err.decode().splitlines()
    assert line.startswith("error: ") and "isn't enough memory" in line
