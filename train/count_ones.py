"""The smallest example: an LSTM that counts the 1s in a string of 20 bits."""

import argparse
import sys

import numpy as np

from seqdemo.cli.options import number
from seqdemo.cli.train.shared import add_run_options, run_training
from seqdemo.store.folder import Settings
from seqdemo.store.history import History
from seqdemo.terminal import run_command
from seqdemo.training.recipe import Batch, Recipe, cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras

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
    parser = argparse.ArgumentParser(prog="python -m train.count_ones", description=__doc__)
    add_run_options(parser)
    parser.add_argument("--units", type=number(int, 1, 1024), default=32)
    parser.add_argument("--layers", type=number(int, 1, 4), default=1)
    args = parser.parse_args()
    args.command = [*parser.prog.split(), *sys.argv[1:]]
    plan = {"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2}
    run_training(args, lambda: CountOnes(args.units, args.layers), **plan)


if __name__ == "__main__":
    run_command(main)
