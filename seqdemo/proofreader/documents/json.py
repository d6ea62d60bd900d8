"""JSON and JSON Lines: the string values under the chosen keys, at any depth."""

import json
import re
from functools import cache

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.columns import tidy
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.prose import FIXED_SPACE, KOREAN, Prose

_BLANK = re.compile(r"[ \t\r\n]*")
# The file is known to be valid by the time that this runs, so it need only find the strings.
TOKEN = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+")(\s*+:)?|[{}]')
_ESCAPES = re.compile(
    r"(?P<pair>\\u[dD][89abAB]..\\u[dD][c-fC-F]..)"
    r"|(?P<run>(?:\\u(?![dD][89abAB]|0020)....)++)"
    r"|\\u....|\\."
)
_ICU = re.compile(r",\s*+(?:plural|select|selectordinal)\s*+,")


class Json(TextDocument):
    def _parse(self) -> None:
        validate(self)
        choice = self.file.columns

        @cache
        def read_key(token: str) -> tuple[str, bool]:
            key = tidy(json.loads(token)).encode(errors="replace").decode()
            return key, key in choice

        found: dict[str, None] = {}
        key, chosen = "", choice.all
        outer = [(key, chosen)]  # the key that each open object lies under
        for token in TOKEN.finditer(self.source):
            string, colon = token.groups()
            if colon:
                key, is_named = read_key(string)
                chosen = is_named or outer[-1][1]
                if is_named and not choice.all:
                    found[key] = None  # it may hold only objects
                elif key.isdecimal():  # pandas writes a column as {"0": …, "1": …}
                    key = outer[-1][0] or key
            elif string:
                found[key] = None
                if chosen and KOREAN.search(value := value_of(string)):
                    self.prose.new_passage(key)
                    add_string(self.prose, string, on_one_line(value), token.start())
            elif token[0] == "{":
                outer.append((key, chosen))
            else:
                key, chosen = outer.pop()
        self.columns = list(filter(None, found))


def validate(document: TextDocument) -> None:
    """Any number of values may follow each other, which covers JSON Lines too."""
    decoder, source, at = json.JSONDecoder(parse_int=str), document.source, document.start
    try:
        while (at := _BLANK.match(source, at).end()) < len(source):  # type: ignore[union-attr]
            at = decoder.raw_decode(source, at)[1]
    except json.JSONDecodeError as error:
        cause = Phrase("a syntax error at column {column}", column=error.colno)
        aside = f"The parser says: {error.msg.removesuffix(' at')}."
        raise document.malformed(error.lineno, cause, aside=aside) from None
    except RecursionError:
        raise document.malformed(document.line_at(at), Phrase("nested too deeply")) from None


def value_of(token: str) -> str:
    return json.loads(token) if "\\" in token else token[1:-1]


def add_string(prose: Prose, token: str, value: str, start: int) -> None:
    """Add the string that lies at `start`: `token` is it as it is written, in quotes."""
    done, read = 1, 0  # characters of `token` and of `value`
    for escape in _ESCAPES.finditer(token) if "\\" in token else ():
        first, last = escape.span()
        prose.add(token[done:first], start + done)
        read += first - done
        if escape.lastgroup == "run":
            count = (last - first) // 6
            prose.add(value[read : read + count], start + first, width=6)
            read += count
        else:
            prose.add_escape(value[read], start + first, start + last)
            read += 1
        done = last
    prose.add(token[done:-1], start + done)


def on_one_line(message: str) -> str:
    """An ICU message may have several lines, but its syntax shows only when it is read whole."""
    return (
        message.replace("\n", FIXED_SPACE).replace("\r", FIXED_SPACE)
        if _ICU.search(message)
        else message
    )
