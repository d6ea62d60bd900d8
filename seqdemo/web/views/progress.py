"""Space a long text a step at a time, so that the page can show progress and drop the job."""

import re
import sys
from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from seqdemo.proofreader.deciding import Options
from seqdemo.proofreader.results import Spaced
from seqdemo.proofreader.spacer import Spacer

T = TypeVar("T")
STEP = 2_000 if sys.platform == "emscripten" else 200_000  # characters: about a second's work


def space_in_steps(
    spacer: Spacer, text: str, options: Options, report: Callable[[float], T]
) -> Generator[T, None, Spaced]:
    """Yields `report(share done)` before each step, unless one is enough. No line is cut."""
    texts, gaps = [], []
    for step in re.finditer(rf"(?s).{{1,{STEP}}}[^\n]*\n?", text):
        if len(text) > STEP:
            yield report(step.start() / len(text))
        spaced = spacer.space(step[0], **vars(options))
        spaced.gaps["position"] += step.start()
        texts.append(spaced.text)
        gaps.append(spaced.gaps)
    return Spaced("".join(texts), text, np.concatenate(gaps))
