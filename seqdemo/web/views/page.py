"""The page as a whole: its tabs, what the browser is told of them, and the answer to a request."""

import base64
import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from seqdemo.errors import InputError, SeqdemoError, check_whole_number
from seqdemo.web import limits
from seqdemo.web.views.controls import Action, Change, Control, File, Tab, Upload, controls_in
from seqdemo.web.views.models import Models
from seqdemo.web.views.outline import WHOLE_PAGE, Outline
from seqdemo.web.views.render import CATALOGS, error_view, render
from seqdemo.web.views.tabs import addition, spacing, text
from seqdemo.web.views.visitors import Visitors

STATIC = Path(__file__).parent / "static"
# The parts of wiring.js, each after those that it builds on.
WIRING = (
    "memory",
    "database",
    "controls",
    "requests",
    "refusals",
    "uploads",
    "actions",
    "links",
    "history",
    "input",
    "examples",
    "focus",
    "theme",
)


def static_text(suffix: str) -> str:
    """All the "css" or all the "js". The shared files come first, for the tabs to build on."""
    files = [STATIC / "wiring" / f"{part}.js" for part in WIRING if suffix == "js"]
    files += sorted(STATIC.glob(f"*.{suffix}"), key=lambda f: (f.stem not in ("page", "wiring"), f))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


class Page:
    def __init__(
        self, models: Models, more_tabs: Sequence[Tab] = (), outline: Outline = WHOLE_PAGE
    ) -> None:
        """`more_tabs` follow those of the outline, unless it names them."""
        self.models, self.outline, self.visitors = models, outline, Visitors()
        makers = {"addition": addition.tab, "text": text.tab, "spacing": spacing.tab}
        tabs = {name: makers[name](models) for name in outline.tabs if name in makers}
        tabs |= {tab.name: tab for tab in more_tabs}
        self.tabs = [tabs.pop(name) for name in outline.tabs if name in tabs] + [*tabs.values()]
        self._actions = {
            _action_name(tab, action.handler): (action, _controls_of(tab))
            for tab in self.tabs
            for action in tab.actions
        }

    def description(self) -> str:
        """JSON for wiring.js, which is safe inside a <script>."""
        tabs = [_describe_tab(tab) for tab in self.tabs]
        labels = {tab.label for tab in self.tabs}
        for control in (control for tab in tabs for control in tab["controls"]):
            labels |= {control["label"], control.get("placeholder")}
            labels |= {shown for shown, _ in control.get("choices", ())}
        translations = {
            language: {english: catalog[english] for english in catalog if english in labels}
            for language, catalog in CATALOGS.items()
        }
        page = {"tabs": tabs, "translations": translations, "maxUpload": limits.MAX_UPLOAD_BYTES}
        return json.dumps(page, ensure_ascii=False).replace("<", "\\u003c")

    def respond(self, request: str, job: str | None = None) -> Iterator[str]:
        """Run the handler that a request from wiring.js names, and yield its updates as JSON.

        With `job`, only that kind of handler runs, so that none takes another kind's workers.
        """
        try:
            sent = json.loads(request)
            action, controls = self._actions[sent["action"]]
            values = dict(sent["values"])
            if job not in (None, action.job):
                raise KeyError(job)
        except (KeyError, TypeError, ValueError, RecursionError):
            yield json.dumps({"error": error_view(InputError("Reload the page."))})
            return
        try:
            arguments = {
                name: controls[name].read(values.get(name))
                if name in controls
                else self._supply(name, sent)
                for name in action.parameters
            }
            result = action.handler(**arguments)
            for updates in result if isinstance(result, Iterator) else [result]:
                changes = {name: _as_change(update) for name, update in updates.items()}
                yield json.dumps({"changes": changes}, default=_file_as_json)
        except SeqdemoError as error:
            yield json.dumps({"error": error_view(error), "refused": True})

    def _supply(self, name: str, sent: dict[str, Any]) -> Any:
        if name == "models":
            return self.models
        if name == "visitor":
            return self.visitors.get(limits.check_text(sent.get("visitor"), 100))
        if name == "nonce":
            return check_whole_number("seed", sent.get("nonce", 0), 0, 2**32 - 1)
        return {"event": sent.get("event"), "pick": sent.get("pick")}[name]


def _action_name(tab: Tab, handler: Callable[..., Any]) -> str:
    return f"{tab.name}.{handler.__name__}"


def _controls_of(tab: Tab) -> dict[str, Control]:
    return {control.name: control for control, _ in controls_in(tab.parts)}


def _describe_tab(tab: Tab) -> dict[str, Any]:
    controls = [_describe_control(control, folds) for control, folds in controls_in(tab.parts)]
    actions = [_describe_action(tab, action) for action in tab.actions]
    return {"name": tab.name, "label": tab.label, "controls": controls, "actions": actions}


def _describe_action(tab: Tab, action: Action) -> dict[str, Any]:
    controls = _controls_of(tab)
    inputs = [name for name in action.parameters if name in controls]
    notes = [*action.notes, action.stop] if action.stop else action.notes
    # A second copy of a file would leave the browser no room for the first.
    live = {*action.live, *notes, *(name for name in inputs if isinstance(controls[name], Upload))}
    return {
        "name": _action_name(tab, action.handler),
        "inputs": inputs,
        "streams": inspect.isgeneratorfunction(action.handler),
        "on": action.on,
        "shows": action.shows,
        "atStart": action.at_start,
        "stop": action.stop,
        "job": action.job,
        "kept": action.kept,
        "keeps": [name for name in inputs if action.kept and name not in live],
        "notes": notes,
        "replayOn": action.replay_on,
        "buildsOn": action.builds_on and _action_name(tab, action.builds_on),
    }


def _describe_control(control: Control, folds: Sequence[str]) -> dict[str, Any]:
    described = {name: value for name, value in vars(control).items() if name != "parts"}
    if isinstance(control, Upload):
        described["html"] = render("page.upload", control.label)
    return described | {"kind": type(control).__name__, "folds": folds}


def _as_change(update: Any) -> dict[str, Any]:
    if not isinstance(update, Change):
        return {"value": update}
    return {name: part for name, part in vars(update).items() if part is not None}


def _file_as_json(file: File) -> dict[str, str]:
    return {"name": file.name, "base64": base64.b64encode(file.content).decode()}
