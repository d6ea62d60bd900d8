"""The Spacer: the network proposes spaces, and rules keep it from damaging anything."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from seqdemo.errors import InputError, check_number, check_whole_number
from seqdemo.spacing.features import UNKNOWN_ID
from seqdemo.spacing.hints import sigmoid, weigh_hints
from seqdemo.spacing.layout import Layout, compose
from seqdemo.spacing.results import Influence, Spaced, Trial
from seqdemo.spacing.rules import locked_gaps, solid_gaps
from seqdemo.spacing.tagger import Tagger
from seqdemo.spacing.tags import LINE_END, Comparison, to_codes
from seqdemo.spacing.words import WordList
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder

DEFAULT_MODEL = "spacing"
INFLUENCE_REACH = 24  # characters on each side of a gap


class Spacer:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        self.tagger = Tagger.load(folder)

    @classmethod
    def load(cls, model: str | Path | None = None) -> "Spacer":
        """Load a bundled name, a folder or a Hub repo."""
        return cls(open_model(DEFAULT_MODEL if model is None else model, "spacing"))

    def space(
        self,
        text: str,
        *,
        keep_spaces: bool = False,
        words: WordList | Iterable[str] | None = None,
        threshold: float = 0.5,
    ) -> Spaced:
        """Correct the spaces in `text`, which may have many lines.

        Typed spaces are hints that the model may overrule, unless `keep_spaces` is set.
        A higher `threshold` gives fewer spaces.
        """
        threshold = check_number("threshold", threshold, 0, 1)
        layout = Layout(text)
        if not len(layout):
            return Spaced(text, layout.typed, np.zeros(0), layout.typed, layout)
        locked = locked_gaps(layout) | (layout.typed & keep_spaces)
        by_rule = locked | (solid_gaps(layout) & ~layout.typed)
        logits = self.tagger.logits(layout.codes, layout.lines)
        probabilities = weigh_hints(layout, logits, ~by_rule)
        wanted = np.where(by_rule, layout.typed, probabilities > threshold)
        if words is not None:
            word_list = words if isinstance(words, WordList) else WordList(words)
            by_rule |= word_list.apply(layout, wanted)
            wanted[locked] = layout.typed[locked]
        return Spaced(layout.with_spaces(wanted), wanted, probabilities, by_rule, layout)

    def test(self, correct_text: str, **options: object) -> Trial:
        """Take the spaces out of correctly spaced text, put them back, and compare."""
        truth = Layout(correct_text)
        if not truth.typed.any():
            raise InputError("To test the model, give correctly spaced text. This has no spaces.")
        guess = self.space(truth.with_spaces(truth.typed & ~truth.is_plain), **options)  # type: ignore[arg-type]
        if len(guess) != len(truth):
            raise InputError("This text has loose combining marks, so it can't serve as a test.")
        lines = [
            Comparison(truth.typed[start:end], guess.tags[start:end]) for start, end in truth.lines
        ]
        result = Spaced(guess.text, guess.tags, guess.probabilities, guess.by_rule, truth)
        return Trial(result, tuple(lines))

    def influence(self, text: str, position: int) -> Influence:
        """Which characters drove the gap after character `position`, found by hiding each in turn.

        Positions count from 0 and skip white space, as `Spaced.marks` does. This is the network's
        own view, before typed spaces are weighed.
        """
        layout = Layout(text)
        if not len(layout):
            raise InputError("Type some text first.")
        position = check_whole_number("position", position, 0, len(layout) - 1)
        start, end = layout.lines[np.searchsorted(layout.lines[:, 1], position, side="right")]
        start, end = (
            max(start, position - INFLUENCE_REACH),
            min(end, position + INFLUENCE_REACH + 1),
        )
        count = end - start
        variants = np.tile(layout.codes[start:end], (count + 1, 1))
        np.fill_diagonal(variants, 0)  # no table holds this code; the last row stays whole
        variants = np.pad(variants, [(0, 0), (1, 1)], constant_values=LINE_END)
        logits = self.tagger.run(self.tagger.features.ids(variants))[:, position - start + 1, 0]
        return Influence(
            characters=tuple(text[a:b] for a, b in layout.character_spans()[start:end]),
            weights=tuple((logits[-1] - logits[:-1]).tolist()),
            position=int(position - start),
            probability=float(sigmoid(logits[-1])),
        )

    def neighbours(self, character: str, count: int = 10) -> list[tuple[str, float]]:
        """The characters whose embeddings lie closest to this one's, with their cosines."""
        character = compose(character.strip())[0]
        if len(character) != 1:
            raise InputError("Give exactly one character.")
        features = self.tagger.features
        own = features.ids(to_codes(character))[0, 0]
        if own == UNKNOWN_ID:
            raise InputError("The model doesn't know {character!r}.", character=character)
        vectors = self.tagger.network.get_layer("characters").embeddings.numpy()
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        cosines = vectors @ vectors[own]
        cosines[[UNKNOWN_ID, own]] = -np.inf
        closest = np.argsort(-cosines)[: min(count, len(cosines) - 2)]
        return [(features.grams[0][i - 1], float(cosines[i])) for i in closest]
