"""`--report sarif`: SARIF 2.1.0, with the fix for each change in a text file."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from seqdemo import __version__
from seqdemo.cli.space.reports import Json, as_json
from seqdemo.cli.space.wording import by_word, message, path_in_repository
from seqdemo.languages import translate
from seqdemo.proofreader.documents.document import Place
from seqdemo.proofreader.files import FileChange, SpacedFile
from seqdemo.proofreader.gaps.kinds import KINDS
from seqdemo.terminal import note

MAX_RESULTS = 25_000  # GitHub rejects a log with more
SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# SARIF wants IANA's names, where Python has its own.
_CHARSETS = {"cp949": "KS_C_5601-1987", "utf-16-le": "UTF-16LE", "utf-16-be": "UTF-16BE"}


class Sarif(Json):
    """The results are printed as they come, and the rest of the log after them."""

    def __init__(self, level: str) -> None:
        super().__init__()
        self._level = level
        self._rules: dict[str, dict[str, Any]] = {}
        self._artifacts: list[dict[str, Any]] = []
        self._notifications: list[dict[str, Any]] = []
        self._found = 0

    def start(self) -> Iterator[str]:
        yield f'{{"$schema": "{SCHEMA}", "version": "2.1.0", "runs": [{{"results": ['

    def file(self, result: SpacedFile) -> Iterator[str]:
        path = path_in_repository(result)
        file = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
        words = list(by_word(result))
        listed = words[: max(MAX_RESULTS - self._found, 0)]
        self._found += len(words)
        if listed and result.encoding:
            encoding = _CHARSETS.get(result.encoding, result.encoding)
            self._artifacts.append({"location": file, "encoding": encoding})
        edits = result.spaced.edits[result.made][: sum(map(len, listed))]
        places = iter(result.document.places_of_spaces(edits))
        for word in listed:
            replacements = [_replacement(at, one) for one in word for at in next(places)]
            yield from self.items([self._result(result, file, word, replacements)])

    def _result(
        self,
        spaced: SpacedFile,
        file: dict[str, str],
        word: list[FileChange],
        replacements: list[dict[str, Any]],
    ) -> dict[str, Any]:
        first = word[0]
        rule = first.kind or ("word-list" if first.decided_by == "word list" else "spacing")
        if rule not in self._rules:
            self._rules[rule] = _rule(rule, spaced.language)
        end = replacements[-1]["deletedRegion"]["endColumn"]
        region = replacements[0]["deletedRegion"] | {"endColumn": end}
        place = "" if first.line else f"{first.place}: "
        result = {
            "ruleId": rule,
            "level": self._level,
            "message": _message(place + message(spaced, word)),
            "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
        }
        if first.line:  # a zipped format has no text to patch
            changes = [{"artifactLocation": file, "replacements": replacements}]
            result["fixes"] = [{"artifactChanges": changes}]
        return result

    def error(self, cause: str) -> tuple[()]:
        self._notifications.append({"level": "error", "message": _message(cause)})
        return ()

    def end(self) -> Iterator[str]:
        has_errors = bool(self._notifications)
        if self._found > MAX_RESULTS:
            cut = f"Only the first {MAX_RESULTS:,} of {self._found:,} findings are in the log."
            self._notifications.append({"level": "warning", "message": _message(cut)})
            note(f"note: {cut}")
        driver = {"name": "seqdemo", "version": __version__, "rules": list(self._rules.values())}
        rest = {
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "artifacts": self._artifacts,
            "invocations": [
                {
                    "executionSuccessful": not has_errors,
                    "toolExecutionNotifications": self._notifications,
                }
            ],
        }
        yield f"\n], {as_json(rest).removeprefix('{')}]}}\n"


def _replacement(at: Place, change: FileChange) -> dict[str, Any]:
    line, column = at.line or 1, at.column or 1  # GitHub wants a line, even in a zipped format
    region = {"startLine": line, "startColumn": column, "endLine": line}
    return {
        "deletedRegion": region | {"endColumn": column + bool(change.removed)},
        "insertedContent": {"text": "" if change.removed else " "},
    }


def _rule(name: str, language: str) -> dict[str, Any]:
    if kind := KINDS.get(name):
        example = translate("Example: {example}", language, example=kind.example)
        why = f"{translate(kind.reason, language)} {example}"
    elif name == "word-list":
        why = translate("It is spaced so in your word list.", language)
    else:
        why = translate("The model would space this otherwise.", language)
    how = translate(
        "seqdemo space --in-place fixes it. To keep it as typed, add it to your word list.",
        language,
    )
    return {
        "id": name,
        "shortDescription": {"text": translate("Korean spacing: {kind}", language, kind=name)},
        "fullDescription": {"text": why},
        "help": {"text": f"{why}\n{how}"},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, [a](b) would be a link, and {0} a placeholder."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", text)
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
