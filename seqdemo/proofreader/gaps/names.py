"""Find names that a program reads: URLs, paths, file names, identifiers, lists of keywords.

No list of those is ever complete, so this lists the signs of prose instead. A typed word with any
other sign inside is a name, and stays whole. Only in an unspaced sentence does a name's Hangul run
on into prose. There it ends at a particle after which the network expects a space.
"""

import re
from collections.abc import Iterator
from string import punctuation

import numpy as np

Span = tuple[int, int]

_PROSE_SIGNS = ".,?!'\"()[]<>%~-^"  # and all beyond ASCII, such as · … and emoji
_OTHER = f"[{re.escape(''.join(sign for sign in punctuation if sign not in _PROSE_SIGNS))}]"
_LETTER = r"[^\W_ㄱ-ㅣ]"  # so ㅠ_ㅠ is no name
_SIGN_OF_NAME = re.compile(
    rf"""(?<=[가-힣])>?{_OTHER}++(?<!;;)<?{_LETTER} | (?<=[가-힣])/
       | {_OTHER}(?<!;;)(?<![A-Za-z+][+\#])[가-힣]       # but not C++를, nor a sweating ;;
       | (?<![^(\["])(?:--|\.)[가-힣] | [가-힣]\(\)  # signs of prose, out of place
       | (?:[가-힣]-|-(?=[가-힣]))\w{{1,30}}+-\w""",
    re.VERBOSE,
)
# These mark a name even in an unspaced sentence: C:\자료, 밑줄_이름, /홈/자료, 자료.parquet.
_EXTENSION = r"(?<=[\w)\]])\.(?:[a-z]|(?<!\d\.)\d[a-z]|(?<![다요까죠A-Z]\.)[A-Z]{2})[A-Za-z0-9]*+"
_PART = r"[^\\/_.,!?]{0,30}+"
_JOINT = rf"[\\_](?={_LETTER})|(?<={_LETTER})[\\_](?![\"'])|/(?=(?!\d+/){_LETTER}{_PART}/)"
_SURE_SIGNS = re.compile(
    rf"(?:{_JOINT})(?:{_PART}[\\/_])*+(?P<end>{_PART}{_EXTENSION})?|{_EXTENSION}"
)
_ROOT = re.compile(r"\W?(?:[A-Za-z]:|[.~]*)[\\/]")
_IS_SENTENCE = re.compile(
    rf"(?:니다|니까|[세어아해에예네려]요|[가-힣][.?!])\W*$|[다요까죠][.?!][가-힣]|{_EXTENSION}[가-힣]{{3}}"
)
# Beside a sign that is less sure, this is too much of a sentence to be part of a name.
_PHRASE = re.compile(rf"(?:(?!{_OTHER})[^-]){{16}}|[가-힣]{{5}}[다요함됨음]$")

# Only a run of text with one of these marks can hold a name. The rest is skipped quickly.
_MARK = re.compile(rf"{_OTHER}|\.[A-Za-z0-9]{{0,2}}[A-Za-z]|\.(?<![^\s(\[\"].)|-\w{{0,30}}+-|\(\)")
_RUN = re.compile(r"\S*")
_MORE_WORDS = re.compile(r"[^\S\r\n\t]+\S")

_ASCII = r"[!#-;=?-~]"  # all that a URL can hold, so no quotation mark or angle bracket
_LETTERS = r"[^\W\x00-\x7f]"  # of Hangul or any other script
_URL = re.compile(
    rf"""(?: (?<![A-Za-z])[A-Za-z]{{2,20}}+:// | www\.
           | (?<![A-Za-z0-9])[A-Za-z0-9]++\.[A-Za-z]{{2,10}}+(?=(?::\d{{1,5}})?[/?\#]) )
         (?: {_ASCII}++
           | (?<=[/?=&\#_+:~@(-]){_LETTERS}++ | (?<=www\.){_LETTERS}++   # /wiki/대한민국
           | {_LETTERS}{{1,8}}+(?=\d*+[/_]|\.[a-z]{{2}}|[?&]\w+=)        # /2024년/
         )*+""",
    re.VERBOSE,
)
_EMAIL = re.compile(r"[\w.+-]@(?:[\w-]{1,40}\.){1,5}[A-Za-z]{2,}")
_SURELY_NAME = re.compile(r"[A-Z]:|[~-]|\(\d+\)|[A-Za-z][A-Za-z0-9.]{2,}$")
_HANGUL = re.compile(r"[가-힣]+")
_PARTICLE = re.compile(r"(?<=[을를에서로])")  # such as follow a name
_PARTICLE_OR_ENDING = re.compile(r"(?<=[은는을를에서로한된던,!?])")  # such as precede one
MAX_NAME = 60  # characters beside its signs that can belong to a name in a sentence


def find_names(text: str, word_ends: np.ndarray, markup: list[Span]) -> list[Span]:
    """The (start, end) of each name. `word_ends` marks where the network expects a space."""
    spans, done, without_markup = [], 0, _blanked(text, markup)
    while mark := _MARK.search(text, done):
        start = mark.start()
        while start > done and not text[start - 1].isspace():
            start -= 1
        done = _RUN.match(text, mark.start()).end()  # type: ignore[union-attr]
        run, ends = text[start:done], word_ends[start : done + 1]
        among_words = text[start - 1 : start] == " " or bool(_MORE_WORDS.match(text, done))
        found = [*_urls(run, ends, among_words), *_emails(run, among_words)]
        rest = _blanked(without_markup[start:done], found)
        is_sentence = not among_words and bool(found or _IS_SENTENCE.search(run))
        if _ROOT.match(run) and _HANGUL.search(rest):
            found.append((0, len(run)))
        elif is_sentence:
            found += _names_in_sentence(rest, ends)
        else:
            found += _name_in_word(rest)
        spans += [(start + first, start + last) for first, last in found]
    return spans


def _blanked(text: str, spans: list[Span]) -> str:
    """Hide what is already found, or the .com of an address would pass for an extension."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            pieces += text[done:start], "!" * (end - max(start, done))
            done = end
    return "".join([*pieces, text[done:]])


def _name_in_word(word: str) -> Iterator[Span]:
    signs = list(_SURE_SIGNS.finditer(word))
    if signs and _ends_in_extension(signs[-1]):
        yield 0, signs[-1].end()  # what follows is a particle
    elif (signs and _HANGUL.search(word)) or (
        _SIGN_OF_NAME.search(word) and not _PHRASE.search(word)
    ):
        yield 0, len(word)


def _names_in_sentence(run: str, word_ends: np.ndarray) -> Iterator[Span]:
    """파일은|7월_보고서를|보세요: from the word end before its signs to the one after them."""
    end = 0
    for signs in _SURE_SIGNS.finditer(run):
        first = signs.start()
        start = max(end - 1, 0, first - MAX_NAME)
        sure = _SURELY_NAME.search(run, start + 1, first)
        places = _PARTICLE_OR_ENDING.finditer(run, start, sure.start() if sure else first - 1)
        start = max((p.start() for p in places if word_ends[p.start()]), default=start)
        if sure and sure[0][0].isalpha():  # a Latin name, or a drive, has no Hangul before it
            start = sure.start()
        end = signs.end()
        if not _ends_in_extension(signs):
            latest = min(end + MAX_NAME, len(run))
            places = _PARTICLE.finditer(run, end + 1, latest)
            end = next((p.start() for p in places if word_ends[p.start()]), latest)
        yield start, end


def _ends_in_extension(signs: re.Match[str]) -> bool:
    return bool(signs["end"]) or signs[0][0] == "."


def _urls(run: str, word_ends: np.ndarray, among_words: bool) -> Iterator[Span]:
    end = 0
    while url := _URL.search(run, end):
        end = url.end()
        if not among_words and url.start() > 0:
            end = _end_in_sentence(url, word_ends)
        yield url.start(), end


def _emails(run: str, among_words: bool) -> Iterator[Span]:
    """Hangul right before the @ is a name, which among typed spaces begins where its word does."""
    for email in _EMAIL.finditer(run):
        reach = MAX_NAME if among_words and _HANGUL.match(email[0]) else 0
        yield max(email.start() - reach, 0), email.end()


def _end_in_sentence(url: re.Match[str], word_ends: np.ndarray) -> int:
    """/wiki/서울|에서보세요: only Hangul that no more path follows can be the sentence's."""
    run, end = url.string, url.end()
    last_part = max(run.rfind(separator, url.start(), end) for separator in "/=_#")
    for hangul in _HANGUL.finditer(run, max(url.start(), last_part), end):
        for particle in _PARTICLE.finditer(run, hangul.start() + 2, hangul.end() - 2):
            if word_ends[particle.start()]:
                return particle.start()
    return end
