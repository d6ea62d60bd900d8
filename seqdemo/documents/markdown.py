"""Markdown: running text, as CommonMark with GitHub's tables and strikethrough defines it.

markdown-it gives the lines of each block, but no places within one. So its inline rules are wrapped
to note the stretch that each takes, and what none takes is text.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from seqdemo.documents.document import TextDocument
from seqdemo.documents.html import HtmlReader
from seqdemo.documents.prose import FIXED_SPACE, OPAQUE, Fixes, Prose, line_starts, spliced
from seqdemo.documents.tags import TAG, TEMPLATE, TaggedText

Rule = Callable[[StateInline, bool], bool]

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]+(?:[^\r\n]*+[\r\n]++)*?(?:\1|\.\.\.)[ \t]*(?:[\r\n]|\Z)"
)
_HAS_MARKUP = re.compile(r"[\n*_~\[<`\\&]")
_NOT_TEXT = re.compile(
    # With a space beside it, this would start a list or a heading, or end one.
    r"^[ \t]*+(?:[-+>]|#++|\d{1,9}[.)]|\[[ xX]\])|(?<!#)#++$"
    # Common extensions: notes, wiki links, alerts, admonitions, mathematics and attributes.
    r"|\[[\^!@][^\[\]]*+\]:?|\[\[[^\[\]]*+\]\]|^(?::::|!!!|\?\?\?).*"
    r"|\$\$[^$]*+\$\$|\$(?=\S)[^$\n]++(?<=\S)\$(?!\d)"
    rf"|{TEMPLATE}|\{{[#:.][^{{}}]*+\}}",
    re.MULTILINE,
)
_FRAGMENT = re.compile(r"""(?:\]\(|\]: *|href=["'])#([^\s)"']+)""")


class Span(NamedTuple):
    """A stretch of a block's content that isn't plain text."""

    start: int
    end: int
    rule: str
    tokens: list[Token]


class Block(NamedTuple):
    """A paragraph, heading or table cell. Its lines may lie apart in the source, as in a quote."""

    content: str
    starts: list[int]  # of its lines, in `content`
    offsets: list[int]  # and in the source

    def offset(self, position: int) -> int:
        line = max(bisect_right(self.starts, position) - 1, 0)
        return self.offsets[line] + position - self.starts[line]

    def position(self, offset: int) -> int:
        line = bisect_right(self.offsets, offset) - 1
        return self.starts[line] + offset - self.offsets[line]


class Markdown(TextDocument):
    format = "markdown"

    def _parse(self) -> None:
        self._parser = _parser()
        self._env: dict = {}
        self._fragile: list[tuple[Block, list[tuple]]] = []  # with the shape that must stay
        front_matter = _FRONT_MATTER.match(self.source, self.start)
        body = front_matter.end() if front_matter else self.start
        starts = [body + start for start in line_starts(self.source[body:])] + [len(self.source)]
        # A heading's address is made from its words, so one that is linked to must stay.
        linked = {_letters(unquote(name)) for name in _FRAGMENT.findall(self.source)}

        at, opening, tagged = body, "", TaggedText(self.prose)
        for token in self._parser.parse(self.source[body:], self._env):
            if token.type in ("inline", "html_block") and token.map and token.content:
                at, end = max(at, starts[token.map[0]]), starts[token.map[1]]
                self.prose.new_passage()
                if token.type == "html_block":
                    self._add_html(token.content, at, end, tagged)
                    continue
                is_cell = opening in ("th_open", "td_open")
                content = token.content.replace("|", "\\|") if is_cell else token.content
                block, at = self._find(content, at, end)
                if block and not (opening == "heading_open" and _letters(content) in linked):
                    # An open <pre> in an HTML block goes on hiding the blocks that follow.
                    self._add_block(block, tagged if tagged.is_hidden else TaggedText(self.prose))
            opening = token.type

    def _add_html(self, content: str, at: int, end: int, tagged: TaggedText) -> None:
        start = self.source.find("<", at, end)
        # In a quote, the marks at the start of its lines would be read as the ends of tags.
        if self.source.count(">", start, end) == content.count(">"):
            HtmlReader(tagged).read(start, end)

    def _find(self, content: str, at: int, end: int) -> tuple[Block | None, int]:
        """The block with this content, which lies in source[at:end], and where it ends."""
        starts, offsets, start = [], [], 0
        for line in content.split("\n"):
            text = line.lstrip(" \t")
            if (found := self.source.find(text, at, end)) < 0:
                return None, at
            starts.append(start + len(line) - len(text))
            offsets.append(found)
            at, start = found + len(text), start + len(line) + 1
        return Block(content, starts, offsets), at

    def _add_block(self, block: Block, tagged: TaggedText) -> None:
        content = block.content
        text = _NOT_TEXT.sub(lambda match: OPAQUE * len(match[0]), content)
        spans = self._spans(content)
        if "[" in content or "<" in content or any(span.rule != "newline" for span in spans):
            self._fragile.append((block, self._shape(content, spans)))
        done = 0
        for span in spans:
            tagged.literal(text[done : span.start], block.offset(done))
            self._add_span(span, block, tagged)
            done = span.end
        tagged.literal(text[done:], block.offset(done))

    def _add_span(self, span: Span, block: Block, tagged: TaggedText) -> None:
        markup, end = block.content[span.start : span.end], block.offset(span.end - 1) + 1
        if span.rule == "newline":
            tagged.mark(FIXED_SPACE)
        elif span.rule == "entity":
            tagged.escape(unescape(markup), end - len(markup), end)
        elif span.rule == "link_open":
            tagged.open("a")
        elif span.rule == "link_close":
            tagged.close("a", end)
        elif span.rule == "html_inline" and (tag := TAG.match(markup)) and tag[2].isalnum():
            if tag[1]:
                tagged.close(tag[2].lower(), end)
            else:
                tagged.open(tag[2].lower())
        elif span.rule in ("emphasis", "strikethrough") and _roles(span) == {1}:
            tagged.open("em")
        elif span.rule in ("emphasis", "strikethrough") and _roles(span) == {-1}:
            tagged.close("em", end)
        else:
            tagged.mark(OPAQUE)

    def _spans(self, content: str) -> list[Span]:
        if not _HAS_MARKUP.search(content):
            return []
        self._env.update(content=content, spans=[])
        self._parser.inline.parse(content, self._parser, self._env, [])
        return self._env["spans"]

    def _shape(self, content: str, spans: list[Span]) -> list[tuple]:
        """All that a renderer makes of a block, but for its text."""
        is_definition = content[0] == "[" and "]:" in content and not self._parser.parse(content)
        markup = [
            (rule, content[start:end], [(token.type, token.content) for token in tokens])
            for start, end, rule, tokens in spans
        ]
        return [(is_definition,), *markup]

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        """Spaces decide whether `**` is emphasis, and `[a] (b)` a link. So parse again, and see."""
        keep = np.ones(len(fixes.at), bool)
        offsets, removes = fixes.at.tolist(), fixes.removes.tolist()
        for block, shape in self._fragile:
            first = bisect_right(offsets, block.offsets[0])
            last = bisect_right(offsets, block.offset(len(block.content)) - 1)
            splices = {
                i: (at := block.position(offsets[i]), at + removes[i], "" if removes[i] else " ")
                for i in range(first, last)
            }
            # First try them all, then those that have only letters beside them.
            for _ in range(2):
                content = spliced(block.content, splices.values())
                if not splices or self._shape(content, self._spans(content)) == shape:
                    break
                keep[first:last] = False
                splices = {
                    i: (start, end, text)
                    for i, (start, end, text) in splices.items()
                    if (block.content[start - 1] + block.content[end : end + 1]).isalnum()
                }
            else:
                splices = {}
            keep[list(splices)] = True
        return fixes.only(~np.isin(fixes.edit, fixes.edit[~keep]))


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 60}).enable(["table", "strikethrough"])
    parser.core.ruler.disable(["inline", "text_join"])  # done for each block that has markup
    parser.inline.ruler2.disable("fragments_join")  # so each mark keeps a token of its own
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name != "text":
            ruler.at(name, _noting(name, rule))
    return parser


def _noting(name: str, rule: Rule) -> Rule:
    """The same rule, which also notes in the environment what it takes."""

    def noted(state: StateInline, silent: bool) -> bool:
        start, spans = state.pos, state.env["spans"]
        first_span, first_token = len(spans), len(state.tokens) + bool(state.pending)
        if not rule(state, silent):
            return False
        if silent or state.src is not state.env["content"]:  # the latter is an image's description
            return True
        if name != "link":
            tokens = state.tokens[first_token:] if name in ("emphasis", "strikethrough") else []
            spans.append(Span(start, state.pos, name, tokens))
            return True
        label_end = state.md.helpers.parseLinkLabel(state, start, True)
        if state.src[label_end : state.pos] in ("]", "][]"):  # its text is its target too
            spans[first_span:] = [Span(start, state.pos, "reference", [])]
        else:
            spans.insert(first_span, Span(start, start + 1, "link_open", []))
            spans.append(Span(label_end, state.pos, "link_close", []))
        return True

    return noted


def _roles(span: Span) -> set[int]:
    """What the marks in a run such as `***` do: 1 opens, -1 closes, and 0 is left as text."""
    return {token.nesting for token in span.tokens if token.nesting or token.content}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
