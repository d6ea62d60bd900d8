"""The options of `seqdemo space`, and what they imply."""

import os
import stat
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from seqdemo.cli.options import MODEL_HELP
from seqdemo.languages import LANGUAGES
from seqdemo.proofreader.documents.formats import FORMATS
from seqdemo.proofreader.gaps.kinds import KINDS
from seqdemo.terminal import number

STDIN = Path("-")

# The options that a settings file may hold too, with their types there. None of them writes a file.
# They have no default here, so that None tells that the command line leaves them to the file.
SPACER_SETTINGS = {  # these go to Spacer.space
    "keep-spaces": bool,
    "reset-spaces": bool,
    "words": str,
    "threshold": float,
    "min-confidence": float,
    "ignore": list,
}
SETTINGS = SPACER_SETTINGS | {
    "model": str,
    "encoding": str,
    "column": list,
    "all-columns": bool,
    "exclude": list,
    "language": str,
}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="PATH", help="files and folders; default: stdin")
    add("--model", metavar="M", help=MODEL_HELP)

    add = parser.add_argument_group("spacing").add_argument
    add("--keep-spaces", action=BooleanOptionalAction, help="only add spaces, never remove one")
    add(
        "--reset-spaces",
        action=BooleanOptionalAction,
        help="ignore the typed spaces between words, as from OCR or speech",
    )
    add("--words", type=Path, metavar="FILE", help="names and terms, one a line, spaced as wanted")
    add("--threshold", type=number(float, 0, 1), help="higher gives fewer spaces; default: 0.5")
    add(
        "--min-confidence",
        type=number(float, 0, 1),
        metavar="P",
        help="make only changes that are at least this sure; the default depends on the text",
    )
    add(
        "--ignore",
        action="append",
        choices=KINDS,
        metavar="KIND",
        help=f"leave this kind of gap as typed; repeatable: {', '.join(KINDS)}",
    )
    add("--unwrap", action="store_true", help="rejoin hard-wrapped lines, as from a PDF or OCR")

    add = add_reading_options(parser).add_argument
    add("--changed", metavar="REV", help="only the lines that differ from this git revision")
    add("--skip-unchosen", action="store_true", help="skip tables and JSON with no chosen column")

    group = parser.add_argument_group("results (default: the spaced text or document, on stdout)")
    add = group.add_mutually_exclusive_group().add_argument
    add("-o", "--output", metavar="PATH", help="write to this file, or into this folder")
    add("--in-place", action="store_true", help="replace each file that changes")
    add("--check", action="store_true", help="list the changes; exit 1 if any, and 2 on an error")
    add = group.add_mutually_exclusive_group().add_argument
    add("--diff", action="store_true", help="print the changes as a unified diff")
    add("--json", action="store_true", help="print the changes as JSON, with their reasons")
    add("--report", choices=("github", "sarif"), help="print the changes as annotations, or SARIF")
    add("--tags", action="store_true", help="print each character's tag: 1 if a space follows")
    add = group.add_argument
    add("--track-changes", action="store_true", help="in a DOCX, make each fix a tracked change")
    add("--language", choices=LANGUAGES, help="of the reasons and Word's comments; default: en")


def add_reading_options(parser: ArgumentParser) -> Any:
    """Those that `seqdemo terms` has too. Returns their group."""
    group = parser.add_argument_group("reading")
    add = group.add_argument
    add("--no-settings", action="store_true", help="don't read seqdemo.toml or pyproject.toml")
    add("--exclude", action="append", metavar="GLOB", help="skip, as in .gitignore; repeatable")
    add("--format", metavar="F", help=f"default: by extension. One of {', '.join(FORMATS)}")
    add("--encoding", metavar="E", help="such as cp949; default: detected")
    add = group.add_mutually_exclusive_group().add_argument
    add("--column", action="append", metavar="NAME", help="a column or JSON key; repeatable")
    add("--all-columns", action="store_true", default=None, help="every column or key")
    return group


def check_of(*paths: Path) -> Namespace:
    """The options of `seqdemo space --check PATH…`."""
    parser = ArgumentParser()
    add_options(parser)
    return parser.parse_args(["--check", *map(str, paths)])


def prints_result(args: Namespace) -> bool:
    return not (args.output or args.in_place or args.check or args.diff or args.json or args.report)


def is_stdout(path: Path) -> bool:
    """`space a.txt >> a.txt` would read its own output without end, as would `< a.txt`."""
    output = os.fstat(sys.stdout.fileno())
    if not stat.S_ISREG(output.st_mode) or not (path == STDIN or os.path.exists(path)):
        return False
    return os.path.samestat(os.fstat(0) if path == STDIN else path.stat(), output)
