"""Markdown: running text, but nothing that a renderer or its extensions read as more."""

import re
from bisect import bisect_right
from html import unescape
from itertools import compress
from typing import NamedTuple

import numpy as np
from markdown_it import MarkdownIt

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents import markdown_extensions as extensions
from seqdemo.proofreader.documents import pandoc
from seqdemo.proofreader.documents.document import LeftAlone, TextDocument
from seqdemo.proofreader.documents.html import HtmlReader
from seqdemo.proofreader.documents.links import heading_key, own_links
from seqdemo.proofreader.documents.markdown_parser import Leaf, Parser, Span
from seqdemo.proofreader.documents.prose import (
    FIXED_SPACE,
    LINE_END,
    OPAQUE,
    Fixes,
    Prose,
    spliced,
)
from seqdemo.proofreader.documents.tags import TAG, VOID, TaggedText
from seqdemo.proofreader.documents.templates import front_matter_end, template_code, template_tags

# Quick looks, which spare text without these signs the slower patterns.
_HAS_MARKUP = re.compile(r"[\n*_~\[<`\\&#${=^:@+]|www\.|\((?:PART|APPENDIX)")
_MAY_OPEN_BLOCK = re.compile(r"[->!?(/|%\d]|[A-Za-z]++[.)]|(?:im|ex)port")
_MAY_SPAN_BLOCKS = re.compile(r"[{}$@#<%\\\[:+-]")

_LOOSE = re.compile(r"[\[<]")  # in text, these may be a space away from being a link or tag
_UNTIDY = ("loose_marks", "html_inline")
_NOT_SHOWN = ("link_close", "image", "html_inline", "jsx")
_NOT_WORDS = ("backticks", *_NOT_SHOWN)
_CODE_BLOCKS = ("fence", "code_block", "module")
_EXPLICIT_ID = re.compile(r"\{[^{}]*+\}")
_MAX_TRIALS = 200  # parses of one block, or a huge one would take quadratic time
_IS_LINKED = Phrase("A link points to this heading, and would break if its spaces changed.")
_IS_ALIGNED = Phrase("This table's columns are aligned with spaces, and a fix would shift them.")
_LINE = re.compile(r"[^\r\n]+")


class Block(NamedTuple):
    """A paragraph, heading or table cell. Its lines may lie apart in the source, as in a quote."""

    content: str
    starts: list[int]  # of its lines, in `content`
    offsets: list[int]  # and in the source

    def offset(self, position: int) -> int:
        line = bisect_right(self.starts, position, 1) - 1
        return self.offsets[line] + position - self.starts[line]

    def position(self, offset: int) -> int:
        line = bisect_right(self.offsets, offset) - 1
        return self.starts[line] + offset - self.offsets[line]

    @property
    def span(self) -> tuple[int, int]:
        return self.offsets[0], self.offset(len(self.content))


class Markdown(TextDocument):
    not_text = extensions.inline_pattern()
    closes_every_tag = False

    def _parse(self) -> None:
        self._read([("", front_matter_end(self.source, self.start), len(self.source))])

    def _configure(self, parser: MarkdownIt) -> None:
        """A dialect changes the parser's rules here."""

    def _read(self, texts: list[tuple[str, int, int]]) -> None:
        """Read each (label, start, end) of the prose's source as a Markdown text of its own."""
        source = self.prose.source
        self._parser = Parser(self._configure)
        self._marked: list[tuple[Block, bool]] = []  # those with markup, and if all of it is tidy
        self._held: list[tuple[int, int, str]] = []  # stretches that take no fix, and why
        # Blocks come first, because a link's definition may follow its use.
        parsed = [self._leaves(start, end) for _, start, end in texts]
        headings = [one.content for own in parsed for one in own if one.kind == "heading_open"]
        references = pandoc.heading_references(source, headings)
        self.prose.hide(reference.span() for reference in references)
        referred_to = {heading_key(reference[0]) for reference in references} - {""}
        self._linked = self.file.linked | own_links(source, self.file.name) | referred_to
        for (name, start, end), leaves in zip(texts, parsed, strict=True):
            self.prose.new_passage(name)
            starts = [start, *map(re.Match.end, LINE_END.finditer(source, start, end)), end]
            placed = [(leaf, starts[leaf.first_line], starts[leaf.end_line]) for leaf in leaves]
            if _MAY_SPAN_BLOCKS.search(source, start, end):
                code = [(first, last) for leaf, first, last in placed if leaf.kind in _CODE_BLOCKS]
                self.prose.hide(template_code(template_tags(source, start, end)))
                self.prose.hide(extensions.passages(source, start, end, code))
                for table in pandoc.aligned_tables(source, start, end, code):
                    rows = _LINE.finditer(source, *table)
                    self._held += [(*row.span(), _IS_ALIGNED) for row in rows]
            self._add_leaves(placed)

    def _leaves(self, start: int, end: int) -> list[Leaf]:
        text = self.prose.source[start:end].replace("\r\n", "\n").replace("\r", "\n")
        return self._parser.leaves(pandoc.with_plain_chunk_headers(text))

    def _add_leaves(self, placed: list[tuple[Leaf, int, int]]) -> None:
        at, tagged = 0, TaggedText(self.prose)
        for (kind, content, _, _), start, end in placed:
            if kind in _CODE_BLOCKS:
                continue
            at = max(at, start)
            self.prose.new_passage()
            if kind == "html_block":
                self._add_html(content, at, end, tagged)
                continue
            if kind in ("th_open", "td_open"):
                content = content.replace("|", "\\|")  # as it is in the source
            block, at = self._find(content, at, end)
            if not block:
                continue
            if kind == "heading_open" and self._is_linked(content):
                self._held.append((*block.span, _IS_LINKED))
            # An open <pre> or <div translate="no"> goes on hiding the blocks that follow.
            carries_on = tagged.is_hiding or self.closes_every_tag
            self._add_block(block, tagged if carries_on else TaggedText(self.prose))

    def _is_linked(self, heading: str) -> bool:
        """Most sites make the address from the text that shows, and some from all that is typed."""
        if not self._linked:
            return False
        shown = _blanked(heading, self._parser.spans(heading), _NOT_SHOWN)
        keys = heading_key(heading), heading_key(unescape(_EXPLICIT_ID.sub("", shown)))
        return not self._linked.isdisjoint(keys)

    def _add_html(self, content: str, at: int, end: int, tagged: TaggedText) -> None:
        source = self.prose.source
        start = source.find("<", at, end)
        # In a quote, the marks at the start of its lines would be read as the ends of tags.
        if source.count(">", start, end) == content.count(">"):
            if (fence := source.find("```", start, end)) >= 0:  # some sites see code here too
                self.prose.hide([(fence, end)])
            HtmlReader(tagged).read(start, end)

    def _find(self, content: str, at: int, end: int) -> tuple[Block | None, int]:
        """The block with this content, which lies in source[at:end], and where it ends."""
        starts, offsets, start = [], [], 0
        for line in content.split("\n"):
            text = line.lstrip(" \t")
            if (found := self.prose.source.find(text, at, end)) < 0:
                return None, at
            starts.append(start + len(line) - len(text))
            offsets.append(found)
            at, start = found + len(text), start + len(line) + 1
        return Block(content, starts, offsets), at

    def _add_block(self, block: Block, tagged: TaggedText) -> None:
        content = block.content
        if not _HAS_MARKUP.search(content) and not _MAY_OPEN_BLOCK.match(content):
            tagged.literal(content, block.offsets[0])
            return
        spans = self._parser.spans(content)
        for found in self.not_text.finditer(_blanked(content, spans, _NOT_WORDS)):
            self.prose.hide([(block.offset(found.start()), block.offset(found.end() - 1) + 1)])
        done, is_tidy = 0, True
        for span in spans:
            tagged.literal(content[done : span.start], block.offset(done))
            end = block.offset(span.end - 1) + 1
            self._add_span(span.rule, content[span.start : span.end], end, tagged)
            is_tidy &= span.rule not in _UNTIDY and not _LOOSE.search(content, done, span.start)
            done = span.end
        tagged.literal(content[done:], block.offset(done))
        self._marked.append((block, is_tidy and not _LOOSE.search(content, done)))

    def _add_span(self, rule: str, markup: str, end: int, tagged: TaggedText) -> None:
        if rule == "newline":
            tagged.mark(FIXED_SPACE)
        elif rule == "entity":
            tagged.escape(unescape(markup), end - len(markup), end)
        elif rule == "backticks" and markup.strip("`"):
            tagged.code(end)
        elif rule in ("link_open", "emphasis_open"):
            tagged.open("a" if rule == "link_open" else "em")
        elif rule in ("link_close", "emphasis_close"):
            tagged.close("a" if rule == "link_close" else "em", end)
        elif rule == "html_inline" and (tag := TAG.match(markup)) and tag[2][:1].isalpha():
            if not tag[1]:
                tagged.open(tag[2].lower(), markup)
            if tag[1] or (markup.endswith("/>") and tag[2].lower() not in VOID):
                tagged.close(tag[2].lower(), end)
        else:
            tagged.mark(OPAQUE)
            if markup.startswith("<!--"):
                self.prose.comment(markup)

    def left_alone(self, edits: np.ndarray) -> list[LeftAlone]:
        fixes, source = self.prose.locate(edits), self.prose.source
        firsts = {
            int(fixes.edit[own.start]): (" ".join(source[start:end].split()), reason)
            for start, end, reason in sorted(self._held)
            if (own := fixes.within(start, end)).start < own.stop
        }
        places = self.places(edits[list(firsts)])
        return [LeftAlone(at, *one) for at, one in zip(places, firsts.values(), strict=True)]

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        keep = np.ones(len(fixes.at), bool)
        # Where each mark has its partner, a space added outside the marks changes nothing.
        starts = [block.offsets[0] for block, _ in self._marked]
        with_removals = set(np.searchsorted(starts, fixes.at[fixes.removes], "right").tolist())
        for number, (block, is_tidy) in enumerate(self._marked, 1):
            if not is_tidy or number in with_removals:
                own = fixes.within(*block.span)
                if own.start < own.stop:
                    keep[own] = self._harmless(block, fixes.only(own))
        for start, end, _ in self._held:
            keep[fixes.within(start, end)] = False
        return fixes.only(~np.isin(fixes.edit, fixes.edit[~keep]))

    def _harmless(self, block: Block, fixes: Fixes) -> np.ndarray:
        """Spaces decide whether `**` is emphasis, and `[a] (b)` a link. So parse again, and see.

        A group of fixes that changes the shape is halved, so that only the guilty are left out.
        """
        content, shape = block.content, self._parser.shape
        splices = [
            (block.position(start), block.position(start) + end - start, text)
            for start, end, text in fixes.splices()
        ]
        between_letters = [(content[a - 1] + content[b : b + 1]).isalnum() for a, b, _ in splices]
        groups = [np.argsort(np.logical_not(between_letters), kind="stable")]  # the safest first
        kept, old_shape = np.zeros(len(splices), bool), shape(content)
        for _ in range(_MAX_TRIALS):
            group = groups.pop()
            kept[group] = True
            if shape(spliced(content, compress(splices, kept))) != old_shape:
                kept[group] = False
                groups += reversed(np.array_split(group, 2)) if len(group) > 1 else []
            if not groups:
                break
        return kept


def _blanked(content: str, spans: list[Span], rules: tuple[str, ...]) -> str:
    chosen = [(a, b, OPAQUE * (b - a)) for a, b, rule, _ in spans if rule in rules]
    return spliced(content, chosen) if chosen else content
