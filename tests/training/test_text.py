import shutil

import numpy as np
import pytest

from seqdemo import Writer
from seqdemo.cli import main
from seqdemo.models.text.recipe import TextRecipe
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.store.find import PRETRAINED, open_model
from seqdemo.training import load_keras
from tests.helpers import english_corpus
from tests.training.forking import run


def test_fine_tuning_adds_the_characters_that_the_model_lacks(char_writer, tmp_path):
    corpus = tmp_path / "book.txt"
    corpus.write_text(english_corpus() + "Café, 5 €.\n", encoding="utf-8")
    recipe = TextRecipe(RecurrentSettings(), [corpus], window=16, parent=char_writer)
    recipe.begin(np.random.default_rng(0))
    grown = recipe.writer()
    assert char_writer.unknown("é€") == ("é", "€")
    assert grown.unknown("é€") == ()
    assert grown.vocabulary.tokens[: len(char_writer.vocabulary)] == char_writer.vocabulary.tokens
    before, after = (w.score("Good morrow, my lord.").loss for w in (char_writer, grown))
    assert np.isclose(before, after, atol=0.02)


def test_a_transformer_learns_goes_through_the_hub_and_is_tuned(hub, tmp_path):
    def train(out, text, *options):
        (tmp_path / "book.txt").write_text(text, encoding="utf-8")
        shared = ["--corpus", tmp_path / "book.txt", "--window", 24, "--validations", 2]
        done = run("train.text", "--out", tmp_path / out, *shared, *options, env=hub.env)
        assert done.returncode == 0, done.stderr
        return Writer.load(tmp_path / out)

    text = english_corpus()
    shape = ["--recipe", "transformer", "--units", 32, "--layers", 2, "--context", 8]
    first = train("first", text, *shape, "--steps", 150, "--push", "ada/t")
    assert first.score(text[:500]).loss < 1.5 < first.score(text[:500][::-1]).loss
    card = hub.repos["model", "ada/t"].files["README.md"].decode()
    assert "A decoder-only transformer" in card
    assert "- transformer" in card and "- rnn" not in card
    assert load_keras(tmp_path / "first").count_params() == first.folder.history().parameters

    tuned = train("tuned", text + "Café\n", "--from", "ada/t", "--steps", 10)
    assert tuned.network.settings == first.network.settings
    assert (first.unknown("é"), tuned.unknown("é")) == (("é",), ())
    assert tuned.score(text[:500]).loss < 1.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--heads 2", "--heads can't be used with --recipe recurrent"),
        ("--recipe transformer --cell gru", "--cell can't be used with --recipe transformer"),
        ("--recipe transformer --context 1", "context: it must be a number from 2"),
        ("--recipe transformer --from shakespeare-char", "that is a recurrent network"),
    ],
)
def test_an_option_that_the_network_lacks_is_refused(options, cause, tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["train", "text", "--out", str(tmp_path / "m"), *options.split()])
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_calibrating_makes_a_model_less_sure_of_a_strange_text(char_writer, tmp_path):
    text, out = "Zyx the robot logs in by wifi, okay?\n" * 5, tmp_path / "calibrated"
    (tmp_path / "new.txt").write_text(text)
    done = run("train.calibrate", "shakespeare-char", tmp_path / "new.txt", "--out", out)
    assert done.returncode == 0, done.stderr
    calibrated = Writer.load(out)
    after, before = (figure.value for figure in calibrated.folder.history().figures)
    assert before == pytest.approx(char_writer.score(text).loss, abs=1e-4)
    assert after == pytest.approx(calibrated.score(text).loss, abs=1e-3)
    assert after < before - 0.1
    assert calibrated.next_tokens("my lor")[0].text == "d"
    assert "its logits were divided by 1." in (out / "README.md").read_text("utf-8")


def test_finding_cells_leaves_the_card_alone(tmp_path):
    folder = shutil.copytree(PRETRAINED / "shakespeare-char", tmp_path / "mine")
    (folder / "README.md").write_text("My own words.")
    (tmp_path / "play.txt").write_text(english_corpus(20))
    before = open_model(folder).history().cells
    assert run("train.cells", folder, tmp_path / "play.txt").returncode == 0
    assert open_model(folder).history().cells not in ([], before)
    assert (folder / "README.md").read_text() == "My own words."
