"""The Train tab with its real worker: what it tells a visitor to run must work."""

import io
import re
import shlex
import zipfile
from subprocess import PIPE
from types import SimpleNamespace

import pytest

from seqdemo.starter import PLAY
from seqdemo.web.training import processes
from seqdemo.web.training.processes import ServerRuns
from seqdemo.web.views.tabs import train, train_result
from seqdemo.web.views.tabs.train_corpus import MIN_CHARACTERS
from tests.helpers import korean_corpus, wait_until
from tests.training.forking import Popen, python
from tests.web.views.training import press_start


def stop_soon(runs):
    job = runs.jobs[-1]
    wait_until(lambda: job.curve or not job.is_going, 240)
    train.stop(runs)
    wait_until(lambda: not job.is_going)
    assert job.state == "done", job.error
    return job


def test_training_more_starts_from_the_kept_weights(monkeypatch):
    monkeypatch.setattr(processes, "subprocess", SimpleNamespace(Popen=Popen, PIPE=PIPE))
    runs = ServerRuns()
    try:
        press_start(runs, task="memory", distance=2)
        wait_until(lambda: len(runs.jobs[0].curve) > 5, 240)
        first = stop_soon(runs)
        train.train_more(runs, 1, minutes=1, text="", nonce=0)
        second = stop_soon(runs)
    finally:
        runs.close()
    assert second.curve[0].step == first.kept.step + 10
    assert second.curve[0].validation_loss < first.curve[2].validation_loss
    assert second.folder().history().parents == [first.folder().fingerprint()]


@pytest.mark.parametrize(
    "choices",
    [
        {"task": "addition", "cell": "gru", "digits": 1, "reverse_input": True},
        {"task": "text", "cell": "rnn", "text": korean_corpus()[: MIN_CHARACTERS - 1] + "."},
        {"task": "text", "recipe": "transformer", "text": korean_corpus()},
        {"task": "memory", "distance": 3},
        {"task": "spacing", "starter": "own", "backward": False, "text": PLAY.read_text("utf-8")},
    ],
    ids=lambda choices: choices.get("recipe", choices["task"]),
)
def test_the_suggested_commands_work_for_the_model_just_made(choices, tmp_path, monkeypatch):
    if choices["task"] != "memory":  # that one starts a whole new Python, as the server does
        monkeypatch.setattr(processes, "subprocess", SimpleNamespace(Popen=Popen, PIPE=PIPE))
    runs = ServerRuns()
    press_start(runs, **choices)
    try:
        stop_soon(runs)
        assert "my-model-1" in train_result.try_model(runs, 1, "", None, "model", 0)["reply"]
        packed = train_result.offer_model(runs, 1)
    finally:
        runs.close()

    zipfile.ZipFile(io.BytesIO(packed["download"].content)).extractall(tmp_path)
    on_page = re.search("seqdemo .*", re.sub("<.*?>", "", packed["usage"]))[0]
    card = (tmp_path / "my-model-1" / "README.md").read_text("utf-8")
    on_card = re.search("^seqdemo .*MODEL", card, re.MULTILINE)[0].replace("MODEL", "my-model-1")
    (tmp_path / "FILE").write_text("tobeornottobe")
    for command in {on_page, on_card}:
        done = python("-m", *shlex.split(command), cwd=tmp_path)
        assert done.returncode == 0 and done.stdout, done.stderr
    assert "seqdemo-training-" not in card, "the server's paths stay on the server"
