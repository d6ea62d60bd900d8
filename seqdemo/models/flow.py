"""An input's way through a network, with the numbers at each stage. The page draws any Flow.

Each task describes its networks so in a flow.py of its own, mostly with recorder.py.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from types import CodeType
from typing import Any

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.models.gates import Gates
from seqdemo.models.layers import softmax


@dataclass(frozen=True)
class Stage:
    """A layer, or a step before or after the layers."""

    kind: str  # a key of KINDS in web/views/stages.py
    name: str  # no other stage has it. A layer's is that of its weights
    values: np.ndarray  # what it puts out: [token, feature]
    code: Sequence[Callable[..., Any] | CodeType] = ()  # the functions that compute it
    lines: Sequence[int] = ()  # of the first of those, the ones that are this stage
    parameters: int = 0
    inputs: np.ndarray | None = field(default=None, repr=False)  # as a recorder saw them
    title: str = ""  # in place of its kind's
    remark: Phrase | None = None  # what holds for this one, and not for all of its kind

    labels: Sequence[str] = ()  # what each feature stands for, where a person can say
    texts: Sequence[str] = ()  # for each token, where that says more than its numbers
    reach: int = 0  # how many neighbours it reads on each side
    is_beside: bool = False  # it reads what the stage before it read, and not what that put out
    gates: Gates | None = None  # of one layer, with a step for each token
    attention: np.ndarray | None = None  # [head, token, key]
    keys: Sequence[str] = ()  # the tokens that it attends to, if they are another track's
    parts: Sequence["Stage"] = ()  # the stages of a residual block
    finding: Any = None  # at the chosen token, for the view of its kind

    def at(self, tokens: slice | np.ndarray) -> "Stage":
        """For some of its tokens, or for all in reverse. Not for a stage with attention."""
        gates = self.gates and Gates(
            self.gates.cell, {term: it[:, tokens] for term, it in self.gates.values.items()}
        )
        parts = [part.at(tokens) for part in self.parts]
        return replace(self, values=self.values[tokens], gates=gates, parts=parts)

    def as_backwards(self) -> "Stage":
        """A recurrent layer that was given the tokens in reverse, back in the order of the text."""
        return replace(self.at(slice(None, None, -1)), kind="backwards", is_beside=True)


@dataclass(frozen=True)
class Track:
    """A sequence and its stages, of which the first has its tokens. A decoder has a second one."""

    title: Phrase
    stages: list[Stage]
    chosen: int  # the token to follow until another is picked
    first: int = 0  # in a longer input, the number of its first token. `chosen` counts likewise
    within: range | None = None  # the numbers that can be picked, if more than its own
    note: Phrase | None = None  # on how to read it

    @property
    def tokens(self) -> Sequence[str]:
        return self.stages[0].texts


@dataclass(frozen=True)
class Flow:
    summary: Phrase
    tracks: Sequence[Track]
    tutorial: str  # in train/tutorials
    caveats: Sequence[Phrase] = ()  # where it is not all of the input, or not the answer as shown


def token_stage(name: str, tokens: Sequence[str], ids: np.ndarray, *code: Any) -> Stage:
    return Stage("tokens", name, ids.reshape(len(tokens), -1), code, texts=tokens)


def softmax_stages(logits: Stage, labels: Sequence[str]) -> list[Stage]:
    """How most networks end: a score for each of `labels`, and a probability."""
    likeliest = [labels[n] for n in logits.values.argmax(axis=-1)]
    values = softmax(logits.values)
    return [
        replace(logits, kind="logits", name="logits", labels=labels),
        Stage("probabilities", "softmax", values, [softmax], labels=labels, texts=likeliest),
    ]
