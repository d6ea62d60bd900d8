"""What a reader sees as one character can be several code points. Here each becomes one."""

import re
import unicodedata

import numpy as np

# Two of these side by side are always two characters: Latin, punctuation, Chinese and Hangul.
_SIMPLE = (
    r"\x00-\xac\xae-\u02ff\u2010-\u2027\u2030-\u205f\u3000-\u3029\u3131-\u3163\u4e00-\u9fff가-힣"
)
_STRETCH = re.compile(rf"(?:[^{_SIMPLE}]+[{_SIMPLE}]?)+")
# Zero-width spaces, soft hyphens and marks of direction: they count with the character before.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_FIXED_SPACE = "\u00a0"


def is_simple(text: str) -> bool:
    """Whether each code point is a character of its own."""
    return not _STRETCH.search(text)


def compose(text: str) -> tuple[str, np.ndarray]:
    """One code point for each grapheme cluster, and where in `text` each begins (and it ends)."""
    begins_cluster = np.ones(len(text) + 1, bool)
    pieces, done = [], 0
    for stretch in _STRETCH.finditer(text):
        start = max(done, stretch.start() - 1)  # an accent needs the letter before it
        pieces.append(text[done:start])
        done = start
        for cluster in _clusters(text[start : stretch.end()]):
            pieces.append(_stand_in(cluster))
            begins_cluster[done + 1 : done + len(cluster)] = False
            done += len(cluster)
    return "".join([*pieces, text[done:]]), np.flatnonzero(begins_cluster)


def _clusters(text: str) -> list[str]:
    from wcwidth import iter_graphemes  # slow to import, and most texts never get here

    clusters: list[str] = []
    for cluster in iter_graphemes(text):
        if cluster[0] in INVISIBLE and clusters:
            clusters[-1] += cluster
        else:
            clusters.append(cluster)
    return clusters


def _stand_in(cluster: str) -> str:
    if len(cluster) == 1:
        return cluster
    if cluster[0] == " ":  # a space that carries an accent is no longer just a space
        return _FIXED_SPACE
    return unicodedata.normalize("NFC", cluster[:3])[0]
