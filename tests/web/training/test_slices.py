"""The static site's training, run natively. tests/web/browser has it in a browser."""

import io
import zipfile
from types import SimpleNamespace

import pytest

from seqdemo import Recaller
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


@pytest.mark.parametrize("task", ["addition", "memory", "text"])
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
    model = unzipped(training.advance(stop=True), tmp_path)
    assert Recaller.load(model).recall("q2718").text == "Q"
    written = ModelCard.load(model / "README.md")
    assert (written.data.library_name, written.data.license) == ("seqdemo", "mit")
    assert written.data.tags == ["seqdemo", "rnn", "memory"]
    assert "with NumPy in a web browser" in written.text and "Keras on" not in written.text


def test_a_frozen_page_uses_up_none_of_its_minutes(monkeypatch):
    times = iter([100, 101, 101 + 3600, 102 + 3600])
    monkeypatch.setattr(slices, "time", SimpleNamespace(monotonic=lambda: next(times)))
    clock = slices.AwakeClock()
    assert [clock(), clock(), clock()] == [1, 6, 7]
