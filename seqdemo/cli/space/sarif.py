"""`--report sarif`: SARIF 2.1.0, with the fix for each change in a text file."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from seqdemo import __version__
from seqdemo.cli.space.reports import Json, as_json
from seqdemo.cli.space.wording import message, path_in_repository
from seqdemo.languages import translate
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.files import FileChange, SpacedFile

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
        self._errors: list[dict[str, Any]] = []

    def start(self) -> Iterator[str]:
        yield f'{{"$schema": "{SCHEMA}", "version": "2.1.0", "runs": [{{"results": ['

    def file(self, original: Document, result: SpacedFile) -> Iterator[str]:
        path = path_in_repository(result)
        file = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
        if result.changes and result.encoding:
            encoding = _CHARSETS.get(result.encoding, result.encoding)
            self._artifacts.append({"location": file, "encoding": encoding})
        return self.items(self._result(change, file, result) for change in result.changes)

    def _result(
        self, change: FileChange, file: dict[str, str], spaced: SpacedFile
    ) -> dict[str, Any]:
        rule = change.kind or ("word-list" if change.decided_by == "word list" else "spacing")
        title = translate("Korean spacing: {kind}", spaced.language, kind=rule)
        self._rules.setdefault(rule, {"id": rule, "shortDescription": {"text": title}})
        whole_file = {"byteOffset": 0, "byteLength": len(spaced.document.file.data)}
        where: dict[str, Any] = {"artifactLocation": file, "region": whole_file}
        result = {
            "ruleId": rule,
            "level": self._level,
            "message": _message(message(change)),
            "locations": [{"physicalLocation": where}],
        }
        if change.line and change.column:  # a zipped format has no lines, and no text to patch
            where["region"] = gap = {
                "startLine": change.line,
                "startColumn": change.column,
                "endColumn": change.column + change.removed,
            }
            new = {"deletedRegion": gap, "insertedContent": {"text": "" if change.removed else " "}}
            changes = [{"artifactLocation": file, "replacements": [new]}]
            result["fixes"] = [{"artifactChanges": changes}]
        return result

    def error(self, cause: str) -> tuple[()]:
        self._errors.append({"level": "error", "message": _message(cause)})
        return ()

    def end(self) -> Iterator[str]:
        driver = {"name": "seqdemo", "version": __version__, "rules": list(self._rules.values())}
        rest = {
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "artifacts": self._artifacts,
            "invocations": [
                {
                    "executionSuccessful": not self._errors,
                    "toolExecutionNotifications": self._errors,
                }
            ],
        }
        yield f"\n], {as_json(rest).removeprefix('{')}]}}\n"


def _message(text: str) -> dict[str, str]:
    """In SARIF, [a](b) would be a link, and {0} a placeholder."""
    escaped = re.sub(r"[\[\]\\]", r"\\\g<0>", text)
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}
