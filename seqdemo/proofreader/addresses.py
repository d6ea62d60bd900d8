"""Find URLs, e-mail addresses and file names. The training text has none, so rules guard them.

Among typed spaces, an address ends where its word does. In an unspaced sentence, Hangul in a path
or a file name runs on into the sentence. There it ends at a particle after which the network
expects a space.
"""

import re
from collections.abc import Iterator

import numpy as np

# Only a run of text with one of these marks can hold an address. The rest is skipped quickly.
_MARK = re.compile(r"://|@|\.[A-Za-z0-9]{0,2}[A-Za-z]")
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
_EXTENSION = re.compile(
    r"(?<=[\w)\]])\.(?:[a-z][a-z0-9]{0,4}|7z|PDF|HWPX?|DOCX?|XLSX?|PPTX?|TXT|CSV|ZIP|JPE?G|PNG|GIF"
    r"|MP[34])(?![A-Za-z0-9])"
)
_SURELY_NAME = re.compile(r"[A-Z]:|[_\\/~-]|\(\d+\)|[A-Za-z][A-Za-z0-9.]{2,}$")
_HANGUL = re.compile(r"[가-힣]+")
_PARTICLE = re.compile(r"(?<=[을를에서로])")  # such as follow a URL
_PARTICLE_OR_ENDING = re.compile(r"(?<=[은는을를에서로한된던,!?])")  # such as precede a name
MAX_NAME = 60  # characters before the extension that can belong to a file name or path


def find_addresses(text: str, word_ends: np.ndarray) -> list[tuple[int, int]]:
    """The (start, end) of each address. `word_ends` marks where the network expects a space."""
    spans, done = [], 0
    while mark := _MARK.search(text, done):
        start = mark.start()
        while start > done and not text[start - 1].isspace():
            start -= 1
        done = _RUN.match(text, mark.start()).end()  # type: ignore[union-attr]
        run, ends = text[start:done], word_ends[start : done + 1]
        among_words = text[start - 1 : start] == " " or bool(_MORE_WORDS.match(text, done))
        found = [*_urls(run, ends, among_words), *_emails(run, among_words)]
        found += _file_names(_blanked(run, found), ends, among_words)
        spans += [(start + first, start + last) for first, last in found]
    return spans


def _urls(run: str, word_ends: np.ndarray, among_words: bool) -> Iterator[tuple[int, int]]:
    end = 0
    while url := _URL.search(run, end):
        end = url.end()
        if not among_words and url.start() > 0:
            end = _end_in_sentence(url, word_ends)
        yield url.start(), end


def _emails(run: str, among_words: bool) -> Iterator[tuple[int, int]]:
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


def _blanked(run: str, spans: list[tuple[int, int]]) -> str:
    """Hide what is already found, or the .com of an address would pass for an extension."""
    characters = list(run)
    for start, end in spans:
        characters[start:end] = "!" * (end - start)
    return "".join(characters)


def _file_names(run: str, word_ends: np.ndarray, among_words: bool) -> Iterator[tuple[int, int]]:
    end = 0
    for extension in _EXTENSION.finditer(run):
        dot = extension.start()
        start, end = max(end - 1, 0, dot - MAX_NAME), extension.end()
        if not (among_words and start == 0):
            # 파일은|7월_보고서.hwp: it begins at the last word end before its first sure sign.
            sure = _SURELY_NAME.search(run, start + 1, dot)
            places = _PARTICLE_OR_ENDING.finditer(run, start, sure.start() if sure else dot - 1)
            start = max((p.start() for p in places if word_ends[p.start()]), default=start)
            if sure and sure[0][0].isalpha():  # a Latin name, or a drive, has no Hangul before it
                start = sure.start()
        yield start, end
