"""Two model-written texts of about 40,000 characters, to train on without a download."""

from pathlib import Path

from seqdemo.models.text.vocabulary import split
from seqdemo.training.corpus import corpus_files, read_corpus
from seqdemo.training.downloads import shakespeare

PLAY = Path(__file__).with_name("play.txt")  # English verse and dialogue
KOREAN = Path(__file__).with_name("korean.txt")  # correctly spaced, a sentence or two a line
real_plays = shakespeare  # call it for his complete works, which are downloaded the first time


def read(path: str | Path) -> str:
    """The text of a file or folder, in the characters that a saved model will be given."""
    text = "".join(read_corpus(corpus_files([Path(path).expanduser()])))
    return "".join(split(text, "char"))
