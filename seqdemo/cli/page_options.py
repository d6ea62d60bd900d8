"""The options with which `serve`, `site` and `deploy` make the page: title, tabs and models."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from seqdemo.errors import SeqdemoError
from seqdemo.web.views.outline import TABS, Outline

TASKS = ("addition", "text", "spacing")  # the tabs that run a model of the owner's choice
MODELS_HELP = "the models that visitors choose from"


def variable(option: str) -> str:
    """The environment variable that stands in for an option, as on a Space."""
    return f"SEQDEMO_{option.upper()}"


def add_page_options(
    parser: ArgumentParser, *, models_help: str = MODELS_HELP, read_variables: bool = True
) -> None:
    options = {
        "title": ("TEXT", "the page's heading and title"),
        "tabs": ("NAME[,NAME]", f"only these of {', '.join(TABS)}; the page opens on the first"),
        **{f"{task}_model": ("M[,M]", models_help) for task in TASKS},
    }
    for name, (metavar, meaning) in options.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            metavar=metavar,
            default=(os.getenv(variable(name)) or None) if read_variables else None,
            help=f"{meaning}; or set {variable(name)}" if read_variables else meaning,
        )


def chosen_page(args: Namespace) -> tuple[dict[str, list[str]], Outline]:
    """The owner's models for each task that has any, and the page's title and tabs."""
    outline, chosen = Outline.parse(args.title, args.tabs), {}
    if getattr(args, "train_tab", None) == "off":
        outline = replace(outline, tabs=tuple(name for name in outline.tabs if name != "train"))
        if not outline.tabs:
            raise SeqdemoError("--train-tab off leaves this page with no tab.")
    for task in TASKS:
        if not (names := getattr(args, f"{task}_model")):
            continue
        if task in outline.tabs:
            chosen[task] = [name.strip() for name in names.split(",")]
        elif names != os.getenv(variable(f"{task}_model")):  # a Space keeps its older variables
            raise SeqdemoError(
                f"--{task}-model is of no use without its tab. Add {task} to --tabs."
            )
    return chosen, outline
