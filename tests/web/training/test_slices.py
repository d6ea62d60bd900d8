"""The static site's training, run natively. tests/web/browser has it in a browser."""

import io
import zipfile
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from seqdemo import Recaller
from seqdemo.errors import TrainingError
from seqdemo.fast import arrays
from seqdemo.store.find import open_model
from seqdemo.web.training import slices
from seqdemo.web.training.experiment import Experiment, Report
from seqdemo.web.training.slices import SlicedTraining
from tests.helpers import english_corpus


def begin(task, checkpoint=b"", **choices):
    experiment = Experiment.of(task, in_browser=True, **choices)
    return SlicedTraining("mine", experiment, 5, english_corpus(), checkpoint)


def until(training, step):
    """The news that tells of this step, or of a later one."""
    while True:
        news = training.advance()
        if news.reports and Report.model_validate_json(news.reports[-1]).step >= step:
            return news


def unzipped(news, folder):
    zipfile.ZipFile(io.BytesIO(news.archive)).extractall(folder)
    return folder / "mine"


@pytest.mark.parametrize("task", ["addition", "memory", "text", "spacing"])
def test_a_resumed_run_ends_exactly_like_an_unbroken_one(task, tmp_path):
    unbroken = begin(task, units=6, distance=5)
    resumed = begin(task, until(unbroken, 8).checkpoint, units=6, distance=5)
    models = []
    for name, training in {"unbroken": unbroken, "resumed": resumed}.items():
        until(training, 16)
        models.append(open_model(unzipped(training.advance(stop=True), tmp_path / name)))
    assert models[0].fingerprint() == models[1].fingerprint()
    assert [point.step for point in models[1].history().curve] == [1, 2, 4, 8, 16, 17]


def test_it_learns_and_its_card_says_how(tmp_path):
    from huggingface_hub import ModelCard

    training = begin("memory", cell="gru", distance=4)
    until(training, 200)
    model = unzipped(ended := training.advance(stop=True), tmp_path)
    assert Report.model_validate_json(ended.reports[-1]).examples == 256
    assert Recaller.load(model).recall("q2718").text == "Q"
    written = ModelCard.load(model / "README.md")
    assert (written.data.library_name, written.data.license) == ("seqdemo", "mit")
    assert written.data.tags == ["seqdemo", "rnn", "memory"]
    assert "with NumPy in a web browser" in written.text and "Keras on" not in written.text


def test_training_more_goes_on_from_the_model_and_needs_its_text(tmp_path):
    first = begin("text", units=8)
    until(first, 32)
    ended = first.advance(stop=True)
    kept = Report.model_validate_json(ended.reports[-1])
    more = replace(Experiment.of("text", True, units=8), first_step=kept.step)
    news = SlicedTraining("mine", more, 5, english_corpus(), parent=ended.archive).advance(True)
    history = open_model(unzipped(news, tmp_path)).history()
    assert history.curve[0].validation_loss == pytest.approx(kept.validation_loss, abs=0.01)
    assert history.commands[1].startswith("seqdemo train") and "more" in history.commands[2]
    with pytest.raises(TrainingError, match="the text that it learned from"):
        SlicedTraining("mine", more, 5, english_corpus().swapcase(), parent=ended.archive)


def test_a_large_network_gets_fewer_examples_at_a_time():
    def sizes(**choices):
        experiment = Experiment.of("memory", True, **choices)
        make_recipe, plan = experiment.prepare(Path(), 1)
        return plan.batch_size, sum(len(questions) for questions, _ in make_recipe().validation)

    assert sizes() == (16, 256)
    assert sizes(units=256) == (16, 37)
    assert sizes(units=256, layers=3, distance=200) == (4, 4)


def test_a_product_too_large_for_a_browsers_einsum_is_taken_in_parts(monkeypatch):
    einsum, sizes = np.einsum, []
    monkeypatch.setattr(np, "einsum", lambda how, a, b: sizes.append(len(a)) or einsum(how, a, b))
    monkeypatch.setattr(arrays, "IN_BROWSER", True)
    monkeypatch.setattr(arrays, "MOST_MULTIPLICATIONS", 3 * 20)
    x, matrix = np.arange(44.0).reshape(1, 11, 4), np.arange(20.0).reshape(4, 5)
    assert np.array_equal(arrays.product(x, matrix), x @ matrix)
    assert sizes == [3, 3, 3, 2]


@pytest.mark.parametrize(
    ("pauses", "read"),
    [([0.1, 3600, 1], [0.1, 5.1, 6.1]), ([8, 30, 3600], [8, 38, 118])],
    ids=["quick", "slow"],
)
def test_the_clock_counts_slow_work_but_not_a_frozen_page(monkeypatch, pauses, read):
    times = accumulate(pauses, initial=100)
    monkeypatch.setattr(slices, "time", SimpleNamespace(monotonic=lambda: next(times)))
    clock = slices.AwakeClock()
    assert [clock(), clock(), clock()] == pytest.approx(read)
