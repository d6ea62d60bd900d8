"""A choice follows its gap through an edit, and never lands on another."""

import random
from itertools import chain

import pytest

from seqdemo.web.views.choices import Sheet
from tests.helpers import SENTENCES


def carried(old, new):
    """`new` with a | at each gap that gets the choice of a | in `old`."""
    places = [at - n for n, at in enumerate(i for i, c in enumerate(old) if c == "|")]
    sheet = Sheet("", old.replace("|", ""), rejected=frozenset(places))
    text = new.replace("|", "")
    found = Sheet("", text).with_choices([sheet.as_json()]).rejected
    return "".join("|" * (at in found) + character for at, character in enumerate(text))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("나는|학교에간다", "어제 나는|학교에간다 😀"),
        ("나는학교에|간다", "너는 학교에|간다"),
        ("읽어 주셔서 감사| 합니다", "늘 읽어 주셔서 감사| 합니다!"),
        # The same slip twice: one goes, or a third comes.
        ("감사| 합니다 하나\n감사 합니다 둘", "감사 합니다 둘"),
        ("감사 합니다 하나\n감사| 합니다 둘", "감사| 합니다 둘"),
        ("또 감사 합니다. 늘 감사| 합니다.", "참 감사 합니다. 또 감사 합니다. 늘 감사| 합니다."),
        ("첫째 글|입니다. 둘째는 더|긴 글입니다.", "둘째는 더|긴 글입니다. 첫째 글|입니다."),
        ("영화를 보러|갔습\n니다 그리고|밥을", "영화를 보러|갔습니다 그리고|밥을"),
        ("나는|간다\n나는간다\n나는|간다", "제목\n나는|간다\n나는간다\n나는|간다"),
        ("나는|간다\n나는간다\n나는|간다", "나는|간다\n너도온다\n나는|간다"),
        # No full stop says where the sentence beside it began.
        (f"{SENTENCES[4][:-1]} 귤이 정말 달아서 다|먹었다", "귤이 정말 달아서 다|먹었다"),
        tuple(f"{SENTENCES[0][:-1]}|ㅎㅎ {SENTENCES[n][:-1]}" for n in (2, 4)),
        # The gap itself was edited.
        ("나는|학교에간다", "나는 학교에간다"),
        ("오늘도 나는|학교에간다", "오늘도 나는회사에간다"),
        # Which of the equal lines has gone?
        ("나는간다\n나는|간다\n나는간다", "나는간다\n나는간다"),
        # Another text.
        ("어제는 비가 많이 와서 집에 있었어요 읽어 주셔서 감사| 합니다", "도와주셔서 감사 합니다"),
        ("나는|간다", " "),
    ],
)
def test_an_edit(old, new):
    assert carried(old, new) == new


def test_many_edits_between_the_choices():
    rng = random.Random(0)
    words = " ".join(SENTENCES).split()
    for _ in range(50):
        kept = [" ".join(rng.choices(words, k=12)) for _ in range(10)]
        kept = [f"{text[:20].rstrip()}|{text[len(text[:20].rstrip()) :]}" for text in kept]
        old, new = (
            "".join(text + rng.choice(["", " ", ". ", "\n", " 새로 넣은 말 "]) for text in order)
            for order in (kept, rng.sample(kept, 8))
        )
        assert carried(old, new) == new


def with_choice(rng, sentence):
    """With a | at any gap inside it, be that right at its start or end."""
    at = rng.choice([at for at in range(1, len(sentence)) if sentence[at - 1] != " "])
    return f"{sentence[:at]}|{sentence[at:]}"


def edited(rng, sentence):
    """Rewritten, cut, added to or deleted. No new sentence is one that the text has."""
    words, other = sentence[:-1].split(), rng.choice(SENTENCES)[:-1].split()
    at = rng.randrange(len(words) + 1)
    words = rng.choice([other * 2, words[:at], words[at:], words[:at] + other + words[at:], []])
    ending = rng.choice([".", "?", "!", "…", '."', "?!", ".)"])
    return " ".join(words) + str(rng.randrange(10**6)) + ending if words else ""


@pytest.mark.parametrize("between", [" ", "", "\n"])
def test_no_edit_of_other_sentences_moves_or_loses_a_choice(between):
    rng = random.Random(0)
    for _ in range(100):
        # Some stand several times, each time with a choice of its own.
        chosen = [with_choice(rng, rng.choice(["안 돼!", *SENTENCES[:3]])) for _ in range(3)]
        others = [edited(rng, rng.choice(SENTENCES)) for _ in range(4)]
        first = [*chain.from_iterable(zip(others, [*chosen, ""], strict=True))]
        now = first.copy()
        for _ in range(4):
            at = rng.randrange(0, len(now), 2)
            now[at] = edited(rng, now[at])
            assert carried(between.join(first), between.join(now)) == between.join(now)


def test_the_latest_sheet_with_a_gap_decides():
    first, second = "첫째 글입니다.", "둘째 글이에요."
    earlier = Sheet("", first + second, rejected=frozenset([4, len(first) + 4]))
    undone = Sheet("", first)
    found = Sheet("", second + first).with_choices([earlier.as_json(), undone.as_json()])
    assert found.rejected == {4}
