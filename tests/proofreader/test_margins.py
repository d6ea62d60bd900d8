"""Allowances that no single sentence shows: context at a cut, and room in 8-bit numbers."""

import numpy as np
import pytest

from seqdemo.models.spacing.tagger import WINDOW, Windows
from seqdemo.proofreader.gaps.pieces import PIECE, cut_pieces

CONTEXT = 12  # characters: a few words
INT16_MAX = 2**15 - 1


@pytest.fixture
def quantized():
    pytest.importorskip("onnxruntime")
    from seqdemo.fast import quantized

    return quantized


def test_a_window_reads_a_few_words_beyond_each_cut():
    windows = Windows.cut(np.array([[1, 4 * WINDOW]]))
    cuts = windows.decide_from[1:]
    assert min(cuts - windows.read_from[1:]) >= CONTEXT
    assert min((windows.read_from + windows.width)[:-1] - cuts) >= CONTEXT


def test_a_piece_that_is_cut_inside_a_line_reads_a_window_beyond_the_cut():
    first, second = cut_pieces("가" * (PIECE + 5 * WINDOW))
    assert first.end == second.start
    assert first.read_to - first.end >= WINDOW
    assert second.start - second.read_from >= WINDOW


def test_two_products_of_a_byte_and_a_weight_fit_in_16_bits(quantized):
    """Without VNNI, a processor adds them in pairs and clips the sum. With it, nothing shows."""
    kernel = np.random.default_rng(0).normal(size=(40, 6))
    whole, steps = quantized._rounded(kernel)
    assert INT16_MAX / 2 < 2 * 255 * int(abs(whole).max()) <= INT16_MAX  # and no bit is wasted
    assert (abs(whole * steps - kernel) <= 0.501 * steps).all()


def test_a_scale_has_room_for_a_little_more_than_its_sample(quantized):
    step, zero = quantized.Scale.covering(np.array([-2.0, 3.0]))
    lowest, highest = (np.array([0, 255]) - int(zero)) * step
    assert -3 < lowest < -2.1
    assert 3.15 < highest < 4.5
