import random
import re
import unicodedata

from seqdemo.models.spacing.spaced_text import is_held_out
from tests.helpers import assert_refused, run
from train.news import anonymous, surname_lines, with_surnames


def has_final_consonant(syllable):
    return len(unicodedata.normalize("NFD", syllable)) == 3


def test_a_surname_stands_for_the_name_and_the_particle_still_fits():
    rng = random.Random(0)
    lines = {with_surnames("홍길동 전 장관은 성춘향 대표를 만났다", rng) for _ in range(50)}
    assert len(lines) > 25
    for line in lines:
        last_syllables = re.fullmatch(r"\w 전 \w*(\w)은 \w \w*(\w)를 만났다", line).groups()
        assert list(map(has_final_consonant, last_syllables)) == [True, False]


def test_an_anonymous_name_keeps_its_form_of_address_apart():
    rng = random.Random(0)
    lines = {anonymous("홍길동 전 장관은 성춘향 대표를 만났다", rng) for _ in range(50)}
    name = r"\w( 모)?(\(\d+(·여)?\))?"
    assert len(lines) > 25
    assert all(re.fullmatch(f"{name} [군양]은 {name} 씨를 만났다", line) for line in lines)


def test_a_word_that_only_looks_like_a_name_stays():
    line = "이번의 감독 교체와 민주당 의원의 말"
    assert with_surnames(line, random.Random(0)) == line


def test_no_held_out_line_is_rewritten_for_training(tmp_path):
    lines = [f"홍길동 장관은 {n}번 말했다" for n in range(500)]
    (tmp_path / "corpus.txt").write_text("\n".join(lines), "utf-8")
    rewritten = {line.split()[-2] for line in surname_lines([tmp_path / "corpus.txt"])}
    held_out = {line.split()[2] for line in lines if is_held_out(line)}
    assert held_out
    assert rewritten
    assert not rewritten & held_out


def test_picks_the_lines_that_read_like_the_news_and_replaces_nothing(tmp_path):
    report, tale = "경찰은 사고 원인을 조사하고 있다고 밝혔다.", "옛날 옛적에 토끼가 살았어요."
    (tmp_path / "corpus.txt").write_text(f"{tale}\n" * 20 + f"{report}\n", "utf-8")
    (tmp_path / "news.txt").write_text("검찰은 화재 원인을 조사하고 있다고 밝혔다.\n" * 5, "cp949")
    options = ["--corpus", tmp_path / "corpus.txt", "--like", tmp_path / "news.txt"]
    done = run("train.news", *options, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out" / "news_like.txt").read_text("utf-8") == f"{report}\n"
    assert_refused(run("train.news", *options, "--out", tmp_path / "out"), "exists already")
