"""Weigh the grammar's reading of each gap against the dictionary, the corpus and the writer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.kinds import Kind
from train.judge.labelled_text import LETTERS, LabelledLine
from train.judge.labels.grammar import COUNTS, MODIFIER_TAGS, NOUN_TAGS, read_gap
from train.judge.labels.in_context import kinds_in_context
from train.judge.labels.morphemes import Analysis, Morpheme
from train.judge.labels.pairs import PAIRS, with_listed_words
from train.judge.labels.people import TITLES, is_person
from train.judge.labels.phrases import phrase_kinds

ENOUGH = 6  # uses of two pieces, before the corpus has a say on them
CLEAR = 0.75  # the share of those uses that settles it
_BOUND = (kinds.PARTICLE, kinds.ENDING, kinds.PUNCTUATION, kinds.SYMBOL, kinds.AFTER_DIGITS)
_LAST_PIECE = re.compile(r"[가-힣]*$")
_VERBS_OF_NOUNS = ("하", "되", "시키", "당하", "받", "드리")
_AFTER_A_SUBJECT = ("있", "없", "없이", "많", "좋", "넘치", "깊")


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi  # here, so that its absence gets a plain message

    return Kiwi()


def analysed(lines: Iterable[str]) -> Iterator[tuple[str, Analysis]]:
    for tokens, line in _kiwi().tokenize(lines, echo=True):
        yield line, [Morpheme(token.form, token.tag, token.start, token.end) for token in tokens]


class Labeller:
    def __init__(self, dictionary: Dictionary) -> None:
        dictionary = with_listed_words(dictionary)
        self.words, self.verbs = set(dictionary.words), set(dictionary.verbs)
        self.nouns: Counter[str] = Counter()
        self.joined: Counter[str] = Counter()
        self.apart: Counter[tuple[str, str]] = Counter()

    def read_usage(self, lines: Iterable[tuple[str, Analysis]], weight: int) -> None:
        """Count how each two pieces are written. Well edited text deserves a higher `weight`."""
        for line, morphemes in lines:
            for morpheme in morphemes:
                self.joined[morpheme.form] += weight
                self.nouns[morpheme.form] += morpheme.tag in NOUN_TAGS
            for _, before, after in _neighbours(morphemes):
                if read_gap(*before[:2], *after[:2]).kind not in _BOUND:
                    left = _piece_before(line, before.end)
                    if before.end < after.start:
                        self.apart[left, after.form] += weight
                    else:
                        self.joined[left + after.form] += weight

    def label(self, line: str, morphemes: Analysis) -> LabelledLine:
        found = dict(self._kinds_by_place(line, morphemes))
        found.update(kinds_in_context(morphemes, self._takes_hada, self.words.__contains__))
        found.update(phrase_kinds(line))
        places = (place for place, character in enumerate(line, 1) if character != " ")
        return LabelledLine(line, "".join([LETTERS[found.get(at, kinds.UNSURE)] for at in places]))

    def _kinds_by_place(self, line: str, morphemes: Analysis) -> Iterator[tuple[int, Kind]]:
        """Each gap's kind, by the place in `line` at which the character before it ends."""
        for morpheme in morphemes:
            for place in range(morpheme.start + 1, morpheme.end):
                yield place, self._kind_inside(morpheme, line, place)
        for n, before, after in _neighbours(morphemes):
            is_modified = n > 0 and morphemes[n - 1].tag in MODIFIER_TAGS
            listed = _listed_kind(line, morphemes, n)
            yield before.end, listed or self._kind_between(line, before, after, is_modified)

    def _kind_inside(self, morpheme: Morpheme, line: str, place: int) -> Kind:
        left, right = line[morpheme.start : place], line[place : morpheme.end]
        is_spaced, is_noun = right[0] == " ", morpheme.tag in NOUN_TAGS
        rest = morpheme.form.replace(" ", "")[len(left) :]
        if morpheme.tag != "NNP" and (listed := PAIRS.get((left, _as_listed(rest, morpheme.tag)))):
            return listed
        # Kiwi's own dictionary holds long terms and names whole, with or without spaces.
        if is_spaced:
            if self._is_one_word(left, right[1:], morpheme.tag):
                return kinds.ONE_WORD
            return kinds.COMPOUND if is_noun else kinds.UNSURE
        if morpheme.tag[0] in "JE":
            return kinds.PARTICLE if morpheme.tag[0] == "J" else kinds.ENDING
        if self._is_headword(morpheme.form, morpheme.tag):
            return kinds.ONE_WORD
        if is_noun and all(len(part) > 1 and self.nouns[part] > 2 for part in (left, right)):
            return kinds.COMPOUND
        if morpheme.tag != "NNP" and (self._share_apart(left, rest) or 0) > 1 - CLEAR:
            return kinds.UNSURE
        return kinds.ONE_WORD

    def _kind_between(self, line: str, before: Morpheme, after: Morpheme, modified: bool) -> Kind:
        kind, is_sure = read_gap(*before[:2], *after[:2])
        is_spaced = before.end < after.start
        if before.tag == "SSC" and line[before.start - 1 : before.start] in ("", " "):
            return kinds.SYMBOL  # Kiwi took an opening quote for a closing one
        left, right = "" if kind in _BOUND else _piece_before(line, before.end), after.form
        if not left:  # only the tags can speak of a particle, a sign or a foreign word
            return kind if is_sure or kind.space in (None, is_spaced) else kinds.UNSURE
        apart = self._share_apart(left, right)

        if (
            before.tag in ("NNG", "NNP", "XSN")
            and after.tag[0] in "VX"
            and right in _VERBS_OF_NOUNS
        ):
            # 공부하다 is one word, but 어려운 공부 하다 has an object.
            is_usual = apart is not None and apart < 1 - CLEAR
            if right in ("하", "되", "시키") and (is_sure or self.joined[left + right]):
                is_usual = (apart or 0) < CLEAR
            elif self._takes_hada(left):  # 감동받다, but 선물 받다 as often as not
                is_usual = apart is not None and apart < 0.5
            if not is_spaced or (not modified and is_usual and len(left) > 1):
                return kinds.SUFFIX
            return kinds.UNSURE
        if self._is_headword(left + right, after.tag):
            if not is_spaced:
                return kind if kind.space is False else kinds.ONE_WORD
            is_whole = not modified or (before.tag == after.tag == "NNG" and len(right) > 1)
            if is_whole and self._is_one_word(left, right, after.tag, before.tag):
                return kind if kind.space is False else kinds.ONE_WORD
            return kind if kind.space and len(left + right) == 2 else kinds.UNSURE
        if kind is kinds.COMPOUND and not is_spaced and 1 in (len(before.form), len(right)):
            # Joined to a noun of one syllable, it is mostly one word: 집값.
            return kinds.COMPOUND if (apart or 0) > 1 - CLEAR else kinds.ONE_WORD
        if kind.space is None:
            return kind
        if kind.space == is_spaced:
            # The dictionary lacks many a word, and the corpus knows some of those.
            is_disputed = is_spaced and not is_sure and apart is not None and apart < 1 - CLEAR
            return kinds.UNSURE if is_disputed else kind
        has_subject = before.tag == "NNG" and len(before.form) > 1 and right in _AFTER_A_SUBJECT
        if is_sure or (has_subject and (apart is None or apart > 0.2)):
            return kind
        if apart is None:  # mostly a rare name, which Kiwi has cut into common syllables
            return kinds.UNSURE if is_spaced else kinds.ONE_WORD
        agreeing = apart if kind.space else 1 - apart
        is_chance = len(left + right) < 3 and left not in COUNTS  # 김영오씨 has no 오 씨
        return kind if agreeing > CLEAR and not is_chance else kinds.UNSURE

    def _is_one_word(self, left: str, right: str, tag: str, left_tag: str = "") -> bool:
        """Whether two pieces that were typed apart are surely the headword that they spell."""
        # 이 해 is not 이해, 큰 소리 need not be 큰소리, and 안 되다 is seldom 안되다.
        is_short = len(left + right) < 3 and (left_tag, tag[0]) != ("NNG", "V")
        is_modifier = left_tag.startswith(("J", "MM", "ETM", "NNB"))
        is_chance = (
            is_short or is_modifier or (left_tag == "MAG" and (tag[0] == "V" or len(left) < 2))
        )
        is_chance |= is_person(left) and right in TITLES  # 정 교수 is not 정교수
        if is_chance or not self._is_headword(left + right, tag):
            return False
        are_long_nouns = tag == "NNG" and min(len(left), len(right)) > 1
        return are_long_nouns or (self._share_apart(left, right) or 0) < 0.4

    def _takes_hada(self, noun: str) -> bool:
        return len(noun) > 1 and self.joined[noun + "하"] >= ENOUGH

    def _is_headword(self, form: str, tag: str) -> bool:
        return (
            form + "다" in self.verbs
            if tag[0] == "V" or tag[:3] in ("XSV", "XSA")
            else form in self.words
        )

    def _share_apart(self, left: str, right: str) -> float | None:
        apart, joined = self.apart[left, right], self.joined[left + right]
        return apart / (apart + joined) if apart + joined >= ENOUGH else None


def _as_listed(form: str, tag: str) -> str:
    return "없다" if form == "없이" else form + "다" if tag[0] == "V" else form


def _listed_kind(line: str, morphemes: Analysis, n: int) -> Kind | None:
    """The kind that pairs.py gives the gap after morpheme `n`, unless the context forbids it."""
    before, after = morphemes[n : n + 2]
    left = _piece_before(line, before.end)
    kind = PAIRS.get((left, _as_listed(after.form, after.tag)))
    if not kind or after.tag[0] in "JE" or "NNP" in (before.tag, after.tag):
        return None
    if kind is kinds.ONE_WORD and before.end < after.start:
        # The first piece may belong to the words before it: 큰 문제 없다, 이번 주 목적.
        tag = next((m.tag for m in morphemes[n::-1] if m.end <= before.end - len(left)), "")
        is_modified = tag in MODIFIER_TAGS and before.tag[0] == "N"
        claims_it = tag.startswith(("JKO", "JKS") if before.tag == "ETM" else ("N", "SN"))
        if (is_modified or claims_it) if len(left) == 1 else (is_modified and after.tag[0] in "VM"):
            return kinds.UNSURE
    return kind


def _neighbours(morphemes: Analysis) -> Iterator[tuple[int, Morpheme, Morpheme]]:
    """Those with a gap between them: 가 and ㄴ share the syllable 간."""
    for n, (before, after) in enumerate(pairwise(morphemes)):
        if before.end <= after.start and after.start < after.end:
            yield n, before, after


def _piece_before(line: str, place: int) -> str:
    return _LAST_PIECE.search(line, line.rfind(" ", 0, place) + 1, place)[0]  # type: ignore[index]
