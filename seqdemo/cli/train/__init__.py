"""`seqdemo train TASK`: a module a task, laid out like a command's.

To add a task, write its module and list it in TASKS. It imports its recipe inside `run`, because
Keras takes seconds to import, and may not be installed.
"""

from argparse import ArgumentParser, Namespace

from seqdemo.cli.options import add_commands
from seqdemo.cli.train import addition, memory, spacing, text

SUMMARY = "train a model of your own"
TASKS = (addition, text, memory, spacing)


def add_options(parser: ArgumentParser) -> None:
    add_commands(parser, TASKS, "TASK", handler="train")


def run(args: Namespace) -> None:
    from seqdemo.store.cache import keep_library_files_in_cache

    keep_library_files_in_cache()
    args.train(args)
