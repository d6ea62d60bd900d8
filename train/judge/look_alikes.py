"""Lines with a right space between two pieces that also spell one word: 세 수, 갈 생각 하지.

Such lines are rare, and the slips that look like them are not. Without more of them, the judge
takes "the joined form is a word" for proof.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.gaps import kinds
from train.judge.labelled_text import KIND_OF, LETTERS, LabelledLine
from train.judge.labels.grammar import MODIFIER_TAGS, ends_in_vowel
from train.judge.labels.labeller import Labeller
from train.judge.labels.morphemes import Analysis
from train.judge.labels.pairs import PAIRS
from train.judge.labels.phrases import phrase_kinds

SWAPPED = 0.3  # of the lines with a determiner and a noun
LEAST_USES = 5  # of a noun, before it is put into another line
_JOIN_A_NOUN = ("하", "되", "받", "드리", "시키", "당하", "있", "없")


class LookAlikes:
    def __init__(self, labeller: Labeller, dictionary: Dictionary) -> None:
        self.labeller, self.dictionary, self.rng = labeller, dictionary, random.Random(0)
        # Nouns that have followed a determiner, by it and by their last sound, for the particle.
        self.nouns: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for first, noun in sorted(labeller.apart):
            is_common = labeller.nouns[noun] >= LEAST_USES and " " not in noun
            if is_common and dictionary.word_across(first, noun):
                self.nouns[first, ends_in_vowel(noun)].append(noun)

    def of(self, line: LabelledLine, morphemes: Analysis) -> Iterator[LabelledLine]:
        """The line itself if it has such a space, and variants of it that do."""
        text = line.typed
        if any(self._is_look_alike(line, at) for at, one in enumerate(text) if one == " "):
            yield line
        for modifier, noun, particle, verb in zip(*(morphemes[n:] for n in range(4)), strict=False):
            # 갈 생각을 하지: without its particle, a noun that is modified still stands apart.
            is_object = noun.tag == "NNG" and particle.tag in ("JKO", "JKS") and verb.tag[0] == "V"
            is_modified = modifier.tag in MODIFIER_TAGS and modifier.end + 1 == noun.start
            is_plain = noun.end == particle.start and particle.end + 1 == verb.start
            looks_alike = verb.form in _JOIN_A_NOUN or self.labeller.joined[noun.form + verb.form]
            if is_object and is_modified and is_plain and looks_alike:
                last = noun.end - 1
                yield line.replaced(last, particle.end, text[last], LETTERS[kinds.UNSURE])
        for first, noun in pairwise(morphemes):
            is_pair = (first.tag, noun.tag, first.end + 1) == ("MM", "NNG", noun.start)
            others = is_pair and self.nouns.get((first.form, ends_in_vowel(noun.form)))
            if others and self.rng.random() < SWAPPED:
                other = self.rng.choice(others)
                letters = LETTERS[kinds.ONE_WORD] * (len(other) - 1) + line.letter_before(noun.end)
                swapped = line.replaced(noun.start, noun.end, other, letters)
                listed = dict(phrase_kinds(swapped.typed)).get(first.end)
                if kinds.ONE_WORD not in (listed, PAIRS.get((first.form, other))):  # as 그 중 is
                    yield swapped

    def _is_look_alike(self, line: LabelledLine, space: int) -> bool:
        left, right = line.typed[:space].rpartition(" ")[2], line.typed[space + 1 : space + 5]
        is_word = self.dictionary.word_across(left, right)
        return bool(is_word and KIND_OF[line.letter_before(space)].space)
