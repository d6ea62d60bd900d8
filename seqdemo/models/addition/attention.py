"""An encoder-decoder that reads a question as typed, and looks back at it for each digit it writes.

No code lines the columns up. Each head of the attention learns where to look, from what the encoder
says of each character and from where that head looked last (location-aware attention: Chorowski
et al., 2015). A head hands over only the character itself, so its map shows what was really read.

In a question far longer than those it learned from, a head that may look anywhere strays to some
digit that only resembles the right one. So after its first look a head walks: it stays, or moves
one place. Where to start, which way to go and when to stop are all learned.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD
from seqdemo.models.layers import (
    CellKind,
    Recurrent,
    Shapes,
    Step,
    Weights,
    dense,
    one_hot,
    outputs_of,
    softmax,
)
from seqdemo.store.folder import Settings, between

MAX_DIGITS = 100  # ten times what it is trained on
START = " "  # stands before a question: somewhere to look when a number has run out
KEY_SIZE = 16
REACH = 3  # a head's last look counts for that character and its two neighbours
LOCATION_GAIN = 5  # a sharp look needs large scores, which small weights would take long to reach


class AttentionSettings(Settings):
    kind: Literal["attention"] = "attention"
    cell: CellKind = "lstm"
    digits: Annotated[int, between(1, 12)] = 10  # in training
    # The decoder's. Each of the two encoders has half as many.
    units: Annotated[int, between(2, 1024), Field(multiple_of=2)] = 64
    heads: Annotated[int, between(0, 8)] = 2  # with none, it is a plain encoder-decoder
    walks: bool = False  # the recipe turns it on. A folder that doesn't say has heads that may jump

    def shapes(self) -> Shapes:
        characters, keys = len(ALPHABET), self.heads * KEY_SIZE
        shapes = {
            "forwards": Recurrent.shapes(self.cell, characters, self.units // 2),
            "backwards": Recurrent.shapes(self.cell, characters, self.units // 2),
            "decoder": Recurrent.shapes(self.cell, (1 + self.heads) * characters, self.units),
            "logits": [(self.units, len(ANSWER_ALPHABET)), (len(ANSWER_ALPHABET),)],
        }
        if self.heads:
            shapes["keys"] = shapes["queries"] = [(self.units, keys), (keys,)]
            shapes["location"] = [(REACH, self.heads, 1)]
        return shapes


@dataclass(frozen=True)
class Pass:
    """All that the network did. Each list of steps begins with the state that it started from."""

    forwards: list[Step]
    backwards: list[Step]
    decoder: list[Step]
    attention: np.ndarray  # [question, head, decoder step, character]
    probabilities: np.ndarray  # [question, decoder step, character written]


class AttentionNetwork:
    def __init__(self, settings: AttentionSettings, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.forwards, self.backwards, self.decoder = (
            Recurrent(settings.cell, *weights[name])
            for name in ("forwards", "backwards", "decoder")
        )

    def run(self, questions: np.ndarray, steps: int) -> Pass:
        """Write `steps` characters for questions that are all of one length."""
        count, length = questions.shape
        characters, blank = one_hot(questions, len(ALPHABET)), self.forwards.blank(count)
        forwards = list(self.forwards.read(characters, blank))
        backwards = list(self.backwards.read(characters[:, ::-1], blank))
        encoded = np.concatenate([outputs_of(forwards), outputs_of(backwards)[:, ::-1]], axis=-1)
        if self.settings.heads:
            # The decoder starts blank. Given the encoders' states, it would learn to add short
            # numbers from those, and often never learn where to look.
            keys, decoder = dense(encoded, *self.weights["keys"]), [self.decoder.blank(count)]
        else:  # all it gets are the last states of both encoders, side by side
            keys, decoder = (
                encoded,
                [blank._make(np.concatenate([forwards[-1], backwards[-1]], -1))],
            )

        looks = [np.zeros((count, self.settings.heads, length), np.float32)]
        previous, logits = np.full(count, PAD), []
        for _ in range(steps):
            looks.append(self._look(keys, decoder[-1].output, looks[-1]))
            seen = (looks[-1] @ characters).reshape(count, -1)
            x = np.concatenate([one_hot(previous, len(ALPHABET)), seen], axis=-1)
            decoder.append(self.decoder.step(x, decoder[-1]))
            logits.append(dense(decoder[-1].output, *self.weights["logits"]))
            previous = logits[-1].argmax(axis=-1)
        attention, probabilities = np.stack(looks[1:], axis=2), softmax(np.stack(logits, axis=1))
        return Pass([blank, *forwards], [blank, *backwards], decoder, attention, probabilities)

    def _look(self, keys: np.ndarray, output: np.ndarray, last_look: np.ndarray) -> np.ndarray:
        """The share of each head's attention that each character gets: [question, head, place]."""
        count, heads, length = last_look.shape
        if not heads:
            return last_look
        queries = dense(output, *self.weights["queries"]).reshape(count, heads, KEY_SIZE)
        by_content = np.einsum("qhk,qphk->qhp", queries, keys.reshape(count, length, heads, -1))
        # Each place is scored by how much the head last looked just before it, at it and after it.
        [kernel] = self.weights["location"]
        padded = np.pad(last_look, [(0, 0), (0, 0), (REACH // 2, REACH // 2)])
        by_location = sum(kernel[n] * padded[..., n : n + length] for n in range(REACH))
        scores = by_content + LOCATION_GAIN * by_location
        if self.settings.walks and last_look.any():
            distances = abs(np.arange(length) - last_look.argmax(axis=-1, keepdims=True))
            scores = np.where(distances <= 1, scores, -np.inf)
        return softmax(scores)
