"""What lets the attention adder learn from short sums a method that holds for long ones."""

import numpy as np
import pytest

from seqdemo.models.addition.attention import AttentionSettings
from seqdemo.models.addition.recipes import AttentionRecipe
from seqdemo.models.addition.sums import numbers_with_runs


@pytest.mark.parametrize(("walks", "drilled"), [(True, [0, 4]), (False, [])])
def test_one_question_in_four_is_a_noisy_drill_and_only_in_training(walks, drilled):
    recipe = AttentionRecipe(AttentionSettings(digits=3, units=8, walks=walks))
    network, (*inputs, _) = recipe.keras_form(), recipe.batch(np.random.default_rng(0), 8)
    for training, expected in [(True, drilled), (False, [])]:
        once, again = (np.asarray(network(*inputs, training=training)) for _ in range(2))
        assert np.flatnonzero((once != again).any(axis=(1, 2))).tolist() == expected


def test_numbers_with_runs_have_their_lengths_and_are_often_round():
    lengths = np.tile([1, 5, 12], (300, 1))
    numbers = numbers_with_runs(np.random.default_rng(0), lengths)
    assert (np.char.str_len(numbers.astype(str)) == lengths).all()
    assert 0.1 < np.mean(numbers[:, -1] % 10**8 == 0) < 0.5
