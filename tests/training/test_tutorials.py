"""Each tutorial for a few steps, edited as a learner would, through to a folder that loads."""

import re
import runpy
import shutil
from pathlib import Path

import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pytest

from seqdemo import Adder, ModelError, Spacer, Writer, starter
from seqdemo.models.layers import sigmoid, softmax
from seqdemo.models.spacing.tags import to_codes
from seqdemo.starter.saving import save_writer
from seqdemo.store.find import PRETRAINED
from seqdemo.training.runtime import keras
from tests.helpers import ROOT

TUTORIALS = ROOT / "train" / "tutorials"
NAMES = ["addition", "shakespeare", "spacing", "lstm_by_hand"]
FEW = {"EPOCHS": 1, "STEPS_PER_EPOCH": 30, "STEPS": 30, "UNITS": 16, "SAMPLE_LENGTH": 50}
CELLS = [("LSTM", "lstm"), ("GRU", "gru"), ("SimpleRNN", "rnn")]
ROUNDING = 3e-3  # of a probability, since weights are saved in 16 bits


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    yield
    plt.close("all")


def run(name, old="", new=""):
    """The tutorial's variables, after a short run with the text `old` replaced."""
    source = (TUTORIALS / f"{name}.py").read_text("utf-8")
    for constant, value in FEW.items():
        source = re.sub(rf"(?m)^{constant} = \d+", f"{constant} = {value}", source)
    assert old in source
    Path("edited.py").write_text(source.replace(old, new), "utf-8")
    return runpy.run_path("edited.py")


def files_in(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def assert_same_writer(folder, network, vocabulary):
    text = "ISOLDE:\nIs there a ship, or is there none?"
    logits, _ = next(Writer.load(folder).predictions(text))
    theirs = network(np.array([[*map(vocabulary.index, "\n" + text[:-1])]]))[0]
    np.testing.assert_allclose(softmax(logits), softmax(np.asarray(theirs)), atol=ROUNDING)


@pytest.mark.parametrize(("word", "cell"), CELLS)
def test_the_adder_is_ours(word, cell, capsys):
    it = run("addition", "CELL = layers.LSTM", f"CELL = layers.{word}")
    assert "unseen sums are right" in capsys.readouterr().out
    adder = Adder.load("models/tutorial-addition")
    for question in ("57+68", "3+9", "0+99"):
        trace = adder.trace(question)
        before = np.array([[it["PAD"], *trace.steps.argmax(-1)[:-1]]])
        [logits] = np.asarray(it["model"]([it["encode"]([question], 5), before]))
        np.testing.assert_allclose(trace.steps, softmax(logits), atol=ROUNDING)
        assert trace.decoder.cell == cell
    trained_on = {tuple(row) for row in it["train_inputs"][0]}
    assert not trained_on & {tuple(row) for row in it["test_inputs"][0]}


@pytest.mark.parametrize(("word", "cell"), CELLS)
def test_the_writer_is_ours(word, cell):
    it = run("shakespeare", "CELL = layers.LSTM", f"CELL = layers.{word}")
    assert_same_writer("models/tutorial-shakespeare", it["model"], it["vocabulary"])
    assert Writer.load("models/tutorial-shakespeare").trace("To sea").gates.cell == cell


def test_the_spacer_is_ours():
    it = run("spacing")
    spacer = Spacer.load("models/tutorial-spacing", full_precision=True)
    line = "똠방각하는1984년에 책을 읽었다."  # with digits, and a character that the text lacks
    codes = to_codes(f"\n{line.replace(' ', '')}\n")
    [ours] = spacer.tagger.run(spacer.tagger.features.ids(codes[None]))
    ids, _ = it["encode"]([re.sub("[0-9]", "0", line)])
    [theirs] = np.asarray(it["model"](ids[None]))
    np.testing.assert_allclose(sigmoid(ours), np.tile(sigmoid(theirs), 3), atol=ROUNDING)
    assert not set(it["train_lines"]) & set(it["test_lines"])


def test_the_lstm_by_hand_is_ours_and_learns():
    it = run("lstm_by_hand")
    forward = it["forward"]
    assert_same_writer("models/tutorial-lstm_by_hand", lambda x: forward(x)[0], it["vocabulary"])
    assert it["losses"][-1] < it["losses"][0] - 0.5


def test_the_gradients_by_hand_are_the_slopes_of_the_loss():
    it, rng = run("lstm_by_hand"), np.random.default_rng(0)
    w, batch = it["w"], (it["ids"][:24].reshape(2, 12), it["ids"][1:25].reshape(2, 12))
    w.update({name: array.astype(np.float64) for name, array in w.items()})
    _, gradients = it["loss_and_gradients"](*batch)
    for name, array in dict(w).items():
        nudge, losses = 1e-6 * rng.standard_normal(array.shape), []
        for w[name] in (array + nudge, array - nudge, array):
            losses.append(it["loss_and_gradients"](*batch)[0])
        assert (losses[0] - losses[1]) / 2 == pytest.approx((gradients[name] * nudge).sum(), 1e-4)


def test_one_line_switches_to_a_file_as_people_save_it():
    text = "“등대에 불을 켜라.”\n그가 말했다.\n" * 40
    Path("mine.txt").write_bytes(text.replace("\n", "\r\n").encode("cp949"))
    it = run("lstm_by_hand", "read(starter.PLAY)", 'read("mine.txt")')
    assert it["text"] == re.sub("[“”]", '"', text)
    assert Writer.load("models/tutorial-lstm_by_hand").unknown(text) == ()


def test_a_second_run_replaces_the_first():
    run("lstm_by_hand")
    run("lstm_by_hand", "UNITS = 16", "UNITS = 8")
    assert Writer.load("models/tutorial-lstm_by_hand").network.settings.units == 8
    assert "Time" not in Path("models/tutorial-lstm_by_hand/README.md").read_text("utf-8")


@pytest.mark.parametrize("is_model", [True, False])
def test_a_folder_that_no_tutorial_made_is_kept(is_model):
    folder = Path("models/tutorial-lstm_by_hand")
    shutil.copytree(PRETRAINED / "addition-long", folder)
    if not is_model:
        (folder / "config.json").unlink()
    before = files_in(folder)
    with pytest.raises(ModelError, match="no tutorial made" if is_model else "is not a model"):
        run("lstm_by_hand")
    assert files_in(folder) == before


def test_a_network_that_computes_something_else_is_refused_and_the_last_one_kept():
    run("lstm_by_hand")
    before = files_in("models/tutorial-lstm_by_hand")
    with pytest.raises(ModelError, match="a probability differs"):
        run("lstm_by_hand", "c = f * c + i * g", "c = f * c - i * g")
    assert files_in("models/tutorial-lstm_by_hand") == before


@pytest.mark.parametrize(
    ("middle", "cause"),
    [
        (lambda: [keras.layers.GRU(8, return_sequences=True)], "reset_after=False"),
        (lambda: [keras.layers.Dense(8)], "not the tutorial's"),
        (lambda: [keras.layers.LSTM(8, return_sequences=True), keras.layers.Dense(8)], "'norm'"),
    ],
)
def test_other_layers_are_refused(middle, cause):
    ends = keras.layers.Embedding(3, 4), keras.layers.LayerNormalization(), keras.layers.Dense(4)
    model = keras.Sequential([keras.Input((None,)), ends[0], *middle(), *ends[1:]])
    with pytest.raises(ModelError, match=cause):
        save_writer("model", model, model.get_weights(), ["<unk>", "\n", "a"])
    assert not Path("model").exists()


@pytest.mark.parametrize("name", NAMES)
def test_a_tutorial_is_short_and_its_notebook_is_the_same(name):
    script, notebook = (TUTORIALS / f"{name}{suffix}" for suffix in (".py", ".ipynb"))
    assert len(script.read_text("utf-8").splitlines()) <= 220
    in_script, in_notebook = (
        [(cell.cell_type, cell.source) for cell in jupytext.read(file).cells]
        for file in (script, notebook)
    )
    assert in_script == in_notebook, "Run: jupytext --sync train/tutorials/*.ipynb"
    code = [cell for cell in jupytext.read(notebook).cells if cell.cell_type == "code"]
    assert re.search(r"(?m)^ *%pip install", code[0].source)
    assert not any(cell.outputs or cell.execution_count for cell in code)


@pytest.mark.parametrize("file", [starter.PLAY, starter.KOREAN], ids=["play", "korean"])
def test_a_starter_text_is_clean(file):
    text = file.read_text("utf-8")
    assert 36_000 < len(text) < 44_000
    assert starter.read(file) == text
    assert not re.search(r"(?m)  |^ | $", text)
    long_lines = [line for line in text.splitlines() if len(line) > 30]
    assert len(set(long_lines)) > 0.99 * len(long_lines)
