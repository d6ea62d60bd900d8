"""A decoder-only transformer (Vaswani et al., 2017): each token looks back at those before it.

It knows their order from a learned bias for each distance (Raffel et al., 2020), and not from
their places in the text. So a cached key stays right as the window slides on, in a text of any
length.
"""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from seqdemo.models.layers import Shapes, State, Weights, attention, dense, relu, rms_norm
from seqdemo.models.text.network import TextNetwork, TextSettings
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


class Cache(NamedTuple):
    """What a layer keeps of the tokens in its window, so that it computes each one only once."""

    keys: np.ndarray  # [batch, head, token, head size]
    values: np.ndarray
    shares: np.ndarray  # [batch, head, token]: the attention that the last token gave to each


class Transformer(TextNetwork[TransformerSettings]):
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
        return [Cache(nothing, nothing, nothing[..., 0])] * self.settings.layers

    def read(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        biases, after = self._biases(cached=state[0].keys.shape[2], new=x.shape[1]), []
        for block, bias, cache in zip(self.blocks, biases, state, strict=True):
            # Each half of a block adds to x: first from other tokens, and then from this one alone.
            parts = dense(rms_norm(x, *block["attention_norm"]), *block["queries_keys_values"])
            seen, cache = self._attend(parts, bias, cache)
            x = x + dense(seen, *block["join_heads"])
            wide = relu(dense(rms_norm(x, *block["feed_forward_norm"]), *block["expand"]))
            x = x + dense(wide, *block["shrink"])
            after.append(cache)
        return x, after

    def _biases(self, cached: int, new: int) -> np.ndarray:
        """[layer, head, query, key]. A query sees neither later tokens, nor beyond its window."""
        places, hidden = np.arange(cached + new), self.settings.context
        distances = places[cached:, None] - places
        distances[(distances < 0) | (distances > hidden)] = hidden
        return self.distance_bias.take(distances, axis=-1)

    def _attend(self, x: np.ndarray, bias: np.ndarray, cache: Cache) -> tuple[np.ndarray, Cache]:
        """What the heads find for each new token, side by side, and the cache with those tokens."""
        (batch, time, _), window = x.shape, slice(-self.settings.context, None)
        by_head = x.reshape(batch, time, 3, self.settings.heads, -1).transpose(2, 0, 3, 1, 4)
        queries, keys, values = by_head  # each is [batch, head, time, head size]
        keys = np.concatenate([cache.keys, keys], axis=2)
        values = np.concatenate([cache.values, values], axis=2)
        seen, shares = attention(queries, keys, values, bias)
        cache = Cache(keys[:, :, window], values[:, :, window], shares[:, :, -1, window])
        return seen.swapaxes(1, 2).reshape(batch, time, -1), cache
