import shutil

import numpy as np

from seqdemo.store.find import PRETRAINED, open_model
from seqdemo.text.network import TextSettings
from seqdemo.training.text import TextRecipe
from tests.helpers import english_corpus, run


def test_fine_tuning_adds_the_characters_that_the_model_lacks(char_writer, tmp_path):
    corpus = tmp_path / "book.txt"
    corpus.write_text(english_corpus() + "Café, 5 €.\n", encoding="utf-8")
    grown = TextRecipe([corpus], TextSettings(), window=16, parent=char_writer).writer()
    assert char_writer.unknown("é€") == ("é", "€")
    assert grown.unknown("é€") == ()
    assert grown.vocabulary.tokens[: len(char_writer.vocabulary)] == char_writer.vocabulary.tokens
    before, after = (w.score("Good morrow, my lord.").loss for w in (char_writer, grown))
    assert np.isclose(before, after, atol=0.02)


def test_finding_cells_leaves_the_card_alone(tmp_path):
    folder = shutil.copytree(PRETRAINED / "shakespeare-char", tmp_path / "mine")
    (folder / "README.md").write_text("My own words.")
    (tmp_path / "play.txt").write_text(english_corpus(20))
    before = open_model(folder).history().cells
    assert run("train.cells", folder, tmp_path / "play.txt").returncode == 0
    assert open_model(folder).history().cells not in ([], before)
    assert (folder / "README.md").read_text() == "My own words."
