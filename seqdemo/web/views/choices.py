"""Which changes a visitor has accepted or rejected.

The browser keeps a few sheets, the latest last, and sends them with each text to proofread. A sheet
says what its choices were made on, so they can be carried over to an edited text with nothing kept
here. The choices on the text that is shown also travel alone: with each click, and in a link.
"""

import hashlib
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from seqdemo.models.spacing.tags import to_codes
from seqdemo.proofreader.documents import FORMATS
from seqdemo.proofreader.documents.document import Document
from seqdemo.web import limits
from seqdemo.web.views.following import LOST, follow

KEPT_SHEETS = 5


@dataclass(frozen=True)
class Sheet:
    """A gap's place is its position in `text`. A table's is its offset in the file.

    A table has no `text`, as that would depend on the ticked columns.
    """

    name: str  # of the file, or empty for the text box
    text: str
    accepted: frozenset[int] = frozenset()
    rejected: frozenset[int] = frozenset()

    lost: frozenset[str] = frozenset()  # the words at rejected gaps that weren't found again

    def with_chosen(self, sent: dict[str, Any]) -> "Sheet":
        accepted, rejected = (_places_in(sent.get(name)) for name in ("accepted", "rejected"))
        return replace(self, accepted=accepted, rejected=rejected)

    def with_choices(self, stored: Any) -> "Sheet":
        """Each gap gets its answer, or none, from the latest stored sheet that has that gap."""
        accepted: set[int] = set()
        rejected: set[int] = set()
        settled = np.zeros(len(self.text) + 1, bool)
        lost: set[str] = set()
        sheets = [sheet for sheet in _sheets_in(stored) if sheet.name == self.name]
        for earlier in reversed(sheets):
            if earlier.text == self.text and not settled.any():
                return earlier
            places = _follow_gaps(earlier.text, self.text)
            yes, no = (
                [at for at in chosen if at < len(places)]
                for chosen in (earlier.accepted, earlier.rejected)
            )
            if earlier is sheets[-1]:
                lost = {earlier._words_at(at) for at in no if places[at] == LOST}
            places[settled[places]] = LOST
            settled[places[places != LOST]] = True
            accepted.update(places[yes].tolist())
            rejected.update(places[no].tolist())
        return replace(
            self,
            accepted=frozenset(accepted - {LOST}),
            rejected=frozenset(rejected - {LOST}),
            lost=frozenset(lost),
        )

    def unsure_among(self, places: np.ndarray) -> list[str]:
        """The words at those of these gaps that may be a lost one, and would now be changed."""
        undecided = set(places.tolist()) - self.accepted - self.rejected if self.lost else ()
        return sorted(self.lost.intersection(map(self._words_at, undecided)))

    def _words_at(self, place: int) -> str:
        return self.text[max(place - 2, 0) : place + 2].strip()

    def as_json(self) -> dict[str, Any]:
        chosen = {"accepted": sorted(self.accepted), "rejected": sorted(self.rejected)}
        return {"name": self.name, "text": self.text} | chosen


def blank_sheet(
    text: str, document: Document | None, edits: np.ndarray
) -> tuple[Sheet, np.ndarray]:
    """A sheet without choices, and the place of each edit on it."""
    if document is None:
        return Sheet("", text), edits[:, 0]
    if not FORMATS[document.format].has_columns:
        return Sheet(document.file.name, text), edits[:, 0]
    digest = hashlib.sha256(document.file.data).hexdigest()[:16]
    spaces = np.maximum(edits[:, 1], 1)  # `offsets` has an item for each
    places = document.offsets(edits)[np.cumsum(spaces) - spaces]
    return Sheet(f"{document.file.name} {digest}", ""), places


def _follow_gaps(old: str, new: str) -> np.ndarray:
    """For each position in `old`, the same gap's position in `new`, or LOST."""
    places = np.full(len(old) + 1, LOST)
    old_ends, new_ends, found = _character_ends(old), _character_ends(new), follow(old, new)
    # The two characters at a gap must still stand together, and it must be typed as it was.
    is_kept = (found[:-1] != LOST) & (np.diff(found) == 1)
    before, after = old_ends[:-1][is_kept], new_ends[found[:-1][is_kept]]
    is_as_typed = to_codes(old)[before] == to_codes(new)[after]
    places[before[is_as_typed]] = after[is_as_typed]
    return places


def _character_ends(text: str) -> np.ndarray:
    """The position after each character that isn't white space."""
    return np.flatnonzero(to_codes(re.sub(r"\s", " ", text)) != ord(" ")) + 1


def _sheets_in(stored: Any) -> list[Sheet]:
    """What the browser sent is unchecked."""
    sheets = []
    for sent in stored[-KEPT_SHEETS:] if isinstance(stored, list) else ():
        match sent:
            case {"name": str(name), "text": str(text), "accepted": [*yes], "rejected": [*no]}:
                if len(text) <= 2 * limits.MAX_TEXT:
                    sheets.append(Sheet(name, text, _places_in(yes), _places_in(no)))
    return sheets


def _places_in(sent: Any) -> frozenset[int]:
    places = sent if isinstance(sent, list) else []
    return frozenset(place for place in places if type(place) is int and 0 <= place < 2**31)
