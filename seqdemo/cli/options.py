"""Options that several commands share."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, NoReturn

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


def add_commands(parser: ArgumentParser, modules: Iterable[ModuleType]) -> None:
    """A subcommand for each module. The chosen one's `run` becomes an option."""
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=Parser)
    for module in modules:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        command.add_options = module.add_options
        command.set_defaults(run=module.run)


def add_arguments(group: Any, options: dict[str, dict[str, Any]]) -> None:
    """Each option's flag is its name, unless it says otherwise."""
    for name, details in options.items():
        details = dict(details)
        group.add_argument(details.pop("flag", "--" + name.replace("_", "-")), dest=name, **details)
