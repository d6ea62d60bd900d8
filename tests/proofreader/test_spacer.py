import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.models.spacing.tags import Comparison
from seqdemo.proofreader.explaining.results import Spaced
from tests.helpers import SENTENCES


def test_spaces_everyday_sentences(spacer):
    assert spacer.test("\n".join(SENTENCES)).f1 > 0.95


def test_leaves_correct_text_alone(spacer):
    assert spacer.space("\n".join(SENTENCES)).text == "\n".join(SENTENCES)


def test_overrules_a_wrong_space_unless_told_to_keep_it(spacer):
    result = spacer.space("나는 학 교에간다")
    assert (result.text, result.added, result.removed) == ("나는 학교에 간다", 1, 1)
    assert result.tag_text() == "0100100"
    assert spacer.space("나는 학 교에간다", keep_spaces=True).text == "나는 학 교에 간다"


@pytest.mark.parametrize(
    ("right", "slip"), [("예정입니다", "예정입 니다"), ("예산을 늘", "예산을늘")]
)
def test_a_lone_slip_in_a_careful_paragraph_is_fixed(spacer, right, slip):
    paragraph = " ".join(SENTENCES)
    assert right in paragraph
    assert spacer.space(paragraph.replace(right, slip)).text == paragraph


def test_a_long_line_has_no_seams(spacer):
    short, long = (spacer.test(" ".join(SENTENCES * n)).f1 for n in (1, 1_400))
    assert long == pytest.approx(short, abs=0.01)


def test_a_higher_threshold_gives_fewer_spaces(spacer):
    text = "".join(SENTENCES).replace(" ", "")
    added = [spacer.space(text, threshold=t).added for t in (0.001, 0.5, 1)]
    assert added[0] > added[1] > added[2] == 0


def test_a_trial_marks_the_misses(spacer):
    trial = spacer.test("나 는 학교에간다")
    assert trial.result.text == "나는 학교에 간다"
    assert (trial.result.added, trial.result.removed) == (1, 1)
    assert trial.f1 == Comparison.of("나 는 학교에간다", trial.result.text).f1 == 0.5


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("나는학교에간다", ["학교에간다"], "나는 학교에간다"),
        ("나는학교에간다", ["학 교"], "나는 학 교에 간다"),
        ("나는 학교에 간다", ["학교에간다"], "나는 학교에간다"),
        ("나는학교에간다", ["학 교", "학교에"], "나는 학교에 간다"),  # the longer entry wins
        ("나는학교에간다", unicodedata.normalize("NFD", "\n 학  교 \r\n"), "나는 학 교에 간다"),
        ("아버지가 방에 계신다", ["가방"], "아버지가 방에 계신다"),
        ("학\n교", ["학교"], "학\n교"),
        ("iPhone15를 샀다", ["iPhone 15"], "iPhone 15를 샀다"),
        ("http://a.com/iPhone15 참고", ["iPhone 15"], "http://a.com/iPhone15 참고"),
    ],
)
def test_word_lists(spacer, text, words, expected):
    assert spacer.space(text, words=words).text == expected


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("이사", "이 사과는 정말 달다", "이 사과는 정말 달다"),
        ("이사", "우리는 내일 이 사를 간다", "우리는 내일 이사를 간다"),
        ("한국", "그는 한 국회의원을 만났다", "그는 한 국회의원을 만났다"),
        ("key값", "그 monkey 값을 읽는다", "그 monkey 값을 읽는다"),
        ("은하", "동생은하루종일잤다", "동생은 하루 종일 잤다"),
        ("가온", "비가온다고가온이가말했다", "비가 온다고 가온이가 말했다"),
        ("달빛도서관", "우리는달빛도서관에서만났다", "우리는 달빛도서관에서 만났다"),
        ("한국과학기술원", "형은 한국 과학 기술원에 다닌다", "형은 한국과학기술원에 다닌다"),
    ],
)
def test_an_entry_holds_only_where_it_is_that_word(spacer, word, text, expected):
    assert spacer.space(text, words=[word]).text == expected


def test_a_word_file_is_read_from_a_path_and_never_from_a_string(spacer, tmp_path):
    (file := tmp_path / "names.txt").write_text("학교에간다", encoding="utf-8")
    assert spacer.space("나는학교에간다", words=file).text == "나는 학교에간다"
    with pytest.raises(InputError, match="file's name"):
        spacer.space("나는학교에간다", words=str(file))


@pytest.mark.parametrize(
    "call",
    [
        lambda s: s.space(None),
        lambda s: s.space(b"bytes"),
        lambda s: s.space(["가"]),
        lambda s: s.space("가", words=3),
        lambda s: s.space("가", words=["가나", 3]),
        lambda s: s.space("가", ignore=["nouns"]),
        lambda s: s.space("가", ignore=3),
        lambda s: s.space_many("나는간다"),
        lambda s: s.space_many(["가", 3]),
        lambda s: s.space_many({"가": "나"}),
        lambda s: s.space_many(np.array([["가"]])),
        lambda s: s.space_many(None),
        lambda s: s.unwrap(3),
        lambda s: s.test(None),
    ],
)
def test_a_wrong_type_is_an_input_error(spacer, call):
    with pytest.raises(InputError):
        call(spacer)


ITEMS = st.sampled_from(
    [*SENTENCES, "나는학교에간다", "", " ", "가\r", "둘째\n줄 입니다", "\u0301비가온다"]
)


@settings(max_examples=40)
@given(st.lists(ITEMS | st.sampled_from([None, float("nan")]), max_size=6))
def test_space_many_gives_what_each_text_gets_alone(spacer, items):
    for item, result in zip(items, spacer.space_many(iter(items)), strict=True):
        if isinstance(item, str):
            alone = spacer.space(item)
            assert (result.text, result.edits.tolist()) == (alone.text, alone.edits.tolist())
            assert result.text_with(result.changes) == result.text
        else:
            assert result is None


def test_a_trial_scores_only_what_the_model_decides(spacer):
    alone = spacer.test("나 는 학교에간다")
    padded = spacer.test("네\n나 는 학교에간다\nan English line\n안녕하세요")
    assert padded.f1 == alone.f1 == 0.5
    assert "an English line" in padded.result.text
    with pytest.raises(InputError, match="in the model's language"):
        spacer.test("only English here")
    with pytest.raises(InputError, match="no spaces"):
        spacer.test("나는학교에간다")


def test_influence_agrees_with_the_result_and_is_local(spacer):
    text = "동생이냉장고에있던케이크를몰래먹었다"
    influence = spacer.influence(text, 6)
    assert influence.probability == pytest.approx(spacer.space(text).probabilities[6], abs=0.02)
    assert abs(np.argmax(np.abs(influence.weights)) - influence.position) <= 2


def test_neighbours(spacer):
    found = dict(spacer.neighbours("을", 20))
    assert "를" in found
    assert "을" not in found
    with pytest.raises(InputError, match="doesn't know"):
        spacer.neighbours("🦉")


def test_a_stream_gives_whole_lines_that_join_to_the_whole_result(spacer):
    text = "나는 학교에간다\r\n\n감사 합니다\n" * 5 + "갈수 있다"
    pieces, whole = list(spacer.stream(text, step=12)), spacer.space(text)
    assert len(pieces) > 3 and all(piece.source.endswith("\n") for piece in pieces[:-1])
    joined = Spaced.join(pieces)
    assert (joined.text, joined.source) == (whole.text, text)
    assert joined.edits.tolist() == whole.edits.tolist() != []
    assert pieces[-1].text_with(pieces[-1].changes) == "갈 수 있다"
    assert Spaced.join(spacer.stream("")).text == ""


def test_explains_what_decided_a_gap(spacer):
    result = spacer.space("감사 합니다 www.example.com")
    joined, in_address = spacer.explain(result, 1), spacer.explain(result, 7)
    assert joined.cause is None and joined.kind.space is False
    assert sum(joined.influence.weights) > 0
    assert "addresses" in in_address.cause and in_address.influence is None
    kept = spacer.explain(spacer.space("감사 합니다", keep_spaces=True), 1, keep_spaces=True)
    assert "keep your spaces" in kept.cause
    with pytest.raises(InputError, match="position"):
        spacer.explain(result, len(result))


def test_a_trial_scores_ignored_kinds_too(spacer):
    text = "나는 오늘 학교에 갈 수 없다."
    assert spacer.test(text, ignore=["word", "dependent-noun"]).f1 == spacer.test(text).f1 == 1
