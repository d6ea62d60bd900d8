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
from pathlib import Path, PurePath, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.formats import EXTENSIONS
from seqdemo.proofreader.documents.templates import front_matter_end
from seqdemo.textfiles import decode

WITH_HEADINGS = ("markdown", "mdx", "ipynb")
_PAGES = (*WITH_HEADINGS, "html")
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
# In settings, templates and code, a path stands without any markup.
_BARE_LINK = re.compile(r"(?<![\w./%-])((?=[\w%-]*+[./])[\w./%-]++)#([\w%.-]++)")
_KOREAN_FRAGMENT = re.compile(rb"[#=][\w%.-]{0,99}?(?:[\xe1\xea-\xed]|%[Ee])")  # in UTF-8
MAX_OTHER_FILE = 10**6  # bytes. A larger file that is no page is data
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
        for link in _links(text, _LINKS)
        if is_unnamed or not link.page or _page_name(link.page) in names
    )


class Incoming:
    """The links from each of these files into the others."""

    def __init__(self, paths: Iterable[Path], encoding: str | None = None) -> None:
        self._by_path: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = {}  # of each file with headings, by real path
        for path in paths:
            format = EXTENSIONS.get(path.suffix.lower())
            text = _text_of(path, format, encoding)
            if format in WITH_HEADINGS:
                self._names[os.path.realpath(path)] = _names(path, text)
            for link in _links(text, _LINKS if format in _PAGES else [*_LINKS, _BARE_LINK]):
                if link.page:
                    self._add(path.parent, link)

    def _add(self, folder: Path, link: Link) -> None:
        target, name = os.path.join(folder, link.page), _page_name(link.page)
        is_relative = not PureWindowsPath(link.page).anchor  # //host/a would be on the network
        if is_relative and os.path.isfile(target):
            self._by_path[os.path.realpath(target)].add(link.heading)
        elif name in (".", ".."):
            self._by_name[_page_name(os.path.abspath(target))].add(link.heading)
        else:  # an address on the site, or a wiki's name: any page so named may be meant
            self._by_name[name].add(link.heading)

    def headings(self, real_path: str) -> frozenset[str]:
        """`linked` for `read`. It isn't kept, as each index page gets the headings of them all."""
        by_name = (self._by_name.get(name, ()) for name in self._names.get(real_path, ()))
        return frozenset(self._by_path.get(real_path, ())).union(*by_name)


def _text_of(path: Path, format: str | None, encoding: str | None) -> str:
    """Empty for a bad file, which is reported when its own turn comes."""
    with suppress(OSError, InputError, ValueError, LookupError, TypeError, RecursionError):
        if not path.is_file():  # a pipe can be read only once
            return ""
        if format not in _PAGES:
            data = path.read_bytes() if path.stat().st_size < MAX_OTHER_FILE else b""
            may_link = b"\0" not in data and _KOREAN_FRAGMENT.search(data)
            return data.decode(errors="replace") if may_link else ""
        text = decode(path.read_bytes(), path.name, encoding)[0].removeprefix("\ufeff")
        if format != "ipynb":
            return text
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return ""


def _links(text: str, patterns: list[re.Pattern[str]]) -> Iterator[Link]:
    for pattern in patterns:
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
