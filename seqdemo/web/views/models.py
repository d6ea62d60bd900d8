"""The models that the owner chose. A visitor can only pick among these, by their labels."""

import dataclasses
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Generic, TypeVar

from seqdemo.errors import InputError
from seqdemo.models.addition.adder import DEFAULT_MODELS, Adder
from seqdemo.models.addition.solvers import load_solver
from seqdemo.models.text.writer import Writer
from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.find import BUNDLED_BY_TASK, open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.web.views.scribe import Scribe

AUTOMATIC = "auto"  # the bundled `addition` where the question fits, else `addition-long`

M = TypeVar("M")
_building = threading.Lock()


class Shelf(Generic[M]):
    """One task's models. The first is the default."""

    def __init__(
        self, folders: dict[str, list[ModelFolder]], build: Callable[[list[ModelFolder]], M]
    ) -> None:
        self._folders, self._build = folders, build
        self._loaded: dict[str, M] = {}
        self.labels = list(folders)
        # Each model by itself, which leaves AUTOMATIC out.
        self.singles = {name: it[0] for name, it in folders.items() if len(it) == 1}

    def folders(self, label: object) -> list[ModelFolder]:
        return self._folders[self._check(label)]

    def get(self, label: object = None) -> M:
        """Each network is built when it is first needed, so that the page opens sooner."""
        label = self._check(label)
        if label not in self._loaded:
            with _building:
                if label not in self._loaded:
                    self._loaded[label] = self._build(self._folders[label])
        return self._loaded[label]

    def _check(self, label: object) -> str:
        if label is None or label == "":
            return self.labels[0]
        if not isinstance(label, str) or label not in self._folders:
            raise InputError("Choose one of these models: {labels}.", labels=", ".join(self.labels))
        return label


class Models:
    """A shelf is made when it is first needed, as a page need not have every task's folders."""

    def __init__(
        self,
        chosen: Mapping[str, Sequence[str | ModelFolder]],
        *,
        open_spacer: Callable[[ModelFolder], Spacer] = Spacer,
        check: bool = True,
        scribe: Scribe | None = None,
    ) -> None:
        """`chosen` lists the models for a task. A task that it leaves out has the bundled ones.

        With `check`, the chosen ones load at once: a damaged model should stop the owner now, not
        a visitor later.
        """
        self.scribe, self._open_spacer = scribe or Scribe(), open_spacer
        self.chosen = {task: _open(task, models) for task, models in chosen.items()}
        shelves = {"addition": "adders", "text": "writers", "spacing": "spacers"}
        for task in chosen if check else ():
            shelf: Shelf = getattr(self, shelves[task])
            for label in shelf.labels:
                shelf.get(label)
                shelf.folders(label)[0].history()

    @cached_property
    def adders(self) -> Shelf[Adder]:
        adders = self._offered("addition")
        if "addition" not in self.chosen:
            adders = {AUTOMATIC: [adders[name][0] for name in DEFAULT_MODELS]} | adders
        # Shared, so that AUTOMATIC builds no network twice.
        solver = cache(lambda name: load_solver(adders[name][0]))
        return Shelf(adders, lambda folders: Adder(solver(folder.name) for folder in folders))

    @cached_property
    def writers(self) -> Shelf[Writer]:
        return Shelf(self._offered("text"), lambda folders: Writer.open(folders[0]))

    @cached_property
    def spacers(self) -> Shelf[Spacer]:
        return Shelf(self._offered("spacing"), lambda folders: self._open_spacer(folders[0]))

    def _offered(self, task: str) -> dict[str, list[ModelFolder]]:
        folders = self.chosen.get(task) or _open(task, BUNDLED_BY_TASK[task])
        return {folder.name: [folder] for folder in folders}


def _open(task: str, models: Sequence[str | ModelFolder]) -> list[ModelFolder]:
    """Each folder's name becomes its label on the page."""
    folders: list[ModelFolder] = []
    for model in models:
        folder = model if isinstance(model, ModelFolder) else open_model(model, task)
        label = folder.name
        # Visitors shouldn't learn where the owner's files lie.
        if isinstance(model, str) and Path(model).expanduser().is_dir():
            label = folder.path.resolve().name
        if any(label == other.name for other in folders):
            label = f"{label} ({len(folders) + 1})"
        folders.append(dataclasses.replace(folder, name=label))
    return folders
