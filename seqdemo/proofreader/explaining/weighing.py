"""What the judge weighed at a gap, or why it wasn't asked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.models.judge.network import LONGEST, REACH, read_gap, space_logits
from seqdemo.models.layers import sigmoid
from seqdemo.models.spacing.features import UNKNOWN_ID
from seqdemo.models.spacing.tags import join_tags, to_text
from seqdemo.proofreader.deciding.decisions import Round
from seqdemo.proofreader.deciding.judge import Text, inputs_for, judge
from seqdemo.proofreader.deciding.typing_clues import (
    CARE,
    LARGEST,
    OPINIONS,
    SLIPS,
    TYPED,
    typing_clues,
)
from seqdemo.proofreader.explaining.results import Mark
from seqdemo.proofreader.gaps.kinds import LABELS, Kind

LOOK_UPS = slice(2 * LONGEST, -2)  # among the facts. The last two are the pieces' lengths


@dataclass(frozen=True)
class Evidence:
    title: Phrase
    found: Sequence[str | float]  # a number is a probability of a space
    without: float  # the judge's probability of a space when this is hidden from it


@dataclass(frozen=True)
class Weighing:
    outcome: Phrase
    chance: float | None = None  # of a space, if the judge was asked
    evidence: Sequence[Evidence] = ()
    kinds: Sequence[tuple[Kind, float]] = ()  # the likeliest kinds of gap


def judged_chances(rounds: Sequence[Round]) -> np.ndarray:
    """For each gap of one line, what the judge said, or NaN where it wasn't asked."""
    gaps = range(len(rounds[0].layout))
    return np.array([_round_that_counts(rounds, gap).judged[gap] for gap in gaps])


def _round_that_counts(rounds: Sequence[Round], gap: int) -> Round:
    """A line is gone over again after a change. A gap keeps its first look, unless it changes."""
    return next((it for it in rounds if it.changes[gap]), rounds[0])


def weigh(rounds: Sequence[Round], gap: int, threshold: float, mark: Mark) -> Weighing:
    heard = _round_that_counts(rounds, gap)
    if np.isnan(heard.judged[gap]) or mark.decided_by == "rule":
        return Weighing(_why_not_asked(heard, gap, threshold, mark))
    [chance], [kinds] = judge().weigh(heard.layout, heard.logits, np.array([gap]))
    if heard.hurried[gap]:
        outcome = Phrase(
            "The judge was asked, but this line looks like a message typed without spaces. So "
            "the network's own probability counts."
        )
    elif heard is rounds[0]:
        outcome = Phrase("The network disagrees with what was typed, so the judge was asked.")
    else:
        outcome = Phrase("The judge was asked once other gaps of this line had been corrected.")
    likeliest = [(LABELS[n], float(kinds[n])) for n in np.argsort(-kinds)[:3]]
    return Weighing(outcome, float(chance), _evidence(heard, gap), likeliest)


def _why_not_asked(heard: Round, gap: int, threshold: float, mark: Mark) -> Phrase:
    if mark.decided_by != "rule":
        if heard.is_unspaced[gap]:
            return Phrase("Not asked: there is no typed spacing to weigh, so the network decides.")
        if (sigmoid(heard.logits[gap, 0]) > threshold) == heard.layout.typed[gap]:
            return Phrase("Not asked: the network agrees with what was typed.")
    return Phrase("Not asked: a rule holds this gap.")


def _evidence(heard: Round, gap: int) -> list[Evidence]:
    """All that the judge reads, in five groups. Each is hidden in turn (occlusion)."""
    asked, text, weights = np.array([gap]), Text.as_typed(heard.layout), judge().weights
    [ids], [facts] = inputs_for(text, asked, judge().features, judge().lexicon)
    [clues] = typing_clues(heard.layout, heard.logits, asked, lost=False)

    some_ids, some_facts, some_clues = (np.stack([it] * 5) for it in (ids, facts, clues))
    some_clues[0, TYPED] = some_clues[1, OPINIONS] = some_clues[2, CARE] = 0
    some_ids[3], some_facts[3, : LOOK_UPS.start] = UNKNOWN_ID, 0
    some_facts[4, LOOK_UPS] = 0
    logits = space_logits(read_gap(some_ids, some_facts, weights), some_facts, some_clues, weights)

    [codes], [spaces] = text.around(asked)
    characters = to_text(codes)
    sides = slice(LONGEST - REACH, LONGEST), slice(LONGEST, LONGEST + REACH)
    around = "|".join(join_tags(characters[side], spaces[side]) for side in sides)
    typed = Phrase("a space") if heard.layout.typed[gap] else Phrase("no space")
    slips = round(float(np.expm1(clues[SLIPS]).sum()))
    found: dict[Phrase, Sequence[str | float]] = {
        Phrase("What was typed"): [typed],
        Phrase("The network's opinion"): [float(sigmoid(heard.logits[gap, 0]))],
        Phrase("The writer's care"): [Phrase("other likely slips nearby: {count}", count=slips)],
        Phrase("The characters around"): [around.strip()],
        Phrase("Word counts and the dictionary"): _word_counts(characters, facts),
    }
    without = sigmoid(logits.clip(-LARGEST, LARGEST)).tolist()
    return list(map(Evidence, found, found.values(), without))


def _word_counts(characters: str, facts: np.ndarray) -> list[str]:
    """The first three look-ups: the pieces on each side of the gap as words, and both as one."""
    *levels, before, after = (facts[LOOK_UPS.start :] * LONGEST).round().astype(int).tolist()
    left, right = characters[LONGEST - before : LONGEST], characters[LONGEST : LONGEST + after]
    counts = dict(zip([left, right, left + right], levels, strict=False))
    return [
        # A level is the number of binary digits in the count.
        Phrase("{word}: seen {count:,} times or more", word=word, count=2 ** (level - 1))
        if level
        else Phrase("{word}: rare or unseen as a word", word=word)
        for word, level in counts.items()
        if word
    ]
