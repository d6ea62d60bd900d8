"""The encoding that a file names for itself."""

import codecs
import re
from contextlib import suppress

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.prose import KOREAN
from seqdemo.textfiles import check_encoding

_HEAD = 1 << 14  # bytes in which to look for an HTML page's declaration
_LABEL = rb"""\s*+=\s*+["']?\s*+([\w.:-]++)"""
_IN_HTML = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)" + _LABEL,
    re.IGNORECASE | re.DOTALL,
)
_IN_PO = re.compile(rb'^msgid[ \t]*""\s*+msgstr[ \t]*(?:".*+\s*+)*?".*?charset' + _LABEL, re.M)
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Browsers know these, and Python doesn't.
_ALSO_CP949 = re.compile("(x-)?windows-949|cseuckr|csksc56011987|iso-ir-149|ks_?c_5601(-1989)?")


def in_html(data: bytes, name: str) -> str | None:
    return _checked(next(filter(None, _IN_HTML.findall(data, 0, _HEAD)), b""), data, name)


def in_po(data: bytes, name: str) -> str | None:
    found = _IN_PO.search(data)
    return _checked(found[1] if found else b"", data, name)


def _checked(label: bytes, data: bytes, name: str) -> str | None:
    """None leaves the choice to detection. As in a browser, a BOM counts for more than a label."""
    text = label.decode().lower()
    try:
        codec = "cp949" if _ALSO_CP949.fullmatch(text) else check_encoding(text)
    except InputError:  # no label, or one such as a template's CHARSET
        return None
    # We have just read the label as ASCII, so the file can't be in UTF-16 and the like.
    if data.startswith(_BOMS) or codec == "ascii" or text.encode(codec) != label.lower():
        return None
    with suppress(UnicodeDecodeError):
        if codec != "utf-8" and KOREAN.search(data.decode()):
            raise InputError(
                "{name} says that it is in {encoding}, but it is in UTF-8. Correct that.",
                aside="Or give --encoding.",
                name=name,
                encoding=text.upper(),
            )
    return codec
