"""Read the dictionary's file."""

import re
from pathlib import Path

from seqdemo.errors import TrainingError
from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.textfiles import read_text


def read_dictionary(file: Path) -> Dictionary:
    """From rows of a headword, a tab and its part of speech. Affixes and phrases are left out."""
    words: list[str] = []
    verbs: list[str] = []
    for row in read_text(file).splitlines():
        headword, part, *_ = *row.split("\t"), ""
        if re.fullmatch(r"[가-힣][가-힣-]*[가-힣]\d*", headword) and part != "조사":
            word = re.sub(r"[-\d]", "", headword)  # a joint, or the number of a homonym
            is_verb = word.endswith("다") and part in ("동사", "형용사", "")
            (verbs if is_verb else words).append(word)
    if not words:
        raise TrainingError(f"{file} has no Korean headwords.")
    return Dictionary(words, verbs)
