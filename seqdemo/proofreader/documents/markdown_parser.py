"""markdown-it, made to say where things lie.

It gives the lines of each block, but no places within one. So its inline rules are wrapped to note
the stretch that each takes, and what none takes is text.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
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


class Span(NamedTuple):
    """A stretch of a block's content that isn't plain text."""

    start: int
    end: int
    rule: str
    tokens: list[Token]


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
        parser.core.ruler.disable(["inline", "text_join"])  # done for each block that has markup
        parser.inline.ruler2.disable("fragments_join")  # so each mark keeps a token of its own
        parser.normalizeLink = str  # type: ignore[method-assign, assignment]
        parser.block.ruler.before("reference", "container", _container, {"alt": ["paragraph"]})
        configure(parser)
        ruler = parser.inline.ruler
        rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
        ruler.push("markup", _by_first_character(rules))
        ruler.enableOnly(["text", "markup"])
        self._parser = parser
        self._env: dict = {}

    def leaves(self, text: str) -> list[Leaf]:
        """The blocks of a text whose line ends are all \\n. Its link definitions are remembered."""
        tokens = _LeafCollector()
        self._parser.block.parse(text, self._parser, self._env, tokens)
        tokens.append(Token("", "", 0))
        return tokens.leaves

    def spans(self, content: str) -> list[Span]:
        self._env.update(content=content, spans=[])
        self._parser.inline.parse(content, self._parser, self._env, [])
        return [
            span._replace(rule=_role(span)) if span.tokens else span for span in self._env["spans"]
        ]

    def shape(self, content: str) -> list[tuple]:
        """All that a renderer makes of a block, but for its text."""
        is_definition = content[0] == "[" and "]:" in content and not self._parser.parse(content)
        markup = [
            (rule, content[start:end], [(token.type, token.content) for token in tokens])
            for start, end, rule, tokens in self.spans(content)
        ]
        return [(is_definition,), *markup]


class _LeafCollector(list[Token]):
    """Takes the parser's tokens, and keeps only their text: they'd fill 100 times its memory."""

    def __init__(self) -> None:
        self.leaves: list[Leaf] = []
        self._before = self._last = Token("", "", 0)

    def append(self, token: Token) -> None:
        last = self._last  # the parser fills a token in after it has added it
        if last.map and last.content:
            kind = self._before.type if last.type == "inline" else last.type
            self.leaves.append(Leaf(kind, last.content, last.map[0], last.map[1]))
        self._before, self._last = last, token


def line_start(state: StateBlock, line: int) -> int:
    """Where a line's text begins, past its indentation and the marks of its quotes."""
    return state.bMarks[line] + state.tShift[line]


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
