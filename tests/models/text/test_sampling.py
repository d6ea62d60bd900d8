import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.models.text.sampling import Sampling, distribution, draw

LOGITS = np.log([0.5, 0.3, 0.15, 0.05])


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({}, [0.5, 0.3, 0.15, 0.05]),
        ({"temperature": 0}, [1, 0, 0, 0]),
        ({"temperature": 0.5}, [0.25, 0.09, 0.0225, 0.0025]),
        ({"top_k": 2}, [5, 3, 0, 0]),
        ({"top_p": 0.6}, [5, 3, 0, 0]),  # the token that crosses p stays
        ({"top_p": 0.01}, [1, 0, 0, 0]),
        ({"top_k": 2, "top_p": 0.6}, [1, 0, 0, 0]),  # p counts among the k
        ({"repetition_penalty": 2}, [0.25, 0.3, 0.15, 0.05]),
    ],
)
def test_controls(options, weights):
    result = distribution(LOGITS, Sampling(**{"temperature": 1} | options), recent=[0, 0])
    assert result == pytest.approx(np.array(weights) / sum(weights))


@given(
    st.lists(st.floats(-50, 50), min_size=1, max_size=20),
    st.builds(
        Sampling,
        temperature=st.floats(0, 5),
        top_k=st.integers(0, 30),
        top_p=st.floats(1e-9, 1),
    ),
)
def test_there_is_always_a_token_and_never_a_banned_one(logits, sampling):
    probabilities = distribution(np.array([-np.inf, *logits]), sampling)
    assert probabilities.sum() == pytest.approx(1)
    assert np.count_nonzero(probabilities) <= (sampling.top_k or len(logits))
    assert draw(probabilities, np.random.default_rng(0)) != 0


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("temperature", -1),
        ("temperature", float("nan")),
        ("temperature", "hot"),
        ("temperature", None),
        ("top_k", 1.5),
        ("top_k", True),
        ("top_p", 0),
        ("top_p", 1.1),
        ("repetition_penalty", 0.5),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises(InputError, match=option.replace("_", ".")):
        Sampling(**{option: value})


@given(st.integers(1, 3000), st.integers(0, 999))
def test_drawing_by_blocks_equals_one_running_total(size, seed):
    rng = np.random.default_rng(seed)
    probabilities = rng.random(size) * (rng.random(size) < 0.01)
    probabilities[rng.integers(size)] = 0.5
    total = probabilities.cumsum()
    expected = total.searchsorted(np.random.default_rng(seed).random() * total[-1], side="right")
    assert draw(probabilities, np.random.default_rng(seed)) == expected
