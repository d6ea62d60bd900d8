"""From what the user typed to a model folder: a bundled name, a folder or a Hub repo."""

import json
import re
from pathlib import Path

from seqdemo.errors import ModelError
from seqdemo.store.folder import CONFIG, ModelFolder

PRETRAINED = Path(__file__).parent.parent / "pretrained"
HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+(@.+)?", re.ASCII)


def _bundled_by_task() -> dict[str, list[str]]:
    """Each task's names are in alphabetical order, and the page offers the first as its default."""
    names: dict[str, list[str]] = {}
    for config in sorted(PRETRAINED.glob(f"*/{CONFIG}")):
        names.setdefault(json.loads(config.read_bytes())["task"], []).append(config.parent.name)
    return names


BUNDLED_BY_TASK = _bundled_by_task()
BUNDLED = tuple(name for names in BUNDLED_BY_TASK.values() for name in names)


def open_model(model: str | Path, task: str | None = None) -> ModelFolder:
    """Open `model`, and refuse it if it was made for another task than `task`."""
    return ModelFolder.open(str(model), _locate(model, task), task)


def _locate(model: str | Path, task: str | None) -> Path:
    # A Path is always a folder. To name a folder that is called like a bundled model, use ./NAME.
    if isinstance(model, str) and model in BUNDLED:
        return PRETRAINED / model
    path = Path(model).expanduser()
    if model and path.is_dir():
        return path
    if isinstance(model, str) and HUB_NAME.fullmatch(model) and not path.exists():
        from seqdemo.store.hub import download_model

        return download_model(model, task)
    raise ModelError(
        f"There is no model {str(model)!r}. Give a folder, a Hub repo as owner/name, "
        f"or one of: {', '.join(BUNDLED)}."
    )
