"""Find what looks like prose in plain text but is meant for a program: tags, code, hashtags."""

import re

OBJECT = "\ufffc"  # a document's reader puts this in place of a picture or a field
CODE = "\ufff9"  # and this in place of inline code

# Each has a longest length, so that an unclosed one can't make the search slow.
_PATTERNS = {
    "hashtag or mention": r"[#@](?<![A-Za-z0-9&].)\w+",
    "tag": r"<[/!?]?[A-Za-z-][^<>\n]{0,1000}+>",
    "entity": r"&#?\w{1,30};",
    "placeholder": r"\$?\{\{?[^{}\n]{0,100}+\}\}?",
    "printf placeholder": r"%(?:\(\w{1,60}\)|\d\$)?[sd@](?![A-Za-z])",
    "escaped line end": r"\\[nNt]",
    "code span": r"```[^`\n]{0,1000}+```|``[^`\n]{1,1000}+``|`[^`\n]{1,1000}+`",
    "link target": r"\]\([^()\n]{0,1000}+\)",
    "emphasis mark": r"\*\**|~~+",
    "table bar": r"\|",
    "colour code": r"\x1b\[[0-9;]*m",
    "object": f"[{OBJECT}{CODE}]",
}
# Looking at the first character alone is far quicker than trying every pattern everywhere.
_MARKUP = re.compile(rf"(?=[#@<&${{%\\`\]*~|\x1b{OBJECT}{CODE}])(?:{'|'.join(_PATTERNS.values())})")


def find_markup(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each piece. The spaces in it and beside it stay as typed."""
    return [found.span() for found in _MARKUP.finditer(text)]
