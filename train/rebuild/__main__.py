"""Make a bundled model from nothing, and compare the two. It writes to data/ and models/.

After an interruption, the same command goes on where it was. Needs the extra train, and for the
spacer and the judge kiwi too.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

from seqdemo.errors import TrainingError
from seqdemo.store.card import format_figure
from seqdemo.store.find import BUNDLED, open_model
from seqdemo.store.folder import CONFIG
from seqdemo.store.history import Figure
from seqdemo.terminal import note, run_command
from seqdemo.training.plan import Plan
from train.rebuild.figures import exam
from train.rebuild.recipes import SIZES, commands_for
from train.record import record

MODELS = Path("models")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m train.rebuild", description=__doc__)
    add, sizes = parser.add_argument, "; ".join(f"{name}: {it}" for name, it in SIZES.items())
    add("model", choices=BUNDLED, metavar="MODEL", help=f"one of: {', '.join(BUNDLED)}")
    add("--size", choices=SIZES, default="cpu", help=f"{sizes}. Default: cpu")
    add("--print", action="store_true", help="print its commands, and run none")
    args = parser.parse_args()
    commands = commands_for(args.model, args.size)
    if args.print:
        print(*commands, sep="\n")
        return 0

    to_do = [command for command in commands if not is_done(command)]
    for command in to_do:
        note(f"Step {commands.index(command) + 1} of {len(commands)}: {command}")
        if status := run(command):
            return status  # it has said why

    folder = open_model(MODELS / args.model)
    ours, bundled = exam(args.model, MODELS), exam(args.model, None)
    sized = args.model if args.size == "cpu" else f"{args.model} --size {args.size}"
    rebuilding = f"In a clone of seqdemo, `{parser.prog} {sized}` runs these commands:"
    record(folder, ours, commands=commands, rebuilding=rebuilding)
    print_side_by_side(ours, bundled)
    return 0


def output_of(command: str) -> Path | None:
    _, has_one, out = command.rpartition(" --out ")
    return Path(out) if has_one else None


def is_done(command: str) -> bool:
    """Each command writes its folder whole or not at all. train.data looks for itself."""
    if (out := output_of(command)) is None or out.parent != MODELS:
        return out is not None and out.exists()
    if not (out / CONFIG).exists():
        return False
    if list(map(shlex.split, open_model(out).history().commands[-1:])) != [shlex.split(command)]:
        raise TrainingError(f"{out} holds a model from another command or size. Move it away.")
    return True


def run(command: str) -> int:
    program, *words = shlex.split(command)
    words = ["-m", program, *words] if program == "seqdemo" else words
    if (out := output_of(command)) and Plan(
        out=out, steps=1, batch_size=1, learning_rate=0
    ).checkpoint.exists():
        words.append("--resume")
    # Its own figures are no results of ours, so they go to stderr too.
    return subprocess.call([sys.executable, *words], stdout=sys.stderr)


def print_side_by_side(rebuilt: list[Figure], bundled: list[Figure]) -> None:
    theirs = {(figure.name, figure.data): format_figure(figure) for figure in bundled}
    print(f"{'rebuilt':>9}{'bundled':>9}")
    for figure in rebuilt:
        other = theirs.get((figure.name, figure.data), "")
        print(f"{format_figure(figure):>9}{other:>9}  {figure.name}, on {figure.data}")


if __name__ == "__main__":
    run_command(main)
