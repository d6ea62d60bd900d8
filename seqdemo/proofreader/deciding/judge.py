"""The judge weighs the writer's spacing against the spacer's. One judge serves every spacer."""

import os
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from seqdemo.fast.threads import one_thread
from seqdemo.models.judge.network import (
    LONGEST,
    REACH,
    JudgeSettings,
    JudgeVocabulary,
    kind_logits,
    read_gap,
    space_logits,
)
from seqdemo.models.layers import sigmoid, softmax
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.tags import LINE_END
from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.deciding.lexicon import Lexicon
from seqdemo.proofreader.deciding.typing_clues import LARGEST, typing_clues
from seqdemo.proofreader.gaps.kinds import LABELS, UNSURE, Kind
from seqdemo.proofreader.gaps.layout import Layout
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder

JUDGE_VARIABLE = "SEQDEMO_JUDGE"
BATCH_SIZE = 1024
SURE_OF_KIND = 0.7  # below this, no reason is better than a wrong one
# For a gap without and with a space: the kinds that allow it.
_ALLOWED = np.array([[kind.space in (None, space) for kind in LABELS] for space in (False, True)])


class Text(NamedTuple):
    """An item for each character."""

    codes: np.ndarray
    spaces: np.ndarray
    ends_line: np.ndarray

    @classmethod
    def as_typed(cls, layout: Layout) -> "Text":
        return cls(layout.codes, layout.typed, layout.ends_line)

    @classmethod
    def as_decided(cls, gaps: np.ndarray) -> "Text":
        return cls(gaps["code"], gaps["space"], gaps["ends_line"])

    def around(self, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row for each of `gaps`: the characters around it, and whether a space follows each."""
        places = gaps[:, None] + np.arange(1 - LONGEST, LONGEST + 1)
        # Wrapping round does no harm: the text's last character always ends a line.
        ends = self.ends_line.take(places, mode="wrap")
        lines_before = np.cumsum(ends, axis=1) - ends
        in_line = lines_before == lines_before[:, [LONGEST - 1]]
        codes = np.where(in_line, self.codes.take(places, mode="wrap"), LINE_END)
        spaces = in_line & self.spaces.take(places, mode="wrap")
        spaces[:, LONGEST - 1] = False  # the gap itself
        return codes, spaces


def inputs_for(
    text: Text, gaps: np.ndarray, features: Features, lexicon: Lexicon
) -> tuple[np.ndarray, np.ndarray]:
    """The ids and the facts that the network reads."""
    codes, spaces = text.around(gaps)
    ids = features.ids(codes[:, LONGEST - REACH : LONGEST + REACH])
    return ids, np.hstack([spaces, lexicon.evidence(codes, spaces)])


class Judge:
    def __init__(self, folder: ModelFolder) -> None:
        self.vocabulary = folder.vocabulary(JudgeVocabulary)
        self.features, self.lexicon = Features(self.vocabulary.grams), Lexicon(folder.table())
        self.weights = folder.weights(folder.settings(JudgeSettings).shapes(self.features.sizes))

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.vocabulary.words.split(), self.vocabulary.verbs.split())

    def kinds(self, text: Text, gaps: np.ndarray) -> np.ndarray:
        """A row for each of `gaps`, with the chance of each of LABELS."""
        chances = np.empty((len(gaps), len(LABELS)), np.float32)
        for batch, reading, _ in self._read(text, gaps):
            chances[batch] = softmax(kind_logits(reading, self.weights))
        return chances

    def weigh(
        self, layout: Layout, logits: np.ndarray, gaps: np.ndarray, *, lost: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each of `gaps`, the chance that a space belongs there, and those of the kinds."""
        clues = typing_clues(layout, logits, gaps, lost)
        spaces, kinds = np.empty(len(gaps)), np.empty((len(gaps), len(LABELS)), np.float32)
        for batch, reading, facts in self._read(Text.as_typed(layout), gaps):
            verdicts = space_logits(reading, facts, clues[batch], self.weights)
            spaces[batch] = sigmoid(verdicts.clip(-LARGEST, LARGEST))  # so never quite 0 or 1
            kinds[batch] = softmax(kind_logits(reading, self.weights))
        return spaces, kinds

    def _read(self, text: Text, gaps: np.ndarray) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        for start in range(0, len(gaps), BATCH_SIZE):
            batch = slice(start, start + BATCH_SIZE)
            ids, facts = inputs_for(text, gaps[batch], self.features, self.lexicon)
            yield batch, read_gap(ids, facts, self.weights), facts


@cache
def judge() -> Judge:
    """The bundled one, unless the variable names another. It is loaded when it is first needed."""
    return Judge(open_model(os.getenv(JUDGE_VARIABLE) or "gap-judge", "judge"))


@one_thread()
def kinds_of(gaps: np.ndarray, asked: np.ndarray, spaces: np.ndarray) -> list[Kind | None]:
    """The kind of each asked gap that would explain a space there, or none, as `spaces` says."""
    if not gaps["korean"][asked].any():
        return [None] * len(asked)
    chances = judge().kinds(Text.as_decided(gaps), asked)
    chances *= _ALLOWED[spaces.astype(int)]
    # Known to be spaced so, a gap is surer of its kind. Not so if no kind at all fits it well.
    is_sure = chances.max(axis=1) > SURE_OF_KIND * chances.sum(axis=1).clip(min=0.3)
    best = chances.argmax(axis=1)
    is_sure &= best != LABELS.index(UNSURE)
    return [LABELS[n] if sure else None for n, sure in zip(best, is_sure, strict=True)]
