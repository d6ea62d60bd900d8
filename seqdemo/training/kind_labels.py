"""Label each gap of correctly spaced text with its kind, from Kiwi's part-of-speech tags.

Kiwi is a model too, so these labels hold its errors. It is needed here only, not to space text.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from kiwipiepy import Kiwi

from seqdemo.spacing import kinds
from seqdemo.spacing.kinds import LABELS, Kind

NO_LABEL = -1
NOUN_TAGS = ("NNG", "NNP", "SL", "SH")  # common, proper, in Latin letters, in Chinese characters
COMMON = 100  # a noun that is seen this often beside others has telling habits
SELDOM_JOINED = 0.025


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int


def label_lines(lines: list[str]) -> Iterator[np.ndarray]:
    """For each line, an index into LABELS for the gap after each character but the spaces."""
    analyses = [
        [Morpheme(token.form, token.tag, token.start, token.end) for token in tokens]
        for tokens in Kiwi().tokenize(lines)
    ]
    nouns = NounHabits(analyses)
    for line, morphemes in zip(lines, analyses, strict=True):
        found = dict(_kinds_by_place(line, morphemes, nouns))
        labels = [
            _label(found.get(place + 1), is_spaced=line[place + 1 : place + 2] == " ")
            for place, character in enumerate(line)
            if character != " "
        ]
        yield np.array(labels, np.int8)


class NounHabits:
    """Tags can't tell a compound (사범 대학) from two nouns that merely meet (시간 동안).

    The corpus can: some nouns are next to never joined to the noun before them, or after them.
    """

    def __init__(self, analyses: list[list[Morpheme]]) -> None:
        self.seen, self.joined = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self.counts = Counter(m.form for line in analyses for m in line if m.tag in NOUN_TAGS)
        for before, after in (pair for line in analyses for pair in pairwise(line)):
            if before.tag in NOUN_TAGS and after.tag in NOUN_TAGS:
                for noun in ((before.form, "first"), (after.form, "second")):
                    self.seen[noun] += 1
                    self.joined[noun] += before.end == after.start

    def stand_apart(self, first: str, second: str) -> bool:
        return any(
            self.seen[noun] >= COMMON and self.joined[noun] < SELDOM_JOINED * self.seen[noun]
            for noun in ((first, "first"), (second, "second"))
        )

    def are_both_nouns(self, *parts: str) -> bool:
        return all(len(part) > 1 and self.counts[part] > 2 for part in parts)


def _kinds_by_place(
    line: str, morphemes: list[Morpheme], nouns: NounHabits
) -> Iterator[tuple[int, Kind]]:
    """Each gap's kind, by the place in `line` at which the character before it ends."""
    for morpheme in morphemes:
        for place in range(morpheme.start + 1, morpheme.end):
            yield place, _kind_inside(morpheme, line, place, nouns)
    for before, after in pairwise(morphemes):
        if before.end <= after.start:  # otherwise the two share a syllable, as 가 and ㄴ do in 간
            yield before.end, _kind_between(before, after, nouns)
    # 올 듯하다 and 읽을 만하다 end in an auxiliary, which Kiwi gives as a dependent noun and 하다.
    for ending, noun, verb in zip(morphemes, morphemes[1:], morphemes[2:], strict=False):
        if (ending.tag, noun.tag, verb.form) == ("ETM", "NNB", "하") and noun.end == verb.start:
            yield ending.end, kinds.FREE_AUXILIARY
            yield noun.end, kinds.SUFFIX


def _kind_inside(morpheme: Morpheme, line: str, place: int, nouns: NounHabits) -> Kind:
    left, right = line[morpheme.start : place], line[place : morpheme.end]
    # Kiwi's dictionary holds long terms and names whole, with or without spaces.
    if morpheme.tag in NOUN_TAGS and (right[0] == " " or nouns.are_both_nouns(left, right)):
        return kinds.COMPOUND
    return {"J": kinds.PARTICLE, "E": kinds.ENDING}.get(morpheme.tag[0], kinds.ONE_WORD)


def _kind_between(before: Morpheme, after: Morpheme, nouns: NounHabits) -> Kind:
    """The tags are the Sejong corpus's: J particle, E ending, XS suffix, NNB dependent noun, ..."""
    if after.tag.startswith(("J", "VCP")):
        return kinds.PARTICLE
    if after.tag.startswith("E"):
        return kinds.ENDING
    if after.tag.startswith("XS") or before.tag == "XPN":
        return kinds.SUFFIX
    if after.form in (".", ",", "?", "!"):
        return kinds.PUNCTUATION
    if _is_sign(before) or _is_sign(after):
        ends_clause = before.form in (".", ",", "?", "!") and not _is_sign(after)
        return kinds.WORD if ends_clause else kinds.SYMBOL
    if after.tag.startswith("VX"):
        return _kind_of_auxiliary(before, after)
    if before.tag == "SN":
        return kinds.AFTER_DIGITS
    if before.tag == "MAG" and before.form in ("안", "못"):
        return kinds.NEGATION
    if before.tag == "NNP" and after.form in ("씨", "님", "군", "양", "선생", "교수", "박사"):
        return kinds.NAME
    if (_is_number_word(before) and after.tag == "NNB") or (before.tag, after.tag) == ("NR", "NNG"):
        return kinds.UNIT
    if after.tag == "NNB":
        return kinds.DEPENDENT_NOUN
    is_noun = before.tag in (*NOUN_TAGS, "XSN") and after.tag in NOUN_TAGS
    if is_noun and not nouns.stand_apart(before.form, after.form):
        return kinds.COMPOUND
    return kinds.WORD


def _kind_of_auxiliary(before: Morpheme, after: Morpheme) -> Kind:
    """Article 47 lets an auxiliary join -아/-어, and the ending before 듯하다 and the like."""
    if before.tag == "EC" and before.form in ("어", "아", "여"):
        # 예뻐지다 and 예뻐하다 are always one word.
        return kinds.SUFFIX if after.form in ("지", "하") else kinds.FREE_AUXILIARY
    return kinds.FREE_AUXILIARY if before.tag == "ETM" else kinds.AUXILIARY


def _is_number_word(morpheme: Morpheme) -> bool:
    counts = ("한", "두", "세", "네", "스무", "몇", "여러", "첫", "한두", "두세", "서너")
    return morpheme.tag == "NR" or (morpheme.tag == "MM" and morpheme.form in counts)


def _is_sign(morpheme: Morpheme) -> bool:
    return morpheme.tag[0] in "SW" and morpheme.tag not in ("SL", "SH", "SN")


def _label(kind: Kind | None, *, is_spaced: bool) -> int:
    if kind in (kinds.WORD, kinds.NEGATION) and not is_spaced:
        kind = kinds.ONE_WORD  # Kiwi takes apart words that the dictionary has whole: 안되다
    # Where the text and the tags disagree, one of them is wrong, so the gap teaches nothing.
    if kind is None or kind.space not in (None, is_spaced):
        return NO_LABEL
    return LABELS.index(kind)
