"""Fixes as Word's tracked changes, for an editor to accept or reject, with comments beside them."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from html import escape
from itertools import count

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.archive import Archive, Listing, relations_of
from seqdemo.proofreader.documents.prose import Fixes, Splice
from seqdemo.proofreader.documents.word_text import Run, Story

AUTHOR = "seqdemo"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_ID = re.compile(r"""(?<=:id=["'])\d{1,9}(?=["'])""")
_START_TAG = re.compile(r"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")


class Tracker:
    def __init__(
        self, document: Archive, stories: list[Story], comments: Mapping[int, str]
    ) -> None:
        self._document, self._wanted = document, dict(comments)
        self._stories, self._body = stories, stories[0]
        related = document.related(self._body.name).values()
        name = next((name for kind, name in related if kind == "comments"), None)
        self._old_comments = Listing(document, name) if name else None
        self._comments: list[tuple[int, str]] = []
        parts = filter(None, [*stories, self._old_comments])
        used = (int(number) for part in parts for number in _ID.findall(part.source))
        self._ids = count(max(used, default=0) + 1)
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def parts(self, fixes: list[Fixes]) -> dict[str, bytes]:
        """The parts that change or are new."""
        changed = {
            story.name: story.written(self._splices(story, own))
            for story, own in zip(self._stories, fixes, strict=True)
            if len(own.at)
        }
        return changed | (self._comment_parts() if self._comments else {})

    def _splices(self, story: Story, fixes: Fixes) -> Iterator[Splice]:
        if not story.prefix:  # Word's attributes need one
            raise self._document.damaged(Phrase("{part} has no namespace prefix", part=story.name))
        starts = [start for start, _ in story.texts]
        for edit, at, removes in zip(*(column.tolist() for column in fixes), strict=True):
            run = story.texts[bisect_right(starts, at) - 1][1]
            # Word allows no comment in a header or a text box.
            may_comment = story is self._body and not run.in_text_box
            comment = self._wanted.pop(edit, None) if may_comment else None
            yield at, at + removes, self._change(story, run, removes, comment)

    def _change(self, story: Story, run: Run, removes: bool, comment: str | None) -> str:
        """XML that ends the run, holds the change, and starts the run again."""
        w, properties = story.prefix, story.source[slice(*run.properties)]
        kind, text = ("del", "delText") if removes else ("ins", "t")
        change = (
            f"<{w}{kind} {self._signature(w, next(self._ids))}>"
            f'<{w}r>{self._renumbered(properties)}<{w}{text} xml:space="preserve"> </{w}{text}>'
            f"</{w}r></{w}{kind}>"
        )
        before = after = ""
        if comment:
            self._comments.append((next(self._ids), comment))
            number = f'{w}id="{self._comments[-1][0]}"'
            before = f"<{w}commentRangeStart {number}/>"
            after = f"<{w}commentRangeEnd {number}/><{w}r><{w}commentReference {number}/></{w}r>"
        if run.insertion is not None:
            # Someone else's insertion is cut in two. A deletion stays inside a piece of it.
            theirs = _START_TAG.match(story.source, run.insertion)[0]  # type: ignore[index]
            if removes:
                change = f"{self._renumbered(theirs)}{change}</{w}ins>"
            before, after = f"</{w}ins>{before}", after + self._renumbered(theirs)
        again = f'<{w}r>{self._renumbered(properties)}<{w}t xml:space="preserve">'
        return f"</{w}t></{w}r>{before}{change}{after}{again}"

    def _signature(self, w: str, number: int) -> str:
        return f'{w}id="{number}" {w}author="{AUTHOR}" {w}date="{self._date}"'

    def _renumbered(self, xml: str) -> str:
        """A copy of another tracked change needs an id of its own."""
        return _ID.sub(lambda _: str(next(self._ids)), xml) if ":id=" in xml else xml

    def _comment_parts(self) -> dict[str, bytes]:
        old, body = self._old_comments, self._body
        w = (old or body).prefix
        comments = "".join(
            f"<{w}comment {self._signature(w, number)}>"
            + "".join(
                f"<{w}p><{w}r><{w}t>{escape(line)}</{w}t></{w}r></{w}p>"
                for line in text.splitlines()
            )
            + f"</{w}comment>"
            for number, text in self._comments
        )
        if old:
            return {old.name: old.written([old.appending(comments)])}

        document = self._document
        name = posixpath.join(posixpath.dirname(body.name), "comments.xml")
        while name in document.members:
            name = name.replace(".xml", "1.xml")
        # The addresses differ in strict Office Open XML, so they are taken from the file.
        namespace = re.search(rf"""xmlns:{re.escape(w[:-1])}=("[^"]*"|'[^']*')|$""", body.source)[0]  # type: ignore[index]
        package = Listing(document, relations_of(""))
        kinds = (relation.get("Type", "") for relation in package.of("Relationship"))
        address = posixpath.dirname(next(k for k in kinds if k.endswith("/officeDocument")))
        relation = (
            f'Relationship Id="{AUTHOR}Comments" Type="{escape(address)}/comments" '
            f'Target="{escape(posixpath.basename(name))}"/>'
        )
        if relations_of(body.name) in document.members:
            relations = Listing(document, relations_of(body.name))
            linked = relations.written([relations.appending(f"<{relations.prefix}{relation}")])
        else:
            linked = (
                '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/'
                f'relationships"><{relation}</Relationships>'
            ).encode()
        types = Listing(document, "[Content_Types].xml")
        override = (
            f'<{types.prefix}Override PartName="/{escape(name)}" ContentType="{_CONTENT_TYPE}"/>'
        )
        return {
            name: f"<{w}comments {namespace}>{comments}</{w}comments>".encode(),
            relations_of(body.name): linked,
            types.name: types.written([types.appending(override)]),
        }
