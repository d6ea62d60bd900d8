"""The recurrent text network: each layer carries the past along in a state of a fixed size."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from seqdemo.models import layers, starting
from seqdemo.models.layers import CellKind, Recurrent, Shapes, State, StateGradient, Weights
from seqdemo.models.tape import Tape
from seqdemo.models.text.network import ALL, LearningTextNetwork, TextSettings
from seqdemo.store.folder import between


class RecurrentSettings(TextSettings):
    # Not saved, so that a seqdemo from before there were others can open these models too.
    architecture: str = Field(default="recurrent", exclude=True)
    cell: CellKind = Field(default="lstm", description="rnn is the simple RNN, which has no gates")
    embedding: Annotated[int, between(1, 1024)] = Field(
        default=64, description="numbers for each token"
    )

    @property
    def embedding_size(self) -> int:
        return self.embedding

    def describe(self) -> str:
        return f"A language model of {layers.CELL_NAMES[self.cell]} cells"

    def layer_shapes(self) -> Shapes:
        return layers.stack_shapes(self.cell, self.cell, self.embedding, self.units, self.layers)

    def starting_layers(self, rng: np.random.Generator) -> Weights:
        shapes = self.layer_shapes()
        return {name: starting.recurrent(rng, self.cell, shapes[name]) for name in shapes}


class RecurrentNetwork(LearningTextNetwork[RecurrentSettings]):
    same_dropout_at_every_step = True  # or the noise would wipe out its memory

    def __init__(self, settings: RecurrentSettings, weights: Weights) -> None:
        super().__init__(settings, weights)
        self.layers = [
            Recurrent(settings.cell, *self.weights[name]) for name in settings.layer_shapes()
        ]

    def blank(self) -> State:
        return [layer.blank(1) for layer in self.layers]

    def forward(
        self, ids: np.ndarray, state: State, scored: slice = ALL, ops: Any = layers
    ) -> tuple[np.ndarray, State]:
        x, after = self.embed(ids), []  # [batch, time] → [batch, time, embedding]
        for n, layer in enumerate(self.layers):
            inputs = ops.dropout(x, self.same_dropout_at_every_step)
            outputs, last_state = ops.recurrent(layer, inputs, state[n])  # [batch, time, units]
            x = x + outputs if n else outputs  # a residual: each layer sees the sum of all below
            after.append(last_state)
        return self.logits(x[:, scored], ops), after  # [batch, time, vocabulary]

    def step(self, ids: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        """The same as `forward` gives, without the cost of making sequences."""
        x, after = self.embed(ids), []
        for n, layer in enumerate(self.layers):
            after.append(layer.step(x, state[n]))
            x = x + after[n].output if n else after[n].output
        return self.logits(x), after

    def layers_backward(self, d_x: np.ndarray, tape: Tape) -> tuple[np.ndarray, Weights]:
        gradients = {}
        for n, name in reversed(list(enumerate(self.settings.layer_shapes()))):
            d_inputs, _, gradients[name] = tape.back(d_x, StateGradient())
            d_inputs = tape.back(d_inputs)  # dropout
            d_x = d_x + d_inputs if n else d_inputs  # the residual hands the gradient down whole
        return d_x, gradients
