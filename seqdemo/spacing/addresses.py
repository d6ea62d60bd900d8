"""Find URLs, e-mail addresses and file names. The training text has none, so rules guard them."""

from collections.abc import Iterator

import regex

# Only a run of text with one of these marks can hold an address. The rest is skipped quickly.
_MARK = regex.compile(r"://|@|\.[A-Za-z0-9]{0,2}[A-Za-z]|\\")
_RUN = regex.compile(r"\S*")
_RUN_BACKWARDS = regex.compile(r"(?r)\S*")
_NEXT_SPACE_OR_END = regex.compile(r"[^\S\r\n]+\S")

_URL_START = regex.compile(
    r"(?<![A-Za-z])[A-Za-z]{2,20}+://|www\.|(?<=[A-Za-z0-9]\.[A-Za-z]{2,10})(?=(?::\d{1,5})?[/?#])"
)
_ASCII_PART = regex.compile(r"[!#-;=?-~]*")
_OTHER_PART = regex.compile(r"[^\x00-\x7f\s\p{Ps}\p{Pe}\p{Pi}\p{Pf}]+")
_OPENS_PART = frozenset("/?=&#_-+.:~@(")
_CONTINUES_URL = regex.compile(
    r"[A-Za-z0-9]{0,40}+(?:[/_#=&+%~-]|\?[^\s=]{1,20}=|\.[a-z]{2})|\([^\s()]{1,40}\)(?![가-힣])"
)
# In an unspaced sentence, a particle and a verb can follow a Hangul path: /wiki/서울|에서보세요.
_PARTICLE_AND_VERB = regex.compile(r"(?r)(?:에서|으로|을|를|에)(?=[가-힣]+[요다까죠오]$)")

_EMAIL = regex.compile(r"[\w.+-]@(?:[\w-]{1,40}\.){1,5}[A-Za-z]{2,}")
_EXTENSION = regex.compile(
    r"(?<=[\w)\]])\.(?:(?:[a-z][a-z0-9]{0,4}|7z)(?![A-Za-z0-9])"
    r"|(?:PDF|HWPX?|DOCX?|XLSX?|PPTX?|TXT|CSV|ZIP|JPE?G|PNG|GIF|MP[34])(?![A-Za-z0-9]))"
)
_NAME_PART = regex.compile(r"[_\\/~-]|\(\d+\)")
# Read backwards: a Latin word, or else all up to a syllable that probably ends the word before.
_STEM = regex.compile(r"(?r)[A-Za-z][A-Za-z0-9:.]{2,}|[A-Z]:|[^은는을를한된던,!?]{0,12}.")
MAX_NAME = 60  # characters before the extension that can belong to a file name or path


def find_addresses(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each address. No space goes into one, or away from beside one."""
    spans, done = [], 0
    while mark := _MARK.search(text, done):
        start = _RUN_BACKWARDS.match(text, 0, mark.start()).start()
        done = _RUN.match(text, mark.start()).end()
        run = text[start:done]
        # With typed spaces beside it, a run is probably one word. Without, it is a whole sentence.
        among_words = text[start - 1 : start] == " " or bool(_NEXT_SPACE_OR_END.match(text, done))
        found = [*_urls(run, among_words), *(email.span() for email in _EMAIL.finditer(run))]
        found += _file_names(_blanked(run, found), among_words)
        spans += [(start + first, start + last) for first, last in found]
    return spans


def _urls(run: str, among_words: bool) -> Iterator[tuple[int, int]]:
    end = 0
    while url := _URL_START.search(run, end):
        end = _url_end(run, url.end(), in_sentence=not among_words and url.start() > 0)
        yield url.start(), end
        end += 1


def _url_end(run: str, at: int, *, in_sentence: bool) -> int:
    """A URL takes in Hangul that follows a separator such as / or =, or that more URL follows."""
    while True:
        at = _ASCII_PART.match(run, at).end()
        if not (other := _OTHER_PART.match(run, at)):
            return at
        if _URL_START.match(run, other.end()) and "://" in run[other.end() : other.end() + 23]:
            return other.end() if run[at - 1] in "/=#_" else at  # a second URL follows
        if not _CONTINUES_URL.match(run, other.end()):
            if run[at - 1] not in _OPENS_PART or _ends_sentence(run, at):
                return at
            particle = _PARTICLE_AND_VERB.search(other[0], 1) if in_sentence else None
            if particle:
                return at + particle.start()
        at = other.end()


def _ends_sentence(run: str, at: int) -> bool:
    """A full stop before Hangul ends a sentence, except in www.한국.kr and the like."""
    return run[at - 1] == "." and not run.endswith("www.", 0, at)


def _blanked(run: str, spans: list[tuple[int, int]]) -> str:
    """Hide what is already found, or the .com of an address would pass for an extension."""
    characters = list(run)
    for start, end in spans:
        characters[start:end] = "!" * (end - start)
    return "".join(characters)


def _file_names(run: str, among_words: bool) -> Iterator[tuple[int, int]]:
    end = 0
    for extension in _EXTENSION.finditer(run):
        dot = extension.start()
        earliest, end = max(end - 1, 0, dot - MAX_NAME), extension.end()
        if among_words and earliest == 0:
            yield 0, end
            continue
        # In an unspaced sentence, a name begins somewhere before its first sure sign.
        part = _NAME_PART.search(run, earliest + 1, dot)
        stem = _STEM.match(run, earliest, part.start() if part else dot)
        yield stem.start(), end
