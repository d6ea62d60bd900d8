"""Character vectors, as train.embedding writes them."""

from pathlib import Path
from typing import Any

from seqdemo.errors import TrainingError

VECTORS = "vectors.txt"
VECTORS_CARD = "vectors.md"


def read_vectors(path: Path) -> Any:
    """A file in word2vec's text format."""
    from gensim.models import KeyedVectors

    try:
        return KeyedVectors.load_word2vec_format(str(path.resolve()), encoding="utf-8-sig")
    except (ValueError, EOFError):
        raise TrainingError(f"{path} is not in word2vec's text format, in UTF-8.") from None
