import random
import sys

import numpy as np
import pytest

from seqdemo.proofreader.deciding.dictionary import Dictionary
from seqdemo.proofreader.deciding.judge import Judge, Text
from seqdemo.proofreader.gaps.kinds import COMPOUND, LABELS, PARTICLE
from seqdemo.proofreader.gaps.layout import Layout
from seqdemo.store.find import open_model
from tests.helpers import SENTENCES
from train.judge.disguises import Disguiser
from train.judge.headwords import read_dictionary
from train.judge.labelled_text import LabelledLine
from train.judge.slips import LabelledText, Typist

HEADWORDS = "그중\t명사\n살펴보다\t동사\n매개-변수02\t\n이중^나선\t\n-가량\t접사\n까지\t조사\n"


@pytest.fixture(scope="module")
def label():
    pytest.importorskip("kiwipiepy")
    from train.judge.labels.labeller import Labeller, analysed

    labeller = Labeller(Dictionary(["그중", "이해", "정교수"], ["살펴보다"]))
    return lambda lines: [labeller.label(*pair) for pair in analysed(lines)]


def test_a_dictionary_gives_its_single_words(tmp_path):
    (file := tmp_path / "headwords.tsv").write_text(HEADWORDS, encoding="utf-8")
    dictionary = read_dictionary(file)
    assert (dictionary.words, dictionary.verbs) == (["그중", "매개변수"], ["살펴보다"])


@pytest.mark.parametrize(
    ("published", "right"),
    [
        ("박씨는 35만원을 냈다.", "박 씨는 35만 원을 냈다."),
        ("7월3일 오후 2시 경에 만날수 있다.", "7월 3일 오후 2시경에 만날 수 있다."),
        ("그 중 하나를 살펴 보아야한다.", "그중 하나를 살펴보아야 한다."),
        ("이 해에 솜씨가 늘었다.", "이 해에 솜씨가 늘었다."),
        ("높은 상관 관계에 힘 입어 자리잡았다.", "높은 상관관계에 힘입어 자리 잡았다."),
        ("아무런 문제 없이 이번 주 목적을 이뤘다.", "아무런 문제 없이 이번 주 목적을 이뤘다."),
        ("텍사스 주에서 2km 가량 걸은 듯 하다.", "텍사스주에서 2km가량 걸은 듯하다."),
        ("상을 받은데 이어 병을 고치는데 성공했다.", "상을 받은 데 이어 병을 고치는 데 성공했다."),
        ("식당을 운영하는데 손님이 없다.", "식당을 운영하는데 손님이 없다."),
        ("A양은 3월말에 정 교수를 만났다.", "A 양은 3월 말에 정 교수를 만났다."),
        ("경제성장과 경제 정책을 알려줘.", "경제성장과 경제 정책을 알려줘."),
    ],
)
def test_only_what_is_certain_is_corrected(label, published, right):
    (line,) = label([published])
    assert line.corrected() == right
    assert LabelledLine.from_row(line.as_row()) == line


def test_disguised_and_mistyped_text_keeps_its_labels_in_step(label):
    lines = label(SENTENCES) * 50
    disguised = list(Disguiser(lines, random.Random(0)).disguise(lines))
    assert all(LabelledLine.from_row(line.as_row()) for line in disguised)
    assert {line.typed for line in disguised} - set(SENTENCES)

    text = LabelledText(disguised)
    typed, meant = Typist([text]).type(text, np.random.default_rng(0))
    assert 0 < (typed != meant).mean() < 0.05
    assert not meant[text.kinds == LABELS.index(PARTICLE)].any()
    assert (meant != text.right)[text.kinds == LABELS.index(COMPOUND)].any()


def test_look_alikes_keep_their_space_and_their_labels_in_step(label):
    from train.judge.labels.labeller import Labeller, analysed
    from train.judge.look_alikes import LookAlikes

    dictionary = Dictionary(["세수"], ["생각하다"])
    labeller = Labeller(dictionary)
    lines = list(analysed(["세 수를 더했다.", "놀러 갈 생각을 하지 마라.", "그는 생각을 했다."]))
    alikes = LookAlikes(labeller, dictionary)
    found = [one for pair in lines for one in alikes.of(labeller.label(*pair), pair[1])]
    assert [one.corrected() for one in found] == ["세 수를 더했다.", "놀러 갈 생각 하지 마라."]
    assert all(LabelledLine.from_row(one.as_row()) == one for one in found)


def test_the_scripts_make_a_judge_that_opens(label, tmp_path, monkeypatch):
    from train import correct
    from train.judge import __main__ as judge

    lines = [f"{number}번: {SENTENCES[number % len(SENTENCES)]}" for number in range(600)]
    (tmp_path / "corpus.txt").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "headwords.tsv").write_text(HEADWORDS, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for script, options in [
        (correct, "--corpus corpus.txt --out corrected"),
        (judge, "--corpus corrected --out judge --steps 300 --batch-size 64"),
    ]:
        monkeypatch.setattr(sys, "argv", ["", "--dictionary", "headwords.tsv", *options.split()])
        script.main()

    text, practice = (next(tmp_path.glob(f"corrected/*/corpus.{end}")) for end in ("txt", "tsv"))
    assert [len(file.read_text("utf-8").splitlines()) for file in (text, practice)] == [400, 200]
    trained = Judge(open_model(tmp_path / "judge", "judge"))
    (line,), layout = label(SENTENCES[:1]), Layout(SENTENCES[0])
    found = trained.kinds(Text.as_typed(layout), np.arange(len(layout) - 1)).argmax(axis=1)
    assert (found == LabelledText([line]).kinds[:-1]).mean() > 0.7

    options = "--corpus corrected --from judge --out tuned --steps 2 --learning-rate 0.00001"
    monkeypatch.setattr(sys, "argv", ["", "--dictionary", "headwords.tsv", *options.split()])
    judge.main()
    tuned = open_model(tmp_path / "tuned", "judge")
    assert open_model(tmp_path / "judge", "judge").fingerprint() in tuned.history().parents
    np.testing.assert_allclose(
        Judge(tuned).weights["first"][0], trained.weights["first"][0], atol=0.01
    )
