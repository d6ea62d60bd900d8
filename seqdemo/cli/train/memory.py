"""`seqdemo train memory`."""

from argparse import ArgumentParser, Namespace

from seqdemo.cli.train.network import add_network_options
from seqdemo.cli.train.shared import add_run_options, run_training, settings_from

SUMMARY = "a network that must keep a letter in mind across many digits, to compare the cells"
OPTIONS = {
    "distance": "digits between the letter and the answer",
    "cell": "rnn is the simple RNN, which has no gates",
    "units": "in each layer",
    "layers": "recurrent layers",
}


def add_options(parser: ArgumentParser) -> None:
    from seqdemo.models.memory.network import MemorySettings

    add_run_options(parser)
    add_network_options(parser, OPTIONS, {"memory": MemorySettings()})


def run(args: Namespace) -> None:
    from seqdemo.models.memory.network import MemorySettings
    from seqdemo.web.training.experiment import CHOICES, FIXED

    settings = settings_from(args, MemorySettings)

    from seqdemo.models.memory.network_keras import MemoryRecipe

    rate = CHOICES["memory"]["learning_rate"]  # the same run as in the Train tab
    run_training(args, lambda: MemoryRecipe(settings), learning_rate=rate, **FIXED["memory"])
