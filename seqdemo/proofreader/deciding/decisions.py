"""Decide every gap of a piece of text: the spacer proposes, and the rules and the judge may refuse.

A gap only ever changes to what the spacer wants, and the spacer doesn't see typed spaces. So going
over a text again soon finds nothing more, and that is the result: a second run changes nothing.
A spacer of another language has no judge, so it leaves alone each line that its writer has spaced.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seqdemo.errors import InputError, check_number
from seqdemo.models.layers import sigmoid
from seqdemo.models.spacing.features import UNKNOWN_ID
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.proofreader.deciding.judge import judge, kinds_of
from seqdemo.proofreader.deciding.words import WordList
from seqdemo.proofreader.gaps.kinds import IS_FREE, KINDS, LABELS, UNSURE
from seqdemo.proofreader.gaps.layout import Layout, is_korean, is_one_of
from seqdemo.proofreader.gaps.other_languages import in_unspaced_lines, locked_gaps
from seqdemo.proofreader.gaps.rules import Rules
from seqdemo.proofreader.gaps.table import GAP, NETWORK, RULE, WORD_LIST, WRITER, lines_of, merge

FREE = 0.6  # from this probability of a free kind on, a gap that stays is said to be the writer's
# A wrong change costs more than a missed one, and a typed space is seldom an accident. These are
# the confidences that a change must reach near 0, 1, 2, … other SURE slips. The last also holds
# where there are more of those than spaces.
TO_ADD = np.array([0.6, 0.6, 0.6, 0.6, 0.5])
TO_REMOVE = np.array([0.85, 0.85, 0.6, 0.6, 0.5])
SURE = 0.95
# A line with no space at all is no careful writing. So its first space needs only 0.5 from the
# judge, or a spacer that is sure. But bare nouns that may be joined can be a button's label.
EVIDENT, PLAUSIBLE = 0.93, 0.3
_ENDS_VERB = "요다까죠네해줘함됨음"
_DETERMINERS = "한두세네이그저각새첫전"
AGREEMENT = 4  # added to the spacer's logit where the writer agrees, which ends the matter
MAX_ROUNDS = 20  # two or three are the rule
_MAY_JOIN = [kind.space is None and kind is not UNSURE for kind in LABELS]
_OTHER_CHARACTER = 0xFFFD  # for emoji and all else that takes more than 16 bits


@dataclass(frozen=True)
class Options:
    keep_spaces: bool
    words: WordList | None
    threshold: float
    ignore: frozenset[str]
    min_confidence: float | None
    reset_spaces: bool

    @classmethod
    def checked(
        cls,
        keep_spaces: bool,
        words: object,
        threshold: float,
        ignore: Any,
        min_confidence: float | None = None,
        reset_spaces: bool = False,
    ) -> "Options":
        if keep_spaces and reset_spaces:
            raise InputError("Typed spaces can be kept or reset, but not both.")
        names = ignore if isinstance(ignore, Iterable) and not isinstance(ignore, str) else [ignore]
        names = [str(name) for name in names if name is not None]
        if unknown := [name for name in names if name not in KINDS]:
            raise InputError(
                "There is no kind {kind!r}. The kinds are: {kinds}.",
                kind=unknown[0],
                kinds=", ".join(KINDS),
            )
        return cls(
            bool(keep_spaces),
            None if words is None else WordList.of(words),
            check_number("threshold", threshold, 0, 1),
            frozenset(names),
            None
            if min_confidence is None
            else check_number("min_confidence", min_confidence, 0, 1),
            bool(reset_spaces),
        )


class Round(NamedTuple):
    """One look at a text, kept to explain it. The arrays have an item for each gap."""

    layout: Layout
    logits: np.ndarray
    is_unspaced: np.ndarray
    judged: np.ndarray  # the judge's chance of a space, or NaN where it wasn't asked
    hurried: np.ndarray
    changes: np.ndarray


def decide(
    text: str, tagger: Tagger, options: Options, seen: list[Round] | None = None
) -> np.ndarray:
    """A row of the type GAP for each character of `text`. Each round is added to `seen`."""
    layout = Layout(text)
    if not len(layout):
        return np.empty(0, GAP)
    if not tagger.settings.is_korean:
        return _decide_without_judge(layout, tagger, options)
    has_korean = layout.in_lines_with(is_korean(layout.codes))[layout.lines[:, 0]]
    logits = tagger.logits(layout.codes, layout.lines, skip=~has_korean)
    return _settle(text, layout, logits, options, MAX_ROUNDS, seen)


def _settle(
    text: str,
    layout: Layout,
    logits: np.ndarray,
    options: Options,
    rounds: int,
    seen: list[Round] | None,
) -> np.ndarray:
    """Decide, and then again in each changed line in which the spacer still wants a change."""
    gaps = _decide_once(layout, logits, options, seen)
    wanted = sigmoid(logits[:, 0]) > options.threshold
    is_open = ((gaps["space"] != wanted) & layout.is_plain) | bool(options.words)
    unsettled = layout.in_lines_with(gaps["space"] != gaps["typed"]) & is_open
    if rounds and unsettled.any():
        lines, rows = lines_of(text, gaps, unsettled)
        if len(again := Layout(lines)) == len(rows):  # loose combining marks can upset the count
            merge(gaps, rows, _settle(lines, again, logits[rows], options, rounds - 1, seen))
    return gaps


def _decide_once(
    layout: Layout, logits: np.ndarray, options: Options, seen: list[Round] | None
) -> np.ndarray:
    typed, unaided = layout.typed, logits[:, 0]
    proposed = sigmoid(unaided) > options.threshold
    rules = Rules(layout, unaided > 0, proposed != typed, options.reset_spaces)
    locked = rules.locked | (typed & options.keep_spaces)
    decided_by = np.where(locked | rules.guarded, RULE, NETWORK)

    # Where nobody tried to space the text, the typing tells nothing.
    chances = sigmoid(unaided + np.where(typed, AGREEMENT, -AGREEMENT) * ~rules.is_unspaced)
    in_question = (proposed != typed) & (decided_by == NETWORK)
    asked = np.flatnonzero(in_question & ~rules.is_unspaced)
    is_free, hurried = np.zeros((2, len(layout)), bool)
    judged = np.full(len(layout), np.nan, np.float32)
    if len(asked):
        judged[asked], kinds = judge().weigh(layout, logits, asked)
        chances[asked] = judged[asked]
        is_free[asked] = kinds @ IS_FREE > FREE
        hurried = _in_hurried_lines(layout, asked, chances[asked], unaided[asked], kinds)
        chances[hurried], is_free[hurried] = sigmoid(unaided[hurried]), False
        asked = asked[~hurried[asked]]
    changes = in_question & ((chances > options.threshold) != typed)
    if options.min_confidence is not None:
        changes &= np.where(typed, 1 - chances, chances) >= options.min_confidence
    elif len(asked):
        changes[asked] &= (_cautious(layout, chances, asked) > options.threshold) != typed[asked]
    decided_by[is_free & ~changes] = WRITER
    wanted = typed ^ changes
    if seen is not None:
        seen.append(Round(layout, logits, rules.is_unspaced, judged, hurried, changes))
    if options.words:
        in_words = options.words.apply(layout, chances, wanted) & ~locked
        wanted[locked], decided_by[in_words] = typed[locked], WORD_LIST

    gaps = _table(layout, chance=chances, unaided=unaided, space=wanted, decided_by=decided_by)
    gaps["korean"] = True
    gaps["surplus"] = layout.surplus * rules.narrows if options.reset_spaces else 0
    if options.ignore:
        _undo_changes(gaps, options.ignore)
    return gaps


def _decide_without_judge(layout: Layout, tagger: Tagger, options: Options) -> np.ndarray:
    typed, (codes, bounds) = layout.typed, layout.spelled_out()
    unaided = tagger.logits(codes, bounds[layout.lines])[bounds[1:] - 1, 0]
    locked = locked_gaps(layout, tagger.features.ids(layout.codes)[:, 0] != UNKNOWN_ID)
    narrows = (layout.surplus > 0) & ~locked & options.reset_spaces
    locked |= ~(layout.is_plain | narrows) | (typed & options.keep_spaces)
    is_open = options.reset_spaces | in_unspaced_lines(layout, sigmoid(unaided) * ~locked)
    decided_by = np.select([locked, is_open], [RULE, NETWORK], WRITER)

    chances = sigmoid(unaided + np.where(typed, AGREEMENT, -AGREEMENT) * ~is_open)
    changes = (decided_by == NETWORK) & ((chances > options.threshold) != typed)
    changes &= np.where(typed, 1 - chances, chances) >= (options.min_confidence or 0)
    wanted = typed ^ changes
    if options.words:
        in_words = options.words.apply(layout, chances * is_open, wanted, korean=False) & ~locked
        wanted[locked], decided_by[in_words] = typed[locked], WORD_LIST

    gaps = _table(layout, chance=chances, unaided=unaided, space=wanted, decided_by=decided_by)
    gaps["surplus"] = layout.surplus * narrows
    return gaps


def _table(layout: Layout, **decided: np.ndarray) -> np.ndarray:
    gaps = np.zeros(len(layout), GAP)
    gaps["position"], gaps["code"] = layout.positions, np.minimum(layout.codes, _OTHER_CHARACTER)
    gaps["typed"], gaps["ends_line"] = layout.typed, layout.ends_line
    for name, column in decided.items():
        gaps[name] = column
    return gaps


def _in_hurried_lines(
    layout: Layout, asked: np.ndarray, judged: np.ndarray, unaided: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    """Short lines that are a message, such as 밥먹자, and no single word: the spacer decides."""
    ends_word = layout.ends_line | ~np.roll(is_korean(layout.codes), -1)
    has_verb = layout.in_lines_with(is_one_of(layout.codes, _ENDS_VERB) & ends_word)[asked]
    may_be_label = (kinds @ _MAY_JOIN > 0.5) & ~has_verb & (judged < PLAUSIBLE)
    is_evident = (sigmoid(unaided) > EVIDENT) & ~may_be_label
    is_missing = np.zeros(len(layout), bool)
    is_missing[asked] = (judged > 0.5) | is_evident
    return layout.in_lines_with(is_missing) & ~layout.in_lines_with(layout.typed)


def _cautious(layout: Layout, chances: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """The chance of a space at each asked gap, tilted towards the typing where that is careful."""
    typed, chance, is_slip = layout.typed[asked], chances[asked], np.zeros(len(layout), bool)
    is_slip[asked] = np.where(typed, 1 - chance, chance) > SURE
    slips, spaces = layout.nearby_sums(np.stack([is_slip, layout.typed]), asked)
    other_slips = slips - is_slip[asked]
    sloppiness = np.where(other_slips > spaces, len(TO_ADD), other_slips).clip(max=len(TO_ADD) - 1)
    bar = np.where(typed, TO_REMOVE[sloppiness], TO_ADD[sloppiness])
    # A lone determiner spells some word with many a noun: 세 수, 각 본. That proves little.
    stands_alone = (layout.typed | layout.ends_line)[asked - 1] & typed
    bar[stands_alone & is_one_of(layout.codes[asked], _DETERMINERS) & (sloppiness < 2)] = SURE
    caution = bar / (1 - bar)
    for_space = chance * np.where(typed, caution, 1 / caution)
    return for_space / (for_space + 1 - chance)


def _undo_changes(gaps: np.ndarray, ignored: frozenset[str]) -> None:
    changed = np.flatnonzero((gaps["space"] != gaps["typed"]) & (gaps["decided_by"] == NETWORK))
    found = kinds_of(gaps, changed, gaps["space"][changed])
    undone = changed[np.array([bool(kind and kind.name in ignored) for kind in found], bool)]
    gaps["space"][undone], gaps["decided_by"][undone] = gaps["typed"][undone], WRITER
