"""What a site generator or template engine reads in a page before any browser does.

This covers Liquid, Jinja, Django, Hugo, Vue, Angular, Blade, Razor, ERB, JSP and their relatives.
"""

import re
from collections.abc import Iterator

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+|;;;)[a-z \t]*[\r\n]+(?:[^\r\n]*+[\r\n]++)*?(?:\1|\.\.\.)[ \t]*(?:[\r\n]|\Z)"
    r"|\{\s*+\"(?:[^\r\n]*+[\r\n]++)+?\}"  # Hugo's, in JSON
    r"|(?i:title|slug|date|authors?|tags|category): (?:[^\r\n]++(?:\r\n?|\n|\Z))++"  # Pelican's
)


def _between(opener: str, closer: str) -> str:
    """It gives up at the next opener, so that unclosed ones can't make the search slow."""
    opener, closer = re.escape(opener), re.escape(closer)
    return f"{opener}(?:(?!{opener}|{closer}).)*+{closer}"


def _balanced(opener: str, closer: str, depth: int = 5) -> str:
    inner = f"|{_balanced(opener, closer, depth - 1)}" if depth else ""
    return rf"\{opener}(?:[^\{opener}\{closer}]++{inner})*+\{closer}"


_BRACES, _ARGUMENTS = _balanced("{", "}"), _balanced("(", ")")
_KEYWORDS = "if|else if|elseif|unless|for|foreach|forelse|while|switch|case|defer|using|set"
_OPENS_BLOCK = r"\s*+\{(?![{%#!])"  # left in the text, it would make that look like a placeholder
_CODE = [
    _between("{{!--", "--}}"),
    _between("{{--", "--}}"),
    rf"(?=\{{\{{){_BRACES}",
    rf"(?:\$|@(?:(?:code|functions)\s*+)?){_BRACES}",
    rf"[@#](?:(?:{_KEYWORDS}) *+|[A-Za-z][\w.]*+){_ARGUMENTS}(?:{_OPENS_BLOCK})?",
    rf"@(?:else|empty|default|defer|placeholder|loading|error){_OPENS_BLOCK}",
    rf"\}}\s*+else(?: if *+{_ARGUMENTS})?{_OPENS_BLOCK}",  # Razor's has no @
    r"@let [^;@]*+;",
    r"</?[#@][A-Za-z][^<>]*+>",  # FreeMarker's
    *(_between(*pair.split()) for pair in ("{{ }}", "{% %}", "{# #}", "{!! !!}", "<% %>")),
    _between("@*", "*@"),
    _between("@php", "@endphp"),
]
_TAG = re.compile(rf"(?=[{{}}$@#<])(?:{'|'.join(_CODE)})", re.DOTALL)
_TAG_NAME = re.compile(r"(\{%|\{\{[<%])-?\s*+(/|end_?)?\s*+([\w-]+)")
# Between any other pair of tags there may be code, or a text that is also a key.
_HOLD_PROSE = re.compile(
    "if.*|unless|case|for|tablerow|with|block|macro|call|raw|verbatim|autoescape|spaceless|cache"
    "|language|form|paginate|note|caution|warning|tip|hint|info|notice|alert|callout|admonition"
    "|details|expand|columns?|tabs?|steps?|stepper|blockquote|quote"
)


def front_matter_end(source: str, start: int) -> int:
    found = _FRONT_MATTER.match(source, start)
    return found.end() if found else start


def template_tags(source: str, start: int, end: int) -> list[re.Match[str]]:
    return list(_TAG.finditer(source, start, end))


def template_code(tags: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    """Each tag, and all that lies between a pair such as {% highlight %} and {% endhighlight %}."""
    opened: dict[str, int] = {}
    for tag in tags:
        start = tag.start()
        if named := _TAG_NAME.match(tag[0]):
            sign, closes, name = named.groups()
            if closes:
                start = opened.pop(name, start)
            elif not _HOLD_PROSE.fullmatch(name) or (sign, name) == ("{{<", "tab"):
                opened[name] = start  # Hugo's tabs often hold bare code
        yield start, tag.end()
