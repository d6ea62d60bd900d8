"""A small spacer learns in NumPy, as on the static site, and then spaces its own language."""

import random
import unicodedata

import pytest

from seqdemo import InputError, Spacer, starter
from seqdemo.models.spacing.spaced_text import check_text, split_short_text
from seqdemo.models.spacing.tags import Comparison, marks, respaced
from seqdemo.proofreader.deciding import judge
from seqdemo.proofreader.files import space_bytes
from seqdemo.proofreader.scoring import score_text
from seqdemo.store.save import save_model
from seqdemo.tasks import task_named
from seqdemo.training import numpy_loop
from seqdemo.training.adam import Adam
from seqdemo.training.monitor import Monitor, Watcher
from tests.helpers import SENTENCES, korean_corpus, run

LINE = "the king is not in the house"
BARE = LINE.replace(" ", "")
WORDS = {
    "russian": "мой край зимой ёлка стоит под окном и дети поют новую песню",
    "vietnamese": unicodedata.normalize("NFD", "tôi thích học tiếng việt mỗi ngày ở nhà với mẹ"),
    # Every word has the same consonants, so only the vowel signs tell where one ends.
    "hindi": "कमी किमा कमिकी कुमकमा किकुमे ककमो",
}


def prepared(folder, text=None, **options):
    if text is not None:
        (folder / "text.txt").write_text(text, "utf-8")
        options["corpus"] = [folder / "text.txt"]
    make, plan = task_named("spacing").prepare({"recipe": "small", "out": folder / "m"} | options)
    return make(), plan


def trained(folder, text=None, **options):
    recipe, plan = prepared(folder, text, validations=1, **options)
    recipe.begin(plan.starting_rng())
    monitor = Monitor(recipe, plan, Watcher(), measure=lambda *it: numpy_loop.measure(recipe, it))
    list(numpy_loop.learn(recipe, Adam(recipe.get_weights(), plan.weight_decay), plan, monitor))
    save_model(plan.out, history=monitor.conclude("NumPy"), **recipe.parts())
    return Spacer.load(plan.out)


def sentences(language, count, seed=0):
    rng = random.Random(seed)
    return [" ".join(rng.choices(WORDS[language].split(), k=9)) + "." for _ in range(count)]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("english"), starter="english")


@pytest.fixture
def no_judge(monkeypatch):
    monkeypatch.setattr(judge.Judge, "_read", lambda *_: pytest.fail("the judge was asked"))


def test_it_learns_english_and_says_so(english):
    history = english.folder.history()
    first, *_, last = history.curve
    assert first.f1 < 0.88 < last.f1
    assert last.sample.splitlines() == [respaced(line) for line in last.tagged]
    assert [line.line for line in first.tagged] == [line.line for line in last.tagged]
    assert "\nlanguage: en\n" in (english.folder.path / "README.md").read_text("utf-8")


def test_it_spaces_unspaced_lines_without_the_judge(english, no_judge):
    # The play has "or" only 14 times, so some runs miss a space beside it.
    assert Comparison.of("to be or not to be", english.space("tobeornottobe").text).f1 > 0.85
    result = english.space(f"{BARE}\nHe came in to thehall.")
    assert result.text == f"{LINE}\nHe came in to thehall."
    assert [change.kind for change in result.changes] == [None] * 6
    assert english.explain(result, 2).influence.probability > 0.9
    assert "has spaces already" in english.explain(result, 26).cause
    assert english.space(result.text).text == result.text
    assert english.space("theking  isnot i n the house", reset_spaces=True).text == LINE
    assert english.space(BARE, words=["notin"]).text == "the king is notin the house"
    assert english.space(BARE, min_confidence=1).added < 6
    assert english.test("I will not go to the sea with you.").f1 == 1
    assert score_text(english, ["I will not go to the sea."]).needless_changes == 0
    wrapped = "The tide came in, and now the tide goes to\nmorrow, and there is no sail upon it."
    assert english.unwrap(wrapped) == wrapped.replace("\n", " ")


@pytest.mark.parametrize("reset", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        *("https://tobeornottobe.org/thekingisdead", "tobeornottobe@example.org", "`tobeornot`"),
        *("tobeornottobe.txt", "/tobeornot/tobe", "print(tobeornottobe)", "to_beornottobe=1"),
        *("getTheKingAndTheQueen", "--tobeornottobe", "{tobeornottobe}", "1,250,000.50"),
        "나는 학교에간다,너는집에간다",
    ],
)
def test_addresses_code_and_other_scripts_stay(english, line, reset):
    assert english.space(line, reset_spaces=reset).text == line


def test_the_command_says_which_lines_it_leaves_alone(english):
    command, typed = ("seqdemo", "space", "--model", english.folder.path), b"theking isnot\n"
    done = run(*command, stdin=typed)
    assert done.stdout == typed.decode() and "may be one word, stay unless" in done.stderr
    done = run(*command, "--reset-spaces", stdin=typed)
    assert (done.stdout, done.stderr) == ("the king is not\n", "")


def test_a_heading_stays_whole_and_a_document_keeps_its_code(english):
    text = f"# Introduction\n\n{BARE}\n\n```\n{BARE}\n```\n"
    spaced = space_bytes(english, text.encode(), "a.md").data.decode()
    assert spaced == text.replace(BARE, LINE, 1)
    with pytest.raises(InputError, match="only Korean is read"):
        space_bytes(english, b'["tobeornottobe"]', "a.json", all_columns=True)


@pytest.mark.parametrize("language", WORDS)
def test_one_long_paragraph_in_any_script_is_enough(language, tmp_path, no_judge):
    spacer = trained(tmp_path, " ".join(sentences(language, 100)), steps=60, ngrams=False)
    assert spacer.folder.history().language == "und"
    right = "\n".join(sentences(language, 10, seed=1))
    result = spacer.space(right.replace(" ", ""))
    assert result.text.replace(" ", "") == right.replace(" ", "")
    assert Comparison.of(right, result.text).f1 > 0.95
    assert spacer.influence(result.source, 3).probability == pytest.approx(
        result.marks()[3].unaided, abs=0.05
    )
    tagged = spacer.folder.history().curve[-1].tagged[0]
    assert "".join(it.character + " " * it.should for it in marks(tagged)) == tagged.line
    assert not any(unicodedata.category(it.character[0]).startswith("M") for it in marks(tagged))


def test_a_tiny_korean_spacer_works_beside_the_judge(tmp_path):
    spacer = trained(tmp_path, starter="korean", steps=150)
    assert spacer.folder.history().curve[-1].f1 > 0.88
    result = spacer.space("나는 학교 에 간다. tobeornottobe")
    assert result.text == "나는 학교에 간다. tobeornottobe"
    assert result.changes[0].kind == "particle"


@pytest.mark.parametrize("file", [starter.KOREAN, starter.PLAY])
def test_no_held_out_sentence_is_trained_on(file):
    parts = split_short_text(starter.read(file) * 2)
    training, held_out = ({it.replace(" ", "") for it in part.some_lines(10**6)} for part in parts)
    assert len(held_out) > 100 and not training & held_out


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "too small"), ("One line, again.\n" * 999, "too small"), (None, "no spaces")],
)
def test_an_unfit_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        check_text(korean_corpus().replace(" ", "") if text is None else text)


def test_a_project_is_korean_unless_it_has_next_to_none(tmp_path):
    play = starter.read(starter.PLAY)

    def language(text, **options):
        return prepared(tmp_path, text, recipe="spacing", **options)[0].settings.language

    assert language(play + korean_corpus(60)) == "ko"
    assert language(play + SENTENCES[0]) == "und"
    assert language(play + korean_corpus(60), language="en") == "en"
