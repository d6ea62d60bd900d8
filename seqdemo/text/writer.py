"""The Writer: continue a prompt, score a text, or look inside the network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from seqdemo.errors import InputError, check_whole_number
from seqdemo.runtime import Tensor, keras, traced
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.text import results
from seqdemo.text.network import LanguageModel, TextSettings
from seqdemo.text.sampling import Sampling, distribution, draw, softmax
from seqdemo.text.vocabulary import UNKNOWN_ID, Vocabulary

DEFAULT_MODEL = "shakespeare-char"
DEFAULT_LENGTH = 400
MAX_LENGTH = 1_000_000
MAX_SEED = 2**32 - 1
CHUNK = 256  # a long text is read so many tokens at a time, which keeps memory flat
ALTERNATIVES = 5
INFLUENCE_TOKENS = 48

DEFAULT_SAMPLING = Sampling()


class Writer:
    def __init__(
        self, network: LanguageModel, vocabulary: Vocabulary, folder: ModelFolder | None = None
    ) -> None:
        self.network, self.vocabulary, self.folder = network, vocabulary, folder
        settings = network.settings

        def read(ids: Tensor, state: Tensor) -> tuple[Tensor, ...]:
            outputs, state = network.read(ids, state)
            return network.logits(outputs), keras.ops.stack(outputs), state

        def read_to_last(ids: Tensor, state: Tensor) -> tuple[Tensor, ...]:
            outputs, state = network.read(ids, state)
            return network.logits([output[:, -1:] for output in outputs])[:, 0], state

        specs = ("int32", (None, None)), ("float32", (settings.layers, 2, None, settings.units))
        self._read = traced(read, *specs)
        self._read_to_last = traced(read_to_last, *specs)
        self._read_one = traced(read_to_last, ("int32", (1, 1)), specs[1])
        self._blank_state = np.zeros((settings.layers, 2, 1, settings.units), np.float32)

    @classmethod
    def load(cls, model: str | Path | None = None) -> "Writer":
        """Load a bundled name, a folder or a Hub repo."""
        return cls.open(open_model(DEFAULT_MODEL if model is None else model, "text"))

    @classmethod
    def open(cls, folder: ModelFolder) -> "Writer":
        settings = folder.settings(TextSettings)
        tokens = folder.vocabulary(Annotated[list[str], Field(min_length=2)])
        network = LanguageModel(settings, len(tokens))
        folder.load_weights(network)
        return cls(network, Vocabulary(tokens, settings.unit), folder)

    def unknown(self, text: str) -> tuple[str, ...]:
        """The characters or words of `text` that the model reads as "unknown"."""
        return self.vocabulary.unknown(self.vocabulary.split(text))

    def generate(
        self,
        prompt: str = "",
        *,
        length: int = DEFAULT_LENGTH,
        sampling: Sampling = DEFAULT_SAMPLING,
        seed: int | None = None,
    ) -> results.Generation:
        tokens = self.stream(prompt, length=length, sampling=sampling, seed=seed)
        return results.Generation(prompt, tuple(tokens), self.unknown(prompt))

    def stream(
        self,
        prompt: str = "",
        *,
        length: int = DEFAULT_LENGTH,
        sampling: Sampling = DEFAULT_SAMPLING,
        seed: int | None = None,
    ) -> Iterator[results.Token]:
        """The continuation, a token at a time. The options are checked before the first one."""
        length = check_whole_number("length", length, 1, MAX_LENGTH)
        if seed is not None:
            seed = check_whole_number("seed", seed, 0, MAX_SEED)
        return self._stream(prompt, length, sampling, np.random.default_rng(seed))

    def _stream(
        self, prompt: str, length: int, sampling: Sampling, rng: np.random.Generator
    ) -> Iterator[results.Token]:
        ids = self._encode(prompt)
        seen, written = ids.tolist(), prompt
        state = self._blank_state
        for _ in range(length):
            # The state holds all that came before, so each pass reads only what is new.
            logits, state = self._advance(ids, state)
            chosen = draw(distribution(logits, sampling, seen), rng)
            likely = softmax(logits)
            others = tuple(
                (self.vocabulary.tokens[i], float(likely[i])) for i in _top(likely, ALTERNATIVES)
            )
            text = self.vocabulary.spell(self.vocabulary.tokens[chosen], after=written)
            yield results.Token(text, float(likely[chosen]), others)
            seen.append(chosen)
            ids, written = np.array([chosen], np.int32), written[-1:] + text

    def next_tokens(
        self, prompt: str, sampling: Sampling = DEFAULT_SAMPLING, *, count: int = 10
    ) -> list[results.Candidate]:
        """The likeliest tokens after `prompt`, before and after the sampling controls."""
        ids = self._encode(prompt)
        logits, _ = self._advance(ids, self._blank_state)
        before, after = softmax(logits), distribution(logits, sampling, ids.tolist())
        return [
            results.Candidate(
                self.vocabulary.spell(self.vocabulary.tokens[i], prompt),
                float(before[i]),
                float(after[i]),
            )
            for i in _top(before, count)
        ]

    def score(self, text: str) -> results.Score:
        """The mean loss over every token of `text`, each predicted from all before it."""
        ids = self._encode(text)
        targets = ids[1:]
        if not len(targets):
            raise InputError("There is no text to score.")
        total, state = 0.0, self._blank_state
        for start in range(0, len(targets), CHUNK):
            wanted = targets[start : start + CHUNK]
            logits, _, state = self._read(ids[None, start : start + len(wanted)], state)
            likely = softmax(logits[0].astype(np.float64))
            total -= np.log(likely[np.arange(len(wanted)), wanted]).sum()
        unknown_tokens = int((targets == UNKNOWN_ID).sum())
        return results.Score(
            float(total / len(targets)), len(targets), unknown_tokens, self.unknown(text)
        )

    def activity(self, text: str) -> results.Activity:
        """What every LSTM unit puts out as it reads `text`."""
        ids, state, chunks = self._encode(text), self._blank_state, []
        for start in range(0, len(ids), CHUNK):
            _, outputs, state = self._read(ids[None, start : start + CHUNK], state)
            chunks.append(outputs[:, 0])
        return results.Activity(self._pieces(text), np.concatenate(chunks, axis=1)[:, 1:])

    def influence(self, text: str) -> results.Influence:
        """Which of the last tokens of `text` drove the prediction of the next one.

        Each in turn is replaced by "unknown" (occlusion). Its weight is the fall in probability.
        """
        ids = self._encode(text)
        count = min(len(ids) - 1, INFLUENCE_TOKENS)
        if not count:
            raise InputError("Type some text first.")
        _, state = self._advance(ids[:-count], self._blank_state)
        variants = np.tile(ids[-count:], (count + 1, 1))
        np.fill_diagonal(variants, UNKNOWN_ID)  # the last row stays whole
        logits, _ = self._read_to_last(variants, np.repeat(state, count + 1, axis=2))
        likely = softmax(_without_unknown(logits))
        best = int(likely[-1].argmax())
        return results.Influence(
            pieces=self._pieces(text)[-count:],
            weights=tuple((likely[-1, best] - likely[:-1, best]).tolist()),
            predicted=self.vocabulary.spell(self.vocabulary.tokens[best], text),
            probability=float(likely[-1, best]),
        )

    def _encode(self, text: str) -> np.ndarray:
        """Every text starts after a line break, so even an empty prompt gives something to read."""
        return self.vocabulary.ids(["\n", *self.vocabulary.split(text)])

    def _pieces(self, text: str) -> tuple[str, ...]:
        tokens = self.vocabulary.split(text)
        return tuple(map(self.vocabulary.spell, tokens, ["", *tokens]))

    def _advance(self, ids: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Read `ids`. Returns the scores for the next token, and the new state."""
        read = self._read_one if len(ids) == 1 else self._read_to_last
        for start in range(0, len(ids), CHUNK):
            logits, state = read(ids[None, start : start + CHUNK], state)
        return _without_unknown(logits[0]), state


def _without_unknown(logits: np.ndarray) -> np.ndarray:
    """The unknown token is read, but never written."""
    logits = logits.copy()
    logits[..., UNKNOWN_ID] = -np.inf
    return logits


def _top(probabilities: np.ndarray, count: int) -> np.ndarray:
    """The ids of the likeliest tokens, best first. A full sort would cost more than the LSTM."""
    count = min(count, len(probabilities) - 1)
    top = np.argpartition(-probabilities, count)[:count]
    return top[np.argsort(-probabilities[top], kind="stable")]
