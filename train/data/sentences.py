"""Split Korean paragraphs into sentences, and keep those that are fit to learn spacing from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

RUN = 20  # a line that shares this many characters in a row with a test line is a copy of it

_SENTENCE_END = re.compile(r"(?<=[가-힣)][.?!]) ")
_NOT_HANGUL = re.compile("[^가-힣]+")
_UNFIT = re.compile(
    # An address or a phone number; markup, or what is left of it.
    r"https?:|www\.|@|\d-\d{3,4}-\d{4}"
    r"|[{}|\\`*_=#\ufffd]|</|&\w+;|\[\[|\]\]|[(,] ?[,)]|\( | [,.)](?!\d)"
    # A particle or an ending that stands alone.
    r"| (?:[은는을를의에와과로며]|에[서게는]|으로|부터|까지|처럼|보다는"
    r"|입니다|이다|이?라[고며])[ ,.]"
    # Lost spaces, and well-known slips.
    r"|[가-힣]{17}|[할될볼을갈알](?:수[ 도가는]?[있없]|때[ 는에]|것[이으입]|거[야예에])| 수[있없]"
    r"|[하되있없받]는[것게건걸]|[기이]때문|[을를기]위[해한]|에(?:대[한해]|따[라른])|좀더|[한두몇]명"
)


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def sentences(paragraphs: Iterable[str]) -> Iterator[str]:
    """A quotation stays whole. What follows the last full stop is a heading or a list's item."""
    for paragraph in paragraphs:
        sentence = ""
        for piece in _SENTENCE_END.split(tidy(paragraph)):
            sentence = f"{sentence} {piece}".lstrip()
            if sum(map(sentence.count, '"“”')) % 2 == 0:
                if sentence.rstrip("\"”'’").endswith((".", "?", "!")):
                    yield sentence
                sentence = ""


def is_fit(line: str) -> bool:
    hangul = len(_NOT_HANGUL.sub("", line))
    mostly_hangul = hangul > len(without_spaces(line)) / 2
    return 10 <= len(line) <= 400 and mostly_hangul and not _UNFIT.search(line)


def fit(lines: Iterable[str]) -> list[str]:
    return [line for line in map(tidy, lines) if is_fit(line)]


def unseen(lines: Iterable[str], test_lines: Iterable[str]) -> Iterator[str]:
    """Each line once, unless it overlaps a test line. Spaces are ignored: they are the answer."""
    seen = set(map(without_spaces, test_lines))
    test_runs = {run for line in seen for run in _runs(line)}
    for line in lines:
        letters = without_spaces(line)
        if letters not in seen and test_runs.isdisjoint(_runs(letters)):
            seen.add(letters)
            yield line


def without_spaces(line: str) -> str:
    return line.replace(" ", "")


def _runs(letters: str) -> list[str]:
    return [letters[start : start + RUN] for start in range(len(letters) - RUN + 1)]
