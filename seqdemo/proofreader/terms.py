"""Terms that a text writes both ways, such as 매개 변수 and 매개변수.

The orthography allows either (article 50), so the Spacer leaves them, but an editor wants one.
First we collect all that is written both joined and apart. The judge then tells the terms from
look-alikes (이 상, 이상), auxiliaries (읽어 보다) and slips (할수), and says where each term ends.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from seqdemo.fast.threads import one_thread
from seqdemo.proofreader.deciding.judge import Text, judge
from seqdemo.proofreader.gaps.kinds import COMPOUND, ENDING, LABELS, PARTICLE, SUFFIX, Kind
from seqdemo.proofreader.gaps.layout import Layout, compose

MOST_WORDS = 4  # in a term
LONGEST_WORD = 24  # characters. A longer one is unspaced text
SAMPLE = 8  # places at which the judge reads each spelling
CONTEXT = 24  # characters on each side of a gap
LEAST_PROBABILITY = 0.4  # that the judge must give each spelling, on average

_WORD = "[가-힣A-Za-z]++"
# Words with single spaces between them, but no part of a path, an address or a name in code.
_PHRASE = re.compile(rf"(?<![\w/\\.@#`]){_WORD}(?: {_WORD})*(?![\w/\\@`]|\.[A-Za-z])")
# What may follow a noun within its word: particles, and then a form of 이다, 하다 or 되다.
_TAIL = re.compile(
    "(?:에게|부터|까지|보다|처럼|마다|조차|마저|밖에|대로|만큼|끼리"
    "|[은는이가을를의에엔엘와과도만으로론서선써나랑란든뿐들])*"
    "(?:[이인일임입였었라예여며면다하한할함합해했되된될됨됩돼됐].*)?"
)
_NO_TERM = re.compile(
    r" [안밖속위앞뒤옆밑내외상중간전후시때등측]$"  # a noun of place or time: 객체 안, 실행 시
    r"|\b[a-z]\b"  # a variable: x 값
    r"|[A-Za-z] [A-Za-z]"  # English, which has its own rules
)


class Spelling(NamedTuple):
    text: str
    starts: list[int]  # where it stands in the text


Term = list[Spelling]  # the commonest first. Of equals, the one with spaces, as is the principle


@one_thread()
def find_terms(text: str) -> list[Term]:
    """The terms that `text` writes in more than one way, the most used first."""
    view, offsets = compose(text)
    terms = []
    for joined, *apart in _written_both_ways(view):
        if any(_NO_TERM.search(one.text) for one in apart):
            continue
        apart = [one for one in apart if _is_compound(view, one, joined)]
        term = sorted([*apart, joined], key=lambda one: (-len(one.starts), -len(one.text)))
        if apart and _ends_with_its_noun(view, term):
            terms.append([Spelling(one.text, offsets[one.starts].tolist()) for one in term])
    return sorted(terms, key=lambda term: -sum(len(one.starts) for one in term))


def _written_both_ways(view: str) -> Iterator[list[Spelling]]:
    """The spellings of each string that is a word in one place, and several words in another."""
    stems_of = cache(_stems)
    joined = {stem for word in set(re.findall(_WORD, view)) for stem in stems_of(word)}
    apart: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for start, words in _words_from_each(view):
        for count in range(1, len(words)):
            front = "".join(words[:count])
            for stem in stems_of(words[count]):
                if front + stem in joined:
                    apart[front + stem][" ".join([*words[:count], stem])].append(start)
    together = defaultdict(list)
    for start, (word, *_) in _words_from_each(view):
        for stem in stems_of(word):
            if stem in apart:
                together[stem].append(start)
    for stem, starts in together.items():
        yield [Spelling(stem, starts), *(Spelling(*one) for one in apart[stem].items())]


def _words_from_each(view: str) -> Iterator[tuple[int, list[str]]]:
    """Where each word starts, and the words from there on that could make a term."""
    for phrase in _PHRASE.finditer(view):
        start, words = phrase.start(), phrase[0].split()
        for number, word in enumerate(words):
            yield start, words[number : number + MOST_WORDS]
            start += len(word) + 1


def _stems(word: str) -> list[str]:
    """The nouns that it could begin with. 경로를 could be 경, 경로 or 경로를."""
    ends = range(1, len(word) + 1) if len(word) <= LONGEST_WORD else ()
    return [word[:end] for end in ends if _TAIL.fullmatch(word, end)]


def _is_compound(view: str, apart: Spelling, joined: Spelling) -> bool:
    """Whether each space of `apart` lies between two nouns of a term, and would in `joined`."""
    for number, space in enumerate(re.finditer(" ", apart.text)):
        for spelling, gap in (apart, space.start()), (joined, space.start() - number):
            gaps = [start + gap for start in spelling.starts[:SAMPLE]]
            if _probabilities(view, gaps, COMPOUND).mean() < LEAST_PROBABILITY:
                return False
    return True


def _ends_with_its_noun(view: str, term: Term) -> bool:
    """실행 파 ends too soon, and 실행 파일을 too late."""
    last = min((one.text.split()[-1] for one in term), key=len)
    tails = [len(last) - len(stem) for stem in _stems(last)]  # the longest first
    likely = (tail for tail in tails if all(_noun_ends(view, one, tail) for one in term))
    return next(likely, None) == 0


def _noun_ends(view: str, spelling: Spelling, tail: int) -> bool:
    """Whether a noun mostly ends `tail` characters before the end of this spelling."""
    ends = [start + len(spelling.text) - tail for start in spelling.starts[:SAMPLE]]
    ends_word = [not view[end : end + 1].isalpha() for end in ends]
    has_tail = _probabilities(view, ends, PARTICLE, ENDING, SUFFIX)
    return np.maximum(ends_word, has_tail).mean() > LEAST_PROBABILITY


def _probabilities(view: str, gaps: Sequence[int], *kinds: Kind) -> np.ndarray:
    """For the gap at each of these offsets, that it is of one of `kinds`."""
    lines = [
        view[max(gap - CONTEXT, 0) : gap].rjust(CONTEXT) + view[gap : gap + CONTEXT].ljust(CONTEXT)
        for gap in gaps
    ]
    layout = Layout("\n".join(lines))
    middles = CONTEXT + np.arange(len(lines)) * (2 * CONTEXT + 1)
    found = judge().kinds(Text.as_typed(layout), np.searchsorted(layout.positions, middles))
    return found[:, [LABELS.index(kind) for kind in kinds]].sum(axis=1)
