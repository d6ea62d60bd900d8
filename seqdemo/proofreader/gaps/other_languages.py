"""rules.py for a spacer that wasn't trained on Korean. These rules know no language's words."""

import re

import numpy as np

from seqdemo.proofreader.gaps.layout import Layout
from seqdemo.proofreader.gaps.markup import find_markup

# A line without a space may well be one word, such as a heading, and a small network is quick to
# split a word that it has never seen. So such a line needs this length, or several sure spaces.
LONGEST_WORD = 24
SEVERAL, SURE = 2, 0.95

_RUN = re.compile(r"\S+")
_URL = re.compile(r"(?:https?|ftp|file)://\S*|www\.\S*")
_NUMBER = re.compile(r"\d++(?:[.,:/-]\d++)*+")
_SIGN_OF_CODE = re.compile(
    r"""[_\\@=<>{}^] | :: | ^--?\w
      | ^[.~]*+/ | ^\w{1,12}/ | [^\W\d]/[\w.-]++/      # a path
      | ^\w{0,12}\.[a-z] | \w\.[a-z][a-z0-9]{1,3}\b    # os.path, notes.txt, example.com
      | \(\) | ^\w{1,16}[(\[].*[)\]];?$                # print(x)
      | ^[A-Za-z][a-z]{1,9}(?:[A-Z][a-z]{1,11})++$     # getElementById
      | [A-Za-z]\d++[A-Za-z]{1,2}\d                    # a checksum""",
    re.VERBOSE,
)


def locked_gaps(layout: Layout, is_known: np.ndarray) -> np.ndarray:
    """Those in and beside addresses, code and markup, in numbers, and in a script it can't read."""
    view = layout.view
    spans = find_markup(view) + [url.span() for url in _URL.finditer(view)]
    rest = list(view)  # what is found is hidden, or its signs would make code of all around it
    for start, end in spans:
        rest[start:end] = " " * (end - start)
    spans += [run.span() for run in _RUN.finditer("".join(rest)) if _SIGN_OF_CODE.search(run[0])]
    numbers = [number.span() for number in _NUMBER.finditer(view)]
    is_foreign = 2 * layout.line_sums(is_known) <= layout.line_sums(np.ones_like(is_known))
    is_foreign |= ~is_known & ~np.roll(is_known, -1)
    return layout.gaps_within(spans + numbers) | layout.gaps_beside(spans) | is_foreign


def in_unspaced_lines(layout: Layout, probabilities: np.ndarray) -> np.ndarray:
    """Nobody tried to space these lines."""
    is_long = layout.line_sums(layout.is_letter_or_digit) > LONGEST_WORD
    has_words = layout.line_sums((probabilities > SURE) & layout.is_plain) >= SEVERAL
    return (is_long | has_words) & ~layout.in_lines_with(layout.typed)
