"""Markdown: running text, as CommonMark with GitHub's tables and strikethrough defines it.

markdown-it gives the lines of each block, but no places within one. So its inline rules are wrapped
to note the stretch that each takes, and what none takes is text.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from html import unescape
from itertools import compress
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from seqdemo.documents.document import TextDocument
from seqdemo.documents.html import HtmlReader
from seqdemo.documents.prose import (
    FIXED_SPACE,
    LINE_END,
    OPAQUE,
    Fixes,
    Prose,
    line_starts,
    spliced,
)
from seqdemo.documents.tags import TAG, TEMPLATE, TaggedText

Rule = Callable[[StateInline, bool], bool]

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]+(?:[^\r\n]*+[\r\n]++)*?(?:\1|\.\.\.)[ \t]*(?:[\r\n]|\Z)"
)
_RULE_STARTS = {
    "newline": "\n",
    "escape": "\\",
    "backticks": "`",
    "strikethrough": "~",
    "emphasis": "*_",
    "link": "[",
    "image": "!",
    "autolink": "<",
    "html_inline": "<",
    "entity": "&",
}
_HAS_MARKUP = re.compile(r"[\n*_~\[<`\\&#${]|^[-+>:!?\d]")
_LOOSE = re.compile(r"[\[<]")  # in text, these may be a space away from being a link or tag
_UNTIDY = ("loose_marks", "html_inline")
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
        self._marked: list[tuple[Block, bool]] = []  # those with markup, and if all of it is tidy
        front_matter = _FRONT_MATTER.match(self.source, self.start)
        body = front_matter.end() if front_matter else self.start
        starts = [body + start for start in line_starts(self.source[body:])] + [len(self.source)]
        # A heading's address is made from its words, so one that is linked to must stay.
        linked = {_letters(unquote(name)) for name in _FRAGMENT.findall(self.source)}

        leaves = Leaves()
        self._parser.block.parse(
            LINE_END.sub("\n", self.source[body:]), self._parser, self._env, leaves
        )
        at, tagged = body, TaggedText(self.prose)
        for kind, content, first_line, end_line in leaves.finished():
            at, end = max(at, starts[first_line]), starts[end_line]
            self.prose.new_passage()
            if kind == "html_block":
                self._add_html(content, at, end, tagged)
                continue
            if kind in ("th_open", "td_open"):
                content = content.replace("|", "\\|")  # as it is in the source
            block, at = self._find(content, at, end)
            if block and not (kind == "heading_open" and _letters(content) in linked):
                # An open <pre> in an HTML block goes on hiding the blocks that follow.
                self._add_block(block, tagged if tagged.is_hidden else TaggedText(self.prose))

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
        if not _HAS_MARKUP.search(content):
            tagged.literal(content, block.offsets[0])
            return
        text = _NOT_TEXT.sub(lambda match: OPAQUE * len(match[0]), content)
        done, is_tidy = 0, True
        for span in self._spans(content):
            tagged.literal(text[done : span.start], block.offset(done))
            self._add_span(span, block, tagged)
            is_tidy &= span.rule not in _UNTIDY and not _LOOSE.search(content, done, span.start)
            done = span.end
        tagged.literal(text[done:], block.offset(done))
        self._marked.append((block, is_tidy and not _LOOSE.search(content, done)))

    def _add_span(self, span: Span, block: Block, tagged: TaggedText) -> None:
        markup, end = block.content[span.start : span.end], block.offset(span.end - 1) + 1
        if span.rule == "newline":
            tagged.mark(FIXED_SPACE)
        elif span.rule == "entity":
            tagged.escape(unescape(markup), end - len(markup), end)
        elif span.rule == "backticks" and markup.strip("`"):
            tagged.code(end)
        elif span.rule == "link_open":
            tagged.open("a")
        elif span.rule == "link_close":
            tagged.close("a", end)
        elif span.rule == "html_inline" and (tag := TAG.match(markup)) and tag[2].isalnum():
            if tag[1]:
                tagged.close(tag[2].lower(), end)
            else:
                tagged.open(tag[2].lower())
        elif span.rule == "emphasis_open":
            tagged.open("em")
        elif span.rule == "emphasis_close":
            tagged.close("em", end)
        else:
            tagged.mark(OPAQUE)

    def _spans(self, content: str) -> list[Span]:
        self._env.update(content=content, spans=[])
        self._parser.inline.parse(content, self._parser, self._env, [])
        return [
            span._replace(rule=_role(span)) if span.tokens else span for span in self._env["spans"]
        ]

    def _shape(self, content: str) -> list[tuple]:
        """All that a renderer makes of a block, but for its text."""
        is_definition = content[0] == "[" and "]:" in content and not self._parser.parse(content)
        markup = [
            (rule, content[start:end], [(token.type, token.content) for token in tokens])
            for start, end, rule, tokens in self._spans(content)
        ]
        return [(is_definition,), *markup]

    def _safe(self, part: Prose, fixes: Fixes) -> Fixes:
        """Spaces decide whether `**` is emphasis, and `[a] (b)` a link. So parse again, and see."""
        keep = np.ones(len(fixes.at), bool)
        for block, is_tidy in self._marked:
            own = fixes.within(block.offsets[0], block.offset(len(block.content)))
            # Where each mark has its partner, a space added outside the marks changes nothing.
            if own.start == own.stop or (is_tidy and not fixes.removes[own].any()):
                continue
            splices = [
                (block.position(start), block.position(start) + end - start, text)
                for start, end, text in fixes.only(own).splices()
            ]
            content, shape = block.content, self._shape(block.content)
            if self._shape(spliced(content, splices)) != shape:
                among_letters = [
                    (content[a - 1] + content[b : b + 1]).isalnum() for a, b, _ in splices
                ]
                if self._shape(spliced(content, compress(splices, among_letters))) == shape:
                    keep[own] = among_letters
                else:
                    keep[own] = False
        return fixes.only(~np.isin(fixes.edit, fixes.edit[~keep]))


class Leaves(list[Token]):
    """Takes the parser's tokens, and keeps only their text: they'd fill 100 times its memory."""

    def __init__(self) -> None:
        self._found: list[tuple[str, str, int, int]] = []
        self._before = self._last = Token("", "", 0)

    def append(self, token: Token) -> None:
        last = self._last  # the parser fills a token in after it has added it
        if last.type in ("inline", "html_block") and last.map and last.content:
            kind = self._before.type if last.type == "inline" else last.type
            self._found.append((kind, last.content, last.map[0], last.map[1]))
        self._before, self._last = last, token

    def finished(self) -> list[tuple[str, str, int, int]]:
        """Each block that holds text: its kind, its content, and its first and end lines."""
        self.append(Token("", "", 0))
        return self._found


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
        start = state.pos
        if state.src[start] not in _RULE_STARTS[name]:
            return False
        spans = state.env["spans"]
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


def _role(span: Span) -> str:
    """What a run of marks such as `***` turned out to be. A token with content is left as text."""
    nestings = {token.nesting for token in span.tokens if token.nesting or token.content}
    if len(nestings) > 1 or 0 in nestings:
        return "loose_marks"
    return "emphasis_open" if 1 in nestings else "emphasis_close"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
