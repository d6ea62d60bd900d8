"""A decoder-only transformer (Vaswani et al., 2017): each token attends to those before it.

It knows their order from a learned bias for each distance (Raffel et al., 2020), and not from
their places in the text. So a cached key stays right as the window slides on, in a text of any
length.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from seqdemo.models import layers, starting
from seqdemo.models.layers import Shapes, State, Weights
from seqdemo.models.tape import Tape
from seqdemo.models.text.network import ALL, LearningTextNetwork, TextSettings
from seqdemo.store.folder import between

EXPANSION = 4  # how much wider the feed-forward layer is


class TransformerSettings(TextSettings):
    architecture: str = "transformer"
    layers: Annotated[int, between(1, 12)] = 3
    heads: Annotated[int, between(1, 16)] = Field(default=4, description="of the attention")
    context: Annotated[int, between(2, 1024)] = Field(
        default=128, description="the tokens that a layer sees"
    )

    @property
    def head_size(self) -> int:
        return max(1, self.units // self.heads)

    def describe(self) -> str:
        return "A decoder-only transformer"

    def layer_shapes(self) -> Shapes:
        units, all_heads, wide = self.units, self.heads * self.head_size, EXPANSION * self.units
        block: Shapes = {
            "attention_norm": [(units,)],
            "queries_keys_values": [(units, 3 * all_heads), (3 * all_heads,)],
            "distance_bias": [(self.heads, self.context)],
            "join_heads": [(all_heads, units), (units,)],
            "feed_forward_norm": [(units,)],
            "expand": [(units, wide), (wide,)],
            "shrink": [(wide, units), (units,)],
        }
        return {f"{name}_{n}": block[name] for n in range(self.layers) for name in block}

    def starting_layers(self, rng: np.random.Generator) -> Weights:
        weights = {}
        for layer, shapes in self.layer_shapes().items():
            if "norm" in layer:
                weights[layer] = starting.norm(shapes)
            elif layer.startswith("distance_bias"):
                # Near tokens matter most. The first head starts short-sighted, the last far less.
                slopes = np.linspace(2.5, 0.5, self.heads)[:, None]
                weights[layer] = [-slopes * np.log1p(np.arange(self.context))]
            elif layer.startswith(("join_heads", "shrink")):
                # With these two at 0, a new block changes nothing, which steadies the first steps.
                weights[layer] = list(map(np.zeros, shapes))
            else:
                weights[layer] = starting.dense(rng, shapes)
        return weights


class Cache(NamedTuple):
    """What a layer keeps of the tokens in its window, so that it computes each one only once."""

    keys: np.ndarray  # [batch, head, token, head size]
    values: np.ndarray


class Transformer(LearningTextNetwork[TransformerSettings]):
    def __init__(self, settings: TransformerSettings, weights: Weights) -> None:
        super().__init__(settings, weights)
        self.blocks: list[Weights] = [{} for _ in range(settings.layers)]
        for layer in settings.layer_shapes():
            name, _, n = layer.rpartition("_")
            self.blocks[int(n)][name] = self.weights[layer]
        # [layer, head, distance]. One more distance, at -inf, stands for all that can't be seen.
        biases = np.concatenate([block["distance_bias"] for block in self.blocks])
        self.distance_bias = np.pad(biases, [(0, 0), (0, 0), (0, 1)], constant_values=-np.inf)

    def blank(self) -> State:
        nothing = np.zeros((1, self.settings.heads, 0, self.settings.head_size), np.float32)
        return [Cache(nothing, nothing)] * self.settings.layers

    def forward(
        self, ids: np.ndarray, state: State, scored: slice = ALL, ops: Any = layers
    ) -> tuple[np.ndarray, State]:
        (batch, time), heads, context = ids.shape, self.settings.heads, self.settings.context
        distances = self._distances(cached=state[0].keys.shape[2], new=time)
        biases = self.distance_bias.take(distances, axis=-1)  # [layer, head, query, key]

        x, after = self.embed(ids), []  # [batch, time] → [batch, time, units]
        for block, bias, cache in zip(self.blocks, biases, state, strict=True):
            # Attention: each token gathers from those before it.
            normed = ops.rms_norm(x, *block["attention_norm"])
            qkv = ops.dense(normed, *block["queries_keys_values"])  # [batch, time, 3 × units]
            qkv = qkv.reshape(batch, time, 3, heads, -1)
            queries, keys, values = qkv.transpose(2, 0, 3, 1, 4)  # [batch, head, time, head size]
            keys = np.concatenate([cache.keys, keys], axis=2)  # the earlier tokens' go in front
            values = np.concatenate([cache.values, values], axis=2)
            after.append(Cache(keys[:, :, -context:], values[:, :, -context:]))
            attended, _ = ops.attention(queries, keys, values, bias)  # shaped like the queries
            attended = attended.swapaxes(1, 2).reshape(batch, time, -1)  # [batch, time, units]
            x = x + ops.dropout(ops.dense(attended, *block["join_heads"]))

            # Feed-forward: each token by itself.
            normed = ops.rms_norm(x, *block["feed_forward_norm"])
            hidden = ops.relu(ops.dense(normed, *block["expand"]))  # [batch, time, 4 × units]
            x = x + ops.dropout(ops.dense(hidden, *block["shrink"]))  # [batch, time, units]
        return self.logits(x[:, scored], ops), after  # [batch, time, vocabulary]

    def _distances(self, cached: int, new: int) -> np.ndarray:
        """[query, key]. A query sees neither later tokens, nor beyond its window."""
        places, hidden = np.arange(cached + new), self.settings.context
        distances = places[cached:, None] - places
        distances[(distances < 0) | (distances > hidden)] = hidden
        return distances

    def layers_backward(self, d_x: np.ndarray, tape: Tape) -> tuple[np.ndarray, Weights]:
        """For rows that were read from their start, with nothing in the cache."""
        (batch, time, _), gradients = d_x.shape, {}
        has_distance = self._distances(0, time)[..., None] == np.arange(self.settings.context)
        for n in reversed(range(self.settings.layers)):
            # Feed-forward. It only added to x, so the gradient by x passes whole, and is added to.
            d_hidden, gradients[f"shrink_{n}"] = tape.back(tape.back(d_x))  # dropout, then dense
            d_normed, gradients[f"expand_{n}"] = tape.back(tape.back(d_hidden))  # ReLU, then dense
            d_input, gradients[f"feed_forward_norm_{n}"] = tape.back(d_normed)
            d_x = d_x + d_input

            # Attention, likewise.
            d_attended, gradients[f"join_heads_{n}"] = tape.back(tape.back(d_x))
            d_attended = d_attended.reshape(batch, time, self.settings.heads, -1).swapaxes(1, 2)
            *d_by_head, d_bias = tape.back(d_attended)
            # All pairs of tokens that are equally far apart used the same bias.
            gradients[f"distance_bias_{n}"] = [np.tensordot(d_bias.sum(axis=0), has_distance)]
            d_qkv = np.stack(d_by_head).transpose(1, 3, 0, 2, 4).reshape(batch, time, -1)
            d_normed, gradients[f"queries_keys_values_{n}"] = tape.back(d_qkv)
            d_input, gradients[f"attention_norm_{n}"] = tape.back(d_normed)
            d_x = d_x + d_input
        return d_x, gradients
