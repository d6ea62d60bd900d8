"""Average the weights of a spacer and of one that was trained --from it.

Their errors differ a little, so the blend often beats both, and it is no slower.
"""

import argparse
import sys
from pathlib import Path

from seqdemo.cli.train import command_line
from seqdemo.errors import TrainingError
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.store.find import open_model
from seqdemo.store.folder import PLOT
from seqdemo.store.save import save_model
from seqdemo.tasks import add_usage
from seqdemo.terminal import number, run_command


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.blend", description=__doc__)
    add = parser.add_argument
    add("earlier", metavar="EARLIER")
    add("later", metavar="LATER")
    add("--share", type=number(float, 0, 1), default=0.5, help="of the earlier one; default: 0.5")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder")
    args = parser.parse_args()
    earlier, later = open_model(args.earlier, "spacing"), open_model(args.later, "spacing")

    # Unrelated networks give their units different jobs, so their average would be noise.
    if not later.descends_from(earlier):
        raise TrainingError(f"{later.name} was not trained --from {earlier.name}.")

    from seqdemo.models.spacing.network_keras import load_network, weights_for

    network, history = load_network(later), later.history()
    add_usage(history, "spacing")
    features = Features.load(later)  # training may have added to the earlier one's
    for name, old in weights_for(features, earlier).items():
        pairs = zip(old, network.get_layer(name).get_weights(), strict=True)
        network.get_layer(name).set_weights([b + args.share * (a - b) for a, b in pairs])

    history.commands.append(command_line([*parser.prog.split(), *sys.argv[1:]]))
    history.summary += (
        f" Its weights are {1 - args.share:.0%} the last run's, and the rest earlier."
    )
    history.figures = []  # they were measured on other weights
    plot = later.path / PLOT
    save_model(
        args.out,
        task="spacing",
        settings=later.settings(SpacingSettings),
        network=network,
        vocabulary=features.grams,
        history=history,
        plot=plot.read_bytes() if plot.exists() else None,
    )


if __name__ == "__main__":
    run_command(main)
