"""From labelled lines to the gaps that the judge learns from."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from seqdemo.errors import TrainingError
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.spaced_text import is_held_out
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import to_codes
from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.deciding.judge import Judge, Text, inputs_for
from seqdemo.proofreader.deciding.typing_clues import typing_clues
from seqdemo.proofreader.gaps.layout import is_korean, is_simple
from seqdemo.training.corpus import corpus_files, describe, read_corpus
from train.judge.counting import count_lexicon
from train.judge.disguises import Disguiser
from train.judge.labelled_text import LabelledLine
from train.judge.labels.pairs import with_listed_words
from train.judge.slips import LabelledText, Typist

Gaps = tuple[np.ndarray, ...]  # ids, facts, clues, kinds, and whether a space is meant

VOCABULARY_LIMITS = (2_000, 20_000, 16_000)
LINES_AT_ONCE = 2_000
# Beside the gaps at which the spacer and the writer differ, these shares of the others are learned:
# any gap, for its kind, and as a line break any gap, or one that the spacer is unsure of.
ANY_GAP, ANY_BREAK, HARD_BREAK = 0.012, 0.002, 0.1


def read_practice(file: Path) -> list[LabelledLine]:
    rows = (row for block in read_corpus([file]) for row in block.splitlines())
    try:
        # An accent or an emoji takes several code points, and would put the kinds out of step.
        lines = map(LabelledLine.from_row, filter(None, rows))
        return [line for line in lines if is_simple(line.typed)]
    except ValueError as error:
        raise TrainingError(f"{file} is not from train.correct: {error}.") from None


class Examples:
    def __init__(
        self,
        practice: list[tuple[Path, float]],
        counted: Path,
        dictionary: Dictionary,
        spacers: list[Tagger],
        earlier: Judge | None,
    ) -> None:
        """Each practice file comes with how often to read it. The spacers take turns."""
        self.rng, self.spacers, self.dictionary = np.random.default_rng(0), spacers, dictionary
        shuffler, lines = random.Random(0), []
        for file, times in practice:
            own = read_practice(file)
            lines += own * int(times) + shuffler.sample(own, int(times % 1 * len(own)))
        shuffler.shuffle(lines)
        if earlier:  # its weights only fit its own tables
            self.features, self.lexicon = earlier.features, earlier.lexicon
        else:
            sample = "\n".join(line.typed for line in lines[:400_000]).replace(" ", "")
            self.features = Features.count(to_codes(sample), VOCABULARY_LIMITS)
            blocks = read_corpus(corpus_files([counted]))
            self.lexicon = count_lexicon(blocks, with_listed_words(dictionary))
        self.typist = Typist(list(map(LabelledText, _in_blocks(iter(dict.fromkeys(lines))))))
        self.disguiser = Disguiser(lines[:200_000], shuffler)

        self.held_out = self._gaps([line for line in lines if is_held_out(line.typed)])
        self.training = self._gaps([line for line in lines if not is_held_out(line.typed)])
        self.description = (
            f"{len(self.training[0]):,} gaps from {describe([file for file, _ in practice])}, "
            "with slips, new terms and misspellings put in. They are model-labelled, from Kiwi's "
            "part-of-speech tags and the dictionary. Validation: one line in 50, held out."
        )

    def _gaps(self, lines: list[LabelledLine]) -> Gaps:
        if not lines:
            raise TrainingError("There is too little practice text.")
        parts: list[Gaps] = []
        for number, block in enumerate(_in_blocks(self.disguiser.disguise(lines))):
            text, spacer = LabelledText(block), self.spacers[number % len(self.spacers)]
            logits = spacer.logits(text.layout.codes, text.layout.lines)
            parts += self._typed_anew(text, logits)
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _typed_anew(self, text: LabelledText, logits: np.ndarray) -> Iterator[Gaps]:
        layout, chance = text.layout, self.rng.random(len(text.layout))
        layout.typed, meant = self.typist.type(text, self.rng)
        korean = is_korean(layout.codes)
        is_gap = (korean | np.roll(korean, -1)) & ~layout.ends_line
        in_question = (layout.typed != (logits[:, 0] > 0)) | (chance < ANY_GAP)
        is_break = chance < np.where(abs(logits[:, 0]) < 3, HARD_BREAK, ANY_BREAK)
        for chosen, lost in ((in_question, False), (is_break, True)):
            gaps = np.flatnonzero(chosen & is_gap)
            ids, facts = inputs_for(Text.as_typed(layout), gaps, self.features, self.lexicon)
            clues = typing_clues(layout, logits, gaps, lost)
            small = ids.astype(np.uint16), facts.astype(np.float16), clues.astype(np.float16)
            yield *small, text.kinds[gaps], meant[gaps]


def _in_blocks(lines: Iterator[LabelledLine]) -> Iterator[list[LabelledLine]]:
    while block := list(islice(lines, LINES_AT_ONCE)):
        yield block
