"""Bytes to text, for every file that users bring."""

import codecs
import io
import os
import re
import select
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import cast

from seqdemo.errors import InputError

BLOCK_BYTES = 1 << 21  # enough text to keep all cores busy
BOM = "\ufeff"
# The foreign ones are here because their bytes are often valid CP949, and would turn to Hangul.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "cp949"),
    *("cp1252", "cp932", "euc-jp", "gb18030", "big5", "cp1251"),
)
# The least confidence at which we take chardet's word.
SURE = 0.2  # its own threshold
SURE_OF_USUAL = 0.025  # a Korean word, or English with curly quotes, gets little more than this
SURE_OVER_KOREAN = 0.5  # a few Korean syllables can pass for Chinese or Japanese at 0.3
_NOT_ASCII = re.compile(rb"(?:[\x80-\xff]++[ -~]{0,12}+)++")


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """The whole text of a file, with its line ends as they are."""
    return decode(Path(path).read_bytes(), Path(path).name, encoding)[0].removeprefix(BOM)


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text with its BOM, if it has one, and the codec that turns it back into `data`."""
    codec = _codec(data, encoding)
    return "".join(_decode_chunks(iter([data]), name, codec)), codec


def read_blocks(stream: io.BufferedIOBase, name: str, encoding: str | None = None) -> Iterator[str]:
    """Yield the text in blocks of whole lines, each as soon as it has arrived."""
    unfinished_line: list[str] = []
    for text in _decode_stream(stream, name, encoding):
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if end:
            yield "".join([*unfinished_line, text[:end]])
            unfinished_line.clear()
        unfinished_line.append(text[end:])
    if last_line := "".join(unfinished_line):
        yield last_line


def stdin_blocks(encoding: str | None = None) -> Iterator[str]:
    return read_blocks(cast(io.BufferedReader, sys.stdin.buffer), "The input", encoding)


def check_encoding(encoding: str) -> str:
    """Python's own name for an encoding that the user named."""
    try:
        "a".encode(encoding)  # unlike a look-up, this refuses codecs such as "zip"
    except (LookupError, TypeError, ValueError):
        raise InputError("There is no encoding {encoding!r}.", encoding=encoding) from None
    return codecs.lookup(encoding).name


def _codec(data: bytes, encoding: str | None) -> str:
    # What chardet isn't sure of is read as UTF-8, which refuses it at the first line that isn't.
    codec = check_encoding(encoding or _sure_encoding(data) or "utf-8")
    # These codecs would drop the BOM, and write one of their own. Browsers and Windows say
    # EUC-KR where they mean CP949, which has more syllables.
    if codec in ("utf-16", "utf-32"):
        return f"{codec}-be" if data.startswith(BOM.encode(f"{codec}-be")) else f"{codec}-le"
    return {"utf-8-sig": "utf-8", "euc_kr": "cp949"}.get(codec, codec)


def _sure_encoding(data: bytes) -> str | None:
    import chardet

    best, *others = chardet.detect_all(
        _sample(data),
        ignore_threshold=True,
        include_encodings=ENCODINGS,
        no_match_encoding=None,
        compat_names=False,
    )
    could_be_korean = any(other["encoding"] == "cp949" for other in others)
    if best["encoding"] in ("cp949", "cp1252"):
        least = SURE_OF_USUAL
    else:
        least = SURE_OVER_KOREAN if could_be_korean else SURE
    return best["encoding"] if best["confidence"] >= least else None


def _sample(data: bytes) -> bytes:
    """The stretches that aren't ASCII. Much English around them would hide a little Korean."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data
    return b"\n".join(match[0] for match in islice(_NOT_ASCII.finditer(data), 2000))


def _decode_stream(stream: io.BufferedIOBase, name: str, encoding: str | None) -> Iterator[str]:
    chunks, lines = iter(lambda: _read_arrived(stream), b""), 0
    for chunk in chunks:
        if encoding or not chunk.isascii():
            break
        yield from _decode_chunks(iter([chunk]), name, "ascii")
        lines += chunk.count(b"\n")
    else:
        return
    if not chunk.endswith((b"\n", b"\n\0")):
        chunk += stream.readline(BLOCK_BYTES)  # a character or two would be too small a sample
    texts = _decode_chunks(chain([chunk], chunks), name, _codec(chunk, encoding), lines)
    yield next(texts).removeprefix(BOM)
    yield from texts


def _decode_chunks(chunks: Iterator[bytes], name: str, codec: str, lines: int = 0) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(codec)()
    for chunk in chain(chunks, [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            lines += error.object[: error.start].decode(codec, "replace").count("\n")
            raise InputError(
                "{name}, line {line}: this is not text in {encoding}. "
                "Mend that line, or save the file as UTF-8.",
                aside="Or name its encoding, as in --encoding cp949.",
                name=name,
                line=lines + 1,
                encoding=codec.upper(),
            ) from None
        if "\0" in text:
            raise InputError("{name} is not text in an encoding that we know.", name=name)
        lines += text.count("\n")
        yield text


def _read_arrived(stream: io.BufferedIOBase) -> bytes:
    """A block, or less if no more has arrived. One read of a pipe gives 64 KB at most."""
    data = more = stream.read1(BLOCK_BYTES)
    if os.name == "posix" and isinstance(stream, io.BufferedReader) and not stream.seekable():
        # A writer that filled the pipe needs a moment to fill it again.
        while len(more) >= 4096 and len(data) < BLOCK_BYTES:
            if not select.select([stream], [], [], 0.005)[0]:
                break
            data += (more := stream.read1(BLOCK_BYTES - len(data)))
    return data
