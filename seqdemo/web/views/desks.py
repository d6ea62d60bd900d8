"""Each visitor's latest review, so that turning a page neither sends nor spaces the text again."""

import secrets
import threading

from seqdemo.web.views.review import Review

MAX_BYTES = 200 * 10**6  # for all visitors. Past it, the review that was used longest ago goes

_sizes: dict["Desk", int] = {}  # in order of use
_lock = threading.Lock()


class Desk:
    def __init__(self) -> None:
        self._reviews: dict[str, Review] = {}  # one at most, by its ticket

    def keep(self, review: Review) -> str:
        """Returns the ticket with which the browser asks for it again."""
        ticket = secrets.token_hex(8)
        with _lock:
            self._reviews = {ticket: review}
            _sizes.pop(self, None)
            _sizes[self] = _size(review)
            while sum(_sizes.values()) > MAX_BYTES and len(_sizes) > 1:
                next(iter(_sizes))._clear()
        return ticket

    def find(self, ticket: object) -> Review | None:
        with _lock:
            if self in _sizes:
                _sizes[self] = _sizes.pop(self)
            return self._reviews.get(str(ticket))

    def close(self) -> None:
        with _lock:
            self._clear()

    def _clear(self) -> None:
        self._reviews = {}
        _sizes.pop(self, None)


def _size(review: Review) -> int:
    """Roughly. A document holds its bytes, and its sources as text with tables of offsets."""
    size = 32 * len(review.spaced.source)
    if document := review.document:
        size += len(document.file.data) + 4 * sum(len(part.source) for part in document.parts)
    return size
