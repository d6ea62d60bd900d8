"""test_jax.py runs these in a Python of their own, as Keras takes its backend on import."""

import dataclasses
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest

from seqdemo.errors import TrainingError
from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.memory.recipe import MemoryRecipe
from seqdemo.models.text.recipe import TextRecipe
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.proofreader.deciding.judge import JUDGE_VARIABLE
from seqdemo.store.find import BUNDLED, open_model
from seqdemo.training.plan import Plan
from seqdemo.training.run import Watcher, train
from tests.helpers import ROOT, english_corpus, korean_corpus
from tests.training.test_run import CtrlC
from train.data.sources import KOREAN, SHAKESPEARE
from train.rebuild import __main__ as rebuild
from train.rebuild.recipes import commands_for


@pytest.fixture
def plan(tmp_path):
    return Plan(out=tmp_path / "model", steps=60, batch_size=8, learning_rate=0.01, validations=3)


def test_a_run_with_dropout_resumes_exactly_and_drops_other_units_each_time(plan, tmp_path):
    (corpus := tmp_path / "play.txt").write_text(english_corpus())
    seeds = []

    class Seeds(Watcher):
        def started(self, recipe):
            self.network = recipe.network

        def stepped(self, *_):
            seeds.append(np.concatenate(self.network.non_trainable_variables).tobytes())

    def recipe():
        return TextRecipe(RecurrentSettings(units=8, layers=1, dropout=0.3), [corpus], window=8)

    with pytest.raises(KeyboardInterrupt):
        train(recipe, plan, CtrlC())
    train(recipe, dataclasses.replace(plan, resume=True))
    train(recipe, dataclasses.replace(plan, out=tmp_path / "unbroken"), Seeds())
    resumed, unbroken = (tmp_path / n / "weights.safetensors" for n in ("model", "unbroken"))
    assert resumed.read_bytes() == unbroken.read_bytes()
    assert len(set(seeds)) == 6


def test_it_learns(plan):
    longer = dataclasses.replace(plan, steps=300, batch_size=32)
    history = train(lambda: MemoryRecipe(MemorySettings(distance=2)), longer)
    assert history.hardware.startswith("Keras on JAX, 1 ")
    assert history.curve[-1].validation_accuracy > 0.9


def test_several_machines_are_refused(plan, monkeypatch):
    monkeypatch.setenv("TF_CONFIG", "{}")
    with pytest.raises(TrainingError, match="KERAS_BACKEND=tensorflow"):
        train(None, plan)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """With made-up text in the place of each download."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "train/credits", folder / "train/credits")
    named = [f"어제 김민수 장관은 {line}\n" for line in korean_corpus(450).splitlines()]
    for sources, text in ((SHAKESPEARE, english_corpus(40)), (KOREAN, korean_corpus(20))):
        for output in (output for source in sources for output in source.outputs):
            (file := folder / "data" / output).parent.mkdir(parents=True, exist_ok=True)
            is_long = file.stem in ("kowiki", "krdict_sentences")
            file.write_text("".join(named) if is_long else text, "utf-8")
    (folder / "data/korean/headwords.tsv").write_text("그중\t명사\n살펴보다\t동사\n", "utf-8")
    return folder


def call_here(command, **_):
    """Each new Python would take seconds to import Keras."""
    _, _, module, *sys.argv[1:] = command
    with pytest.raises(SystemExit) as end:
        runpy.run_module(module, run_name="__main__")
    return end.value.code


@pytest.mark.parametrize("model", BUNDLED)
def test_each_model_is_rebuilt_from_end_to_end(model, clone, monkeypatch, capsys):
    if model in ("spacing", "gap-judge"):
        pytest.importorskip("kiwipiepy")
    monkeypatch.chdir(clone)
    monkeypatch.setenv(JUDGE_VARIABLE, "")
    monkeypatch.setattr(subprocess, "call", call_here)
    monkeypatch.setattr(sys, "argv", ["", model, "--size", "tiny"])
    assert rebuild.main() == 0
    folder = open_model(clone / "models" / model)
    assert folder.config.task == open_model(model).config.task
    assert "\n".join(commands_for(model, "tiny")) in (folder.path / "README.md").read_text("utf-8")
    rebuilt, bundled, *_ = capsys.readouterr().out.partition("rebuilt  bundled\n")[2].split()
    assert float(rebuilt) != float(bundled)
