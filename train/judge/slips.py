"""Type labelled text again, with slips as people and machines make them."""

from typing import NamedTuple

import numpy as np

from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.kinds import IS_FREE, LABELS
from seqdemo.proofreader.gaps.layout import Layout, is_korean, is_one_of
from seqdemo.proofreader.gaps.rules import UNSPACED
from train.judge.labelled_text import LabelledLine

# How often an average writer slips at a gap of each kind, beyond what the corpus's writers did.
SLIP_RATES = {
    kinds.PARTICLE: 0.004,
    kinds.ENDING: 0.0004,
    kinds.SUFFIX: 0.004,
    kinds.ONE_WORD: 0.0002,
    kinds.PUNCTUATION: 0.003,
    kinds.DEPENDENT_NOUN: 0.1,
    kinds.UNIT: 0.15,
    kinds.NEGATION: 0.2,
    kinds.NAME: 0.1,
    kinds.AUXILIARY: 0.04,
    kinds.WORD: 0.003,
}
BEFORE_VERB_SUFFIX = 0.025  # 검색 하다, which looks like a verb of its own
BEFORE_WORDLIKE = 0.04  # 열흘 가량, 너 뿐: a suffix or particle that looks like a noun
AFTER_FOREIGN = 0.12  # a particle or suffix after a Latin word, a digit or a bracket
BESIDE_SHORT_WORD = 0.006
AFTER_SENTENCE = 0.02
LIKE_THE_CORPUS = 1.0  # times the share of slips that the corpus has between the same characters
CARELESSNESS = (0, 0.3, 1, 1.5, 3.5)  # a line draws one of these, and it multiplies all rates
# At a free gap, the other choice is no slip, though it surprises the spacer as much.
OTHER_CHOICES = (0, 0.05, 0.1, 0.5)
# The share of the lines, and in each how many spaces at most are lost, and how many gaps get one.
DAMAGE = [(0.92, 0, 0), (0.035, 1, 0), (0.015, 100, 0), (0.025, 0.4, 0.12), (0.005, 0, 1)]
HURRIED = 0.3  # the share of short messages that have no space at all

_RATES = np.array([SLIP_RATES.get(kind, 0) for kind in LABELS], np.float32)
_NEEDS_SPACE = np.array([kind.space is True for kind in LABELS])
_IS_BOUND = np.array([kind in (kinds.PARTICLE, kinds.SUFFIX) for kind in LABELS])
_MAKES_SENTENCE = _NEEDS_SPACE | [kind is kinds.ENDING for kind in LABELS]
_MAY_JOIN = np.array([kind in (kinds.FREE_AUXILIARY, kinds.AFTER_DIGITS) for kind in LABELS])
_HABITS = 1_000_003  # a kind and two characters are counted by their remainder; a prime


class Typing(NamedTuple):
    typed: np.ndarray
    meant: np.ndarray


class LabelledText:
    def __init__(self, lines: list[LabelledLine]) -> None:
        self.layout = Layout("\n".join(line.typed for line in lines))
        letters = "".join(line.kinds for line in lines).encode()
        self.kinds = np.frombuffer(letters, np.uint8) - ord("a")
        self.is_free = np.take(IS_FREE, self.kinds)
        self.published = self.layout.typed
        wanted = np.where(self.is_free, self.published, _NEEDS_SPACE[self.kinds])
        self.right = wanted & ~self.layout.ends_line

    def habit_keys(self) -> np.ndarray:
        """Two for each gap: its kind with the characters beside it, and with the two after it."""
        codes = self.layout.codes.astype(np.int64)
        pairs = codes * 65_537 + np.roll(codes, -1)
        return (np.stack([pairs, -np.roll(pairs, -1)]) * len(LABELS) + self.kinds) % _HABITS


class Typist:
    def __init__(self, texts: list[LabelledText]) -> None:
        """Learns from `texts` between which characters people slip."""
        slips, gaps = np.zeros(_HABITS), np.zeros(_HABITS)
        for text in texts:
            keys = text.habit_keys()
            np.add.at(slips, keys[:, text.published != text.right], 1.0)
            np.add.at(gaps, keys, 1.0)
        self._habits = slips / (gaps + 3)

    def type(self, text: LabelledText, rng: np.random.Generator) -> Typing:
        starts, ends = text.layout.lines.T
        is_gap = ~text.layout.ends_line

        def by_line(values: np.ndarray) -> np.ndarray:
            return np.repeat(values, ends - starts)

        def happens(rate: np.ndarray | float) -> np.ndarray:
            return (rng.random(len(is_gap)) < rate) & is_gap

        shares, most_lost, most_added = np.array(DAMAGE).T
        damage = rng.choice(len(DAMAGE), len(starts), p=shares)
        lost, added = (
            by_line(most[damage] * rng.random(len(starts))) for most in (most_lost, most_added)
        )

        is_free, is_intact = text.is_free, by_line(damage == 0)
        is_other = happens(by_line(rng.choice(OTHER_CHOICES, len(starts))))
        meant = text.right ^ (is_other & is_free & is_intact)
        rates = self._rates(text) * by_line(rng.choice(CARELESSNESS, len(starts)))
        typed = meant ^ (happens(rates.clip(max=0.7)) & ~is_free)
        typed = np.where(typed, ~happens(lost), happens(added))

        # Bare nouns may be joined, as on a button. So may 알려 줘 and 7 층, in any line.
        has_verb = text.layout.in_lines_with(is_gap & _MAKES_SENTENCE[text.kinds])
        is_short = by_line((ends - starts <= UNSPACED) & (rng.random(len(starts)) < HURRIED))
        is_hurried = has_verb & is_short
        meant = np.where(is_hurried, text.right & ~_MAY_JOIN[text.kinds], meant)
        return Typing(typed & ~is_hurried, meant)

    def _rates(self, text: LabelledText) -> np.ndarray:
        right, foreign = text.right, ~is_korean(text.layout.codes)
        is_verb = is_one_of(text.layout.codes, "하한할함합해했되된될됨됩돼됐")
        is_wordlike = is_one_of(text.layout.codes, "쯤뿐별당급씩짜밖")
        is_wordlike |= np.roll(is_one_of(text.layout.codes, "량치큼"), -1)  # 가량, 어치, 만큼
        ends_word = right | text.layout.ends_line
        beside_short_word = right & (np.roll(ends_word, 1) | np.roll(ends_word, -1))
        return (
            _RATES[text.kinds]
            + BEFORE_VERB_SUFFIX * (_IS_BOUND[text.kinds] & np.roll(is_verb, -1))
            + BEFORE_WORDLIKE * (_IS_BOUND[text.kinds] & np.roll(is_wordlike, -1))
            + AFTER_FOREIGN * (foreign & _IS_BOUND[text.kinds])
            + BESIDE_SHORT_WORD * beside_short_word
            + AFTER_SENTENCE * (foreign & right)
            + LIKE_THE_CORPUS * self._habits[text.habit_keys()].sum(axis=0)
        )
