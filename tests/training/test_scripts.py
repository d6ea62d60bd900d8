"""Each script for a few steps, through to a folder that loads."""

import re
import shutil

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from seqdemo import Adder, Spacer, Writer
from seqdemo.store.find import BUNDLED, PRETRAINED, open_model
from seqdemo.training import downloads
from seqdemo.training.corpus import corpus_files
from seqdemo.training.vectors import read_vectors
from tests import helpers
from tests.helpers import (
    assert_refused,
    english_corpus,
    gutenberg_book,
    korean_corpus,
    wikipedia_shard,
)
from tests.training.forking import python, run

SMALL = ["--steps", 20, "--validations", 2, "--batch-size", 8]


def train(script, out, *options, env=None):
    done = run(f"train.{script}", "--out", out, *options, env=env)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def korean(tmp_path):
    (tmp_path / "korean.txt").write_bytes(korean_corpus().encode("cp949"))
    return tmp_path / "korean.txt"


def test_a_run_leaves_its_history_plot_logs_and_card_and_pushes(hub, tmp_path):
    out = tmp_path / "adder"
    options = [*SMALL, "--digits", 2, "--layers", 2, "--push", "ada/a"]
    done = helpers.run("train.addition", "--out", out, *options, env=hub.env)  # a whole new Python
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("Training "), "TensorFlow starts quietly"
    assert Adder.load(out).max_digits == 2
    assert [point.step for point in open_model(out).history().curve] == [10, 20]
    assert (out / "training.png").read_bytes().startswith(b"\x89PNG")
    card = (out / "README.md").read_text("utf-8")
    assert "seqdemo train addition --out adder --steps 20" in card
    assert str(tmp_path) not in card
    assert "--push" not in card
    [logs] = (tmp_path / "adder.run" / "tensorboard").iterdir()
    tags = EventAccumulator(str(logs)).Reload().Tags()
    assert tags["graph"]
    assert "loss/validation" in tags["scalars"]
    assert hub.repos["model", "ada/a"].files["README.md"].decode() == card


def test_a_failed_push_leaves_the_model(hub, tmp_path):
    options = ["--recipe", "classic", "--digits", 1, *SMALL, "--push", "bob/a"]
    done = run("train.addition", "--out", tmp_path / "a", *options, env=hub.env)
    assert done.returncode == 1
    assert "To retry: seqdemo push" in done.stderr
    assert Adder.load(tmp_path / "a").solvers[0].settings.lowest_first is False


def test_text_downloads_shakespeare_once(hub, tmp_path):
    hub.pages["/cache/epub/100/pg100.txt"] = gutenberg_book()
    env = {"GUTENBERG_MIRROR": hub.url, "SEQDEMO_CACHE": str(tmp_path / "cache")}
    options = [*SMALL, "--unit", "word", "--units", 8, "--min-count", 1]
    train("text", tmp_path / "words", *options, env=env)
    assert Writer.load(tmp_path / "words").unknown("Legalese well-nigh o'er") == ("Legalese",)
    train("text", tmp_path / "tuned", *SMALL, "--from", tmp_path / "words", env=env)
    assert len(hub.downloads) == 1
    before, after = (open_model(tmp_path / name).history() for name in ("words", "tuned"))
    assert after.curve[0].validation_loss < before.curve[0].validation_loss
    assert after.commands[:1] == before.commands
    assert after.total_seconds == before.total_seconds + after.curve[-1].seconds
    assert " over 2 runs" in (tmp_path / "tuned" / "README.md").read_text("utf-8")
    words, tuned = open_model(tmp_path / "words"), open_model(tmp_path / "tuned")
    assert words.fingerprint() in tuned.history().parents
    assert tuned.fingerprint() not in words.history().parents


def test_text_learns_any_language_into_the_corpus_own_folder(korean, tmp_path):
    options = [*SMALL, "--units", 8, "--corpus", tmp_path, "--validation", korean]
    done = train("text", tmp_path / "m", *options)
    assert Writer.load(tmp_path / "m").generate("오늘은", length=5).unknown == ()
    history = open_model(tmp_path / "m").history()
    assert next(p.sample for p in history.curve if p.step == history.kept_step) in done.stderr
    assert "tokens from korean.txt." in history.data
    (tmp_path / "m.run" / "checkpoint.safetensors").write_bytes(b"\0")
    assert corpus_files([tmp_path]) == [korean]  # so --resume reads the same text


def test_cells_are_found_and_the_card_is_left_alone(tmp_path):
    model = shutil.copytree(PRETRAINED / "shakespeare-char", tmp_path / "m")
    bare = open_model(model).history().model_copy(update={"cells": []})
    (model / "history.json").write_text(bare.model_dump_json(), "utf-8")
    (model / "README.md").write_text("Mine.")
    (tmp_path / "play.txt").write_text(english_corpus(100))
    done = run("train.cells", model, tmp_path / "play.txt")
    assert done.returncode == 0, done.stderr
    assert len(open_model(model).history().cells) == len(done.stdout.splitlines()) > 0
    assert (model / "README.md").read_text() == "Mine."


def test_the_cards_call_gives_the_keras_network_whatever_the_users_settings():
    cards = [(PRETRAINED / name / "README.md").read_text("utf-8") for name in BUNDLED]
    code = "import os, keras; keras.config.set_floatx('float16')\n"
    for name, card in zip(BUNDLED, cards, strict=True):
        if open_model(name).history().usage:
            code += re.search("```python\n(.*?)```", card, re.DOTALL)[1].replace("MODEL", name)
            code += f"assert network.count_params() == {open_model(name).history().parameters}\n"
            code += "assert network.weights[0].dtype == 'float32'\n"
    done = python(
        "-c", code + "print(network.name, keras.config.floatx(), os.getenv('KERAS_BACKEND'))"
    )
    assert done.stdout.endswith(" float16 None\n"), done.stderr


def test_embedding_and_spacing_download_wikipedia_once(hub, tmp_path):
    pytest.importorskip("gensim")
    shard = wikipedia_shard([f"제목\n{line}.\n" for line in korean_corpus().splitlines()])
    repo = hub.add(downloads.WIKIPEDIA, {}, "dataset")
    repo.commit({downloads.WIKIPEDIA_PART: shard}, downloads.WIKIPEDIA_REVISION)
    env = hub.env | {"SEQDEMO_CACHE": str(tmp_path / "cache")}

    done = train("embedding", tmp_path / "vectors", "--steps", 3, "--neighbours", "가", env=env)
    vectors = tmp_path / "vectors" / "vectors.txt"
    assert vectors.read_text("utf-8").split()[1] == "200"
    assert done.stdout.startswith("가: ")
    assert run("train.embedding", "--vectors", vectors, "--neighbours", "가").stdout == done.stdout

    train("spacing", tmp_path / "m", *SMALL, "--units", 8, "--embedding", vectors, env=env)
    spacer = Spacer.load(tmp_path / "m")
    known, read = spacer.tagger.features.grams[0], read_vectors(vectors)
    table = spacer.tagger.weights["characters"][0]
    start = read["가"] - np.mean([read[c] for c in known if c in read], axis=0)
    assert np.corrcoef(table[known.index("가") + 1], start)[0, 1] > 0.5
    assert "목" not in spacer.tagger.features.grams[0]  # headings are left out
    assert spacer.folder.history().license == "cc-by-sa-4.0"
    assert hub.downloads == [downloads.WIKIPEDIA_PART]


def test_the_spacer_is_fine_tuned_with_a_teacher_and_keeps_its_credits(korean, tmp_path):
    (again := tmp_path / "credits.md").write_text(open_model("spacing").history().credits, "utf-8")
    options = ["--corpus", korean, "--from", "spacing", "--teacher", "spacing", "--credits", again]
    train("spacing", tmp_path / "m", "--steps", 3, "--batch-size", 8, *options)
    assert Spacer.load(tmp_path / "m").space("나는학교에간다").text == "나는 학교에 간다"
    card = (tmp_path / "m" / "README.md").read_text("utf-8")
    credits = open_model("spacing").history().credits.strip()
    assert "한국어기초사전" in credits and card.count(credits) == 1
    assert "license: cc-by-sa-4.0" in card


def test_count_ones_reaches_99_percent(tmp_path):
    train("count_ones", tmp_path / "m")
    assert open_model(tmp_path / "m").history().figures[1].value >= 0.99


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--units", 0], "units"), (["--from", "spacing", "--units", 8], "can't be used with --from")],
)
def test_a_bad_option_is_named(korean, tmp_path, options, cause):
    assert_refused(
        run("train.spacing", "--out", tmp_path / "m", "--corpus", korean, *options), cause
    )
