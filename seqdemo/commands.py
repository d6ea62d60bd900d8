"""What each command does. Results go to stdout, and all else to stderr.

Each command imports its task itself, and only after the cheap checks, since that takes seconds.
"""

import dataclasses
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from tqdm import tqdm

from seqdemo.cli import TASKS
from seqdemo.errors import InputError, check_number
from seqdemo.textfiles import read_blocks, read_text


def add(args: Namespace) -> int:
    from seqdemo.addition.adder import Adder
    from seqdemo.addition.question import Question

    adder = Adder.load(args.model)
    typed = args.questions
    if "+" in typed or any(word.endswith("+") for word in typed[:-1]):
        typed = [" ".join(typed)]  # seqdemo add 123 + 456, without quotes
    batches: Iterable[list[str]] = [typed] if typed else map(str.splitlines, _stdin_blocks())
    number, failed = 0, False
    for batch in batches:
        questions: list[Question | None] = []
        for line in batch:
            number += 1
            try:
                is_blank = not typed and not line.strip()
                questions.append(None if is_blank else adder.parse(line))
            except InputError as error:
                if len(typed) == 1:
                    raise
                _note(f"error: question {number}: {error}")
                questions.append(None)
                failed = True
        answers = adder.add_many(filter(None, questions))
        for answer in answers:
            if not answer.correct:
                _note(
                    f"{answer.model} is wrong: {answer.question} is {answer.truth}, not {answer}."
                )
        # A line without an answer stays as an empty one, so that the lines still match up.
        texts = (answer.text for answer in answers)
        print("\n".join(next(texts) if question else "" for question in questions), flush=True)
    if number == 0:
        raise InputError("The question is empty. Type a sum such as 123+456.")
    return int(failed)


def generate(args: Namespace) -> None:
    from seqdemo.generation.sampling import Sampling

    options = {field.name: getattr(args, field.name) for field in dataclasses.fields(Sampling)}
    sampling = Sampling(**{name: value for name, value in options.items() if value is not None})

    from seqdemo.generation.writer import Writer

    writer = Writer.load(args.model)
    tokens = writer.stream(args.prompt, length=args.length, sampling=sampling, seed=args.seed)
    _note_unknown(writer.unknown(args.prompt))
    print(args.prompt, end="", flush=True)
    for token in tokens:
        print(token.text, end="", flush=True)
    print()


def score(args: Namespace) -> None:
    text = read_text(args.file)

    from seqdemo.generation.writer import Writer

    result = Writer.load(args.model).score(text)
    _note_unknown(result.unknown)
    print(
        f"{result.loss:.4f} nats per token; perplexity {result.perplexity:.2f}; "
        f"{result.tokens:,} tokens, {result.unknown_tokens:,} unknown"
    )


def space(args: Namespace) -> None:
    from seqdemo.spacing.words import WordList

    check_number("threshold", args.threshold, 0, 1)
    words = WordList.read(args.words) if args.words else None
    _refuse_output_into_input(args.files)

    from seqdemo.spacing.spacer import Spacer

    spacer = Spacer.load(args.model)
    for block in _file_blocks(args.files) if args.files else _stdin_blocks():
        result = spacer.space(
            block, keep_spaces=args.keep_spaces, words=words, threshold=args.threshold
        )
        print(result.tag_text() if args.tags else result.text, end="", flush=True)


def serve(args: Namespace) -> None:
    from seqdemo.ui.server import serve

    serve(
        _chosen_models(args),
        host=args.host,
        port=args.port,
        train_tab=args.train_tab,
        open_browser=args.open,
    )


def push(args: Namespace) -> None:
    from seqdemo.store.push import push_model

    print(push_model(args.folder, args.repo, private=args.private))


def deploy(args: Namespace) -> None:
    from seqdemo.store.deploy import deploy_space, space_files

    models = _chosen_models(args)
    if args.dry_run:
        print(*space_files(args.repo, models), sep="\n")
    else:
        print(deploy_space(args.repo, models, private=args.private))


def _chosen_models(args: Namespace) -> dict[str, list[str]]:
    lists = {task: getattr(args, f"{task}_model") for task in TASKS}
    return {task: [m.strip() for m in names.split(",")] for task, names in lists.items() if names}


def _stdin_blocks() -> Iterator[str]:
    return read_blocks(cast(io.BufferedReader, sys.stdin.buffer), "The input")


def _file_blocks(paths: list[Path]) -> Iterator[str]:
    total = sum(path.stat().st_size for path in paths)
    with tqdm(total=total, unit="B", unit_scale=True, delay=2, leave=False) as progress:
        for index, path in enumerate(paths):
            block, before = "\n", progress.n
            with open(path, "rb") as stream:
                for block in read_blocks(stream, str(path)):
                    yield block
                    if stream.seekable():
                        progress.update(before + stream.tell() - progress.n)
            if index < len(paths) - 1 and not block.endswith(("\n", "\r")):
                yield "\n"  # or the next file would go on in this one's last line


def _refuse_output_into_input(paths: list[Path]) -> None:
    """`space a.txt >> a.txt` would read its own output without end."""
    output = os.fstat(sys.stdout.fileno())
    for path in paths:
        if os.path.samestat(path.stat(), output) and path.is_file():
            raise InputError("{name} is both input and output. Write to another file.", name=path)


def _note_unknown(tokens: tuple[str, ...]) -> None:
    if tokens:
        more = f" and {len(tokens) - 20:,} more" if len(tokens) > 20 else ""
        _note(f"The model reads these as unknown: {', '.join(map(repr, tokens[:20]))}{more}.")


def _note(message: str) -> None:
    print(message, file=sys.stderr)
