"""The Keras form of transformer.py. It reads a whole row at once, with no cache."""

import numpy as np

from seqdemo.models.layers import NORM_EPSILON
from seqdemo.models.text.network_keras import KerasTextNetwork
from seqdemo.models.text.transformer import EXPANSION, TransformerSettings
from seqdemo.training.runtime import Tensor, keras

ops = keras.ops


class KerasTransformer(KerasTextNetwork):
    settings: TransformerSettings

    def make_layers(self) -> None:
        self.blocks = [self._block(n) for n in range(self.settings.layers)]

    def _block(self, n: int) -> dict[str, keras.Layer]:
        dense, norm, it = keras.layers.Dense, keras.layers.RMSNormalization, self.settings
        block = {
            "attention_norm": norm(epsilon=NORM_EPSILON),
            "queries_keys_values": dense(3 * it.heads * it.head_size),
            "distance_bias": DistanceBias(it.heads, it.context),
            "join_heads": dense(it.units),
            "feed_forward_norm": norm(epsilon=NORM_EPSILON),
            "expand": dense(EXPANSION * it.units, activation="relu"),
            "shrink": dense(it.units),
        }
        for name, layer in block.items():
            layer.name = f"{name}_{n}"
        return block

    def read(self, x: Tensor, training: bool) -> Tensor:
        for block in self.blocks:
            attended = self._attend(block["attention_norm"](x), block)
            x = x + self.dropout(block["join_heads"](attended), training=training)
            hidden = block["expand"](block["feed_forward_norm"](x))
            x = x + self.dropout(block["shrink"](hidden), training=training)
        return x

    def _attend(self, x: Tensor, block: dict[str, keras.Layer]) -> Tensor:
        time, heads, size = ops.shape(x)[1], self.settings.heads, self.settings.head_size
        parts = ops.reshape(block["queries_keys_values"](x), (-1, time, 3, heads, size))
        queries, keys, values = ops.unstack(ops.transpose(parts, (2, 0, 3, 1, 4)), 3)
        places = ops.arange(time)
        bias = block["distance_bias"](places[:, None] - places)
        scores = ops.matmul(queries / size**0.5, ops.swapaxes(keys, 2, 3)) + bias
        attended = ops.matmul(ops.softmax(scores), values)
        return ops.reshape(ops.swapaxes(attended, 1, 2), (-1, time, heads * size))


class DistanceBias(keras.Layer):
    """What each head adds to a key's score for lying so many tokens before the query."""

    def __init__(self, heads: int, context: int) -> None:
        super().__init__()
        self.context = context
        self.bias = self.add_weight((heads, context), "zeros", name="bias")

    def call(self, distances: Tensor) -> Tensor:
        visible = (distances >= 0) & (distances < self.context)
        bias = ops.take(self.bias, ops.clip(distances, 0, self.context - 1), axis=1)
        return ops.where(visible, bias, -np.inf)
