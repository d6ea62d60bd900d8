"""Which headings are linked to. A heading's address is made from its words, so those must stay.

Every site makes its addresses in its own way, with or without numbers, signs and the `-1` of a
repeated heading. All keep the Hangul, so that alone is compared.
"""

import json
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import unquote

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.formats import EXTENSIONS
from seqdemo.proofreader.documents.templates import front_matter_end
from seqdemo.textfiles import decode

WITH_HEADINGS = ("markdown", "mdx", "ipynb")
_HASH = r"(?:#|\?id=)"  # the latter is Docsify's
_IN_PARENTHESES = r"(?:[^()#\n]|\([^()#\n]*+\))"
# Each gives a page and a fragment.
_LINKS = [
    re.compile(r"\[\[([^\[\]#|\n]*+)#([^\[\]|\n]++)"),
    re.compile(rf"""\]\(({_IN_PARENTHESES}*?){_HASH}((?:(?! ['"]){_IN_PARENTHESES})++)"""),
    re.compile(rf"""(?:href|to|link|url|ref )[ =:{{]{{0,3}}["']([^"'#\n]*?){_HASH}([^"'\n]++)"""),
    re.compile(rf"\]:\s*+([^\s#]{{0,300}}?){_HASH}(\S++)"),
    re.compile(rf"""(https?://[^\s#]{{0,300}}?){_HASH}([^\s)>\]"']++)"""),
]
# What lies around a path in `{% link a.md %}`, `{{< ref "a.md" >}}` and `<a b.md>`.
_AROUND_PATH = re.compile(r"\{[{%<]+ *(?:link|post_url|(?:rel)?ref) +| ?[%>]?\}+|[\"'<]|\?.*")
_OWN_ADDRESS = re.compile(r"^(?:slug|permalink|id|url) ?[:=] *(.+)", re.MULTILINE)
_ORDER_OR_DATE = re.compile(r"^(?:\d+[-_. ]+)+(?=.)")
_FOLDER_PAGES = ("", "index", "_index", "readme")
_NOT_HANGUL = re.compile("[^가-힣]+")


class Link(NamedTuple):
    page: str  # a path or URL; empty for a link within the file
    heading: str  # as `heading_key` gives it


def heading_key(text: str) -> str:
    return _NOT_HANGUL.sub("", unicodedata.normalize("NFC", text))


def own_links(text: str, name: str) -> frozenset[str]:
    """The keys of the headings that a file's text links to in that same file."""
    is_unnamed = not PurePath(name).suffix  # such as stdin, which any link might mean
    names = _names(Path(name), text)
    return frozenset(
        link.heading
        for link in _links(text)
        if is_unnamed or not link.page or _page_name(link.page) in names
    )


def incoming(paths: Iterable[Path], encoding: str | None = None) -> dict[str, frozenset[str]]:
    """For each of these files that another links into, by real path: `linked` for `read`."""
    by_path: dict[str, set[str]] = defaultdict(set)
    by_name: dict[str, set[str]] = defaultdict(set)
    targets: dict[str, set[str]] = {}
    for path in paths:
        format = EXTENSIONS.get(path.suffix.lower())
        if format not in (*WITH_HEADINGS, "html"):
            continue
        text = _text_of(path, format, encoding)
        if format in WITH_HEADINGS:
            targets[os.path.realpath(path)] = _names(path, text)
        for page, heading in _links(text):
            if not page:
                continue
            if os.path.isfile(target := os.path.join(path.parent, page)):
                by_path[os.path.realpath(target)].add(heading)
            elif _page_name(page) in (".", ".."):
                by_name[_page_name(os.path.abspath(target))].add(heading)
            else:  # an address on the site, or a wiki's name: any page so named may be meant
                by_name[_page_name(page)].add(heading)
    found = {
        path: frozenset(by_path[path]).union(*(by_name[name] for name in names))
        for path, names in targets.items()
    }
    return {path: headings for path, headings in found.items() if headings}


def _text_of(path: Path, format: str | None, encoding: str | None) -> str:
    """Empty for a bad file, which is reported when its own turn comes."""
    with suppress(OSError, InputError, ValueError, LookupError, TypeError, RecursionError):
        if not path.is_file():  # a pipe can be read only once
            return ""
        text = decode(path.read_bytes(), path.name, encoding)[0].removeprefix("\ufeff")
        if format != "ipynb":
            return text
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return ""


def _links(text: str) -> Iterator[Link]:
    for pattern in _LINKS:
        for page, fragment in pattern.findall(text):
            for heading in unquote(fragment).split("#"):  # [[page#heading#subheading]]
                if key := heading_key(heading):
                    yield Link(unquote(_AROUND_PATH.sub("", page)).strip(), key)


def _names(path: Path, text: str) -> set[str]:
    """The names by which links may know a file."""
    start = int(text.startswith("\ufeff"))
    addresses = _OWN_ADDRESS.findall(text, start, front_matter_end(text, start))
    names = {_page_name(address.strip("\"' \r")) for address in [path.name, *addresses]}
    if names.intersection(_FOLDER_PAGES):
        names |= {*_FOLDER_PAGES, ".", _page_name(Path(os.path.abspath(path)).parent.name)}
    return names


def _page_name(page: str) -> str:
    """`/docs/01-Setup.ko.html` and `setup/` are both `setup`."""
    name = unicodedata.normalize("NFC", page).replace("\\", "/").rstrip("/").rpartition("/")[2]
    if name in (".", ".."):
        return name
    return _ORDER_OR_DATE.sub("", name).partition(".")[0].casefold().replace(" ", "-")
