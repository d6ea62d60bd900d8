"""The Train tab's process, and the choices that a visitor has."""

import json
import random
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from seqdemo import InputError, Recaller, Writer
from seqdemo.cli import build_parser
from seqdemo.cli.train import given
from seqdemo.store.find import open_model
from seqdemo.tasks import task_named
from seqdemo.web.training.experiment import CHOICES, TEXT_FILE, Experiment, Report
from tests.helpers import ROOT
from tests.training.forking import Popen, run


def work(task, folder, stop_when, **choices):
    """Train until a report meets `stop_when`, and then press Stop."""
    command = [sys.executable, "-m", "seqdemo.web.training.worker", task, folder, "10"]
    pipes, reports = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}, []
    with Popen([*command, json.dumps(choices)], cwd=ROOT, **pipes) as process:
        for line in process.stdout:
            reports.append(Report.model_validate_json(line))
            if stop_when(reports[-1]):
                process.stdin.close()
    assert process.returncode == 0
    return reports


def test_the_last_report_is_of_the_weights_that_were_kept(tmp_path):
    # The held-out end is unlike the rest, so the more it learns, the worse it does there.
    mostly_a = random.Random(0).choices("abc", weights=[30, 1, 1], k=4000)
    (tmp_path / TEXT_FILE).write_text("".join(mostly_a) + "bc" * 105)
    *curve, last = work("text", tmp_path, lambda r: r.step >= 80, cell="gru", units=8, layers=1)
    best = min(curve, key=lambda point: point.validation_loss)
    assert last.kept and not any(point.kept for point in curve)
    assert last.step == best.step < curve[-1].step
    assert last.validation_loss == open_model(tmp_path / "model").history().figures[0].value
    writer = Writer.load(tmp_path / "model")
    assert last.sample == writer.generate(length=200, seed=0).text != curve[-1].sample
    assert (writer.network.settings.cell, writer.network.settings.units) == ("gru", 8)


def test_a_memory_model_learns_and_can_be_tried(tmp_path):
    *_, last = work("memory", tmp_path, lambda r: r.validation_loss < 0.05, cell="gru", distance=4)
    assert last.validation_accuracy > 0.99
    assert Recaller.load(tmp_path / "model").recall("q2718").text == "Q"
    assert run("seqdemo", "recall", "--model", tmp_path / "model", "K3141").stdout == "K\n"
    gradients = open_model(tmp_path / "model").history().gradients
    assert [len(sizes) for sizes in gradients.values()] == [5, 5]


@pytest.mark.parametrize("in_browser", [False, True])
@pytest.mark.parametrize("task", CHOICES)
def test_the_command_means_the_same_training(task, in_browser):
    experiment = Experiment.of(
        task, in_browser, cell="rnn", units=7.0, reverse_input=True, distance=9, ngrams=False
    )
    args = build_parser().parse_args(shlex.split(experiment.command(2))[1:])
    [(recipe, plan), (its_recipe, its_plan)] = (
        task_named(task).prepare(options | {"out": Path(), "minutes": 2})
        for options in (experiment.options, given(args))
    )
    assert (recipe.args, plan) == (its_recipe.args, its_plan)
    assert recipe.keywords.items() <= its_recipe.keywords.items()


@pytest.mark.parametrize(
    "choice",
    [{"cell": ["gru"]}, {"units": 10**6}, {"layers": 1.5}, {"learning_rate": None}, {"digits": 0}],
)
def test_a_bad_choice_is_named(choice):
    with pytest.raises(InputError, match=next(iter(choice)).replace("_", " ")):
        Experiment.of("addition", **choice)
