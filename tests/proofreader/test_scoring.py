import unicodedata
from types import SimpleNamespace

import pytest

from seqdemo import InputError
from seqdemo.models.spacing.tags import Comparison
from seqdemo.proofreader.scoring import (
    Pair,
    PairScore,
    TextScore,
    holds_pairs,
    read_pairs,
    score_pairs,
    score_text,
)
from tests.helpers import SENTENCES, assert_refused, run

PAIRS = [Pair("나는학교에 간다", "나는 학교에 간다"), Pair("비 가 온다", "비가 온다")]
TSV = "".join(f"{typed}\t{corrected}\n" for typed, corrected in PAIRS)


class StandIn:
    """Has one habit that is right and one that is wrong, and never sees 비 가."""

    def space(self, text):
        return SimpleNamespace(text=text.replace("는학", "는 학").replace("간다", "간 다"))

    def test(self, text):
        if "못 쓰는 줄" in text:
            raise InputError("This can't serve as a test.")
        guesses = self.space(text.replace(" ", "")).text
        lines = map(Comparison.of, text.splitlines(), guesses.splitlines())
        return SimpleNamespace(lines=tuple(lines))


def score(file, *options, model="spacing"):
    return run("seqdemo", "score", file, "--model", model, *options)


@pytest.mark.parametrize("copies", [1, 1_500])
def test_counts_slips_and_wrong_changes(copies):
    result = score_pairs(lambda text: StandIn().space(text).text, PAIRS * copies)
    assert result == PairScore(2 * copies, slips=2 * copies, found=copies, changes=2 * copies)
    assert result.wrong == copies


def test_counts_restored_spaces_and_needless_changes():
    result = score_text(StandIn(), [corrected for _, corrected in PAIRS])
    assert result == TextScore(2, 5, spaces=3, restored=1, misplaced=1, needless_changes=1)
    assert result.f1 == pytest.approx(0.4)
    assert result.needless_per_1000_words == 200


def test_a_line_that_cannot_be_a_test_costs_only_itself():
    lines = [corrected for _, corrected in PAIRS]
    result = score_text(StandIn(), [*lines, "못 쓰는 줄", *lines])
    assert (result.spaces, result.restored, result.misplaced) == (6, 2, 2)


@pytest.mark.parametrize(
    "text",
    [
        TSV.replace("\n", "\r\n\r\n"),
        TSV.replace("\n", "\t\r"),
        TSV.replace(" ", "\u00a0"),
        unicodedata.normalize("NFD", TSV),
        "원문\t수정\n" + TSV,
        TSV.replace("비 가 온다", '"비 가 온다"'),
    ],
)
def test_reads_pairs_as_people_save_them(text):
    assert holds_pairs(text)
    assert read_pairs(text, "a.tsv") == PAIRS


def test_the_command_scores_pairs_in_a_text_file_too(spacer, tmp_path):
    (tmp_path / "pairs.txt").write_bytes(TSV.encode("utf-16"))
    expected = score_pairs(spacer.space, PAIRS)
    output = score(tmp_path / "pairs.txt").stdout
    assert f"slips found: {expected.found} of 2 (" in output
    assert f"wrong changes: {expected.wrong} of {expected.changes}" in output


def test_the_command_scores_the_same_prose_alike_in_any_format(spacer, tmp_path):
    (tmp_path / "a.md").write_text("- " + "\n- ".join(SENTENCES) + "\n\n```\n코 드\n```", "utf-8")
    (tmp_path / "a.tsv").write_text("id\t글\n1\t" + "\n1\t".join(SENTENCES), "utf-8")
    output = score(tmp_path / "a.md").stdout
    assert f"F1 {score_text(spacer, SENTENCES).f1:.4f}" in output
    assert output == score(tmp_path / "a.tsv", "--column", "글").stdout


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("a.tsv", TSV + "\n비가 왔다\t비가 온다", [], "line 4: the two texts differ in more than"),
        ("a.tsv", TSV + "비가 온다", [], "line 3: a pair is"),
        ("a.tsv", "\n", [], "has no pairs"),
        ("a.txt", "Only English here.", [], "no Korean prose with spaces"),
        ("a.txt", "나는학교에간다", [], "no Korean prose with spaces"),
        ("a.csv", "id,글\n1,비가 온다", [], "--column"),
        ("a.md", "비가 온다", ["--column", "글"], "has no columns"),
        ("a.txt", "비가 온다", ["--model", "addition"], "not for 'text' or 'spacing'"),
        ("a.tsv", TSV, ["--model", "shakespeare-char", "--all-columns"], "the whole file"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, name, text, options, cause):
    (tmp_path / name).write_text(text, "utf-8")
    assert_refused(score(tmp_path / name, *options), cause)
