"""Bytes to text, for every file that users bring: UTF-8 (BOM or not), UTF-16 and CP949."""

import codecs
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast

import charset_normalizer

from seqdemo.errors import InputError

BLOCK_BYTES = 1 << 18
# In order of preference: a short line such as "같다." is valid in both UTF-8 and CP949.
ENCODINGS = ["utf_8", "utf_16", "cp949"]


def read_text(path: str | Path) -> str:
    """The whole text of a file, with its line ends as they are."""
    with open(path, "rb") as stream:
        return "".join(read_blocks(stream, Path(path).name))


def read_blocks(stream: io.BufferedIOBase, name: str) -> Iterator[str]:
    """Yield the text in blocks of whole lines, each as soon as it has arrived."""
    unfinished_line: list[str] = []
    for text in _decode(stream, name):
        if "\0" in text:
            raise _not_text(name)
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if end:
            yield "".join([*unfinished_line, text[:end]])
            unfinished_line.clear()
        unfinished_line.append(text[end:])
    if last_line := "".join(unfinished_line):
        yield last_line


def _decode(stream: io.BufferedIOBase, name: str) -> Iterator[str]:
    chunks = iter(lambda: stream.read1(BLOCK_BYTES), b"")
    for chunk in chunks:
        if not chunk.isascii():
            break
        yield chunk.decode()  # ASCII says nothing about the encoding
    else:
        return
    # The library refuses a sample that stops inside a character, so this one stops at a line end.
    # An even length keeps UTF-16 whole, and costs the other encodings that line end at most.
    sample = chunk if chunk.endswith((b"\n", b"\n\0")) else (chunk := chunk + stream.readline())
    if sample.endswith(b"\n"):
        sample = sample[: len(sample) // 2 * 2]
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    if not matches:
        raise _not_text(name)
    encoding = min((match.encoding for match in matches), key=ENCODINGS.index)
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        yield decoder.decode(chunk).removeprefix("\ufeff")
        yield from map(decoder.decode, chunks)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        raise _not_text(name) from None


def _not_text(name: str) -> InputError:
    return InputError("{name} is not text in UTF-8, UTF-16 or CP949.", name=name)


def stdin_blocks() -> Iterator[str]:
    return read_blocks(cast(io.BufferedReader, sys.stdin.buffer), "The input")
