"""The spacer's speed and memory through Python, a file and a pipe, against Kiwi in the same run."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import best_seconds
from benchmarks.spacing import read_lines, unspaced
from seqdemo import Spacer, WordList

CHARACTERS = 2_000_000
ROUNDS = 3
OURS = f"{shlex.quote(sys.executable)} -m seqdemo space"
KIWI_PROGRAM = """import sys, kiwipiepy
lines = sys.stdin.read().splitlines()
print(*kiwipiepy.Kiwi(num_workers=2).space(lines), sep="\\n")"""
KIWI = shlex.join([sys.executable, "-c", KIWI_PROGRAM])
# A child starts out with its parent's peak, so a small process has to stand between.
PEAK_PROGRAM = """import resource, subprocess, sys
subprocess.run(sys.argv[1], shell=True, check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def seconds(command: str, repeats: int = 2) -> float:
    run = partial(subprocess.run, command, shell=True, check=True, stdout=subprocess.DEVNULL)
    return best_seconds(run, repeats)


def peak_megabytes(command: str) -> float:
    return int(subprocess.check_output([sys.executable, "-c", PEAK_PROGRAM, command])) / 1024


def speed_ups(ours: Callable[[], float], theirs: Callable[[], float]) -> str:
    """Both give their seconds. A machine's speed drifts, so ours runs on either side of theirs."""
    ratios, before = [], ours()
    for _ in range(ROUNDS):
        slow, after = theirs(), ours()
        ratios.append(slow / ((before + after) / 2))
        before = after
    return f"{np.median(ratios):.1f} × Kiwi ({min(ratios):.1f} to {max(ratios):.1f})"


def compare_with_kiwi(spacer: Spacer, lines: list[str]) -> None:
    from kiwipiepy import Kiwi

    kiwi, text = Kiwi(num_workers=2), "\n".join(lines)
    kiwi.space("시작")
    ours = partial(best_seconds, partial(spacer.space, text), 1)
    theirs = partial(best_seconds, lambda: list(kiwi.space(lines)), 1)
    print(f"Python: {sum(map(len, lines)) / ours():,.0f} characters/s, {speed_ups(ours, theirs)}")
    Path("text.txt").write_text(text, encoding="utf-8")
    theirs = partial(seconds, f"{KIWI} < text.txt", 1)
    for name, command in [("File", f"{OURS} text.txt"), ("Pipe", f"cat text.txt | {OURS}")]:
        print(f"{name}, with both start-ups: {speed_ups(partial(seconds, command, 1), theirs)}")


def compare_uses(spacer: Spacer, lines: list[str]) -> None:
    bare = unspaced(lines)
    text = "\n".join(bare)
    words = WordList(
        sorted({word for line in lines for word in line.split() if len(word) > 3})[::20]
    )
    others: dict[str, Callable[[], object]] = {
        "space_many": partial(spacer.space_many, bare),
        "the same text as one line": partial(spacer.space, "".join(bare)),
        "a word list of one in 20 of its long words": partial(spacer.space, text, words=words),
        "full precision": partial(Spacer.load(full_precision=True).space, text),
    }
    for name, function in others.items():
        plain = best_seconds(partial(spacer.space, text), 2)
        print(f"{name}: {best_seconds(function, 2) / plain:.2f} × the time")
    times = [1000 * best_seconds(partial(spacer.space, line), 1) for line in bare[:1000]]
    print("One sentence: median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95])))


def start_and_memory() -> None:
    ours, theirs = (f"echo 나는 학교에간다 | {command}" for command in (OURS, KIWI))
    mine, kiwis, idle = seconds(ours, 5), seconds(theirs, 3), peak_megabytes(ours)
    print(f"Start to one sentence: {mine:.2f} s and {idle:.0f} MB; Kiwi {kiwis:.2f} s")
    for unit in ("ab cd ", "x", "나는학교에간다", "ᄒ\u1161ᆫ👍🏽"):
        Path("line.txt").write_bytes(("가 " + unit * (10**7 // len(unit.encode()))).encode())
        print(
            f"One 10 MB line of {unit!r}: {peak_megabytes(f'{OURS} line.txt') - idle:.0f} MB more"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="correctly spaced Korean, a sentence a line")
    lines = read_lines(parser.parse_args().text)
    lines = lines[: np.searchsorted(np.cumsum([len(line) for line in lines]), CHARACTERS)]
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        start_and_memory()
        spacer = Spacer.load()
        for name, text in (("Without spaces", unspaced(lines)), ("As typed", lines)):
            print(name)
            compare_with_kiwi(spacer, text)
        compare_uses(spacer, lines)
        os.chdir(home)


if __name__ == "__main__":
    main()
