"""The texts that a workbook looks for, and whether a fix changes what they find."""

import fnmatch
import re

MAX_PATTERNS = 200  # each is tried on each text; beyond that, any fix counts as a change
_OPERATOR = re.compile(r"^(?:<>|=)")
_ORDERING = re.compile(r"(?:<(?!>)|>).*[^\W\d]")  # such as ">가", but not ">5"
_HAS_SIGN = re.compile(r"[*?~=<]")
_SPECIAL = re.compile(r"~([*?~])|(\[)")


def orders_texts(criterion: str) -> bool:
    return bool(_ORDERING.match(criterion))


class Criteria:
    """A lookup takes a text as it is, and COUNTIF reads operators and wildcards in it.

    Each criterion is kept in both readings. That can only leave more texts alone.
    """

    def __init__(self) -> None:
        self._exact: set[str] = set()
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._has_ordering = False

    def add(self, text: str, before: str = "", after: str = "") -> None:
        """`before` and `after` are what a formula joins to it, such as "*"."""
        text = text.lower()
        self._has_ordering |= orders_texts(before + text)
        if not _HAS_SIGN.search(before + text + after):
            self._exact.add(before + text + after)
            return
        for reading in {text, re.sub(r"[*?~]", r"~\g<0>", text)}:
            criterion = before + reading + after
            for wanted in {criterion, _OPERATOR.sub("", criterion)}:
                self._add(wanted)

    def _add(self, wanted: str) -> None:
        if not re.search(r"[*?]", _SPECIAL.sub("", wanted)):
            self._exact.add(_SPECIAL.sub(r"\1\2", wanted))
        elif wanted not in self._patterns and len(self._patterns) <= MAX_PATTERNS:
            glob = _SPECIAL.sub(r"[\1\2]", wanted)
            self._patterns[wanted] = re.compile(fnmatch.translate(glob))

    def tell_apart(self, old: str, new: str) -> bool:
        if self._has_ordering or len(self._patterns) > MAX_PATTERNS:
            return True
        old, new = old.lower(), new.lower()
        if old in self._exact or new in self._exact:
            return True
        return any(bool(p.match(old)) != bool(p.match(new)) for p in self._patterns.values())
