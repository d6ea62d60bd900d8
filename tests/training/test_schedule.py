"""A run learns something with any learning rate, so only a direct look shows a broken schedule."""

import pytest

from seqdemo.training.plan import Plan


def test_the_rate_rises_early_and_then_falls_to_a_hundredth(tmp_path):
    plan = Plan(out=tmp_path, steps=100, batch_size=1, learning_rate=2)
    rates = [plan.rate_at(step / 100) for step in range(1, 101)]
    assert rates[0] < 1
    assert rates[2] == pytest.approx(2, rel=0.01)
    assert rates[2:] == sorted(rates[2:], reverse=True)
    assert rates[-1] == pytest.approx(0.02)
