"""The Train tab's text to learn from: typed, or read from a file."""

import io

from seqdemo.errors import InputError, Phrase
from seqdemo.models.spacing import spaced_text
from seqdemo.models.text.vocabulary import split
from seqdemo.proofreader import documents
from seqdemo.training.corpus import plain_blocks
from seqdemo.web import limits
from seqdemo.web.training.experiment import Experiment
from seqdemo.web.views.controls import File, Updates

MIN_CHARACTERS = 1_000
WORD_PROCESSORS = (".docx", ".docm", ".hwpx")


def read_corpus(upload: File | None, task: str) -> Updates:
    if upload is None:
        return {"upload_problem": ""}
    return {"upload_problem": "", "text": _checked(_text_of(upload), task)}


def corpus_for(experiment: Experiment, text: str, upload: File | None) -> str:
    """While a file's name is shown, that file is the text: it may be refused, or not yet read."""
    if not experiment.needs_text:
        return ""
    return _checked(_text_of(upload) if upload else text, experiment.task)


def _checked(corpus: str, task: str) -> str:
    """Count as the training will: 한 in three parts is one, and Gutenberg's notes are none."""
    limits.check_text(corpus, limits.MAX_TEXT)
    learned = "".join(plain_blocks(io.BytesIO(corpus.encode()), Phrase("Your text")))
    if task == "spacing":
        spaced_text.check_text(learned)
    elif len(split(learned.strip(), "char")) < MIN_CHARACTERS:
        raise InputError("Give at least {count:,} characters to learn from.", count=MIN_CHARACTERS)
    return corpus


def _text_of(upload: File) -> str:
    if upload.name.lower().endswith(WORD_PROCESSORS):
        unpacked = limits.MAX_UNPACKED_MB * 10**6
        text = documents.read(
            upload.content, upload.name, max_unpacked=unpacked, max_text=limits.MAX_TEXT
        ).plain_text()
    else:
        text = upload.text()
    return text.replace("\r\n", "\n").replace("\r", "\n")  # as the box would
