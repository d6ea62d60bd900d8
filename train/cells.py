"""Find a text model's telling cells on a text of your choice, and note them in its folder."""

import argparse
from pathlib import Path

from seqdemo.errors import InputError
from seqdemo.store.find import open_model
from seqdemo.store.save import write_history
from seqdemo.terminal import run_command
from seqdemo.textfiles import read_text

SAMPLE_CHARACTERS = 30_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.cells", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("text", type=Path, metavar="FILE", help="text like the model's corpus")
    args = parser.parse_args()
    folder = open_model(args.folder, "text")
    if not (text := read_text(args.text)[:SAMPLE_CHARACTERS]).strip():
        raise InputError("{name} is empty.", name=args.text)

    from seqdemo.models.text.cells import find_telling_cells
    from seqdemo.models.text.writer import Writer

    history = folder.history()
    history.cells = find_telling_cells(Writer.open(folder).activity(text))
    write_history(folder.path, folder.config, history, card=False)  # the card shows no cells
    for cell in history.cells:
        print(
            f"{cell.follows}: layer {cell.layer + 1}, cell {cell.unit + 1}, r = {cell.correlation}"
        )


if __name__ == "__main__":
    run_command(main)
