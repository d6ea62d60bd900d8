"""An encoder-decoder that reads a question as typed, and looks back at it for each digit it writes.

No code lines the columns up. Each head of the attention learns where to look, from what the encoder
says of each character and from where that head looked last (location-aware attention: Chorowski
et al., 2015). A head hands over only the character itself, so its map shows what was really read.

In a question far longer than those it learned from, a head that may look anywhere strays to some
digit that only resembles the right one. So after its first look a head walks: it stays, or moves
one place. Where to start, which way to go and when to stop are all learned.
"""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from seqdemo.models import layers
from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD
from seqdemo.models.layers import CellKind, Recurrent, Shapes, Weights, dense, one_hot, softmax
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


class AttentionNetwork:
    def __init__(self, settings: AttentionSettings, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.forwards, self.backwards, self.decoder = (
            Recurrent(settings.cell, *weights[name])
            for name in ("forwards", "backwards", "decoder")
        )

    def forward(
        self, questions: np.ndarray, steps: int, ops: Any = layers
    ) -> tuple[np.ndarray, np.ndarray, list[layers.Step]]:
        """Write `steps` digits: their logits, the attention weights, and the decoder's states."""
        (batch, length), heads = questions.shape, self.settings.heads
        x = one_hot(questions, len(ALPHABET))  # [batch, length] → [batch, length, 12]
        blank = self.forwards.blank(batch)
        from_start, at_end = ops.recurrent(self.forwards, x, blank)  # [batch, length, units / 2]
        from_end, at_start = ops.recurrent(self.backwards, x[:, ::-1], blank)
        if heads:
            encoded = np.concatenate([from_start, from_end[:, ::-1]], -1)  # [batch, length, units]
            keys = ops.dense(encoded, *self.weights["keys"]).reshape(batch, length, heads, KEY_SIZE)
            # The decoder starts blank. Given the encoders' states, it would learn to add short
            # numbers from those, and often never learn where to look.
            states = [self.decoder.blank(batch)]
        else:  # all it gets are the last states of both encoders, side by side
            states = [blank._make(np.concatenate([at_end, at_start], axis=-1))]

        weights = np.zeros((batch, heads, length), np.float32)
        previous, logits, all_weights = np.full(batch, PAD), [], []
        for _ in range(steps):
            if heads:
                weights = self.attend(keys, states[-1].output, weights)
            attended = (weights @ x).reshape(batch, -1)  # [batch, heads × 12]
            inputs = np.concatenate([one_hot(previous, len(ALPHABET)), attended], axis=-1)
            states.append(self.decoder.step(inputs, states[-1]))  # [batch, units]
            logits.append(dense(states[-1].output, *self.weights["logits"]))  # [batch, 11]
            previous = logits[-1].argmax(axis=-1)
            all_weights.append(weights)
        return np.stack(logits, axis=1), np.stack(all_weights, axis=2), states

    def attend(self, keys: np.ndarray, output: np.ndarray, before: np.ndarray) -> np.ndarray:
        """The attention weights [batch, head, length] of a step, from those of the step before."""
        batch, heads, length = before.shape
        queries = dense(output, *self.weights["queries"]).reshape(batch, heads, KEY_SIZE)
        by_content = np.einsum("bhk,blhk->bhl", queries, keys)
        # Each place is scored by how much the head last looked just before it, at it and after it.
        [kernel] = self.weights["location"]
        padded = np.pad(before, [(0, 0), (0, 0), (REACH // 2, REACH // 2)])
        by_location = sum(kernel[n] * padded[..., n : n + length] for n in range(REACH))
        scores = by_content + LOCATION_GAIN * by_location
        if self.settings.walks and before.any():
            distances = abs(np.arange(length) - before.argmax(axis=-1, keepdims=True))
            scores = np.where(distances <= 1, scores, -np.inf)
        return softmax(scores)
