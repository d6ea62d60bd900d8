"""Label each gap of correctly spaced text with its kind, from Kiwi's part-of-speech tags.

Kiwi is a model too, so these labels hold its errors. It is needed here only, not to space text.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from kiwipiepy import Kiwi

from seqdemo.spacing import kinds
from seqdemo.spacing.kinds import LABELS, Kind
from seqdemo.training.titles import SURNAMES, TITLES

NO_LABEL = -1
NOUN_TAGS = ("NNG", "NNP", "SL", "SH")  # common, proper, in Latin letters, in Chinese characters
# Kiwi tags these as nouns, but they form no term with a noun beside them: 오늘 아침, 방학 동안.
TIME_NOUNS = re.findall(
    r"\w+",
    """오늘 내일 어제 모레 올해 작년 내년 지난해 요즘 최근 지금 현재 당시 이번 다음 처음 결국 얼마
    매일 오랫동안 그동안 향후 만약 혼자 각종 해당""",
)
RELATION_NOUNS = re.findall(
    r"\w+", "동안 때 경우 이후 이전 이상 이하 정도 사이 대신 전체 자체 후 뒤 앞 옆 아래 위 밖 속"
)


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
    nouns = Counter(m.form for line in analyses for m in line if m.tag in NOUN_TAGS)
    for line, morphemes in zip(lines, analyses, strict=True):
        found = dict(_kinds_by_place(line, morphemes, nouns))
        labels = [
            _label(found.get(place + 1), is_spaced=line[place + 1 : place + 2] == " ")
            for place, character in enumerate(line)
            if character != " "
        ]
        yield np.array(labels, np.int8)


def _kinds_by_place(
    line: str, morphemes: list[Morpheme], nouns: Counter[str]
) -> Iterator[tuple[int, Kind]]:
    """Each gap's kind, by the place in `line` at which the character before it ends."""
    for morpheme in morphemes:
        for place in range(morpheme.start + 1, morpheme.end):
            yield place, _kind_inside(morpheme, line, place, nouns)
    for before, after in pairwise(morphemes):
        if before.end <= after.start:  # otherwise the two share a syllable, as 가 and ㄴ do in 간
            yield before.end, _kind_between(before, after)
    # 올 듯하다 and 읽을 만하다 end in an auxiliary, which Kiwi gives as a dependent noun and 하다.
    for ending, noun, verb in zip(morphemes, morphemes[1:], morphemes[2:], strict=False):
        if (ending.tag, noun.tag, verb.form) == ("ETM", "NNB", "하") and noun.end == verb.start:
            yield ending.end, kinds.FREE_AUXILIARY
            yield noun.end, kinds.SUFFIX


def _kind_inside(morpheme: Morpheme, line: str, place: int, nouns: Counter[str]) -> Kind:
    left, right = line[morpheme.start : place], line[place : morpheme.end]
    # Kiwi's dictionary holds long terms and names whole, with or without spaces.
    both_nouns = all(len(part) > 1 and nouns[part] > 2 for part in (left, right))
    if morpheme.tag in NOUN_TAGS and (right[0] == " " or both_nouns):
        return kinds.COMPOUND
    return {"J": kinds.PARTICLE, "E": kinds.ENDING}.get(morpheme.tag[0], kinds.ONE_WORD)


def _kind_between(before: Morpheme, after: Morpheme) -> Kind:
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
    is_person = before.tag == "NNP" and before.form[0] in SURNAMES and len(before.form) in (1, 3)
    if (before.tag == "NNP" and after.form in ("씨", "님")) or (is_person and after.form in TITLES):
        return kinds.NAME
    if (_is_number_word(before) and after.tag == "NNB") or (before.tag, after.tag) == ("NR", "NNG"):
        return kinds.UNIT
    if after.tag == "NNB":
        return kinds.DEPENDENT_NOUN
    if before.tag in (*NOUN_TAGS, "XSN") and after.tag in NOUN_TAGS:
        return _kind_between_nouns(before, after)
    return kinds.WORD


def _kind_between_nouns(before: Morpheme, after: Morpheme) -> Kind:
    if before.form in TIME_NOUNS + RELATION_NOUNS or after.form in RELATION_NOUNS:
        return kinds.WORD
    # Joined to a noun of one syllable, it is mostly a word of the dictionary: 집값.
    is_short = any(m.tag == "NNG" and len(m.form) == 1 for m in (before, after))
    return kinds.ONE_WORD if is_short and before.end == after.start else kinds.COMPOUND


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
