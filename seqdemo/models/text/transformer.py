"""A decoder-only transformer (Vaswani et al., 2017): each token looks back at those before it.

It knows their order from a learned bias for each distance (Raffel et al., 2020), and not from
their places in the text. So a cached key stays right as the window slides on, in a text of any
length.
"""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from seqdemo.models import starting
from seqdemo.models.layers import (
    NO_DROPOUT,
    Dropout,
    Shapes,
    State,
    Weights,
    attention,
    attention_backward,
    dense,
    dense_backward,
    relu,
    rms_norm,
    rms_norm_backward,
)
from seqdemo.models.text.network import LearningTextNetwork, TextSettings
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
    shares: np.ndarray  # [batch, head, token]: the attention that the last token gave to each


class Looking(NamedTuple):
    """All that the first half of a block computes. It adds what each token finds in the others."""

    x: np.ndarray
    normed: np.ndarray
    queries: np.ndarray
    keys: np.ndarray
    values: np.ndarray
    shares: np.ndarray  # [batch, head, query, key]
    seen: np.ndarray  # what the heads found, side by side


class Thinking(NamedTuple):
    """All that the second half computes. It adds what follows from each token by itself."""

    x: np.ndarray
    normed: np.ndarray
    wide: np.ndarray


Notes = list[tuple[Looking, Thinking]]  # of each block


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
        return [Cache(nothing, nothing, nothing[..., 0])] * self.settings.layers

    def read(self, x: np.ndarray, state: State) -> tuple[np.ndarray, State]:
        outputs, notes = self.read_and_note(x, state, NO_DROPOUT)
        window = slice(-self.settings.context, None)
        return outputs, [
            Cache(it.keys[:, :, window], it.values[:, :, window], it.shares[:, :, -1, window])
            for it, _ in notes
        ]

    def read_and_note(self, x: np.ndarray, state: State, drop: Dropout) -> tuple[np.ndarray, Notes]:
        distances = self._distances(cached=state[0].keys.shape[2], new=x.shape[1])
        biases, notes = self.distance_bias.take(distances, axis=-1), []
        for block, bias, cache in zip(self.blocks, biases, state, strict=True):
            looking = self._look(x, block, bias, cache)
            x = x + drop(dense(looking.seen, *block["join_heads"]))
            normed = rms_norm(x, *block["feed_forward_norm"])
            thinking = Thinking(x, normed, relu(dense(normed, *block["expand"])))
            x = x + drop(dense(thinking.wide, *block["shrink"]))
            notes.append((looking, thinking))
        return x, notes

    def read_backward(
        self, d_x: np.ndarray, notes: Notes, drop: Dropout
    ) -> tuple[np.ndarray, Weights]:
        """Each half only added to x, so the gradient by x passes it whole, and is added to."""
        gradients: Weights = {}
        for n in reversed(range(self.settings.layers)):
            block, (looking, (x, normed, wide)), d = self.blocks[n], notes[n], {}
            d_wide, d["shrink"] = dense_backward(drop.backward(d_x), wide, block["shrink"][0])
            d_normed, d["expand"] = dense_backward(d_wide * (wide > 0), normed, block["expand"][0])
            more, d["feed_forward_norm"] = rms_norm_backward(
                d_normed, x, *block["feed_forward_norm"]
            )
            d_x = d_x + more
            d_seen, d["join_heads"] = dense_backward(
                drop.backward(d_x), looking.seen, block["join_heads"][0]
            )
            more, d_looking = self._look_backward(d_seen, looking, block)
            d_x = d_x + more
            gradients |= {f"{name}_{n}": arrays for name, arrays in (d | d_looking).items()}
        return d_x, gradients

    def _distances(self, cached: int, new: int) -> np.ndarray:
        """[query, key]. A query sees neither later tokens, nor beyond its window."""
        places, hidden = np.arange(cached + new), self.settings.context
        distances = places[cached:, None] - places
        distances[(distances < 0) | (distances > hidden)] = hidden
        return distances

    def _look(self, x: np.ndarray, block: Weights, bias: np.ndarray, cache: Cache) -> Looking:
        (batch, time, _), normed = x.shape, rms_norm(x, *block["attention_norm"])
        parts = dense(normed, *block["queries_keys_values"])
        by_head = parts.reshape(batch, time, 3, self.settings.heads, -1).transpose(2, 0, 3, 1, 4)
        queries, keys, values = by_head  # each is [batch, head, time, head size]
        keys = np.concatenate([cache.keys, keys], axis=2)
        values = np.concatenate([cache.values, values], axis=2)
        found, shares = attention(queries, keys, values, bias)
        seen = found.swapaxes(1, 2).reshape(batch, time, -1)
        return Looking(x, normed, queries, keys, values, shares, seen)

    def _look_backward(
        self, d_seen: np.ndarray, it: Looking, block: Weights
    ) -> tuple[np.ndarray, Weights]:
        """For a row that was read from its start, with nothing in the cache."""
        (batch, time, _), d = d_seen.shape, {}
        d_found = d_seen.reshape(batch, time, self.settings.heads, -1).swapaxes(1, 2)
        *d_by_head, d_bias = attention_backward(d_found, it.queries, it.keys, it.values, it.shares)
        # All pairs of tokens that are equally far apart used the same bias.
        has_distance = self._distances(0, time)[..., None] == np.arange(self.settings.context)
        d["distance_bias"] = [np.tensordot(d_bias.sum(axis=0), has_distance)]
        d_parts = np.stack(d_by_head).transpose(1, 3, 0, 2, 4).reshape(batch, time, -1)
        kernel, _ = block["queries_keys_values"]
        d_normed, d["queries_keys_values"] = dense_backward(d_parts, it.normed, kernel)
        d_x, d["attention_norm"] = rms_norm_backward(d_normed, it.x, *block["attention_norm"])
        return d_x, d
