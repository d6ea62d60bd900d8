"""What every text network is: from the tokens so far, a score for each next token.

All have the same two ends: a table that turns tokens into vectors, and a way from vectors back to
scores. An architecture is what lies between them.
"""

from abc import ABC, abstractmethod
from typing import Annotated, Generic, TypeVar

import numpy as np
from pydantic import Field

from seqdemo.fast.arrays import aligned
from seqdemo.models.layers import Shapes, State, Weights, dense, layer_norm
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
        x = dense(layer_norm(outputs, *self.weights["norm"]), *self.weights["project"])
        return x @ self.embedding.T
