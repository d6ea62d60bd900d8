"""`seqdemo recall`."""

from argparse import ArgumentParser, Namespace

from seqdemo.terminal import note

SUMMARY = "ask a model from `train memory` which letter came before the digits"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, metavar="M", help="a folder, or a Hub repo as owner/name")
    add("question", nargs="*", metavar="QUESTION", help="such as K31415; default: a random one")


def run(args: Namespace) -> None:
    from seqdemo.models.memory.recaller import Recaller

    recaller = Recaller.load(args.model)
    answer = recaller.recall(" ".join(args.question) if args.question else recaller.example())
    if not args.question:
        note(f"Asked: {answer.question}")
    print(answer.text, flush=True)
    if not answer.correct:
        note(f"{args.model} is wrong: the letter was {answer.truth}.")
