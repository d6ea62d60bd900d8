"""A training starts by comparing a network's two forms. Here someone has edited only one."""

import shutil

import numpy as np
import pytest

from seqdemo.models.text.recipe import TextRecipe
from seqdemo.models.text.transformer import TransformerSettings
from seqdemo.training.two_forms import check_forms
from tests.helpers import ROOT, assert_refused, korean_corpus
from tests.training.forking import run

TEXT = "text --corpus text.txt --units 8"
# The training, its network's NumPy form, and an edit of the Keras form beside that.
EDITS = [
    ("addition", "addition/seq2seq", "initial_state=state", "initial_state=None"),
    ("addition --recipe attention", "addition/attention", "LOCATION_GAIN * self", "self"),
    ("addition --recipe long", "addition/columns", '"relu"', '"tanh"'),
    (
        "memory --distance 9",
        "memory/network",
        "logits(last_output)",
        "logits(keras.ops.mean(x, axis=1))",
    ),
    (TEXT, "text/recurrent", "x + outputs if n else outputs", "outputs"),
    (f"{TEXT} --recipe transformer", "text/transformer", "queries / size**0.5", "queries"),
    (f"{TEXT} --recipe transformer", "text/transformer", "EXPANSION * it", "2 * it"),
    ("spacing --corpus text.txt", "spacing/network", "x + convolution(", "convolution("),
]


@pytest.mark.parametrize(("command", "form", "old", "new"), EDITS)
def test_an_edited_keras_form_stops_the_training(command, form, old, new, tmp_path):
    skipped = shutil.ignore_patterns("*.safetensors")
    shutil.copytree(ROOT / "seqdemo", tmp_path / "seqdemo", ignore=skipped)
    numpy_form, keras_form = (f"seqdemo/models/{form}{end}.py" for end in ("", "_keras"))
    code = (tmp_path / keras_form).read_text("utf-8")
    (tmp_path / keras_form).write_text(code.replace(old, new), "utf-8")
    (tmp_path / "text.txt").write_text(korean_corpus(), "utf-8")

    words = ["train", *command.split(), "--out", "model", "--steps", "1"]
    done = run("seqdemo", *words, cwd=tmp_path)
    assert_refused(done, "two forms disagree")
    assert numpy_form in done.stderr and keras_form in done.stderr
    assert not (tmp_path / "model").exists()


def test_the_check_leaves_the_weights_as_they_were(tmp_path):
    (tmp_path / "text.txt").write_text(korean_corpus(), "utf-8")
    recipe = TextRecipe(TransformerSettings(units=8), [tmp_path / "text.txt"], window=16)
    recipe.network = recipe.keras_form()
    before = recipe.network.get_weights()
    check_forms(recipe)
    assert all(map(np.array_equal, before, recipe.network.get_weights()))
