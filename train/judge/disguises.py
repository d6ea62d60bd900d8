"""Make right text as unfamiliar as users' own: new terms, misspellings, fragments, spoken style.

The spacer goes wrong on such text while the writer is right, and the judge must learn to see that.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.rules import UNSPACED
from train.judge.labelled_text import LETTERS, LabelledLine
from train.judge.labels.grammar import ends_in_vowel

NEW_TERMS = (0, 0.02, 0.06, 0.2)  # a line draws one of these: the share of its nouns to replace
FOREIGN_TERMS = 0.25  # of the new terms
MISSPELT_WORDS = 0.01
# Shares of the lines.
SPOKEN_LINES, HEADINGS, FRAGMENTS, NO_FULL_STOP, PARAGRAPHS = 0.25, 0.2, 0.1, 0.15, 0.2
SHORT_LINES, LONE_NAMES = 0.15, 0.08  # these are added: a message's last words, and a bare name
FILLED_PAUSES = 0.015  # of the words in a spoken line
_FILLERS = ["그", "그", "어", "어", "음", "저", "뭐", "아", "막", "좀", "이제", "인제", "그냥"]
_JOINS_FILLER = "것곳날놈다동들때래러런렇리만분사이중쪽해"  # 그 중 and 저 것 would be slips
_MISSPELLINGS = """
며칠>몇일 오랜만>오랫만 어떡해>어떻해 금세>금새 왠지>웬지 웬만>왠만 할게>할께 거야>꺼야 돼요>되요
예요>에요 역할>역활 굳이>구지 희한>희안 어이>어의 일부러>일부로 설거지>설겆이 바람>바램
도대체>도데체 어차피>어짜피 메시지>메세지 콘텐츠>컨텐츠 개수>갯수 초점>촛점 오랫동안>오랜동안
됐>됬 않>안 봬>뵈 겠>겟 있>잇 했>햇 었>엇 았>앗
"""
COMMON_MISSPELLINGS = dict(pair.split(">") for pair in _MISSPELLINGS.split())
_MISSPELLABLE = re.compile("|".join(COMMON_MISSPELLINGS))
_INSIDE, _PARTICLE = LETTERS[kinds.ONE_WORD], LETTERS[kinds.PARTICLE]
# By its kinds: a word begins with a noun if a particle, a suffix or another noun follows that.
_NOUN = re.compile(f"{_INSIDE}{{1,6}}[{_PARTICLE}{LETTERS[kinds.SUFFIX]}{LETTERS[kinds.COMPOUND]}]")
_HANGUL, _LATIN = re.compile("[가-힣]+"), re.compile("[A-Za-z]{1,12}")

Word = tuple[str, str]  # its characters, and their gaps' kinds


class Disguiser:
    def __init__(self, lines: Iterable[LabelledLine], rng: random.Random) -> None:
        self.rng, nouns, latin = rng, Counter[str](), set()
        for line in lines:
            nouns.update(filter(None, map(_noun_of, _words_of(line))))
            latin.update(_LATIN.findall(line.typed))
        self.latin = sorted(latin) or ["x"]
        # By their last sound, so that the particle after a new term still fits.
        self.rare: dict[bool, list[str]] = defaultdict(list)
        for noun, _ in nouns.most_common()[len(nouns) // 3 :]:
            self.rare[ends_in_vowel(noun)].append(noun)

    def disguise(self, lines: Iterable[LabelledLine]) -> Iterator[LabelledLine]:
        words: list[Word] = []
        for line in lines:
            reworded = list(self._reworded(_words_of(line)))
            if self.rng.random() < HEADINGS and (heading := self._heading(reworded)):
                yield heading
            yield from self._short_lines(reworded)
            words += reworded
            if words[-1][0].endswith(".") and self.rng.random() < PARAGRAPHS:
                words[-1] = words[-1][0], words[-1][1][:-1] + LETTERS[kinds.WORD]
                continue
            if self.rng.random() < FRAGMENTS:
                words = words[self.rng.randrange(len(words)) :][: self.rng.randint(1, 4)]
            yield self._as_line(words, NO_FULL_STOP)
            words = []

    def _as_line(self, words: list[Word], no_full_stop: float) -> LabelledLine:
        texts, letters = zip(*words, strict=True)
        end = -1 if texts[-1][1:].endswith(".") and self.rng.random() < no_full_stop else None
        return LabelledLine(" ".join(texts)[:end], "".join(letters)[:end])

    def _short_lines(self, words: list[Word]) -> Iterator[LabelledLine]:
        """A few syllables with no space may be a hurried message, or one word that is right."""
        last = words[-self.rng.randint(1, 3) :]
        if self.rng.random() < SHORT_LINES and sum(len(text) for text, _ in last) <= UNSPACED:
            yield self._as_line(last, 0.7)
        if self.rng.random() < LONE_NAMES and (nouns := list(filter(None, map(_noun_of, words)))):
            noun = max(nouns, key=len)
            name = self._new_term(noun) if self.rng.random() < 0.4 else noun
            yield LabelledLine(name, _INSIDE * len(name))

    def _heading(self, words: list[Word]) -> LabelledLine | None:
        """A few of the nouns, bare, as on a button or in a table's head."""
        nouns = list(filter(None, map(_noun_of, words)))[-self.rng.randint(2, 5) :]
        letters = (_INSIDE * (len(noun) - 1) + LETTERS[kinds.COMPOUND] for noun in nouns)
        return LabelledLine(" ".join(nouns), "".join(letters)) if nouns else None

    def _reworded(self, words: list[Word]) -> Iterator[Word]:
        rng = self.rng
        share_new, is_spoken = rng.choice(NEW_TERMS), rng.random() < SPOKEN_LINES
        for word, following in zip(words, [*words[1:], ("", "")], strict=True):
            text, letters = word
            if rng.random() < share_new and (noun := _noun_of(word)):
                term = self._new_term(noun)
                text = term + text[len(noun) :]
                letters = _INSIDE * (len(term) - 1) + letters[len(noun) - 1 :]
            if rng.random() < MISSPELT_WORDS:
                text = self._mistyped(text)
            text = _MISSPELLABLE.sub(self._misspelt, text)
            if is_spoken and rng.random() < FILLED_PAUSES and text[0] not in _JOINS_FILLER:
                for filler in rng.sample(_FILLERS, rng.randint(1, 2)):
                    yield filler, _INSIDE * (len(filler) - 1) + LETTERS[kinds.WORD]
            if is_spoken and rng.random() < 0.7:
                # 밥을 먹다 becomes 밥 먹다. But 공부 하다 would be a slip.
                ends_in_particle = letters[-2:-1] == _PARTICLE and text[-1] in "을를이가에"
                is_verb = re.match("[하한할함합해했되된될됩돼됐]", following[0])
                if ends_in_particle and (not is_verb or _noun_of(following)):
                    text, letters = text[:-1], letters[:-2] + letters[-1]
            yield text, letters

    def _new_term(self, noun: str) -> str:
        """A rare noun out of its place, or the beginning of one with the end of another."""
        rng, alike = self.rng, self.rare[ends_in_vowel(noun)] or [noun]
        if rng.random() < FOREIGN_TERMS:
            return rng.choice(self.latin)
        if rng.random() < 0.4:
            return rng.choice(alike)
        return rng.choice(alike)[: rng.randint(1, 3)] + rng.choice(alike)[-rng.randint(1, 2) :]

    def _misspelt(self, found: re.Match[str]) -> str:
        """A whole word is rare, so it is misspelt more often than an ending."""
        is_misspelt = self.rng.random() < (0.6 if len(found[0]) > 1 else 0.08)
        return COMMON_MISSPELLINGS[found[0]] if is_misspelt else found[0]

    def _mistyped(self, text: str) -> str:
        """One syllable gets the next vowel or final consonant."""
        at = self.rng.randrange(len(text))
        other = chr(ord(text[at]) + self.rng.choice([-28, -1, 1, 28])) if text[at] > "각" else ""
        return text[:at] + other + text[at + 1 :] if _HANGUL.fullmatch(other) else text


def _words_of(line: LabelledLine) -> list[Word]:
    words, done = [], 0
    for text in line.typed.split(" "):
        words.append((text, line.kinds[done : done + len(text)]))
        done += len(text)
    return words


def _noun_of(word: Word) -> str | None:
    match = _NOUN.match(word[1])
    return word[0][: match.end()] if match and _HANGUL.fullmatch(word[0], 0, match.end()) else None
