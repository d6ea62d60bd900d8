"""`seqdemo add`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from seqdemo.cli.options import MODEL_HELP
from seqdemo.errors import InputError
from seqdemo.terminal import note
from seqdemo.textfiles import stdin_blocks

SUMMARY = "answer sums such as 123+456, one a line"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="M", help=MODEL_HELP)
    add("questions", nargs="*", metavar="QUESTION", help="default: the lines of standard input")


def run(args: Namespace) -> int:
    from seqdemo.models.addition.adder import Adder
    from seqdemo.models.addition.question import Question

    adder = Adder.load(args.model)
    typed = args.questions
    if "+" in typed or any(word.endswith("+") for word in typed[:-1]):
        typed = [" ".join(typed)]  # seqdemo add 123 + 456, without quotes
    batches: Iterable[list[str]] = [typed] if typed else map(_lines, stdin_blocks())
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
                note(f"error: question {number}: {error}")
                questions.append(None)
                failed = True
        answers = adder.add_many(filter(None, questions))
        for answer in answers:
            if not answer.correct:
                note(f"{answer.model} is wrong: {answer.question} is {answer.truth}, not {answer}.")
        # A line without an answer stays as an empty one, so that the lines still match up.
        texts = (answer.text for answer in answers)
        print("\n".join(next(texts) if question else "" for question in questions), flush=True)
    if number == 0:
        raise InputError("The question is empty. Type a sum such as 123+456.")
    return int(failed)


def _lines(block: str) -> list[str]:
    """`str.splitlines` would also end a line at a form feed and the like, as no other tool does."""
    return block.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
