"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from seqdemo.errors import InputError, check_number

TASKS = ("addition", "text", "spacing")
MODEL_HELP = "a bundled name, a folder, or a Hub repo as owner/name[@revision]"


def add_commands(
    parser: ArgumentParser, modules: Iterable[ModuleType], metavar: str, *, handler: str
) -> None:
    """A subcommand for each module. The chosen one's `run` becomes the option named `handler`."""
    commands = parser.add_subparsers(required=True, metavar=metavar)
    for module in modules:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_options(command)
        command.set_defaults(**{handler: module.run})


def number(kind: type, low: float, high: float = 2**31 - 1) -> Callable[[str], Any]:
    """An argparse type for a number within limits."""

    def read(text: str) -> Any:
        value = kind(text)
        try:
            check_number("it", value, low, high)
        except InputError as error:
            raise ArgumentTypeError(error) from None
        return value

    read.__name__ = kind.__name__  # argparse names the type in its own message
    return read


def chosen_models(args: Namespace) -> dict[str, list[str]]:
    lists = {task: getattr(args, f"{task}_model") for task in TASKS}
    return {task: [m.strip() for m in names.split(",")] for task, names in lists.items() if names}
