"""Record the answers that the site shows while Python is still loading."""

import json
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from seqdemo.web.views.page import Page

Described = dict[str, Any]  # a tab, control or action, as in Page.description


def record_examples(page: Page) -> list[dict[str, Any]]:
    """The requests that opening a tab or pressing one of its examples makes, with their replies."""
    records: list[dict[str, Any]] = []
    for tab in json.loads(page.description())["tabs"]:
        values = {control["name"]: control["value"] for control in tab["controls"]}
        for action in tab["actions"]:
            if action["atStart"]:
                _record(page, tab, action, "start", values, records)
        for typed, event in _example_buttons(tab):
            _happen(page, tab, [*typed, event], values | typed, records)
    return records


def _happen(
    page: Page, tab: Described, events: list[str], values: dict[str, Any], records: list
) -> None:
    for action in tab["actions"]:
        if causes := [event for event in events if event in action["on"]]:
            _record(page, tab, action, causes[-1], values, records)


def _record(
    page: Page, tab: Described, action: Described, event: str, values: dict[str, Any], records: list
) -> None:
    """Do as the wiring does: run the action if it can be seen, and then those that it sets off."""
    controls = {control["name"]: control for control in tab["controls"]}
    folds = controls[action["shows"][0]]["folds"] if action["shows"] else []
    fresh_notes = {name: controls[name]["value"] for name in action["notes"]}
    sent = {name: (values | fresh_notes)[name] for name in action["inputs"]}
    request = {"action": action["name"], "values": sent, "event": event}
    if not all(values[fold] for fold in folds) or any(r["request"] == request for r in records):
        return
    replies = list(page.respond(json.dumps(request | {"visitor": "the build"})))
    records.append({"request": request, "replies": replies})
    changed = {
        name: change["value"]
        for reply in replies
        for name, change in json.loads(reply).get("changes", {}).items()
        if controls[name]["kind"] not in ("View", "Download")
        and change.get("value", values[name]) != values[name]
    }
    values.update(changed)
    others = [other for other in tab["actions"] if other is not action]
    _happen(page, tab | {"actions": others}, list(changed), values, records)


def _example_buttons(tab: Described) -> Iterator[tuple[dict[str, Any], str]]:
    """What each fills in, and its event."""
    found: list[dict[str, Any]] = []

    class Tags(HTMLParser):
        def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
            found.append(dict(attributes))

    Tags().feed("".join(control.get("html", "") for control in tab["controls"]))
    for attributes in found:
        if attributes.get("data-event", "").endswith(".example"):
            yield json.loads(attributes["data-set"]), attributes["data-event"]
