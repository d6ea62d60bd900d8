"""`seqdemo score`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from seqdemo.cli.options import MODEL_HELP, add_arguments
from seqdemo.errors import InputError, ModelError
from seqdemo.proofreader.documents.columns import COLUMN_OPTIONS
from seqdemo.terminal import note_unknown
from seqdemo.textfiles import read_text

if TYPE_CHECKING:
    from seqdemo.proofreader.scoring import PairScore, TextScore
    from seqdemo.store.folder import ModelFolder

SUMMARY = "measure a text model's loss on a file, or how well a spacer does on it"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="M", help=MODEL_HELP)
    add("--encoding", help="default: detected")
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="for a spacer: correct text in any format, or lines of typed TAB corrected",
    )
    add_arguments(parser, COLUMN_OPTIONS)


def run(args: Namespace) -> None:
    from seqdemo.models.text.writer import DEFAULT_MODEL
    from seqdemo.store.find import open_model

    folder = open_model(DEFAULT_MODEL if args.model is None else args.model)
    if folder.config.task == "text":
        print(_score_writer(folder, args))
    elif folder.config.task == "spacing":
        print(_score_spacer(folder, args))
    else:
        raise ModelError(
            f"{folder.name} is a model for {folder.config.task!r}, not for 'text' or 'spacing'."
        )


def _score_writer(folder: "ModelFolder", args: Namespace) -> str:
    from seqdemo.models.text.writer import Writer

    if args.column or args.all_columns:
        raise InputError("A text model reads the whole file. Columns are for --model SPACER.")
    text = read_text(args.file, args.encoding)
    result = Writer.open(folder).score(text)
    note_unknown(result.unknown)
    return (
        f"{result.loss:.4f} nats per token; perplexity {result.perplexity:.2f}; "
        f"{result.tokens:,} tokens, {result.unknown_tokens:,} unknown"
    )


def _score_spacer(folder: "ModelFolder", args: Namespace) -> str:
    from seqdemo.proofreader import documents
    from seqdemo.proofreader.documents.document import passages
    from seqdemo.proofreader.scoring import holds_pairs, read_pairs, score_pairs, score_text
    from seqdemo.proofreader.spacer import Spacer

    name = str(args.file)
    format = documents.format_of(name)
    if args.column or args.all_columns:
        if not documents.FORMATS[format].has_columns:
            raise InputError(f"{name} is read as {format}, which has no columns.")
    elif format in ("tsv", "text"):
        text = read_text(args.file, args.encoding)
        if format == "tsv" or holds_pairs(text):
            pairs = read_pairs(text, name)
            return _describe_pairs(score_pairs(Spacer(folder).space, pairs))

    document = documents.read(
        args.file.read_bytes(),
        name,
        encoding=args.encoding,
        columns=args.column,
        all_columns=args.all_columns,
    )
    spacer = Spacer(folder)
    score = score_text(spacer, list(passages(document, spacer.is_korean)))
    if score is None:
        prose = "Korean prose" if spacer.is_korean else "prose in the model's language"
        raise InputError(f"{name} has no {prose} with spaces. Give correctly spaced text.")
    return _describe_text(score)


def _describe_text(score: "TextScore") -> str:
    return (
        f"correct text: {score.lines:,} lines, {score.words:,} words\n"
        f"spaces restored: F1 {score.f1:.4f}; {score.restored:,} of {score.spaces:,}, "
        f"and {score.misplaced:,} misplaced\n"
        f"needless changes: {score.needless_changes:,}; "
        f"{score.needless_per_1000_words:.1f} in 1,000 words"
    )


def _describe_pairs(score: "PairScore") -> str:
    return (
        f"pairs: {score.pairs:,}\n"
        f"slips found: {_share(score.found, score.slips)}\n"
        f"wrong changes: {_share(score.wrong, score.changes)}"
    )


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.1%})" if whole else "")
