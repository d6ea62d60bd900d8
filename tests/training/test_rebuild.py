"""on_jax.py runs every chain from end to end."""

import shlex
import sys

import pytest

from seqdemo.store.find import BUNDLED, PRETRAINED, open_model
from tests.helpers import ROOT, assert_refused, run
from tests.training import forking
from train.rebuild import __main__ as rebuild
from train.rebuild import recipes


@pytest.mark.parametrize("model", BUNDLED)
def test_each_card_quotes_its_recipe(model):
    card = (PRETRAINED / model / "README.md").read_text("utf-8")
    assert f"python -m train.rebuild {model}" in card
    assert any("\n".join(recipes.commands_for(model, size)) in card for size in ("cpu", "full"))


@pytest.mark.parametrize("size", recipes.SIZES)
@pytest.mark.parametrize("model", BUNDLED)
def test_a_recipe_counts_steps_and_makes_each_model_that_it_reads(model, size):
    made = []
    for command in recipes.commands_for(model, size):
        *words, last = shlex.split(command)
        assert "--minutes" not in words
        assert {word for word in words if word.startswith("models/")} <= set(made)
        made.append(last)
    assert made[-1] == f"models/{model}"


def test_a_killed_rebuild_goes_on_and_a_finished_one_only_prints(tmp_path, monkeypatch, capfd):
    command = "seqdemo train addition --recipe long --steps 190 --validations 19"
    command += " --out models/addition-long"
    workspace = tmp_path / "models/addition-long.run"
    program = (
        "import os; from seqdemo.training.checkpoint import Checkpoint; save = Checkpoint.save;"
        "Checkpoint.save = lambda *it: (save(*it), os._exit(9));"
        "from seqdemo.cli import main; main()"
    )
    assert forking.python("-c", program, *command.split()[1:], cwd=tmp_path).returncode == 9
    assert (workspace / "checkpoint.safetensors").exists()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(rebuild, "commands_for", lambda *_: [command])
    monkeypatch.setattr(sys, "argv", ["", "addition-long"])
    assert rebuild.main() == 0
    first = capfd.readouterr()
    assert "wrong digits, on the proof" in first.out
    assert "step      10 " not in first.err and "step      20 " in first.err
    assert open_model(tmp_path / "models/addition-long").history().curve[-1].step == 190

    assert rebuild.main() == 0
    assert capfd.readouterr() == (first.out, "")

    other = run("train.rebuild", "addition-long", cwd=tmp_path)
    assert_refused(other, "models/addition-long holds a model from another command or size")
