"""The Writer: continue a prompt, score a text, or look inside the network."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from seqdemo.errors import InputError, check_whole_number
from seqdemo.fast.arrays import likeliest_ids
from seqdemo.fast.threads import one_thread
from seqdemo.models.gates import Gates
from seqdemo.models.layers import State, Step, Weights, outputs_of, softmax, take_rows
from seqdemo.models.tape import Tape
from seqdemo.models.text import results
from seqdemo.models.text.architectures import ARCHITECTURES, settings_of
from seqdemo.models.text.network import LAST, TextNetwork, TextSettings
from seqdemo.models.text.recurrent import RecurrentNetwork
from seqdemo.models.text.sampling import PENALTY_WINDOW, Sampling, distribution, draw
from seqdemo.models.text.transformer import Transformer
from seqdemo.models.text.vocabulary import UNKNOWN_ID, Speller, Vocabulary
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder

DEFAULT_MODEL = "shakespeare-char"
DEFAULT_LENGTH = 400
MAX_LENGTH = 1_000_000
MAX_SEED = 2**32 - 1
CHUNK = 256  # a long text is read so many tokens at a time, which keeps memory flat
STRIDE = 16  # tokens written in one go: working out their probabilities together is quicker
ALTERNATIVES = 5
INFLUENCE_TOKENS = 48
MAX_TRACED = 10_000  # tokens; a trace holds every gate of every unit for each

DEFAULT_SAMPLING = Sampling()


@dataclass
class Draft:
    """All that a Writer needs to go on. It holds no weights, so it is small enough to send."""

    remaining: int  # how many tokens are still to be written
    unread: np.ndarray  # the prompt's ids that the network has yet to read, but for its last
    recent: list[int]  # the latest ids. The last is the next step's input
    state: State
    speller: Speller
    sampling: Sampling
    rng: np.random.Generator


def choose_seed(seed: int | None) -> int:
    """`seed` if it is a valid one, or a random one that is short enough to note down."""
    if seed is None:
        return secrets.randbelow(1_000_000)
    return check_whole_number("seed", seed, 0, MAX_SEED)


class Writer:
    def __init__(self, network: TextNetwork, vocabulary: Vocabulary) -> None:
        self.network, self.vocabulary = network, vocabulary
        self.folder: ModelFolder | None = None  # that it was opened from

    @classmethod
    def load(cls, model: str | Path | None = None) -> "Writer":
        """Load a bundled name, a folder or a Hub repo."""
        return cls.open(open_model(DEFAULT_MODEL if model is None else model, "text"))

    @classmethod
    def open(cls, folder: ModelFolder) -> "Writer":
        settings = settings_of(folder)
        tokens = folder.vocabulary(Annotated[list[str], Field(min_length=2)])
        weights = folder.weights(settings.shapes(len(tokens)))
        writer = cls.of(settings, weights, Vocabulary(tokens, settings.unit))
        writer.folder = folder
        return writer

    @classmethod
    def of(cls, settings: TextSettings, weights: Weights, vocabulary: Vocabulary) -> "Writer":
        return cls(ARCHITECTURES[settings.architecture].numpy_form(settings, weights), vocabulary)

    @property
    def has_cells(self) -> bool:
        """Whether `activity` and `trace` work."""
        return isinstance(self.network, RecurrentNetwork)

    @property
    def has_heads(self) -> bool:
        """Whether `attention` works."""
        return isinstance(self.network, Transformer)

    def unknown(self, text: str) -> tuple[str, ...]:
        """The characters or words of `text` that the model reads as "unknown"."""
        return self.vocabulary.unknown(self.vocabulary.split(text))

    def pieces(self, text: str) -> tuple[str, ...]:
        """The tokens of `text` as they are written, so a word comes with its space."""
        return tuple(map(self._speller("").append, self.vocabulary.split(text)))

    def generate(
        self,
        prompt: str = "",
        *,
        length: int = DEFAULT_LENGTH,
        sampling: Sampling = DEFAULT_SAMPLING,
        seed: int | None = None,
    ) -> results.Generation:
        seed = choose_seed(seed)
        tokens = self.stream(prompt, length=length, sampling=sampling, seed=seed)
        return results.Generation(prompt, tuple(tokens), self.unknown(prompt), seed)

    def stream(
        self,
        prompt: str = "",
        *,
        length: int = DEFAULT_LENGTH,
        sampling: Sampling = DEFAULT_SAMPLING,
        seed: int | None = None,
    ) -> Iterator[results.Token]:
        """The continuation, a token at a time. The options are checked before the first one."""
        draft = self.begin(prompt, length, sampling, seed)
        return (token for stride in self.strides(draft) for token in stride)

    def begin(self, prompt: str, length: int, sampling: Sampling, seed: int | None) -> Draft:
        ids = self._encode(prompt)
        return Draft(
            remaining=check_whole_number("length", length, 1, MAX_LENGTH),
            unread=ids[:-1],
            recent=ids[-PENALTY_WINDOW:].tolist(),
            state=self.network.blank(),
            speller=self._speller(prompt),
            sampling=sampling,
            rng=np.random.default_rng(choose_seed(seed)),
        )

    def strides(self, draft: Draft) -> Iterator[list[results.Token]]:
        """Advance to the draft's end. Between two strides it can be put aside."""
        while draft.remaining:
            yield self.advance(draft)

    @one_thread()
    def advance(self, draft: Draft) -> list[results.Token]:
        """Read some more of the draft's prompt or, once that is read, write a few tokens."""
        network = self.network
        if len(draft.unread):
            chunk, draft.unread = draft.unread[:CHUNK], draft.unread[CHUNK:]
            _, draft.state = network.forward(chunk[None], draft.state, LAST)
            return []
        count, ids = min(STRIDE, draft.remaining), draft.recent
        logits = np.empty((count, len(self.vocabulary)), np.float32)
        for n in range(count):
            # The state holds all that came before, so each pass reads only the new token.
            [logits[n]], draft.state = network.step(np.array(ids[-1:]), draft.state)
            logits[n, UNKNOWN_ID] = -np.inf  # the unknown token is read, but never written
            ids.append(draw(distribution(logits[n], draft.sampling, ids), draft.rng))
        draft.recent, draft.remaining = ids[-PENALTY_WINDOW:], draft.remaining - count
        return self._as_tokens(ids[-count:], logits, draft.speller)

    def _as_tokens(
        self, ids: list[int], logits: np.ndarray, speller: Speller
    ) -> list[results.Token]:
        names, tokens = self.vocabulary.tokens, []
        for chosen, likely, top in zip(
            ids, softmax(logits), likeliest_ids(logits, ALTERNATIVES), strict=True
        ):
            others = tuple([(names[i], likely.item(i)) for i in top])
            tokens.append(results.Token(speller.append(names[chosen]), likely.item(chosen), others))
        return tokens

    def suggest_prompt(self) -> str:
        """An opening in the model's own words, which ends where it has a real choice to make."""
        text, words = "", 0
        for token in self.stream(length=60, sampling=Sampling(temperature=0.5), seed=0):
            starts_word = token.text.startswith(" ") or text.endswith(" ")
            words += starts_word
            if starts_word and words >= 3 and token.alternatives[0][1] < 0.5:
                break
            text += token.text
        return text.lstrip()

    @one_thread()
    def next_tokens(
        self, prompt: str, sampling: Sampling = DEFAULT_SAMPLING, *, count: int = 10
    ) -> list[results.Candidate]:
        """The likeliest tokens after `prompt`, before and after the sampling controls."""
        ids, spell = self._encode(prompt), self._speller(prompt).spell
        [logits] = self._next_logits(ids[None, -1:], self._state_after(ids[:-1]))
        before, after = softmax(logits), distribution(logits, sampling, ids.tolist())
        return [
            results.Candidate(spell(self.vocabulary.tokens[i]), float(before[i]), float(after[i]))
            for i in likeliest_ids(logits[None], count)[0]
        ]

    @one_thread()
    def score(self, text: str) -> results.Score:
        """The mean loss over every token of `text`, each predicted from those before it."""
        total, count, unknown = 0.0, 0, 0
        for logits, targets in self.predictions(text):
            total += total_loss(logits, targets)
            count, unknown = count + len(targets), unknown + int((targets == UNKNOWN_ID).sum())
        return results.Score(total / count, count, unknown, self.unknown(text))

    def predictions(self, text: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A chunk at a time: the logits before each token of `text`, and those tokens' ids."""
        ids = self._encode(text)
        if len(ids) == 1:
            raise InputError("There is no text to score.")
        state = self.network.blank()
        for chunk, targets in zip(_chunks(ids[:-1]), _chunks(ids[1:]), strict=True):
            [logits], state = self.network.forward(chunk[None], state)
            yield logits, targets

    @one_thread()
    def activity(self, text: str) -> results.Activity:
        """What every unit puts out as it reads `text`."""
        state, chunks = self.network.blank(), []
        for chunk in _chunks(self._encode(text)):
            by_layer = self._cell_states(chunk, state)
            state = [steps[-1] for steps in by_layer]
            chunks.append(np.concatenate([outputs_of(steps) for steps in by_layer]))
        return results.Activity(self.pieces(text), np.concatenate(chunks, axis=1)[:, 1:])

    @one_thread()
    def trace(self, text: str) -> results.Trace:
        """The gates, candidate, cell state and output of every unit as it reads `text`."""
        ids = self._encode(text)
        if len(ids) - 1 > MAX_TRACED:
            raise InputError("A trace takes {limit:,} tokens at most.", limit=MAX_TRACED)
        states = self._cell_states(ids, self.network.blank())
        return results.Trace(self.pieces(text), Gates.of(self.network.settings.cell, states))

    @one_thread()
    def attention(
        self, text: str, token: int | None = None, *, written: Sequence[str] = ()
    ) -> results.Attention:
        """What each head attends to at a token of `text`, counted from 1: by default the last.

        `written` is as for `influence`.
        """
        if not self.has_heads:
            raise InputError("This model has no attention heads. Choose a transformer.")
        ids, pieces = self._encode(text, written), ("\n", *self.pieces(text), *written)
        if len(ids) == 1:
            raise InputError("Type some text first.")
        last = len(ids) - 1
        end = 1 + check_whole_number("token", last if token is None else token, 1, last)
        tape, context = Tape(), self.network.settings.context
        self.network.forward(ids[None, end - 1 : end], self._state_after(ids[: end - 1]), ops=tape)
        weights = np.concatenate(tape.attention_weights)[:, :, 0, -context:]
        return results.Attention(pieces[:end][-context:], weights)

    @one_thread()
    def influence(
        self, text: str, token: str | None = None, *, written: Sequence[str] = ()
    ) -> results.Influence:
        """Which of the last tokens of `text` led to `token`, by default the likeliest next one.

        Each in turn is replaced by "unknown" (occlusion). Its weight is the fall in probability.
        `written` has the tokens that the model wrote after `text`. Joined to it, they could be
        split another way: "king" and "'" make the one word "king'".
        """
        ids = self._encode(text, written)
        count = min(len(ids) - 1, INFLUENCE_TOKENS)
        if not count:
            raise InputError("Type some text first.")
        chosen = None if token is None else self._id_of(token)
        variants = np.tile(ids[-count:], (count + 1, 1))
        np.fill_diagonal(variants, UNKNOWN_ID)  # the last row stays whole
        copies = np.zeros(len(variants), int)
        start = [take_rows(step, copies) for step in self._state_after(ids[:-count])]
        likely = softmax(self._next_logits(variants, start))
        best, spell = int(likely[-1].argmax()), self._speller(text + "".join(written)).spell
        chosen = best if chosen is None else chosen
        return results.Influence(
            pieces=(*self.pieces(text), *written)[-count:],
            weights=tuple((likely[-1, chosen] - likely[:-1, chosen]).tolist()),
            predicted=spell(self.vocabulary.tokens[chosen]),
            probability=float(likely[-1, chosen]),
            likeliest=spell(self.vocabulary.tokens[best]),
        )

    def _encode(self, text: str, written: Sequence[str] = ()) -> np.ndarray:
        """Every text starts after a line break, so even an empty prompt gives something to read."""
        ids = self.vocabulary.ids(["\n", *self.vocabulary.split(text)])
        return np.append(ids, np.array([self._id_of(token) for token in written], ids.dtype))

    def _id_of(self, token: str) -> int:
        ids = self._encode(token)[1:]
        if len(ids) != 1 or ids[0] == UNKNOWN_ID:
            raise InputError("{token!r} is not a token that this model writes.", token=token[:40])
        return int(ids[0])

    def _speller(self, written: str) -> Speller:
        return Speller(self.vocabulary.unit, written)

    def _state_after(self, ids: np.ndarray) -> State:
        state = self.network.blank()
        for chunk in _chunks(ids):
            _, state = self.network.forward(chunk[None], state, LAST)
        return state

    def _next_logits(self, rows: np.ndarray, state: State) -> np.ndarray:
        logits, _ = self.network.forward(rows, state, LAST)
        logits[..., UNKNOWN_ID] = -np.inf
        return logits[:, 0]

    def _cell_states(self, ids: np.ndarray, state: State) -> list[list[Step]]:
        """Each layer's state after each token."""
        if not self.has_cells:
            raise InputError("This model has no recurrent cells to look into.")
        self.network.forward(ids[None], state, LAST, tape := Tape())
        return [states[1:] for states in tape.states]


def total_loss(logits: np.ndarray, targets: np.ndarray) -> float:
    """The cross-entropy of each row, summed."""
    logits = logits - logits.max(axis=-1, keepdims=True)
    losses = np.log(np.exp(logits).sum(axis=-1)) - logits[np.arange(len(targets)), targets]
    return float(losses.sum())


def _chunks(ids: np.ndarray) -> list[np.ndarray]:
    return [ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK)]
