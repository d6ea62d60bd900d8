"""The text models side by side: size, training, loss, speed and loops."""

import argparse
import math
from pathlib import Path

import numpy as np
from nltk import everygrams
from nltk.lm import KneserNeyInterpolated

from benchmarks.measuring import best_seconds
from seqdemo import Writer
from seqdemo.models.text.network_keras import load_network
from seqdemo.store.find import open_model
from seqdemo.store.folder import WEIGHTS
from seqdemo.training.corpus import corpus_files, read_corpus
from train.rebuild.figures import shakespeare_test

MODELS = ("shakespeare-char", "shakespeare-transformer", "shakespeare-word")
PASSAGES, PASSAGE_LINES = 10, 12  # NLTK's Kneser-Ney is too slow for the whole test text


def against_trigram(writer: Writer, corpus: Path, test: str) -> tuple[int, float, float]:
    """Both perplexities on the same passages, with the same tokens and the same unknown token."""

    def ids(text: str) -> list[str]:
        return [str(i) for i in writer.vocabulary.ids(writer.vocabulary.split("\n" + text))]

    training = ids("".join(read_corpus(corpus_files([corpus]))))
    trigram = KneserNeyInterpolated(3, discount=0.75)  # NLTK's default, 0.1, is far weaker
    trigram.fit([everygrams(training, max_len=3)], training)
    lines = test.splitlines(keepends=True)
    count, ours, theirs = 0, 0.0, 0.0
    for start in np.linspace(0, len(lines) - PASSAGE_LINES, PASSAGES, dtype=int):
        passage = "".join(lines[start : start + PASSAGE_LINES])
        score, tokens = writer.score(passage), ids(passage)
        count, ours = count + score.tokens, ours + score.loss * score.tokens
        for i in range(1, len(tokens)):
            theirs -= math.log(trigram.score(tokens[i], tokens[max(0, i - 2) : i]))
    return count, math.exp(ours / count), math.exp(theirs / count)


def longest_loop(tokens: list[str]) -> int:
    """The length of the longest stretch in which a piece stands three or more times in a row."""
    longest = 0
    for period in range(1, len(tokens) // 3):
        run = 0
        for token, earlier in zip(tokens[period:], tokens, strict=False):
            run = run + 1 if token == earlier else 0
            if run >= 2 * period:
                longest = max(longest, run + period)
    return longest


def speed_against_predict(name: str, writer: Writer) -> tuple[float, float]:
    """Tokens a second: ours, and the tutorial's `model.predict` on the last 40 for each token."""
    network = load_network(open_model(name))

    def tutorial() -> None:
        ids = [1] * 40
        for _ in range(20):
            ids.append(network.predict(np.array([ids[-40:]]), verbose=0)[0, -1].argmax())

    return 2_000 / best_seconds(lambda: writer.generate(length=2_000)), 20 / best_seconds(tutorial)


def size_and_training(name: str) -> dict[str, str]:
    """As its folder records them."""
    folder = open_model(name)
    history = folder.history()
    options = next(command for command in history.commands if "--window" in command).split()
    batch, window = (int(options[options.index(o) + 1]) for o in ("--batch-size", "--window"))
    return {
        "parameters": f"{history.parameters:,}",
        "weights, MB": f"{(folder.path / WEIGHTS).stat().st_size / 1e6:.1f}",
        "training, seconds": f"{history.total_seconds:,.0f}",
        "trained with": history.hardware,
        "million tokens read in training": f"{history.curve[-1].step * batch * window / 1e6:.0f}",
    }


def speeds(name: str) -> dict[str, str]:
    writer = Writer.load(name)
    ours, tutorial = speed_against_predict(name, writer)
    text = writer.generate(length=5_000, seed=0).text
    scoring = best_seconds(lambda: writer.score(text))
    reading = best_seconds(lambda: writer.generate(text, length=1))
    return {
        "tokens a second": f"{ours:,.0f}",
        "tokens a second through `score`": f"{5_000 / scoring:,.0f}",
        "tokens a second of a prompt": f"{5_000 / reading:,.0f}",
        "against `model.predict` on the last 40 tokens": f"{ours / tutorial:.0f} ×",
    }


def quality(name: str, test: str) -> dict[str, str]:
    writer = Writer.load(name)
    score = writer.score(test)
    texts = [writer.generate(length=1_000, seed=seed).tokens for seed in range(20)]
    loop = max(longest_loop([token.text for token in tokens]) for tokens in texts)
    return {
        "nats per token": f"{score.loss:.4f}",
        "perplexity": f"{score.perplexity:.1f}",
        "longest loop in 20 seeds × 1,000 tokens": str(loop),
    }


def print_rows(columns: list[dict[str, str]]) -> None:
    for row in columns[0]:
        print("|", row, "|", " | ".join(column[row] for column in columns), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tinyshakespeare", type=Path, nargs="?", help="its last 10%% is scored; else no loss")
    add("--corpus", type=Path, help="the models' training plays, for the trigram")
    args = parser.parse_args()
    print_rows([{"": f"`{name}`"} for name in MODELS])
    print("|---" * (1 + len(MODELS)) + "|")
    print_rows([size_and_training(name) for name in MODELS])
    print_rows([speeds(name) for name in MODELS])
    if not args.tinyshakespeare:
        return
    test = shakespeare_test(args.tinyshakespeare)
    print_rows([quality(name, test) for name in MODELS])
    if not args.corpus:
        return
    count, lstm, trigram = against_trigram(Writer.load("shakespeare-word"), args.corpus, test)
    print(
        f"\nThe word model's perplexity on {count:,} sampled tokens: {lstm:.1f} against the "
        f"trigram's {trigram:.1f}, {1 - lstm / trigram:.0%} lower"
    )


if __name__ == "__main__":
    main()
