"""What every text network is: from the tokens so far, a score for each next token.

All have the same two ends: a table that turns tokens into vectors, and a way from vectors back to
scores. An architecture is what lies between them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
from pydantic import Field

from seqdemo.fast.arrays import aligned, product
from seqdemo.models import starting
from seqdemo.models.layers import (
    NO_DROPOUT,
    Dropout,
    Shapes,
    State,
    Weights,
    dense,
    dense_backward,
    layer_norm,
    layer_norm_backward,
    take_rows,
)
from seqdemo.models.text.vocabulary import Unit
from seqdemo.store.folder import Settings, between


class TextSettings(Settings):
    """Each is an option of `seqdemo train text`, whose help is its description."""

    architecture: str  # a key of ARCHITECTURES
    unit: Unit = Field(default="char", description="what a token is")
    units: Annotated[int, between(1, 2048)] = Field(default=256, description="in each layer")
    layers: Annotated[int, between(1, 4)] = Field(default=2, description="layers, or blocks")
    dropout: Annotated[float, between(0, 0.9)] = Field(
        default=0.1, description="the share of units that training hides"
    )

    @property
    def embedding_size(self) -> int:
        return self.units

    @abstractmethod
    def describe(self) -> str:
        """The start of the model card's first sentence."""

    @abstractmethod
    def layer_shapes(self) -> Shapes:
        """The weights between the two ends, by the name of their layer in the Keras form."""

    def shapes(self, vocabulary_size: int) -> Shapes:
        return {
            "embedding": [(vocabulary_size, self.embedding_size)],
            **self.layer_shapes(),
            "norm": [(self.units,), (self.units,)],
            "project": [(self.units, self.embedding_size), (self.embedding_size,)],
        }

    def starting_layers(self, rng: np.random.Generator) -> Weights:
        """The first weights between the two ends. Keras chooses those that this leaves out."""
        return {}

    def starting_weights(self, vocabulary_size: int, rng: np.random.Generator) -> Weights:
        shapes = self.shapes(vocabulary_size)
        return {
            "embedding": [rng.normal(0, self.embedding_size**-0.5, *shapes["embedding"])],
            **self.starting_layers(rng),
            "norm": starting.norm(shapes["norm"]),
            "project": starting.dense(rng, shapes["project"]),
        }


S = TypeVar("S", bound=TextSettings)


class TextNetwork(ABC, Generic[S]):
    """Its state is all that it keeps of the past: named tuples of arrays, with a row a sequence."""

    def __init__(self, settings: S, weights: Weights) -> None:
        self.settings = settings
        self.weights = {name: list(map(aligned, arrays)) for name, arrays in weights.items()}
        # One table both reads tokens and scores them ("tied" embeddings), which halves its cost.
        [self.embedding] = self.weights["embedding"]

    def __reduce__(self) -> tuple[type, tuple[S, Weights]]:
        """A pickled copy is built anew, so that its weights are aligned too."""
        return type(self), (self.settings, self.weights)

    def embed(self, ids: np.ndarray | int) -> np.ndarray:
        return self.embedding[ids] * self.settings.embedding_size**0.5

    @abstractmethod
    def blank(self) -> State:
        """The state of one sequence before anything is read."""

    @abstractmethod
    def read(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """The outputs for the embedded tokens `x`, and a new state after the last of them.

        `x` and the outputs are [batch, time, features].
        """

    def step(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """`read` for one token of [batch, features]."""
        outputs, state = self.read(x[:, None], state)
        return outputs[:, 0], state

    def logits(self, outputs: np.ndarray) -> np.ndarray:
        """The score of each next token, for each row of `outputs`."""
        return self._ending(outputs, NO_DROPOUT)[-1]

    def _ending(self, outputs: np.ndarray, drop: Dropout) -> tuple[np.ndarray, ...]:
        normed = drop(layer_norm(outputs, *self.weights["norm"]))
        vectors = dense(normed, *self.weights["project"])
        return normed, vectors, product(vectors, self.embedding.T)


class LearningTextNetwork(TextNetwork[S]):
    """One that also has a backward pass, so that it can be trained without Keras."""

    drops_alike_at_every_step = False

    @abstractmethod
    def read_and_note(self, x: np.ndarray, state: State, drop: Dropout) -> tuple[np.ndarray, Any]:
        """The outputs as `read` gives them, and notes of all that it computed on the way."""

    @abstractmethod
    def read_backward(
        self, d_x: np.ndarray, notes: Any, drop: Dropout
    ) -> tuple[np.ndarray, Weights]:
        """From the gradient by the outputs, those by the embedded tokens and by the weights."""

    def forward(
        self, ids: np.ndarray, rng: np.random.Generator | None
    ) -> tuple[np.ndarray, Callable[[np.ndarray], Weights]]:
        """The logits after each token, and the way back from their gradient. `rng` drops out."""
        drop = Dropout(self.settings.dropout if rng else 0, rng, self.drops_alike_at_every_step)
        blank = [take_rows(step, np.zeros(len(ids), int)) for step in self.blank()]
        outputs, notes = self.read_and_note(self.embed(ids), blank, drop)
        normed, vectors, logits = self._ending(outputs, drop)

        def backward(d_logits: np.ndarray) -> Weights:
            d_vectors, [d_scoring, _] = dense_backward(d_logits, vectors, self.embedding.T)
            d_normed, d_project = dense_backward(d_vectors, normed, self.weights["project"][0])
            gamma, _ = self.weights["norm"]
            d_outputs, d_norm = layer_norm_backward(drop.backward(d_normed), outputs, gamma)
            d_x, gradients = self.read_backward(d_outputs, notes, drop)
            # The table both scored tokens and read them, so it learns from both.
            d_embedding = d_scoring.T.copy()
            np.add.at(d_embedding, ids, d_x * self.settings.embedding_size**0.5)
            return gradients | {"embedding": [d_embedding], "norm": d_norm, "project": d_project}

        return logits, backward
