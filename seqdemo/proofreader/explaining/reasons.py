"""Why a change was made, in words. Reports, Python and Word's comments all take them from here."""

import numpy as np

from seqdemo.languages import translate
from seqdemo.proofreader.explaining.changes import Change, describe
from seqdemo.proofreader.explaining.results import Spaced
from seqdemo.proofreader.gaps.kinds import HEADWORD_REASON

MAX_COMMENTS = 1000  # Word slows to a crawl with many more


def reason(change: Change, language: str) -> str | None:
    if change.word:
        return translate(HEADWORD_REASON, language, word=change.word)
    return change.reason and translate(change.reason, language)


def explanation(change: Change, language: str) -> str:
    """The reason with its example and article, in one line. Empty if the Spacer isn't sure."""
    if change.decided_by == "word list":
        return translate("It is spaced so in your word list.", language)
    parts = [
        reason(change, language),
        change.example and translate("Example: {example}", language, example=change.example),
        change.article and f"(한글 맞춤법 제{change.article}항)",
    ]
    return " ".join(str(part) for part in parts if part)


def comments(spaced: Spaced, indexes: np.ndarray, language: str) -> dict[int, str]:
    """For the changes at these gaps, Word's comments by their number among them."""
    changes = describe(spaced.source, spaced.gaps, indexes[:MAX_COMMENTS])
    texts = (explanation(change, language) for change in changes)
    return {number: text for number, text in enumerate(texts) if text}
