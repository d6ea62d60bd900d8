"""Options that several commands share."""

from argparse import Namespace

TASKS = ("addition", "text", "spacing")
MODEL_HELP = "a bundled name, a folder, or a Hub repo as owner/name[@revision]"


def chosen_models(args: Namespace) -> dict[str, list[str]]:
    lists = {task: getattr(args, f"{task}_model") for task in TASKS}
    return {task: [m.strip() for m in names.split(",")] for task, names in lists.items() if names}
