"""Word: the paragraphs of the body, its tables and text boxes, headers, footers and notes."""

from collections.abc import Mapping

import numpy as np

from seqdemo.errors import InputError, Phrase
from seqdemo.proofreader.documents.archive import Archive
from seqdemo.proofreader.documents.paragraphs import paragraphs_text
from seqdemo.proofreader.documents.prose import Fixes
from seqdemo.proofreader.documents.tracking import Tracker
from seqdemo.proofreader.documents.word_text import OFF, Story, Styles, with_fallbacks

_STORIES = ("header", "footer", "footnotes", "endnotes")


class Docx(Archive):
    xml: list[Story]

    def _parse(self) -> None:
        main = self.main_part()
        restriction = self._restriction(main)
        if restriction not in ("none", "trackedChanges"):
            raise InputError(
                "{name} is protected against editing. Stop the protection in Word first.",
                name=self.file.name,
            )
        self._enforces_tracking = restriction == "trackedChanges"
        styles = Styles(
            [style for part in self.listed(main, "styles") for style in part.of("style")]
        )
        self.xml = [Story(self, main, "", styles)]
        if self.xml[0].root != "document":
            raise self.damaged(Phrase("it holds no Word document"))
        for kind, name in sorted(set(self.related(main).values())):
            if kind in _STORIES:
                label = name.rpartition("/")[2].removesuffix(".xml")
                self.xml.append(Story(self, name, f"{label}, ", styles))

    def plain_text(self) -> str:
        return paragraphs_text(self)

    def _restriction(self, main: str) -> str:
        """What the author has limited editing to, such as "forms" or "readOnly"."""
        for settings in self.listed(main, "settings"):
            for protection in settings.of("documentProtection"):
                if protection.get("enforcement", "0") not in OFF:
                    return protection.get("edit", "none")
        return "none"

    def _write(self, fixes: list[Fixes], comments: Mapping[int, str] | None = None) -> bytes:
        """With `comments`, even none, the fixes are tracked."""
        pairs = zip(fixes, self.xml, strict=True)
        fixes = [with_fallbacks(own, story.alternatives) for own, story in pairs]
        if comments is None and not self._enforces_tracking:
            return super()._write(fixes)
        return self.rezipped(Tracker(self, self.xml, comments or {}).parts(fixes))

    def track(self, edits: np.ndarray, comments: Mapping[int, str]) -> tuple[bytes, np.ndarray]:
        """Like `apply`, as tracked changes. `comments` go beside the edits of those numbers."""
        fixes, made = self.locate(edits)
        return self._write(fixes, comments) if made.any() else self.file.data, made
