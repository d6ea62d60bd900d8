"""format_1/ holds tiny folders saved by version 0.1.0, and what it answered with each model."""

import json

import pytest

from seqdemo import Adder, Sampling, Spacer, Writer
from tests.helpers import ROOT

SAVED = ROOT / "tests" / "format_1"
ANSWERS = json.loads((SAVED / "answers.json").read_text("utf-8"))


def model(name):
    return SAVED / name if (SAVED / name).exists() else name


@pytest.mark.parametrize("name", ANSWERS["addition"])
def test_an_adder_answers_as_it_did(name):
    adder = Adder.load(model(name))
    for question, then in ANSWERS["addition"][name].items():
        now = adder.add(question)
        assert now.text == then["text"]
        assert now.confidences == pytest.approx(then["confidences"], abs=1e-4)


@pytest.mark.parametrize("name", ANSWERS["text"])
def test_a_writer_writes_as_it_did(name):
    writer, then = Writer.load(model(name)), ANSWERS["text"][name]
    prompt = then["prompt"]
    controls = Sampling(temperature=1.1, top_k=8, top_p=0.9, repetition_penalty=1.5)
    assert writer.generate(prompt, length=40, seed=1).text == then["seed 1"]
    assert writer.generate(prompt, length=40, seed=2, sampling=controls).text == then["controls"]
    assert writer.score(prompt * 12).loss == pytest.approx(then["loss"], abs=1e-4)
    assert writer.influence(prompt).weights[-4:] == pytest.approx(then["influence"], abs=1e-4)
    outputs = writer.activity(prompt).outputs[:, -1, :3].ravel()
    assert outputs == pytest.approx(then["activity"], abs=1e-4)


def test_a_spacer_spaces_as_it_did():
    spacer = Spacer.load(SAVED / "spacer", full_precision=True)
    for text, then in ANSWERS["spacing"]["spacer"].items():
        now = spacer.space(text)
        assert now.text == then["text"] == Spacer.load(SAVED / "spacer").space(text).text
        assert now.probabilities == pytest.approx(then["probabilities"], abs=1e-4)
