import dataclasses
import itertools
import json
import os
import sys
from types import SimpleNamespace

import pytest

from seqdemo import Adder, SeqdemoError
from seqdemo.models.addition.columns import ColumnSettings
from seqdemo.models.addition.recipes import ColumnRecipe, Seq2SeqRecipe
from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.store.find import open_model
from seqdemo.training import monitor
from seqdemo.training.plan import Plan
from seqdemo.training.run import Watcher, train
from tests.helpers import free_port, korean_corpus, wait_until
from tests.training.forking import Popen, python, run

LONG = ["--recipe", "long", "--digits", "3"]
BRIEFLY = ["--steps", "190", "--learning-rate", "0.03", "--validations", "1"]


def small():
    return Seq2SeqRecipe(Seq2SeqSettings(digits=1, units=8))


@pytest.fixture
def plan(tmp_path):
    return Plan(out=tmp_path / "model", steps=60, batch_size=8, learning_rate=0.01, validations=3)


class CtrlC(Watcher):
    def stepped(self, step, progress, loss):
        if step == 50:
            raise KeyboardInterrupt


def test_a_resumed_run_ends_exactly_like_an_unbroken_one(plan, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(small, plan, CtrlC())
    assert not plan.out.exists()
    with pytest.raises(SeqdemoError, match="unfinished run"):
        train(small, plan)
    with pytest.raises(SeqdemoError, match="another network"):
        train(lambda: ColumnRecipe(ColumnSettings()), dataclasses.replace(plan, resume=True))
    train(small, dataclasses.replace(plan, resume=True))
    train(small, dataclasses.replace(plan, out=tmp_path / "unbroken"))
    resumed, unbroken = (tmp_path / n / "weights.safetensors" for n in ("model", "unbroken"))
    assert resumed.read_bytes() == unbroken.read_bytes()
    with pytest.raises(SeqdemoError, match="already holds a model"):
        train(small, plan)


def test_early_stopping_keeps_the_best_weights(plan):
    def misleading():
        recipe = small()
        questions, answers, _ = recipe.validation[0]
        nines = answers * 0 + 9  # the better it adds, the worse it does on these
        recipe.validation = [(questions, nines, nines)]
        return recipe

    history = train(misleading, dataclasses.replace(plan, steps=5_000, validations=100, patience=2))
    best = min(history.curve, key=lambda point: point.validation_loss)
    assert history.curve.index(best) == len(history.curve) - 3
    assert history.kept_step == best.step
    assert history.figures[0].value == pytest.approx(best.validation_loss, abs=0.01)


def test_the_clock_ends_a_run_and_its_rate_follows_the_clock(plan, monkeypatch):
    seconds, progress = itertools.count(0, 5), []  # five more at each look, which is every 10 steps
    monkeypatch.setattr(monitor, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
    monkeypatch.setattr(Plan, "rate_at", lambda _, now: progress.append(now) or 0.01)
    history = train(small, dataclasses.replace(plan, steps=1_000, minutes=0.5, patience=0))
    assert (history.curve[-1].step, history.curve[-1].seconds) == (60, 30)
    assert progress[-1] == pytest.approx(25 / 30)
    assert Adder.load(plan.out).max_digits == 1


def test_a_full_disk_keeps_the_last_checkpoint(plan):
    class FillsTheDisk(Watcher):
        def stepped(self, step, progress, loss):
            if step == 30:
                (plan.workspace / "checkpoint.partial").symlink_to("/dev/full")

    if not os.path.exists("/dev/full"):
        pytest.skip("needs Linux")
    with pytest.raises(SeqdemoError, match=r"No space left on device.*--resume"):
        train(small, plan, FillsTheDisk())
    assert train(small, dataclasses.replace(plan, resume=True)).curve[-1].step == 60


def test_on_a_mount_point_the_checkpoints_lie_inside(plan, monkeypatch):
    assert plan.workspace == plan.out.with_name("model.run")
    monkeypatch.setattr(os.path, "ismount", lambda path: path == plan.out)
    plan.out.mkdir()
    with pytest.raises(KeyboardInterrupt):
        train(small, plan, CtrlC())
    train(small, dataclasses.replace(plan, resume=True))
    assert list(plan.out.parent.iterdir()) == [plan.out]
    assert Adder.load(plan.out).max_digits == 1


def test_the_rate_warms_up_and_decays(plan):
    rates = [plan.rate_at(progress) for progress in (0.001, 0.03, 0.5, 1)]
    assert rates[0] < rates[1] > rates[2] > rates[3] > 0


def test_a_killed_run_resumes_and_keeps_others_out_meanwhile(plan):
    options = [*LONG, "--out", str(plan.out), "--steps", "999999", "--validations", "9999"]
    with Popen([sys.executable, "-m", "train.addition", *options, "--patience", "0"]) as process:
        try:
            wait_until(plan.checkpoint.exists)
            with pytest.raises(SeqdemoError, match="Another training"):
                train(small, plan)
            neighbour = dataclasses.replace(plan, out=plan.out.with_name("neighbour"))
            assert train(small, neighbour).kept_step > 0
        finally:
            process.kill()
    assert not plan.out.exists()
    done = run("train.addition", *options, "--resume", "--minutes", 0.001)
    assert done.returncode == 0, done.stderr
    assert open_model(plan.out).history().kept_step >= 100


def train_on_two_cpus(script, *options):
    two_cpus = (
        "import tensorflow as tf, runpy; [cpu] = tf.config.list_physical_devices('CPU');"
        "half = tf.config.LogicalDeviceConfiguration();"
        "tf.config.set_logical_device_configuration(cpu, [half, half]);"
        f"runpy.run_module('train.{script}', run_name='__main__')"
    )
    done = python("-c", two_cpus, *options, env={"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 0, done.stderr


def test_two_devices_learn_together(tmp_path):
    train_on_two_cpus("addition", *LONG, *BRIEFLY, "--out", tmp_path / "model")
    assert_learned_on_two_devices(tmp_path / "model")


def test_two_devices_learn_together_with_muon(tmp_path):
    (tmp_path / "korean.txt").write_text(korean_corpus(), "utf-8")
    options = ["--corpus", tmp_path / "korean.txt", "--units", 16, "--batch-size", 8]
    train_on_two_cpus(
        "spacing",
        *options,
        "--steps",
        60,
        "--learning-rate",
        0.01,
        "--validations",
        1,
        "--out",
        tmp_path / "model",
    )
    assert_learned_on_two_devices(tmp_path / "model")


def test_two_workers_learn_together(tmp_path, monkeypatch):
    cluster = {"worker": [f"127.0.0.1:{free_port()}" for _ in range(2)]}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    workers = []
    for index in range(2):
        task = {"type": "worker", "index": index}
        monkeypatch.setenv("TF_CONFIG", json.dumps({"cluster": cluster, "task": task}))
        options = [*LONG, *BRIEFLY, "--out", tmp_path / str(index)]
        workers.append(Popen([sys.executable, "-m", "train.addition", *options]))
    try:
        assert [worker.wait(300) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    assert_learned_on_two_devices(tmp_path / "0")
    assert not (tmp_path / "1").exists()


def assert_learned_on_two_devices(folder):
    history = open_model(folder).history()
    assert "2 CPU device" in history.hardware
    assert history.curve[-1].validation_accuracy > 0.95
