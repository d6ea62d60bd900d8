"""Make a text model as sure of itself as it deserves to be, on a text that it didn't train on.

A network that has read its corpus many times is too sure on new text. This divides its logits by
the temperature with the least loss (Guo et al., 2017). The likeliest token stays the same.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from seqdemo.cli.train import command_line
from seqdemo.models.text.writer import Writer, total_loss
from seqdemo.store.find import open_model
from seqdemo.store.folder import PLOT
from seqdemo.store.history import Figure
from seqdemo.store.save import check_destination, save_model
from seqdemo.terminal import run_command
from seqdemo.textfiles import read_text

TEMPERATURES = [n / 20 for n in range(14, 35)]  # 0.7 to 1.7


def losses_by_temperature(writer: Writer, text: str) -> dict[float, float]:
    totals, count = np.zeros(len(TEMPERATURES)), 0
    for logits, targets in writer.predictions(text):
        totals += [total_loss(logits / temperature, targets) for temperature in TEMPERATURES]
        count += len(targets)
    return dict(zip(TEMPERATURES, totals / count, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.calibrate", description=__doc__)
    add = parser.add_argument
    add("model", metavar="MODEL")
    add("text", type=Path, metavar="FILE", help="its validation text, never the test text")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder")
    args = parser.parse_args()
    check_destination(args.out, overwrite=False)
    folder = open_model(args.model, "text")
    writer, history = Writer.open(folder), folder.history()
    losses = losses_by_temperature(writer, read_text(args.text))
    best = min(losses, key=losses.__getitem__)
    print(f"temperature {best}: loss {losses[best]:.4f}, from {losses[1]:.4f}")

    weights = writer.network.weights
    project = [weight / best for weight in weights["project"]]  # the logits are linear in these

    history.commands.append(command_line([*parser.prog.split(), *sys.argv[1:]]))
    history.summary += (
        f" After training, its logits were divided by {best}, "
        f"the temperature that suits {args.text.name} best."
    )
    history.figures = [  # the earlier ones were measured on other weights
        Figure(name="loss", value=losses[best], data="the validation data"),
        Figure(name="loss before calibration", value=losses[1], data="the validation data"),
    ]
    plot = folder.path / PLOT
    save_model(
        args.out,
        task="text",
        settings=writer.network.settings,
        weights=weights | {"project": project},
        vocabulary=writer.vocabulary.tokens,
        history=history,
        plot=plot.read_bytes() if plot.exists() else None,
    )


if __name__ == "__main__":
    run_command(main)
