"""Write a model folder, whole or not at all."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from seqdemo.errors import ModelError
from seqdemo.store import folder
from seqdemo.store.card import model_card
from seqdemo.store.folder import Config, ModelFolder, Settings
from seqdemo.store.history import History

SAVED_AS = np.float16  # half the size of float32; figures are measured after this rounding


def check_destination(out: Path, *, overwrite: bool) -> None:
    """Refuse a place where saving would destroy something."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    try:
        ModelFolder.open(str(out), out)
    except (ModelError, NotADirectoryError):
        raise ModelError(f"{out} exists and is not a model. Choose a new folder.") from None
    if not overwrite:
        raise ModelError(f"{out} already holds a model. Choose a new folder, or pass --overwrite.")


def save_model(
    out: Path,
    *,
    task: str,
    settings: Settings,
    network: Any,
    history: History,
    vocabulary: object = None,
    plot: bytes | None = None,
    overwrite: bool = False,
) -> None:
    out = out.resolve()
    check_destination(out, overwrite=overwrite)
    out.parent.mkdir(parents=True, exist_ok=True)
    # Built beside its final place, so that a rename can put it there in one step.
    scratch = Path(tempfile.mkdtemp(prefix=f".{out.name}-", dir=out.parent))
    new, old = scratch / out.name, scratch / f"{out.name}.old"
    try:
        new.mkdir()
        config = Config(
            format_version=folder.FORMAT_VERSION, task=task, settings=settings.model_dump()
        )
        _write_json(new / folder.CONFIG, config.model_dump(), indent=2)
        weights = {
            key: weight.numpy().astype(SAVED_AS, order="C")
            for key, weight in folder.named_weights(network).items()
        }
        (new / folder.WEIGHTS).write_bytes(safetensors.numpy.save(weights))
        if vocabulary is not None:
            _write_json(new / folder.VOCABULARY, vocabulary, separators=(",", ":"))
        if plot is not None:
            (new / folder.PLOT).write_bytes(plot)
        write_history(new, config, history)
        if out.exists():
            # Whatever else the user keeps in the folder stays.
            shutil.copytree(
                out,
                new,
                symlinks=True,
                dirs_exist_ok=True,
                ignore=lambda inside, _: folder.MODEL_FILES if Path(inside) == out else (),
            )
            out.rename(old)
        new.rename(out)
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        shutil.rmtree(scratch)


def write_history(path: Path, config: Config, history: History) -> None:
    """Write history.json, and the card that is made from it."""
    _write_json(path / folder.HISTORY, history.model_dump(), indent=1)
    card = model_card(path.name, config, history, has_plot=(path / folder.PLOT).exists())
    (path / folder.CARD).write_text(card, encoding="utf-8")


def _write_json(path: Path, value: object, **style: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, **style) + "\n", encoding="utf-8")
