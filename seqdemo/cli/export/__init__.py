"""`seqdemo export`."""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from seqdemo.cli.options import MODEL_HELP
from seqdemo.errors import ModelError, writing_to
from seqdemo.terminal import note

SUMMARY = "write a model as one file for Keras or ONNX Runtime, and print the lines that use it"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    add(
        *("-o", "--output"),
        required=True,
        type=Path,
        metavar="FILE",
        help="NAME.keras for any model, or NAME.onnx for a spacer",
    )
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def run(args: Namespace) -> None:
    from seqdemo.cli.export.files import FORMATS
    from seqdemo.proofreader.documents.saving import write_atomically
    from seqdemo.store.find import open_model

    out = args.output.expanduser()
    if out.suffix not in FORMATS:
        raise ModelError(f"Can't export to {out}: its name must end in {' or '.join(FORMATS)}.")
    check_destination(out, overwrite=args.overwrite)
    folder = open_model(args.model)
    content, lines = FORMATS[out.suffix](folder, out)
    check_destination(out, overwrite=args.overwrite)  # a file may have appeared meanwhile
    write_atomically(out, content)
    note(f"Wrote {len(content) / 1e6:.2f} MB to {out}.")
    if folder.config.task == "spacing":
        note("It is the network alone, without the judge or the rules of `seqdemo space`.")
    print(lines, end="")


def check_destination(out: Path, *, overwrite: bool) -> None:
    if out.is_dir():
        raise ModelError(f"{out} is a folder. Choose a new name.")
    if os.path.lexists(out) and not overwrite:
        raise ModelError(f"{out} already exists. Choose a new name, or pass --overwrite.")
    with writing_to(out.parent):
        tempfile.TemporaryFile(dir=out.parent).close()
