"""JSON and JSON Lines: the string values under the chosen keys, at any depth."""

import json
import re
from functools import cache

from seqdemo.documents.columns import tidy
from seqdemo.documents.document import TextDocument
from seqdemo.documents.prose import KOREAN

_BLANK = re.compile(r"[ \t\r\n]*")
# The file is known to be valid by the time that this runs, so it need only find the strings.
_TOKEN = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+")(\s*+:)?|[{}]')
_ESCAPES = re.compile(
    r"(?P<pair>\\u[dD][89abAB]..\\u[dD][c-fC-F]..)"
    r"|(?P<run>(?:\\u(?![dD][89abAB]|0020)....)++)"
    r"|\\u....|\\."
)


class Json(TextDocument):
    format = "json"

    def _parse(self) -> None:
        self._validate()
        choice = self.file.columns

        @cache
        def read_key(token: str) -> tuple[str, bool]:
            key = tidy(json.loads(token)).encode(errors="replace").decode()
            return key, key in choice

        found: dict[str, None] = {}
        key, chosen = "", choice.all
        outer = [(key, chosen)]  # the key that each open object lies under
        for token in _TOKEN.finditer(self.source):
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
                if chosen:
                    self._add_string(string, token.start(), key)
            elif token[0] == "{":
                outer.append((key, chosen))
            else:
                key, chosen = outer.pop()
        self.columns = list(filter(None, found))

    def _validate(self) -> None:
        """Any number of values may follow each other, which covers JSON Lines too."""
        decoder, at = json.JSONDecoder(parse_int=str), self.start
        try:
            while (at := _BLANK.match(self.source, at).end()) < len(self.source):  # type: ignore[union-attr]
                at = decoder.raw_decode(self.source, at)[1]
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            raise self.malformed(error.lineno, cause) from None
        except RecursionError:
            raise self.malformed(self.line_at(at), "nested too deeply") from None

    def _add_string(self, token: str, start: int, key: str) -> None:
        prose, done = self.prose, 1
        value = json.loads(token) if "\\" in token else token[1:-1]
        if not KOREAN.search(value):
            return
        prose.new_passage(key)
        read = 0  # characters of `value`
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


class JsonLines(Json):
    format = "jsonl"
