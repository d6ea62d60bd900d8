"""Correctly spaced text, kept on disk as tagged characters and drawn from by weight."""

import random
import re
import textwrap
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from seqdemo.errors import InputError, TrainingError
from seqdemo.models.spacing.tags import LINE_END, join_tags, split_tags, to_codes, to_text
from seqdemo.training.corpus import read_corpus
from seqdemo.training.disk import DiskArray

MIN_CHARACTERS = 2_000
MIN_SPACE_SHARE = 0.05  # spaced Korean has a space after about a third of its characters
SNIPPET = 768  # characters in one read from disk
MAX_LINE = SNIPPET // 2
HELD_OUT_ONE_IN = 50
MAX_SENTENCE = 120  # characters
_AFTER_SENTENCE = re.compile(r"(?<=[^\W\d]{3}[.!?]) |(?<=[।؟。]) ")  # not after "Mr." or "3."


def is_held_out(line: str) -> bool:
    """Decided by the line's characters, so its duplicates anywhere are held out with it."""
    return _checksum(line) % HELD_OUT_ONE_IN == 0


def _checksum(line: str) -> int:
    return zlib.crc32(line.replace(" ", "").encode())


def clean_lines(block: str) -> Iterator[str]:
    for line in unicodedata.normalize("NFC", block).splitlines():
        if line := " ".join(line.split()):
            yield from (
                textwrap.wrap(line, MAX_LINE, break_on_hyphens=False)
                if len(line) > MAX_LINE
                else [line]
            )


def file_lines(file: Path) -> Iterator[str]:
    return (line for block in read_corpus([file]) for line in clean_lines(block))


class SpacedText:
    """Each item on disk is a code point times two, plus its tag."""

    def __init__(self) -> None:
        self.items = DiskArray()
        self.spaces = self.lines = 0
        self._starts: list[int] = []  # where each source begins
        self._weights: list[float] = []

    def start_source(self, weight: float) -> None:
        self._starts.append(len(self.items))
        self._weights.append(weight)

    def add(self, lines: list[str]) -> None:
        # Neighbouring lines often share their words, and a batch should be varied.
        lines = random.Random(0).sample(lines, len(lines))
        characters, tags = split_tags("".join(line + "\n" for line in lines))
        self.items.append(to_codes(characters) * 2 + tags)
        self.spaces += int(tags.sum())
        self.lines += len(lines)

    def draw(self, rng: np.random.Generator, length: int) -> np.ndarray:
        """At least `length` items: whole lines from random places."""
        starts = np.array(self._starts)
        sizes = np.diff(starts, append=len(self.items))
        chances = sizes * np.array(self._weights)
        width = min(SNIPPET, len(self.items))
        parts, drawn = [], 0
        while drawn < length:
            source = rng.choice(len(sizes), (length - drawn) // 600 + 1, p=chances / chances.sum())
            middles = starts[source] + rng.integers(sizes[source])
            rows = self.items.rows((middles - width // 2).clip(0, len(self.items) - width), width)
            # Drop what lies before the first line end and after the last. A lone line stays.
            ends = rows == LINE_END * 2
            ends_before = np.cumsum(ends, axis=1) - ends
            total = ends.sum(axis=1, keepdims=True)
            parts.append(rows[(ends_before >= (total > 1)) & (ends_before < total)])
            drawn += len(parts[-1])
        return np.concatenate(parts)

    def some_lines(self, length: int) -> list[str]:
        """Up to about `length` characters. Each line once, or a footer would outweigh the rest."""
        if len(self.items) > length:
            items = self.draw(np.random.default_rng(0), length)
        else:
            [items] = self.items.rows(np.array([0]), len(self.items))
        codes, tags = np.divmod(items, 2)
        return list(dict.fromkeys(join_tags(to_text(codes), tags).splitlines()))


def weight_of(file: Path, weights: Mapping[str, float]) -> float:
    return next((weight for pattern, weight in weights.items() if fnmatch(file.name, pattern)), 1.0)


def load_spaced_text(
    files: list[Path],
    weights: Mapping[str, float],
    validation_files: Iterable[Path] = (),
    read: Callable[[Iterable[Path]], Iterator[str]] = read_corpus,
) -> tuple[SpacedText, SpacedText]:
    """The training text and the validation text. `weights` maps file name patterns to weights."""
    if unused := [p for p in weights if not any(fnmatch(file.name, p) for file in files)]:
        raise TrainingError(f"No corpus file matches the weight's pattern {unused[0]!r}.")
    training, held_out = SpacedText(), SpacedText()
    for file in files:
        weight = weight_of(file, weights)
        training.start_source(weight)
        held_out.start_source(weight)
        for block in read([file]):
            parts: tuple[list[str], list[str]] = [], []
            for line in clean_lines(block):
                parts[not validation_files and is_held_out(line)].append(line)
            training.add(parts[0])
            held_out.add(parts[1])
    if validation_files:
        held_out.start_source(1.0)
        for block in read(validation_files):
            held_out.add(list(clean_lines(block)))
    _check(training, held_out)
    return training, held_out


def split_short_text(text: str) -> tuple[SpacedText, SpacedText]:
    """Each sentence once, and a tenth of them held out: a fiftieth would be too few to measure."""
    sentences = {
        _checksum(piece): piece
        for line in clean_lines(text)
        for sentence in _AFTER_SENTENCE.split(line)
        for piece in textwrap.wrap(sentence, MAX_SENTENCE, break_on_hyphens=False)
    }
    shuffled = [sentences[checksum] for checksum in sorted(sentences)]
    training, held_out, tenth = SpacedText(), SpacedText(), len(shuffled) // 10
    for part, lines in (training, shuffled[tenth:]), (held_out, shuffled[:tenth]):
        part.start_source(1.0)
        part.add(lines)
    _check(training, held_out)
    return training, held_out


def check_text(text: str) -> None:
    """Whether a small spacer can learn from it."""
    split_short_text(text)


def _check(training: SpacedText, held_out: SpacedText) -> None:
    characters = len(training.items) - training.lines
    if characters < MIN_CHARACTERS:
        raise InputError(
            "The text is too small: it has {count:,} characters to learn from, and needs "
            "{least:,}. Spaces and held-out lines don't count.",
            count=characters,
            least=MIN_CHARACTERS,
        )
    if training.spaces < MIN_SPACE_SHARE * characters:
        raise InputError(
            "The text has next to no spaces. The spacer learns from correctly spaced text."
        )
    if not held_out.lines:
        raise TrainingError(
            "There are no lines to validate on. Give a larger corpus, or text in --validation."
        )
