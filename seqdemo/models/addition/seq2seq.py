"""An encoder-decoder that reads a question as characters and writes the answer."""

from collections.abc import Iterable
from typing import Annotated, Literal

import numpy as np

from seqdemo.models import starting
from seqdemo.models.layers import (
    CellKind,
    Recurrent,
    Shapes,
    State,
    StateGradient,
    Weights,
    dense,
    dense_backward,
    one_hot,
    outputs_of,
    softmax,
    stack_backward,
    step_stack,
    take_rows,
)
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
        inputs = [len(ALPHABET)] + [self.units] * (self.layers - 1)
        recurrent = {
            f"{part}_{n}": Recurrent.shapes(self.cell, size, self.units)
            for part in ("encoder", "decoder")
            for n, size in enumerate(inputs)
        }
        return recurrent | {"logits": [(self.units, len(ANSWER_ALPHABET)), (len(ANSWER_ALPHABET),)]}

    def encode_questions(self, questions: Iterable[str]) -> np.ndarray:
        ids = encode(questions, 2 * self.digits + 1)
        return ids[:, ::-1].copy() if self.reverse_input else ids

    def encode_answers(self, answers: Iterable[str]) -> np.ndarray:
        return encode((a[::-1] if self.lowest_first else a for a in answers), self.digits + 1)


def starting_weights(settings: Seq2SeqSettings, rng: np.random.Generator) -> Weights:
    *layers, (_, to_logits) = settings.shapes().items()
    weights = {name: starting.recurrent(rng, settings.cell, shapes) for name, shapes in layers}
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

    def encode(self, questions: np.ndarray) -> list[State]:
        """The blank state, and then the state after each character."""
        states = [[layer.blank(len(questions)) for layer in self.encoders]]
        for ids in questions.T:
            states.append(step_stack(self.encoders, one_hot(ids, len(ALPHABET)), states[-1]))
        return states

    def encode_to_last(self, questions: np.ndarray) -> State:
        """The last state of `encode`. Sums that begin alike share the work on that beginning."""
        state = [layer.blank(1) for layer in self.encoders]
        rows = np.zeros(len(questions), int)  # for each question, the row that holds its state
        for ids in questions.T:
            beginnings, rows = np.unique(rows * len(ALPHABET) + ids, return_inverse=True)
            earlier_rows, new_ids = np.divmod(beginnings, len(ALPHABET))
            before = [take_rows(step, earlier_rows) for step in state]
            state = step_stack(self.encoders, one_hot(new_ids, len(ALPHABET)), before)
        return [take_rows(step, rows) for step in state]

    def decode(
        self, state: State, answers: np.ndarray | None = None
    ) -> tuple[np.ndarray, list[State]]:
        """The probabilities [question, step, character], and `state` with those that follow it.

        In training each step sees the true digit before it, from `answers`. In use there is none
        to show, so it sees the network's own last pick.
        """
        previous, states, steps = np.full(len(state[0].output), PAD), [state], []
        for n in range(self.settings.digits + 1):
            states.append(step_stack(self.decoders, one_hot(previous, len(ALPHABET)), states[-1]))
            steps.append(dense(states[-1][-1].output, *self.weights["logits"]))
            previous = steps[-1].argmax(axis=-1) if answers is None else answers[:, n]
        return softmax(np.stack(steps, axis=1)), states

    def backward(
        self,
        d_logits: np.ndarray,
        questions: np.ndarray,
        answers: np.ndarray,
        read: list[State],
        written: list[State],
    ) -> Weights:
        """Undo `decode` and then `encode`, whose states are `written` and `read`."""
        outputs = outputs_of(state[-1] for state in written[1:])
        d_outputs, d_to_logits = dense_backward(d_logits, outputs, self.weights["logits"][0])

        shown = np.pad(answers[:, :-1], [(0, 0), (1, 0)], constant_values=PAD)
        x, nothing_later = one_hot(shown, len(ALPHABET)), [StateGradient()] * len(self.decoders)
        d_written, d_decoders = stack_backward(d_outputs, nothing_later, self.decoders, x, written)

        # The encoder's outputs are never marked. All it hears is how its last state served.
        d_handed_over = [d_states[0] for d_states in d_written]
        x = one_hot(questions, len(ALPHABET))
        unmarked = np.zeros((*questions.shape, self.settings.units), np.float32)
        _, d_encoders = stack_backward(unmarked, d_handed_over, self.encoders, x, read)
        gradients = [*d_encoders, *d_decoders, d_to_logits]
        return dict(zip(self.settings.shapes(), gradients, strict=True))
