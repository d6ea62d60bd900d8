"""Find what looks like prose in plain text but is meant for a program: tags, code, hashtags."""

import re
from collections.abc import Iterator

from seqdemo.models.spacing.tags import CODE, OBJECT

# The flags, width, precision, size and letter of %-5.2f, %,d, %1$s, %lld or %tY.
_CONVERSION = r"(?!#@)[-+#,'(_^*.\d$]{0,12}+(?:hh|ll|[hlLzjtT](?=[A-Za-z]))?[A-Za-z@%]"
# Each has a longest length, so that an unclosed one can't make the search slow.
_PATTERNS = {
    "vue-i18n link": r"@(?:\.\w{1,20})?:(?:\([^()\n]{1,100}+\)|[^\s{]*+)",
    "member of an object": r"@(?<![\w.+-].)[A-Za-z]\w*+(?:\.\w++)++",
    "hashtag or mention": r"[#@](?<![A-Za-z0-9&].)\w++(?:[/-]\w++)*+",
    "tag": r"<[/!?]?[A-Za-z-][^<>\n]{0,1000}+>",
    "tag in a message": r"</\w{1,30}+>|<\w{1,30}+ ?/>|<(\w{1,30}+)>(?=.{0,300}</\1>)",
    "entity": r"&#?\w{1,30};",
    "i18next nesting": r"\$t\((?:[^()\n]|\([^()\n]{0,100}+\)){0,300}+\)",
    "variable": r"\$(?<!\d.)(?:[A-Za-z_][A-Za-z0-9_]*+|[가-힣]\w*+)\$?",
    "name after a colon": r":(?<![^\s(].)(?:[a-z][a-z_]*+|[가-힣]\w*+):?",
    "named in percent signs": r"%(?<!\d.)[가-힣A-Z_][\w.]{1,60}+%(?!\()",
    "printf or strftime": rf"%(?<!\d.)(?:\([^()\n]{{1,60}}+\)|<\w{{1,60}}+>)?{_CONVERSION}",
    "other percent forms": r"%(?<!\d.)(?:<\w{1,60}+>|#@\w{1,60}+@|\d++)",
    # After a digit, % is most often a percentage, as in 5%p.
    "printf after a digit": r"%(?:\(\w{1,60}+\)|\d\$)?[sd@](?![A-Za-z])",
    "escaped line end": r"\\[nNt]",
    "code span": r"```[^`\n]{0,1000}+```|``[^`\n]{1,1000}+``|`[^`\n]{1,1000}+`",
    "wiki link": r"\[\[[^\[\]\n]{1,300}+\]\]",
    "link target": r"\]\([^()\n]{0,1000}+\)",
    "emphasis mark": r"\*\**|~~+",
    "table bar": r"\|",
    "colour code": r"\x1b\[[0-9;]*m",
    "object": f"[{OBJECT}{CODE}]",
}
# Looking at the first character alone is far quicker than trying every pattern everywhere.
_MARKUP = re.compile(
    rf"(?=[#@<&$:%\\`\[\]*~|\x1b{OBJECT}{CODE}])(?:{'|'.join(_PATTERNS.values())})"
)

MAX_PLACEHOLDER = 300  # characters. More between braces is likelier a passage than a name
_FROM_A_BRACE = re.compile(r"\{.*")
_BRACE_OR_COUNT = re.compile(r"'[{}]'|[{}#]")  # ICU quotes a brace that is text
_CHOICE = re.compile(r"\{[^{},]{1,100}+,\s*+(?:plural|select|selectordinal)\s*+,")


def find_markup(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each piece. The spaces in it and beside it stay as typed."""
    spans = [found.span() for found in _MARKUP.finditer(text)]
    for line in _FROM_A_BRACE.finditer(text):
        spans += _in_braces(text, *line.span())
    return sorted(spans)


def _in_braces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Placeholders, and all of `{n, plural, one {…} other {…}}` but the text of its branches."""
    opened: list[tuple[str, int]] = []  # the kind of each open brace, and where its syntax begins
    for sign in _BRACE_OR_COUNT.finditer(text, start, end):
        at, inside = sign.start(), opened[-1][0] if opened else None
        if sign[0] == "{" and inside == "choice":
            yield opened[-1][1], at + 1
            opened.append(("branch", at))
        elif sign[0] == "{":
            has_prefix = text[at - 1 : at] in ("$", "%", "#", "@")
            kind = "choice" if _CHOICE.match(text, at, end) else "placeholder"
            opened.append((kind, at - has_prefix))
        elif sign[0] == "}" and opened:
            first = opened.pop()[1]
            if inside == "branch":
                opened[-1] = ("choice", at)
            elif inside == "choice" or at - first <= MAX_PLACEHOLDER:
                yield first, at + 1
        elif inside == "branch":
            yield sign.span()
    if opened and opened[-1][0] == "choice":
        yield opened[-1][1], end
