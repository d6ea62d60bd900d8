"""Where a piece of JSX or JavaScript in MDX ends. Only brackets, strings and comments matter."""

import re

TAG_START = re.compile(r"<(?:/|>|!--|[^\W\d]|\$)")
# Text between tags may hold an apostrophe or a URL, which begin no string and no comment.
_IN_SCRIPT = re.compile(
    r"""\\. | /\*.*?(?:\*/|\Z) | (?<![:\w])//[^\n]*+ | `(?:[^`\\]++|\\.)*+`
      | "(?:[^"\\\n]++|\\.)*+" | (?<!\w)'(?:[^'\\\n]++|\\.)*+'
      | [{}()\[\]] | (?P<blank_line>\n[ \t]*+\n(?=\S))""",
    re.VERBOSE | re.DOTALL,
)
_IN_TAG = re.compile(r""""[^"]*+"|'[^']*+'|[{>]""")


def end_of(text: str, start: int, end: int) -> int | None:
    """The end of the tag or {expression} at `start`. None if it isn't closed before `end`."""
    if text[start] == "{":
        return _expression_end(text, start, end)
    if text.startswith("<!--", start):  # not MDX, but Docusaurus allows it
        closer = text.find("-->", start, end)
        return closer + len("-->") if closer >= 0 else None
    at: int | None = start
    while at is not None and (found := _IN_TAG.search(text, at, end)):
        if found[0] == ">":
            return found.end()
        at = _expression_end(text, found.start(), end) if found[0] == "{" else found.end()
    return None


def _expression_end(text: str, start: int, end: int) -> int | None:
    depth = 0
    for token in _IN_SCRIPT.finditer(text, start, end):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return None


def module_end(text: str, start: int) -> int:
    """Imports and exports go on until a blank line outside all brackets."""
    depths = dict.fromkeys(["{}", "()", "[]"], 0)
    for token in _IN_SCRIPT.finditer(text, start):
        for pair in depths:
            depths[pair] += (token[0] == pair[0]) - (token[0] == pair[1])
        if token["blank_line"] and max(depths.values()) <= 0:
            return token.start()
    return len(text)
