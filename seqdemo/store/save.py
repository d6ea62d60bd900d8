"""Write a model folder, whole or not at all."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from seqdemo.errors import ModelError, writing_to
from seqdemo.store import folder
from seqdemo.store.card import is_edited, model_card
from seqdemo.store.folder import Config, ModelFolder, Settings
from seqdemo.store.history import History
from seqdemo.terminal import note

SAVED_AS = np.float16  # half the size of float32; figures are measured after this rounding
# New files wait here, inside the model's folder. That folder itself is never replaced: it may be
# a mount point, or the one that the user's shell is in.
WAITING = ".saving"


def check_destination(out: Path, *, overwrite: bool) -> None:
    """Refuse a place where saving would fail, or would destroy something."""
    if not out.exists():
        return
    if not (out.is_dir() and (_is_empty(out) or _was_cut_off(out))):
        try:
            ModelFolder.open(str(out), out)
        except (ModelError, NotADirectoryError):
            raise ModelError(f"{out} exists and is not a model. Choose a new folder.") from None
        if not overwrite:
            raise ModelError(
                f"{out} already holds a model. Choose a new folder, or pass --overwrite."
            )
    with writing_to(out):
        tempfile.TemporaryFile(dir=out).close()


def save_model(out: Path, *, overwrite: bool = False, **parts: Any) -> None:
    """`parts` are as for `model_files`."""
    check_destination(out, overwrite=overwrite)
    files = model_files(out.resolve().name, **parts)
    with writing_to(out):
        _write_waiting(out, files)
        _keep_edited_card(out)
        # Without a config it is no model, so nobody can load a mix of old and new files.
        (out / folder.CONFIG).unlink(missing_ok=True)
        _move_in(out, files)


def model_files(
    name: str,
    *,
    task: str,
    settings: Settings,
    weights: dict[str, list[np.ndarray]],
    history: History,
    vocabulary: object = None,
    table: np.ndarray | None = None,
    plot: bytes | None = None,
) -> dict[str, bytes | None]:
    """What a model's folder holds. None stands for a file that this model lacks."""
    config = Config(format_version=folder.FORMAT_VERSION, task=task, settings=settings.model_dump())
    arrays = {
        f"{layer}.{index}": array.astype(SAVED_AS)
        for layer in weights
        for index, array in enumerate(weights[layer])
    }
    if table is not None:
        arrays[folder.TABLE] = table
    return {
        folder.WEIGHTS: folder.as_safetensors(arrays),
        folder.VOCABULARY: None if vocabulary is None else _json(vocabulary, separators=(",", ":")),
        folder.HISTORY: _json(history.model_dump(), indent=1),
        folder.PLOT: plot,
        folder.CARD: model_card(name, config, history, has_plot=plot is not None).encode(),
        folder.CONFIG: _json(config.model_dump(), indent=2),
    }


def write_history(path: Path, config: Config, history: History, *, card: bool = True) -> None:
    """Write history.json, and with `card` the card too, unless someone has edited that."""
    files: dict[str, bytes | None] = {folder.HISTORY: _json(history.model_dump(), indent=1)}
    if card and _has_edited_card(path):
        note(f"{path / folder.CARD} may hold your edits, so it stays as it is.")
    elif card:
        has_plot = (path / folder.PLOT).exists()
        text = model_card(path.resolve().name, config, history, has_plot=has_plot)
        files[folder.CARD] = text.encode()
    with writing_to(path):
        _write_waiting(path, files)
        _move_in(path, files)


def _write_waiting(out: Path, files: dict[str, bytes | None]) -> None:
    """All the writing comes first, so a full disk leaves the old files as they were."""
    (out / WAITING).mkdir(parents=True, exist_ok=True)
    try:
        for name, content in files.items():
            if content is not None:
                (out / WAITING / name).write_bytes(content)
    except BaseException:
        if not _was_cut_off(out):
            shutil.rmtree(out / WAITING)
        raise


def _move_in(out: Path, files: dict[str, bytes | None]) -> None:
    for name, content in files.items():
        if content is None:
            (out / name).unlink(missing_ok=True)
        else:
            (out / WAITING / name).replace(out / name)
    shutil.rmtree(out / WAITING)


def _is_empty(out: Path) -> bool:
    """But for what a system puts into a folder or a new disk by itself."""
    return all(file.name.startswith(".") or file.name == "lost+found" for file in out.iterdir())


def _was_cut_off(out: Path) -> bool:
    """Whether a save was killed while it moved its files in."""
    return (out / WAITING / folder.CONFIG).exists() and not (out / folder.CONFIG).exists()


def _has_edited_card(out: Path) -> bool:
    return (out / folder.CARD).exists() and is_edited((out / folder.CARD).read_bytes())


def _keep_edited_card(out: Path) -> None:
    if _has_edited_card(out):
        kept = (out / folder.CARD).rename(out / folder.edited_card_name(os.listdir(out)))
        note(f"The old model's card may hold your edits, so it is kept as {kept}.")


def _json(value: object, **style: Any) -> bytes:
    return (json.dumps(value, ensure_ascii=False, **style) + "\n").encode()
