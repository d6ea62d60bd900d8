"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, NoReturn

from seqdemo.errors import InputError, check_number

TASKS = ("addition", "text", "spacing")
MODEL_HELP = "a bundled name, a folder, or a Hub repo as owner/name[@revision]"


class Parser(ArgumentParser):
    # Called only if this is the chosen command, so its imports don't slow the others down.
    add_options: Callable[[ArgumentParser], None] | None = None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        add_options, self.add_options = self.add_options, None
        if add_options:
            add_options(self)
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see {self.prog} --help)\n")


def add_commands(
    parser: ArgumentParser, modules: Iterable[ModuleType], metavar: str, *, handler: str
) -> None:
    """A subcommand for each module. The chosen one's `run` becomes the option named `handler`."""
    commands = parser.add_subparsers(required=True, metavar=metavar, parser_class=Parser)
    for module in modules:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        command.add_options = module.add_options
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


def add_column_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a spacer's text in tables and JSON").add_argument
    add("--column", action="append", default=[], metavar="NAME", help="a column or key; repeatable")
    add("--all-columns", action="store_true", help="read every column or key")


def model_variable(task: str) -> str:
    """The environment variable that chooses the page's models for a task."""
    return f"SEQDEMO_{task.upper()}_MODEL"


def chosen_models(args: Namespace) -> dict[str, list[str]]:
    lists = {task: getattr(args, f"{task}_model") for task in TASKS}
    return {task: [m.strip() for m in names.split(",")] for task, names in lists.items() if names}
