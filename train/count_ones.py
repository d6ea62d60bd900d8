"""The smallest example: an LSTM that counts the 1s in a string of 20 bits."""

import argparse
import sys

import numpy as np

from seqdemo.cli.train import add_run_options, run_training
from seqdemo.store.folder import Settings
from seqdemo.store.history import History
from seqdemo.terminal import number, run_command
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras

BITS = 20


# 1. The data. A string is a number in binary. Multiples of 11 are kept back, to test on.
def examples(rng: np.random.Generator, size: int, unseen: bool = False) -> Batch:
    remainders = 0 if unseen else rng.integers(1, 11, size)
    numbers = 11 * rng.integers(2**BITS // 11, size=size) + remainders
    bits = (numbers[:, None] >> np.arange(BITS)) & 1
    counts = bits.sum(axis=1)
    return bits[..., None].astype(np.float32), counts.astype(np.int32)


# 2. The network reads the bits one by one. From its last state it scores the counts 0 to 20.
def build_network(units: int, layers: int) -> keras.Model:
    network = keras.Sequential([keras.Input((BITS, 1))])
    for _ in range(layers - 1):
        network.add(keras.layers.LSTM(units, return_sequences=True))
    network.add(keras.layers.LSTM(units))
    network.add(keras.layers.Dense(BITS + 1))
    return network


# 3. A recipe hands both to the training loop, and says how wrong the network is on a batch.
class CountOnes(Recipe):
    task, settings = "count_ones", Settings()

    def __init__(self, units: int, layers: int) -> None:
        self.units, self.layers = units, layers
        self.validation = [examples(np.random.default_rng(0), 10_000, unseen=True)]
        self.history = History(
            summary="An LSTM that counts the 1s in a string of 20 bits.",
            data="Random strings. One in 11 is never trained on, and is the validation data.",
            limits="It has seldom seen a string of nearly all 0s or all 1s.",
        )

    def keras_form(self) -> keras.Model:
        return build_network(self.units, self.layers)

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return examples(rng, size)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        bits, counts = batch
        logits = self.network(bits)
        losses = keras.losses.sparse_categorical_crossentropy(counts, logits, from_logits=True)
        is_right = keras.metrics.sparse_categorical_accuracy(counts, logits)
        return keras.ops.mean(losses), keras.ops.mean(is_right)


# 4. The loop, in seqdemo/training/loop.py, repeats: batch, measure, a step that lowers the loss.
def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.count_ones", description=__doc__)
    add_run_options(parser)
    parser.add_argument("--units", type=number(int, 1, 1024), default=32)
    parser.add_argument("--layers", type=number(int, 1, 4), default=1)
    parser.set_defaults(command=[*parser.prog.split(), *sys.argv[1:]])  # for the model's card
    args = parser.parse_args()
    plan = {"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2}
    run_training(args, lambda: CountOnes(args.units, args.layers), **plan)


if __name__ == "__main__":
    run_command(main)
