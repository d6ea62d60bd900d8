"""markdown-it, made to say where things lie.

It gives the lines of each block, but no places within one. So its inline rules are wrapped to note
the stretch that each takes, and what none takes is text.

It is slow beside the spacer, so the commonest blocks and marks take shortcuts. A test holds their
results equal to markdown-it's.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import asciiTrim
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

Rule = Callable[[StateInline, bool], bool]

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
    "jsx": "<{",
}
# A footnote's label, or the first line of an admonition or tab of MkDocs.
_OPENS_CONTAINER = re.compile(r"""\[\^[^\[\]]++\]: *|(?:!!!|\?\?\?\+?) ?\w.*|===[+!]* ".*""")
_NO_TOKEN = Token("", "", 0)
_MAY_OPEN_BLOCK = frozenset("`~>*_-+=|:[<{#!?0123456789")

_WORDS = r"[^\n\\`~*_\[\]<&]++"
_SIMPLE_MARKUP = re.compile(
    rf"""(?=[\n\\`~*_\[!<&]) (?:
        (?P<newline> \n[ \t]*+ )
      | (?P<backticks> `[^`]++`(?!`) )
      | (?P<stars> \*\*?+ ) (?=\w) {_WORDS} (?<=\w) (?P<emphasis> (?P=stars) ) (?!\*)
      | (?P<bracket> \[ ) {_WORDS} (?P<link> \]\( (?:https?:)? [\w./\#?=&%+~@,-]++ \) )
      | (?P<other> !\[ | [^!] )
    )""",
    re.VERBOSE,
)


class Span(NamedTuple):
    """A stretch of a block's content that isn't plain text."""

    start: int
    end: int
    rule: str
    tokens: Sequence[Token] = ()


class Leaf(NamedTuple):
    """A block that holds no other."""

    kind: str
    content: str
    first_line: int
    end_line: int


class Parser:
    """CommonMark, with GitHub's tables, strikethrough and footnotes, and MkDocs' containers."""

    def __init__(self, configure: Callable[[MarkdownIt], None]) -> None:
        parser = MarkdownIt("commonmark", {"maxNesting": 60}).enable(["table", "strikethrough"])
        parser.inline.ruler2.disable("fragments_join")  # so each mark keeps a token of its own
        parser.normalizeLink = str  # type: ignore[method-assign, assignment]
        parser.block.ruler.before("reference", "container", _container, {"alt": ["paragraph"]})
        configure(parser)
        parser.block.ruler.before("table", "simple_paragraph", _simple_paragraph)
        ruler = parser.inline.ruler
        rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
        ruler.push("markup", _by_first_character(rules))
        ruler.enableOnly(["text", "markup"])
        self._parser, self._has_jsx = parser, "jsx" in rules
        self._env: dict = {}

    def leaves(self, text: str) -> list[Leaf]:
        """The blocks of a text whose line ends are all \\n. Its link definitions are remembered."""
        if text[:1].isalpha() and "\n" not in text and not self._has_jsx:  # a cell of one line
            return [Leaf("paragraph_open", asciiTrim(text), 0, 1)]
        tokens = _LeafCollector()
        self._parser.block.parse(text, self._parser, self._env, tokens)
        tokens.append(_NO_TOKEN)
        return tokens.leaves

    def spans(self, content: str) -> list[Span]:
        spans = None if self._has_jsx and "{" in content else _simple_spans(content)
        return self._parsed_spans(content) if spans is None else spans

    def _parsed_spans(self, content: str) -> list[Span]:
        self._env.update(content=content, spans=[])
        self._parser.inline.parse(content, self._parser, self._env, [])
        return [
            span._replace(rule=_role(span)) if span.tokens else span for span in self._env["spans"]
        ]

    def shape(self, content: str) -> list[tuple]:
        """All that a renderer makes of a block, but for its text."""
        defined: dict = {}
        if content[0] == "[" and "]:" in content:
            self._parser.block.parse(content, self._parser, defined, _LeafCollector())
        markup = [
            (rule, content[start:end], [(token.type, token.content) for token in tokens])
            for start, end, rule, tokens in self._parsed_spans(content)
        ]
        return [(bool(defined),), *markup]


class _LeafCollector(list[Token]):
    """Takes the parser's tokens, and keeps only their text: they'd fill 100 times its memory."""

    def __init__(self) -> None:
        self.leaves: list[Leaf] = []
        self._before = self._last = _NO_TOKEN

    def append(self, token: Token | Leaf) -> None:
        last = self._last  # the parser fills a token in after it has added it
        if last.map and last.content:
            kind = self._before.type if last.type == "inline" else last.type
            self.leaves.append(Leaf(kind, last.content, last.map[0], last.map[1]))
        if isinstance(token, Leaf):
            self.leaves.append(token)
            token = _NO_TOKEN
        self._before, self._last = last, token


def line_start(state: StateBlock, line: int) -> int:
    """Where a line's text begins, past its indentation and the marks of its quotes."""
    return state.bMarks[line] + state.tShift[line]


def add_leaf(state: StateBlock, kind: str, line: int, end_line: int) -> None:
    """For a block rule: take these lines as one leaf, without making tokens."""
    if end_line == line + 1:
        content = state.src[line_start(state, line) : state.eMarks[line]]
    else:
        content = state.getLines(line, end_line, state.blkIndent, False)
    state.tokens.append(Leaf(kind, asciiTrim(content), line, end_line))  # type: ignore[arg-type]
    state.line = end_line


def _simple_paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A shortcut for lines that begin with a word, up to a blank line, a fence or a tag."""
    if state.src[line_start(state, line)] in _MAY_OPEN_BLOCK or state.is_code_block(line):
        return False
    after = line + 1
    while after < state.lineMax and (at := line_start(state, after)) < state.eMarks[after]:
        if state.src[at] in _MAY_OPEN_BLOCK:
            if state.src[at] in "`<" and _ends_paragraph(state, after):
                break
            return False
        after += 1
    add_leaf(state, "paragraph_open", line, after)
    return True


def _ends_paragraph(state: StateBlock, line: int) -> bool:
    enders = state.md.block.ruler.getRules("paragraph")
    is_in_reach = 0 <= state.sCount[line] <= state.blkIndent + 3
    return is_in_reach and any(rule(state, line, state.lineMax, True) for rule in enders)


def _simple_spans(content: str) -> list[Span] | None:
    """A shortcut for code, and for emphasis and links around plain words. None if there is more."""
    spans = []
    for found in _SIMPLE_MARKUP.finditer(content):
        kind = found.lastgroup
        if kind == "emphasis":
            spans.append(Span(*found.span("stars"), "emphasis_open"))
            spans.append(Span(*found.span(kind), "emphasis_close"))
        elif kind == "link":
            spans.append(Span(*found.span("bracket"), "link_open"))
            spans.append(Span(*found.span(kind), "link_close"))
        elif kind in ("newline", "backticks"):
            spans.append(Span(*found.span(), kind))
        else:
            return None
    return spans


def _container(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A block rule: what is indented under such an opener is Markdown, and not code."""
    opener = _OPENS_CONTAINER.match(state.src, line_start(state, line), state.eMarks[line])
    if not opener or state.is_code_block(line):
        return False
    if not silent:
        old = state.bMarks[line], state.tShift[line], state.sCount[line], state.blkIndent
        state.blkIndent = state.sCount[line] = state.sCount[line] + 4
        state.bMarks[line], state.tShift[line] = opener.end(), 0
        state.push("container_open", "div", 1)
        state.md.block.tokenize(state, line, end)
        state.push("container_close", "div", -1)
        state.bMarks[line], state.tShift[line], state.sCount[line], state.blkIndent = old
    return True


def _by_first_character(rules: dict[str, Rule]) -> Rule:
    """One rule in place of all, which tries only those that can begin with the next character."""
    candidates: dict[str, list[Rule]] = {}
    for name, rule in rules.items():
        for character in _RULE_STARTS.get(name, ""):
            candidates.setdefault(character, []).append(_noting(name, rule))

    def markup(state: StateInline, silent: bool) -> bool:
        return any(rule(state, silent) for rule in candidates.get(state.src[state.pos], ()))

    return markup


def _noting(name: str, rule: Rule) -> Rule:
    """The same rule, which also notes in the environment what it takes."""

    def noted(state: StateInline, silent: bool) -> bool:
        start = state.pos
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
            spans[first_span:] = [Span(start, state.pos, "reference")]
        else:
            spans.insert(first_span, Span(start, start + 1, "link_open"))
            spans.append(Span(label_end, state.pos, "link_close"))
        return True

    return noted


def _role(span: Span) -> str:
    """What a run of marks such as `***` turned out to be. A token with content is left as text."""
    nestings = {token.nesting for token in span.tokens if token.nesting or token.content}
    if len(nestings) > 1 or 0 in nestings:
        return "loose_marks"
    return "emphasis_open" if 1 in nestings else "emphasis_close"
