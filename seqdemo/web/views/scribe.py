"""Write a visitor's text in short bursts."""

from collections.abc import Iterator

from seqdemo.models.text.draft import Draft
from seqdemo.models.text.results import Token
from seqdemo.models.text.writer import Writer
from seqdemo.web.views.streams import in_bursts


class Scribe:
    def write(self, writer: Writer, draft: Draft) -> Iterator[list[Token]]:
        """The bursts are empty while a long prompt is read. After each, the visitor can stop."""
        while draft.remaining:
            tokens, draft = self.burst(writer, draft)
            yield tokens

    def burst(self, writer: Writer, draft: Draft) -> tuple[list[Token], Draft]:
        """Some more tokens, and the draft after them. The server does this in another process."""
        strides = next(in_bursts(writer.strides(draft)))
        return [token for stride in strides for token in stride], draft
