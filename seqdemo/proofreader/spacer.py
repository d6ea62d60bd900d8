"""The Spacer: the network proposes spaces, and rules keep it from damaging anything."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from seqdemo.errors import InputError, check_whole_number
from seqdemo.fast.threads import map_on_all_cores, one_thread
from seqdemo.models.layers import sigmoid
from seqdemo.models.spacing.features import UNKNOWN_ID
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import (
    DEFAULT_THRESHOLD,
    LINE_END,
    Comparison,
    to_codes,
)
from seqdemo.proofreader.deciding.decisions import Options, decide
from seqdemo.proofreader.deciding.words import WordList
from seqdemo.proofreader.explaining.results import Influence, Spaced, Trial
from seqdemo.proofreader.gaps.layout import Layout, compose
from seqdemo.proofreader.gaps.pieces import Piece, cut_pieces
from seqdemo.proofreader.gaps.table import GAP, RULE, apply_edits, edits_of
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder

if TYPE_CHECKING:
    from seqdemo.proofreader.explaining.verdicts import Verdict
    from seqdemo.proofreader.files import SpacedFile

DEFAULT_MODEL = "spacing"
STEP = 200_000  # characters: about a second's work
INFLUENCE_REACH = 24  # characters on each side of a gap


class Spacer:
    def __init__(self, folder: ModelFolder, *, full_precision: bool = False) -> None:
        self.folder = folder
        self.tagger = Tagger.load(folder, full_precision=full_precision)

    @classmethod
    def load(cls, model: str | Path | None = None, *, full_precision: bool = False) -> "Spacer":
        """Load a bundled name, a folder or a Hub repo. `full_precision` runs on NumPy alone."""
        folder = open_model(DEFAULT_MODEL if model is None else model, "spacing")
        return cls(folder, full_precision=full_precision)

    @property
    def is_korean(self) -> bool:
        return self.tagger.settings.is_korean

    @one_thread()
    def space(
        self,
        text: str,
        *,
        keep_spaces: bool = False,
        words: WordList | Path | Iterable[str] | None = None,
        threshold: float = DEFAULT_THRESHOLD,
        ignore: Iterable[str] = (),
        min_confidence: float | None = None,
        reset_spaces: bool = False,
    ) -> Spaced:
        """Correct the spaces in `text`, which may have many lines.

        With `keep_spaces`, none is removed. With `reset_spaces`, those between words count for
        nothing. A higher `threshold` gives fewer spaces. Gaps of the kinds in `ignore` stay as
        typed, as do those whose change would have less than `min_confidence`.
        """
        _check_text(text)
        options = Options.checked(
            keep_spaces, words, threshold, ignore, min_confidence, reset_spaces
        )

        def space_piece(piece: Piece) -> tuple[str, np.ndarray]:
            gaps = decide(text[piece.read_from : piece.read_to], self.tagger, options)
            gaps["position"] += piece.read_from
            # The gaps in the overlap were read for context only.
            first, last = np.searchsorted(gaps["position"], [piece.start, piece.end])
            gaps = gaps[first : None if piece.end == len(text) else last]
            edits = edits_of(gaps) - [piece.start, 0]
            return apply_edits(text[piece.start : piece.end], edits), gaps

        texts, gaps, count = [], np.empty(len(text), GAP), 0  # rows never written take no memory
        for spaced, some in map_on_all_cores(space_piece, list(cut_pieces(text))):
            texts.append(spaced)
            gaps[count : count + len(some)] = some
            count += len(some)
        return Spaced("".join(texts), text, gaps[:count])

    def stream(self, text: str, *, step: int = STEP, **options: Any) -> Iterator[Spaced]:
        """`space`, in whole lines of about `step` characters at a time. See `Spaced.join`."""
        step = check_whole_number("length", step, 1, 2**30)
        pieces = re.finditer(rf"(?s).{{1,{step}}}[^\n]*\n?", _check_text(text))
        return (self.space(piece[0], **options) for piece in pieces)

    def space_many(self, texts: Iterable[Any], **options: Any) -> list[Spaced | None]:
        """A result for each item of a list or pandas column, and None for None or NaN."""
        # Going through any of these would give characters, keys or the names of columns.
        is_no_column = isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1
        if is_no_column or not isinstance(texts, Iterable):
            raise InputError("Give a list of texts, or one column of a table.")
        items = [None if _is_missing(item) else _check_text(item) for item in texts]
        present = [item for item in items if item is not None]
        results = _split(self.space("\n".join(present), **options), present)
        return [None if item is None else next(results) for item in items]

    def space_file(
        self, path: str | Path, output: str | Path | None = None, **options: Any
    ) -> "SpacedFile":
        """Space a text file or a document, and write it to `output` if that is given."""
        from seqdemo.proofreader.files import space_file

        return space_file(self, path, output, **options)

    @one_thread()
    def unwrap(self, text: str) -> str:
        """Join hard-wrapped lines into paragraphs. The network decides which breaks are spaces."""
        from seqdemo.proofreader.deciding.unwrapping import unwrap

        return unwrap(_check_text(text), self.tagger)

    def test(self, correct_text: str, **options: Any) -> Trial:
        """Take out the spaces that the model decides, let it put them back, and compare."""
        truth = self.space(correct_text).gaps
        hidden = truth["typed"] & (truth["decided_by"] != RULE)
        if not truth["typed"].any():
            raise InputError("To test the model, give correctly spaced text. This has no spaces.")
        if not hidden.any():
            raise InputError(
                "Rules keep all of this text's spaces, so it can't serve as a test. "
                "Is it in the model's language?"
            )
        truth["space"] = truth["typed"] & ~hidden
        # Nothing is typed here, so a gap of an ignored kind would only stay without its space.
        options |= {"ignore": (), "keep_spaces": False, "reset_spaces": True}
        guess = self.space(apply_edits(correct_text, edits_of(truth)), **options)
        if len(guess) != len(truth):
            raise InputError("This text has loose combining marks, so it can't serve as a test.")
        gaps = guess.gaps
        gaps["position"], gaps["typed"] = truth["position"], truth["typed"]
        gaps["surplus"] *= ~gaps["space"]  # to narrow a gap is no mistake
        scored = (gaps["decided_by"] != RULE) | hidden
        line_ends = np.cumsum(scored)[gaps["ends_line"]]
        lines = [line for line in np.split(gaps[scored], line_ends) if len(line)]
        comparisons = (Comparison(line["typed"], line["space"]) for line in lines)
        return Trial(Spaced(guess.text, correct_text, gaps), tuple(comparisons))

    def explain(
        self,
        result: Spaced,
        position: int,
        *,
        keep_spaces: bool = False,
        words: WordList | Path | Iterable[str] | None = None,
        threshold: float = DEFAULT_THRESHOLD,
        ignore: Iterable[str] = (),
        min_confidence: float | None = None,
        reset_spaces: bool = False,
    ) -> "Verdict":
        """What decided the gap after character `position`. The options are those of the result."""
        from seqdemo.proofreader.explaining.verdicts import verdict

        if not len(result):
            raise InputError("Type some text first.")
        position = check_whole_number("position", position, 0, len(result) - 1)
        options = Options.checked(
            keep_spaces, words, threshold, ignore, min_confidence, reset_spaces
        )
        return verdict(result, position, options, self.influence)

    @one_thread()
    def influence(self, text: str, position: int) -> Influence:
        """Which characters drove the gap after character `position`, found by hiding each in turn.

        Positions count from 0 and skip white space, as `Spaced.marks` does. This is the network's
        own view, before typed spaces are weighed.
        """
        layout = Layout(_check_text(text))
        if not len(layout):
            raise InputError("Type some text first.")
        position = check_whole_number("position", position, 0, len(layout) - 1)
        start, end = layout.lines[np.searchsorted(layout.lines[:, 1], position, side="right")]
        start = max(start, position - INFLUENCE_REACH)
        end = min(end, position + INFLUENCE_REACH + 1)
        codes, bounds = layout.codes, np.arange(len(layout) + 1)
        if not self.is_korean:
            codes, bounds = layout.spelled_out()
        owners = np.repeat(np.arange(start, end), np.diff(bounds[start : end + 1]))
        is_hidden = owners == np.arange(start, end + 1)[:, None]  # the last row stays whole
        variants = np.where(is_hidden, 0, codes[bounds[start] : bounds[end]])  # no table holds 0
        variants = np.pad(variants, [(0, 0), (1, 1)], constant_values=LINE_END)
        asked = bounds[position + 1] - bounds[start]
        logits = self.tagger.run(self.tagger.features.ids(variants))[:, asked, 0]
        return Influence(
            characters=tuple(layout.view[at] for at in layout.at[start:end]),
            weights=tuple((logits[-1] - logits[:-1]).tolist()),
            position=int(position - start),
            probability=float(sigmoid(logits[-1])),
        )

    def neighbours(self, character: str, count: int = 10) -> list[tuple[str, float]]:
        """The characters whose embeddings lie closest to this one's, with their cosines."""
        character = compose(_check_text(character).strip())[0]
        if len(character) != 1:
            raise InputError("Give exactly one character.")
        features = self.tagger.features
        own = features.ids(to_codes(character))[0, 0]
        if own == UNKNOWN_ID:
            raise InputError("The model doesn't know {character!r}.", character=character)
        vectors = self.tagger.weights["characters"][0]
        vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
        cosines = vectors @ vectors[own]
        cosines[[UNKNOWN_ID, own]] = -np.inf
        closest = np.argsort(-cosines)[: min(count, len(cosines) - 2)]
        return [(features.grams[0][i - 1], float(cosines[i])) for i in closest]


def _split(joined: Spaced, sources: list[str]) -> Iterator[Spaced]:
    """The result of each of `sources`, from that of all of them with line ends between."""
    gaps = joined.gaps
    bounds = np.cumsum([0, *(len(source) + 1 for source in sources)])
    gap_bounds = np.searchsorted(gaps["position"], bounds)
    growth = np.append(0, np.cumsum(gaps["space"].astype(np.int8) - gaps["typed"]))
    text_bounds = (bounds + growth[gap_bounds]).tolist()
    gaps["position"] -= np.repeat(bounds[:-1], np.diff(gap_bounds))
    for n, source in enumerate(sources):
        text = joined.text[text_bounds[n] : text_bounds[n + 1] - 1]
        yield Spaced(text, source, gaps[gap_bounds[n] : gap_bounds[n + 1]])


def _is_missing(item: Any) -> bool:
    """None, NaN, or pandas' own NA."""
    return (
        item is None
        or type(item).__name__ in ("NAType", "NaTType")
        or (isinstance(item, float | np.floating) and item != item)
    )


def _check_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError("Text is needed here, not {type}.", type=type(text).__name__)
    return text
