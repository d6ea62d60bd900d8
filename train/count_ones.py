"""The smallest example: an LSTM that counts the 1s in a string of 20 bits."""

import numpy as np

from seqdemo.runtime import Tensor, keras
from seqdemo.store.folder import Settings
from seqdemo.store.history import History
from seqdemo.training.recipe import Batch, Recipe, cross_entropy, is_right
from train.script import number, run_script, run_training, training_parser

BITS = 20


class CountOnes(Recipe):
    task, settings = "count_ones", Settings()

    def __init__(self, units: int, layers: int) -> None:
        # Read the bits one by one, then choose among the counts 0 to 20 from the last state.
        lstms = [keras.layers.LSTM(units, return_sequences=n < layers - 1) for n in range(layers)]
        self.network = keras.Sequential(
            [keras.Input((BITS, 1)), *lstms, keras.layers.Dense(BITS + 1)]
        )
        self.validation = [self.batch(np.random.default_rng(0), 10_000, unseen=True)]
        self.history = History(
            summary="An LSTM that counts the 1s in a string of 20 bits.",
            data="Random strings. One in 11 is never trained on, and is the validation data.",
            limits="It has seldom seen a string of nearly all 0s or all 1s.",
        )

    def batch(self, rng: np.random.Generator, size: int, unseen: bool = False) -> Batch:
        # A string is a number in binary. Multiples of 11 are kept back, to test on.
        remainders = 0 if unseen else rng.integers(1, 11, size)
        numbers = 11 * rng.integers(2**BITS // 11, size=size) + remainders
        bits = numbers[:, None] >> np.arange(BITS) & 1
        return bits[..., None].astype(np.float32), bits.sum(axis=1).astype(np.int32)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        bits, counts = batch
        logits = self.network(bits)
        return cross_entropy(counts, logits), keras.ops.mean(is_right(counts, logits))


def main() -> None:
    parser = training_parser("count_ones", __doc__)
    parser.add_argument("--units", type=number(int, 1, 1024), default=32)
    parser.add_argument("--layers", type=number(int, 1, 4), default=1)
    args = parser.parse_args()
    plan = {"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2}
    run_training("count_ones", args, lambda: CountOnes(args.units, args.layers), **plan)


if __name__ == "__main__":
    run_script(main)
