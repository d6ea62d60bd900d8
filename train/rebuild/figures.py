"""The exam of a rebuilt model, on the files that train.data wrote."""

import os
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from seqdemo import Spacer, Writer
from seqdemo.models.spacing.spaced_text import file_lines, is_held_out
from seqdemo.models.spacing.tags import Comparison, join_tags, split_tags
from seqdemo.proofreader.deciding.judge import JUDGE_VARIABLE, judge
from seqdemo.proofreader.scoring import Pair, score_pairs
from seqdemo.store.find import open_model
from seqdemo.store.history import Figure
from seqdemo.textfiles import read_text

System = Callable[[list[str]], list[str]]  # from lines to spaced lines
KOREAN_TESTS = ("news", "mixed", "everyday")
# The share of the right spaces that is dropped, and of the other gaps that gets a wrong one.
PARTLY_SPACED = (0.2, 0.05)


def exam(model: str, models: Path | None) -> list[Figure]:
    """Of the model in the folder `models`, or of the bundled one."""

    def find(name: str) -> str | Path:
        return models / name if models else name

    folder = open_model(find(model))
    if folder.config.task == "addition":  # its training ends in an exam
        return folder.history().figures
    if folder.config.task == "text":
        return [shakespeare_loss(Writer.open(folder), Path("data/tinyshakespeare.txt"))]
    # A judge is tested with the spacer that it learned from, and a spacer with the bundled judge.
    os.environ[JUDGE_VARIABLE] = str(find(model)) if model == "gap-judge" else ""
    judge.cache_clear()
    return spacing_figures(Spacer.load(find("spacing")), Path("data/korean"))


def shakespeare_test(file: Path) -> str:
    whole = read_text(file)
    return whole[int(0.9 * len(whole)) :]


def shakespeare_loss(writer: Writer, file: Path) -> Figure:
    loss = writer.score(shakespeare_test(file)).loss
    return Figure(name="loss", value=loss, data="the last 10% of tinyshakespeare.txt")


def spacing_figures(spacer: Spacer, korean: Path) -> list[Figure]:
    texts = {name: list(file_lines(korean / "test" / f"{name}.txt")) for name in KOREAN_TESTS}
    everything = [line for lines in texts.values() for line in lines]
    ours = partial(spaced_by, spacer)
    scores = {
        f"{name} text without spaces": f1(ours, lines, unspaced(lines))
        for name, lines in texts.items()
    }
    scores["partly spaced text"] = f1(ours, everything, damaged(everything, *PARTLY_SPACED))
    correct = list(filter(is_held_out, file_lines(korean / "train" / "krdict_sentences.txt")))
    changes = score_pairs(spacer.space, [Pair(line, line) for line in correct]).changes
    return [
        *(Figure(name="F1", value=score, data=data) for data, score in scores.items()),
        Figure(
            name="changes in 1,000 words",
            value=1000 * changes / sum(len(line.split()) for line in correct),
            data="correct sentences",
        ),
    ]


def unspaced(lines: list[str]) -> list[str]:
    return [line.replace(" ", "") for line in lines]


def damaged(lines: list[str], dropped: float, added: float) -> list[str]:
    rng, result = np.random.default_rng(0), []
    for characters, tags in map(split_tags, lines):
        chance = rng.random(len(tags))
        typed = np.where(tags, chance >= dropped, chance < added)
        result.append(join_tags(characters, typed).strip())
    return result


def spaced_by(spacer: Spacer, lines: list[str]) -> list[str]:
    return spacer.space("\n".join(lines)).text.split("\n")


def f1(system: System, right: list[str], given: list[str]) -> float:
    return statistics.fmean(c.f1 for c in map(Comparison.of, right, system(given)))
