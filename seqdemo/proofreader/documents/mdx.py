"""MDX: Markdown with imports, JSX and {expressions}, and without indented code or HTML."""

import re
from bisect import bisect_left

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents import markdown_extensions as extensions
from seqdemo.proofreader.documents.markdown import Block, Markdown
from seqdemo.proofreader.documents.markdown_parser import Leaf, add_leaf, line_start
from seqdemo.proofreader.documents.prose import OPAQUE
from seqdemo.proofreader.documents.tags import TaggedText

_MODULE = re.compile(r"(?:import|export)[ {*]")
_NAME = re.compile(r"<(/?)\s*+([\w.:$-]*+)")
_BLANKS = re.compile(r"[ \t]*+")
# Components whose children are code, or a text that is also its translation's key.
_HOLDS_NO_PROSE = re.compile(
    "code|snippet|syntax|highlighter|prism|shiki|editor|playground|sandbox|sandpack|terminal"
    "|mermaid|plantuml|graphviz|math|latex|katex|^(?:trans|translate|repl|diff|console|shell)$"
)
# Whatever its name, so are those of one that is given a programming language.
_LANGUAGE = re.compile(
    r"""<[A-Z].*?\slang(?:uage)?=(?![{"']*+ko(?:r|rean)?\b)|.*?["' ](?:language-|mermaid["' ])""",
    re.DOTALL,
)

_JSX_START = re.compile(r"\{|<(?:/|>|!--|[^\W\d]|\$)")
# Text between tags may hold an apostrophe or a URL, which begin no string and no comment.
_IN_SCRIPT = re.compile(
    r"""\\. | /\*.*?(?:\*/|\Z) | (?<![:\w])//[^\n]*+ | `(?:[^`\\]++|\\.)*+`
      | "(?:[^"\\\n]++|\\.)*+" | (?<!\w)'(?:[^'\\\n]++|\\.)*+'
      | [{}()\[\]] | (?P<blank_line>\n[ \t]*+\n(?=\S))""",
    re.VERBOSE | re.DOTALL,
)
_IN_TAG = re.compile(r"""(?:[^"'{>]++|"[^"]*+"|'[^']*+'|["']|\{[\w.]*+\})*+([{>])""")


class _NeverClosedError(Exception):
    """Its argument is the line, from 0."""


class Mdx(Markdown):
    # With a space after it, such a word would begin a module. Without one, < would begin a tag.
    not_text = extensions.inline_pattern(r"^(?:import|export)(?![A-Za-z])", "<")
    closes_every_tag = True

    def _configure(self, parser: MarkdownIt) -> None:
        parser.disable(["code", "html_block", "html_inline", "autolink"])
        blocks = parser.block.ruler
        blocks.before("table", "module", _module)
        blocks.before("table", "jsx", _jsx_block, {"alt": ["paragraph", "reference", "blockquote"]})
        blocks.before("lheading", "paragraph_end", _paragraph_end)
        parser.inline.ruler.push("jsx", _jsx_inline)

    def _leaves(self, start: int, end: int) -> list[Leaf]:
        try:
            return super()._leaves(start, end)
        except _NeverClosedError as error:
            line = self.line_at(start) + error.args[0]
            raise self.malformed(line, Phrase("a tag or expression is never closed")) from None

    def _add_block(self, block: Block, tagged: TaggedText) -> None:
        content = block.content
        if _JSX_START.match(content, 0) and _end_of(content, 0, len(content)) == len(content):
            # A tag on its own is common, and needs no parser.
            self._add_span("jsx", content, block.offset(len(content)), tagged)
        else:
            super()._add_block(block, tagged)

    def _add_span(self, rule: str, markup: str, end: int, tagged: TaggedText) -> None:
        tag = _NAME.match(markup)
        if rule != "jsx":
            super()._add_span(rule, markup, end, tagged)
        elif not tag or markup.startswith("<!--") or markup[:-1].rstrip().endswith("/"):
            tagged.mark(OPAQUE)
            if markup.startswith("<!--") or markup[1:].lstrip().startswith("/"):
                self.prose.comment(markup)
        elif tag[1]:
            tagged.close(tag[2].lower(), end)
        else:
            is_code = _HOLDS_NO_PROSE.search(tag[2].lower()) or _LANGUAGE.match(markup)
            tagged.open(tag[2].lower(), markup, is_prose=not is_code)


def _module(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A block rule for imports and exports, which begin a line outside any list or quote."""
    start = state.bMarks[line]
    if state.level or not _MODULE.match(state.src, start):
        return False
    _take_lines(state, "module", line, _module_end(state.src, start))
    return True


def _jsx_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A block rule for lines of tags and expressions, within which blank lines end nothing."""
    text, at, line_end = state.src, line_start(state, line), state.eMarks[line]
    if not _JSX_START.match(text, at):
        return False
    # The marks of a quote would be read as the ends of tags. So there, a paragraph takes over.
    in_quote = state.bMarks[line] > 0 and text[state.bMarks[line] - 1] != "\n"
    while _JSX_START.match(text, at):
        closed = _end_of(text, at, line_end if in_quote else len(text))
        if closed is None:
            if in_quote:
                return False
            raise _NeverClosedError(line)
        at = _BLANKS.match(text, closed).end()  # type: ignore[union-attr]
    if at < line_end:  # text follows on the same line
        return False
    if not silent:
        _take_lines(state, "jsx", line, at)
    return True


def _take_lines(state: StateBlock, kind: str, line: int, until: int) -> None:
    """Make one leaf of the lines from `line` to the one that holds offset `until`."""
    add_leaf(state, kind, line, bisect_left(state.eMarks, until, line, state.lineMax - 1) + 1)


def _paragraph_end(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """In MDX, a fence or tag ends a paragraph however far it is indented.

    This takes no lines. It makes that line look less indented to the paragraph rule, which is next.
    """
    enders = state.md.block.ruler.getRules("paragraph")
    parent, state.parentType = state.parentType, "paragraph"
    for other in range(line + 1, end):
        if state.isEmpty(other) or state.src.startswith("==", line_start(state, other)):
            break
        if state.sCount[other] >= 0 and any(rule(state, other, end, True) for rule in enders):
            state.sCount[other] = min(state.sCount[other], state.blkIndent + 3)
            break
    state.parentType = parent
    return False


def _jsx_inline(state: StateInline, silent: bool) -> bool:
    if not _JSX_START.match(state.src, state.pos):
        return False
    state.pos = _end_of(state.src, state.pos, state.posMax) or state.posMax
    return True


def _end_of(text: str, start: int, end: int) -> int | None:
    """The end of the tag or {expression} at `start`. None if it isn't closed before `end`."""
    if text[start] == "{":
        return _expression_end(text, start, end)
    if text.startswith("<!--", start):  # not MDX, but Docusaurus allows it
        closer = text.find("-->", start, end)
        return closer + len("-->") if closer >= 0 else None
    at: int | None = start
    while at is not None and (found := _IN_TAG.match(text, at, end)):
        if found[1] == ">":
            return found.end()
        at = _expression_end(text, found.start(1), end)
    return None


def _expression_end(text: str, start: int, end: int) -> int | None:
    depth = 0
    for token in _IN_SCRIPT.finditer(text, start, end):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return None


def _module_end(text: str, start: int) -> int:
    """Imports and exports go on until a blank line outside all brackets."""
    depths = dict.fromkeys(["{}", "()", "[]"], 0)
    for token in _IN_SCRIPT.finditer(text, start):
        for pair in depths:
            depths[pair] += (token[0] == pair[0]) - (token[0] == pair[1])
        if token["blank_line"] and max(depths.values()) <= 0:
            return token.start()
    return len(text)
