"""What every text network is: from the tokens so far, a logit for each next token.

All have the same two ends: `embed` turns tokens into vectors, and `logits` turns vectors back into
scores. An architecture is what lies between them: see recurrent.py and transformer.py.
"""

from abc import ABC, abstractmethod
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
from pydantic import Field

from seqdemo.fast.arrays import aligned
from seqdemo.models import layers, starting
from seqdemo.models.layers import Shapes, State, Weights
from seqdemo.models.tape import Tape
from seqdemo.models.text.vocabulary import Unit
from seqdemo.store.folder import Settings, between

# After which tokens logits are wanted. With many words, they cost more than all the layers.
ALL, LAST = slice(None), slice(-1, None)


class TextSettings(Settings):
    """Each is an option of `seqdemo train text`, whose help is its description."""

    architecture: str  # a key of ARCHITECTURES
    unit: Unit = Field(default="char", description="what a token is")
    units: Annotated[int, between(1, 2048)] = Field(default=256, description="in each layer")
    layers: Annotated[int, between(1, 4)] = Field(default=2, description="layers, or blocks")
    dropout: Annotated[float, between(0, 0.9)] = Field(
        default=0.1, description="the fraction of units that training drops"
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

    same_dropout_at_every_step = False

    def __init__(self, settings: S, weights: Weights) -> None:
        self.settings = settings
        self.weights = {name: list(map(aligned, arrays)) for name, arrays in weights.items()}
        # One table both reads tokens and scores them ("tied" embeddings), which halves its cost.
        [self.embedding] = self.weights["embedding"]

    def __reduce__(self) -> tuple[type, tuple[S, Weights]]:
        """A pickled copy is built anew, so that its weights are aligned too."""
        return type(self), (self.settings, self.weights)

    def embed(self, ids: np.ndarray) -> np.ndarray:
        return self.embedding[ids] * self.settings.embedding_size**0.5

    def logits(self, x: np.ndarray, ops: Any = layers) -> np.ndarray:
        """From [..., units] to a score for each token of the vocabulary."""
        x = ops.dropout(ops.layer_norm(x, *self.weights["norm"]), self.same_dropout_at_every_step)
        x = ops.dense(x, *self.weights["project"])  # [..., embedding]
        return ops.product(x, self.embedding.T)  # [..., vocabulary]

    @abstractmethod
    def blank(self) -> State:
        """The state of one sequence before anything is read."""

    def forward(
        self, ids: np.ndarray, state: State, scored: slice = ALL, ops: Any = layers
    ) -> tuple[np.ndarray, State]:
        """From ids [batch, time] to logits [batch, time, vocabulary], and the state after them."""
        x, state = self.read(self.embed(ids), state)
        return self.logits(x[:, scored], ops), state

    def read(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """The middle of `forward`, on [batch, time, features]. A network writes one of the two."""
        raise NotImplementedError

    def step(self, ids: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """`forward` for one token a row: from ids [batch] to logits [batch, vocabulary]."""
        logits, state = self.forward(ids[:, None], state)
        return logits[:, 0], state


class LearningTextNetwork(TextNetwork[S]):
    """One that also has a backward pass, so that it can be trained without Keras."""

    def backward(self, d_logits: np.ndarray, ids: np.ndarray, tape: Tape) -> Weights:
        """Undo the `forward` that wrote `tape`: the gradient by each weight."""
        d_x, [d_scoring, _] = tape.back(d_logits)
        d_x, d_project = tape.back(d_x)
        d_x = tape.back(d_x)  # dropout
        d_x, d_norm = tape.back(d_x)
        d_x, gradients = self.layers_backward(d_x, tape)
        # The table both scored tokens and read them, so it learns from both.
        d_embedding = d_scoring.T.copy()
        np.add.at(d_embedding, ids, d_x * self.settings.embedding_size**0.5)
        return gradients | {"embedding": [d_embedding], "norm": d_norm, "project": d_project}

    @abstractmethod
    def layers_backward(self, d_x: np.ndarray, tape: Tape) -> tuple[np.ndarray, Weights]:
        """Undo what lies between the ends: the gradients by the embedded tokens and the weights."""
