"""Correctly spaced text, kept on disk as tagged characters and drawn from by weight."""

import random
import textwrap
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.models.spacing.tags import LINE_END, split_tags, to_codes
from seqdemo.training.corpus import read_corpus
from seqdemo.training.disk import DiskArray

MIN_CHARACTERS = 2_000
MIN_SPACE_SHARE = 0.05  # spaced Korean has a space after about a third of its characters
SNIPPET = 768  # characters in one read from disk
MAX_LINE = SNIPPET // 2
HELD_OUT_ONE_IN = 50


def is_held_out(line: str) -> bool:
    """Decided by the line's characters, so its duplicates anywhere are held out with it."""
    return zlib.crc32(line.replace(" ", "").encode()) % HELD_OUT_ONE_IN == 0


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


def _check(training: SpacedText, held_out: SpacedText) -> None:
    characters = len(training.items) - training.lines
    if characters < MIN_CHARACTERS:
        raise TrainingError(
            f"The corpus is too small: it has {characters:,} characters, "
            f"and needs {MIN_CHARACTERS:,}."
        )
    if training.spaces < MIN_SPACE_SHARE * characters:
        raise TrainingError(
            "The corpus has next to no spaces. The spacer learns from correctly spaced text."
        )
    if not held_out.lines:
        raise TrainingError(
            "There are no lines to validate on. Give a larger corpus, or text in --validation."
        )
