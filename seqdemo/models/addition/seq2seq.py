"""An encoder-decoder that reads a question as characters and writes the answer."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import numpy as np

from seqdemo.models import layers, starting
from seqdemo.models.layers import CellKind, Recurrent, Shapes, StateGradient, Weights, one_hot
from seqdemo.models.tape import Tape
from seqdemo.store.folder import Settings, between

ALPHABET = "0123456789 +"
ANSWER_ALPHABET = ALPHABET[:-1]
PAD = ALPHABET.index(" ")  # fills short texts, and starts the decoder

_CODES = np.frombuffer(ALPHABET.encode(), np.uint8)
_IDS = np.zeros(128, np.int32)
_IDS[_CODES] = range(len(ALPHABET))


class Seq2SeqSettings(Settings):
    kind: Literal["seq2seq"] = "seq2seq"
    cell: CellKind = "lstm"
    digits: Annotated[int, between(1, 9)] = 3
    units: Annotated[int, between(1, 1024)] = 128
    layers: Annotated[int, between(1, 4)] = 1
    # Carries move from the lowest digit up, so that is the easy order to answer in.
    lowest_first: bool = True
    # Read from the end, a question's last digits are far from the answer and its first ones near.
    reverse_input: bool = False

    def shapes(self) -> Shapes:
        stack = self.cell, len(ALPHABET), self.units, self.layers
        return {
            **layers.stack_shapes("encoder", *stack),
            **layers.stack_shapes("decoder", *stack),
            "logits": [(self.units, len(ANSWER_ALPHABET)), (len(ANSWER_ALPHABET),)],
        }

    def encode_questions(self, questions: Iterable[str]) -> np.ndarray:
        ids = encode(questions, 2 * self.digits + 1)
        return ids[:, ::-1].copy() if self.reverse_input else ids

    def encode_answers(self, answers: Iterable[str]) -> np.ndarray:
        return encode((a[::-1] if self.lowest_first else a for a in answers), self.digits + 1)


def starting_weights(settings: Seq2SeqSettings, rng: np.random.Generator) -> Weights:
    *recurrent, (_, to_logits) = settings.shapes().items()
    weights = {name: starting.recurrent(rng, settings.cell, shapes) for name, shapes in recurrent}
    return weights | {"logits": starting.dense(rng, to_logits)}


def encode(texts: Iterable[str], length: int) -> np.ndarray:
    padded = "".join([text.ljust(length) for text in texts])
    return _IDS[np.frombuffer(padded.encode(), np.uint8)].reshape(-1, length)


def spell(ids: np.ndarray) -> list[str]:
    """Rows of ids as text: the reverse of `encode`, with the padding left on."""
    text, length = _CODES[ids].tobytes().decode(), ids.shape[1]
    return [text[start : start + length] for start in range(0, len(text), length)]


class Seq2Seq:
    def __init__(self, settings: Seq2SeqSettings, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.encoders, self.decoders = (
            [Recurrent(settings.cell, *weights[f"{part}_{n}"]) for n in range(settings.layers)]
            for part in ("encoder", "decoder")
        )

    def forward(self, questions: np.ndarray, answers: np.ndarray, ops: Any = layers) -> np.ndarray:
        """The logits for each digit of `answers`, given the digits before it (teacher forcing)."""
        digits_before = np.pad(answers[:, :-1], [(0, 0), (1, 0)], constant_values=PAD)
        x = one_hot(questions, len(ALPHABET))  # [batch, character] → [batch, character, 12]
        y = one_hot(digits_before, len(ALPHABET))  # [batch, digit] → [batch, digit, 12]
        for encoder, decoder in zip(self.encoders, self.decoders, strict=True):
            x, state = ops.recurrent(encoder, x, encoder.blank(len(x)))  # [batch, character, units]
            # The encoder's last state is all that the decoder learns of the question.
            y, _ = ops.recurrent(decoder, y, state)  # [batch, digit, units]
        return ops.dense(y, *self.weights["logits"])  # [batch, digit, 11]

    def answer(self, questions: np.ndarray) -> np.ndarray:
        """The logits in use. No true digit is at hand, so each step reads the last one's pick."""
        state, previous, logits = self._encode(questions), np.full(len(questions), PAD), []
        for _ in range(self.settings.digits + 1):
            state = layers.step_stack(self.decoders, one_hot(previous, len(ALPHABET)), state)
            logits.append(layers.dense(state[-1].output, *self.weights["logits"]))  # [batch, 11]
            previous = logits[-1].argmax(axis=-1)
        return np.stack(logits, axis=1)

    def _encode(self, questions: np.ndarray) -> layers.State:
        """The encoders' last states. Sums that begin alike share the work on that beginning."""
        state = [layer.blank(1) for layer in self.encoders]
        rows = np.zeros(len(questions), int)  # for each question, the row that holds its state
        for ids in questions.T:
            beginnings, rows = np.unique(rows * len(ALPHABET) + ids, return_inverse=True)
            earlier_rows, new_ids = np.divmod(beginnings, len(ALPHABET))
            before = [layers.take_rows(step, earlier_rows) for step in state]
            state = layers.step_stack(self.encoders, one_hot(new_ids, len(ALPHABET)), before)
        return [layers.take_rows(step, rows) for step in state]

    def backward(self, d_logits: np.ndarray, questions: np.ndarray, tape: Tape) -> Weights:
        """Undo the `forward` that wrote `tape`: the gradient by each weight."""
        gradients = {}
        d_y, gradients["logits"] = tape.back(d_logits)
        # The top encoder's outputs were not used. All it hears is how its last state served.
        d_x = np.zeros((*questions.shape, self.settings.units), np.float32)
        for n in reversed(range(self.settings.layers)):
            d_y, [d_state, *_], gradients[f"decoder_{n}"] = tape.back(d_y, StateGradient())
            d_x, _, gradients[f"encoder_{n}"] = tape.back(d_x, d_state)
        return gradients
