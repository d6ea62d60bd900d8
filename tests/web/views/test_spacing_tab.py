"""The Spacing tab's handlers, without a browser."""

import html
import inspect
import json
import random
import re

import numpy as np
import pytest

from seqdemo.errors import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.files import space_bytes
from seqdemo.web import limits
from seqdemo.web.views import desks, proposals
from seqdemo.web.views.controls import File, controls_in
from seqdemo.web.views.models import Models
from seqdemo.web.views.proposals import PROPOSALS
from seqdemo.web.views.render import error_view, percent
from seqdemo.web.views.review import BLOCK, TILES
from seqdemo.web.views.tabs import proofreading, spacing
from seqdemo.web.views.visitors import Visitor
from tests.helpers import SENTENCES
from tests.proofreader.documents.samples import docx, hwpx, notebook, run, unzipped, xlsx, zipped
from tests.proofreader.test_other_languages import trained
from tests.proofreader.test_terms import BOTH_WAYS

PARAGRAPH = spacing.EXAMPLES[0]
SLIPS = {
    "대학생 입니다.": "대학생입니다.",
    "보러갔습니다.": "보러 갔습니다.",
    "수 밖에": "수밖에",
    "가고싶습니다.": "가고 싶습니다.",
    "감사 합니다.": "감사합니다.",
}
WRONG, RIGHT = "나는학교에간다", "나는 학교에 간다"


@pytest.fixture(scope="module")
def models():
    return Models({})


class Browser:
    """Holds the controls' values and the views' HTML, as the page does."""

    def __init__(self, models):
        self.values = {c.name: c.value for c, _ in controls_in(spacing.tab(models).parts)}
        self.values |= {"models": models, "visitor": Visitor(), "pick": None, "event": "fix"}

    def run(self, handler=spacing.proofread, **values):
        self.values |= values
        names = inspect.signature(handler).parameters
        updates = handler(**{name: self.values[name] for name in names})
        if inspect.isgenerator(updates):
            *self.progress, updates = updates
        self.values |= {name: getattr(new, "value", new) for name, new in updates.items()}
        return updates

    @property
    def review(self):
        return self.values["visitor"].own(desks.Desk).find(self.values["ticket"])

    def at(self, place):
        return {self.review.fingerprint: place}

    def choose(self, answers):
        """By the gaps' indexes. As spacing.js does, this adds to the sheet that it was handed."""
        handed = re.search(r'id="spacing-sheet" value="(.*?)"', self.values["status"])[1]
        sheet = json.loads(html.unescape(handed))["sheet"]
        places = dict(zip(self.review.indexes.tolist(), self.review.places.tolist(), strict=True))
        for index, accept in answers.items():
            sheet["accepted" if accept else "rejected"].append(places[index])
        self.values["choices"] = [*(self.values["choices"] or []), sheet]
        self.run(spacing.show_outcome, chosen=self.at(sheet))

    def page(self, index=0):
        return proposals.page_of(self.review, np.arange(len(self.review.indexes)), index)

    def copy(self):
        result = self.run(spacing.show_outcome, pick=True)["result"]
        self.values["pick"] = None
        return html.unescape(re.search(r'(?s)"whole-text" hidden>(.*?)</div>', result)[1])

    def read(self, view):
        return english(self.values[view])

    @property
    def result(self):
        return english(re.search(r'(?s)<div id="spaced-text".*</div>', self.values["result"])[0])

    @property
    def gaps(self):
        return [int(n) for n in re.findall(r'id="gap-(\d+)"', self.values["changes"])]

    def why(self, index):
        self.run(spacing.show_tiles, tile_place=self.at({"why": index}))
        return english(self.values["tiles"].partition('<div class="why">')[2])


def english(markup):
    markup = re.sub(r'<span class="t" lang="(ko|ja)">.*?</span>', "", markup)
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


@pytest.fixture
def browser(models):
    return Browser(models)


def test_the_first_example_gets_five_fixes_with_reasons(browser):
    browser.run()
    rows = [row for row in browser.page().rows if not row.is_suggestion]
    assert len(rows) == len(SLIPS)
    expected = PARAGRAPH
    for row, (wrong, right) in zip(rows, SLIPS.items(), strict=True):
        expected = expected.replace(wrong, right)
        for part in (f"{wrong}→{right}", row.change.reason, f"article {row.change.article}"):
            assert part in browser.read("changes")
    assert browser.result == expected
    assert browser.values["download"] == File("spaced.txt", expected.encode())
    assert "조사는 앞말에 붙여 씁니다." in browser.values["changes"]


def test_any_choices_give_the_same_text_in_the_box_the_download_and_the_library(browser, spacer):
    rng = random.Random(0)
    lines = ["".join(c + " " * (rng.random() < 0.2) for c in s.replace(" ", "")) for s in SENTENCES]
    text = "\n\n".join(lines * 30) + " 😀<b>&amp;" + lines[0] * 300
    assert len(text) > 2 * BLOCK
    browser.run(text=text)
    spaced = spacer.space(text)
    offered = sorted(spaced.changes + spaced.suggestions, key=lambda change: change.position)
    for _ in range(3):
        answers = [rng.random() < 0.5 for _ in offered]
        browser.choose(dict(zip(browser.review.indexes.tolist(), answers, strict=True)))
        expected = spaced.text_with(c for c, yes in zip(offered, answers, strict=True) if yes)
        assert browser.result == browser.values["download"].content.decode() == expected
    browser.choose(dict.fromkeys(browser.review.indexes.tolist(), False))
    assert browser.result == text


def test_choices_outlive_options_edits_and_the_server_but_never_reach_another_text(browser):
    browser.run(text=PARAGRAPH)
    browser.choose({browser.review.indexes[browser.review.by_default][-1]: False})
    browser.run(ignore=["suffix", "one-word"])
    browser.run(ignore=[], threshold=0.6, text=f"와 주셔서 감사 합니다. {PARAGRAPH}")
    assert browser.result.startswith("와 주셔서 감사합니다. 저는 서울에 사는 대학생입니다.")
    assert browser.result.endswith("읽어 주셔서 감사 합니다.")

    browser.run(text="도와주셔서 감사 합니다.")
    assert browser.result == "도와주셔서 감사합니다."
    browser.choose({})
    browser.run(upload=File("a.txt", PARAGRAPH.encode()))
    assert browser.result.endswith("감사합니다.")
    browser.run(upload=None, text=PARAGRAPH.replace("서울", "부산"), visitor=Visitor())
    assert browser.result.endswith("읽어 주셔서 감사 합니다.")


def test_a_rejection_that_cannot_be_placed_is_named(browser):
    browser.run(text="감사 합니다\n" * 3)
    browser.choose({browser.gaps[1]: False})
    browser.run(text="제목\n" + "감사 합니다\n" * 3)
    assert "You rejected" not in browser.read("status")
    browser.run(text="감사 합니다\n" * 2)
    assert "You rejected a change at “감사 합” earlier." in browser.read("status")


def test_choices_follow_an_edited_document(browser):
    browser.run(upload=File("a.docx", FILES["a.docx"](WRONG)))
    browser.choose({browser.gaps[0]: False})
    browser.run(upload=File("a.docx", docx(f"<w:p>{run('제목')}</w:p><w:p>{run(WRONG)}</w:p>")))
    assert browser.result == "제목\n나는학교에 간다\n"


TABLES = {
    "a.csv": lambda rows: "".join(",".join(row) + "\n" for row in rows).encode(),
    "a.xlsx": xlsx,
    "a.json": lambda rows: json.dumps(
        [dict(zip(rows[0], r, strict=True)) for r in rows[1:]]
    ).encode(),
}


@pytest.mark.parametrize("name", TABLES)
def test_choices_stay_with_their_cell_whichever_columns_are_ticked(browser, name):
    twin = f"{WRONG}." if name == "a.xlsx" else WRONG  # a workbook has one string for equal cells
    browser.run(upload=File(name, TABLES[name]([["가", "나"], [twin, WRONG]])), columns=["나"])
    browser.choose({browser.gaps[0]: False})
    browser.run(columns=["가"])
    assert browser.result.rstrip(".\n") == RIGHT
    browser.choose({browser.gaps[1]: False})
    browser.run(columns=["가", "나"])
    assert browser.result.replace(".", "").splitlines() == ["나는 학교에간다", "나는학교에 간다"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_equal_headers_are_ticked_apart_and_copy_has_every_cell(browser, name):
    rows = [["글", "글", "Text", "text"], [WRONG] * 4, ["1", "", "ok", "x"], ["2", WRONG, "y", "z"]]
    updates = browser.run(upload=File(name, TABLES[name](rows)), columns=["글 (B)", "text"])
    assert [name for name, _ in updates["columns"].choices] == ["글 (A)", "글 (B)", "Text", "text"]
    rows[1][1] = rows[1][3] = rows[3][1] = RIGHT
    assert browser.copy() == "".join("\t".join(row) + "\n" for row in rows)


def test_rows_quote_the_text_as_it_was_typed(browser):
    typed = f"{PARAGRAPH.replace(' ', '')}\n  {PARAGRAPH}\t{WRONG}\n감사 합니다"
    browser.run(text=typed)
    for index in browser.review.indexes:
        for row in browser.page(index).rows:
            quote = row.before + row.typed + row.after
            gap = [a == b for a, b in zip(row.typed, row.proposed, strict=False)].index(False)
            assert gap > 0 and not re.search("[\n\t]", quote)
            assert typed[row.place - len(row.before) - gap :].startswith(quote)


def test_only_a_doubtful_row_gives_its_probability_and_says_of_what(browser):
    browser.run(text=f"{spacing.EXAMPLES[2]}\n그때 큰 일이 났는데 잘못했다 한 번더 보자")
    rows = browser.page().rows
    doubtful = [row for row in rows if row.is_doubtful]
    assert 0 < len(doubtful) == browser.read("changes").count("probability of") < len(rows)
    for change in (row.change for row in doubtful):
        what = "no space" if change.removed else "a space"
        assert f"probability of {what}: {percent(change.confidence)}" in browser.read("changes")


def test_like_changes_are_grouped_and_the_groups_hold_each_once(browser):
    browser.run(text=PARAGRAPH.replace(" ", "") * 3)
    everything, seen = browser.review.indexes.tolist(), set(browser.gaps)
    groups = re.findall(r'id="open-\d+".*?"open": (\d+)', browser.values["changes"])
    assert len(everything) > 73 and len(seen) + len(groups) <= 10
    alone, count = set(seen), len(seen)
    for gap in map(int, groups):
        members = set()
        for at in everything[::10] + everything[-1:]:
            browser.run(spacing.show_changes, list_place=browser.at({"open": gap, "at": at}))
            members |= set(browser.gaps) - alone
        changes = [
            row.change for gap in members for row in browser.page(gap).rows if row.index == gap
        ]
        assert len({(change.kind, change.removed) for change in changes}) == 1
        assert f"{len(members)} ×" in browser.read("changes")
        seen, count = seen | members, count + len(members)
    assert sorted(seen) == everything and count == len(everything)


def test_very_many_changes_are_grouped_without_asking_for_each_kind(browser, monkeypatch):
    monkeypatch.setattr("seqdemo.web.views.review.MAX_SORTED", 20)
    monkeypatch.delattr("seqdemo.web.views.review.kinds_of")
    browser.run(text="\n".join([WRONG] * 15))
    assert "30 ×" in browser.read("changes") and "too many to group" in browser.read("changes")
    browser.run(spacing.show_changes, list_place=browser.at({"open": 1}))
    assert browser.read("changes").count("Separate words") == PROPOSALS


def test_a_place_is_translated_but_a_name_is_not(browser):
    browser.run(upload=File("a.docx", FILES["a.docx"](WRONG)))
    assert "문단 1" in browser.values["changes"]
    browser.run(upload=File("a.xlsx", xlsx([["글"], [WRONG], [WRONG]])), columns=["글"])
    assert "A2 외 1개" in browser.values["changes"]
    table = File("a.json", f'{{"paragraph 1": "{WRONG}"}}'.encode())
    browser.run(upload=table, columns=["paragraph 1"])
    assert "paragraph 1" in browser.read("changes") and "문단" not in browser.values["changes"]


def test_the_pages_hold_every_proposal_once_and_the_tiles_reach_the_end(browser):
    browser.run(text="\n".join([WRONG] * 250 + ["끝입니다"]))
    seen, page = [], browser.page()
    while True:
        seen += [row.index for row in page.rows]
        if "next" not in page.turns:
            break
        page = browser.page(page.turns["next"])
    assert seen == browser.review.indexes.tolist() and len(seen) >= 500
    browser.run(spacing.show_changes, list_place=browser.at({"flat": True}))
    assert browser.gaps == seen[:PROPOSALS]
    browser.run(spacing.show_tiles, tile_place=browser.at({"at": 1753}))
    assert "1,501–1,754 / 1,754" in browser.read("tiles")
    assert browser.values["tiles"].count('id="tile-1') == 1754 % TILES


@pytest.mark.parametrize(
    ("text", "options", "index", "cause"),
    [
        ("주소는 https://example.com/a 입니다", {}, 8, "addresses and paths"),
        ("값은 1,250원입니다", {}, 3, "numbers, foreign words"),
        ("안녕 {이름} 님", {}, 3, "tags, code"),
        ("간다\n온다", {}, 1, "line ends"),
        ("간다   온다", {}, 1, "wide gaps"),
        ("a b", {}, 0, "without Korean"),
        ("감사 합니다", {"keep": True}, 1, "keep your spaces"),
        ("저는 대학생 입니다.", {"ignore": ["particle"]}, 4, "leave this kind"),
        (WRONG, {"words": "학교에간다"}, 4, "word list decided"),
        ("책을 읽어 보세요.", {}, 3, "choice stands"),
    ],
)
def test_why_names_what_decided_and_shows_no_probability(browser, text, options, index, cause):
    browser.run(text=text, **options)
    why = browser.why(index)
    assert cause in why and "%" not in why and "model's answer" not in why


@pytest.mark.parametrize("threshold", [0.05, 0.5, 0.95])
@pytest.mark.parametrize("testing", [False, True])
def test_the_probability_agrees_with_the_outcome(browser, threshold, testing):
    browser.run(text=spacing.EXAMPLES[2], threshold=threshold, testing=testing)
    for index, mark in enumerate(browser.review.spaced.marks()):
        why = browser.review.verdict(index)
        assert why.mark == mark
        assert why.cause or (mark.probability > threshold) == mark.tag


def test_the_bars_speak_for_a_missing_space_too_and_a_choice_is_named(browser):
    browser.run(text="감사 합니다")
    assert sum(browser.review.verdict(1).influence.weights) > 0
    browser.choose({1: False})
    assert "By your choice, the result has a space here." in browser.why(1)


def test_a_test_follows_the_threshold_and_offers_nothing(browser, spacer):
    for threshold in (0.05, 0.95):
        browser.run(testing=True, threshold=threshold)
        assert f"F1 {spacer.test(PARAGRAPH, threshold=threshold).f1:.3f}" in browser.read("result")
        assert browser.values["download"] is None and "Accept" not in browser.read("changes")


def test_a_test_is_of_the_model_whatever_the_options_and_the_word_list_say(browser, spacer):
    options = {"ignore": list(spacing.KIND_NAMES), "confidence": 0.95, "keep": True, "reset": True}
    browser.run(testing=True, words="감사 합니다, 서울에사는", **options)
    assert f"F1 {spacer.test(PARAGRAPH).f1:.3f}" in browser.read("result")


def test_a_test_accounts_for_every_space_and_its_f1_follows_from_the_counts(browser):
    text = '아버지 가방에 들어가신다. "안녕" 하고 (정말) Seoul Station 에서 말했다.\nto be or not'
    browser.run(testing=True, text=text)
    shown = browser.read("result")
    back, extra, missed, kept = (
        int(re.search(rf"{name}: (\d+)", shown)[1])
        for name in ("put back", "too many", "missed", "don't count")
    )
    assert min(back, extra, missed, kept) > 0 and back + missed + kept == text.count(" ")
    assert f"F1 {2 * back / (2 * back + extra + missed):.3f}" in shown


@pytest.mark.parametrize("text", ["아버지 가방에 들어가신다.", "서울 대 학 교   에 간다 오늘"])
def test_a_test_quotes_the_model_as_it_wrote(browser, spacer, text):
    browser.run(testing=True, text=text)
    written, rows = spacer.test(text).result.text, browser.page().rows
    assert browser.result == written and len(rows) > 1
    assert all(row.typed in text and row.proposed in written for row in rows)


SCANNED = "나 는   학  교에  간 다.\n주소는   https://example.com/a  이고 감사    합니다"


def test_any_choices_on_reset_spaces_give_the_librarys_text(browser, spacer):
    browser.run(text=SCANNED, reset=True)
    spaced, rng = spacer.space(SCANNED, reset_spaces=True), random.Random(0)
    assert browser.result == spaced.text and spaced.text.startswith(RIGHT)
    assert f"removed: {spaced.removed}" in browser.read("result")
    offered = sorted(spaced.changes + spaced.suggestions, key=lambda change: change.position)
    for _ in range(10):
        answers = [rng.random() < 0.5 for _ in offered]
        browser.choose(dict(zip(browser.review.indexes.tolist(), answers, strict=True)))
        expected = spaced.text_with(c for c, yes in zip(offered, answers, strict=True) if yes)
        assert browser.result == browser.values["download"].content.decode() == expected
        # Each mark stands just after the character that its gap follows.
        marked = re.findall(r'(.)<mark class="\w+" data-gap="(\d+)"', browser.values["result"])
        assert all("".join(SCANNED.split())[int(gap)] == before for before, gap in marked)


def test_rows_show_a_run_of_spaces_that_goes_or_shrinks(browser):
    browser.run(text="나는" + " " * 30 + "학  교에 간다", reset=True)
    shrinks, goes = browser.page().rows
    assert (shrinks.typed, shrinks.proposed) == ("나는" + " " * 30 + "학  교에", "나는 학  교에")
    assert (goes.typed, goes.proposed) == ("학  교에", "학교에")
    assert "One space is enough" in browser.read("changes")
    browser.choose({shrinks.index: False})
    assert "By your choice" not in browser.why(shrinks.index)


@pytest.mark.parametrize("name", ["a.csv", "a.docx", "a.xlsx", "a.hwpx", "a.json", "a.md"])
def test_spaces_are_reset_in_a_file(browser, name):
    file = File(name, FILES[name]("나는   학  교에 간다"))
    browser.run(upload=file, columns=["글"], reset=True)
    browser.choose({browser.gaps[0]: False})
    written = documents.read(browser.values["download"].content, name, columns=["글"])
    assert "나는   학교에 간다" in written.text and "나는   학교에 간다" in browser.result


def test_spaces_cannot_be_both_kept_and_reset(browser):
    with pytest.raises(InputError, match="not both"):
        browser.run(keep=True, reset=True)


def test_a_terms_spelling_is_chosen_once_for_the_whole_text(browser):
    browser.run(text=BOTH_WAYS, words="김철수, 박")
    assert "매개 변수 2" in browser.read("changes") and "매개변수 1" in browser.read("changes")
    for spelling in "매개변수", "매개 변수":
        browser.run(spacing.choose_term, term=[spelling, True])
        browser.run()
        assert browser.result == re.sub("매개 ?변수", spelling, BOTH_WAYS)
        assert browser.values["words"] == f"김철수\n박\n{spelling}"
    browser.run(spacing.choose_term, term=["매개 변수", False])
    browser.run()
    assert browser.result == BOTH_WAYS
    assert browser.run(spacing.choose_term, term={"junk": 1}) == {}


def test_the_row_at_which_a_ticked_column_ends_is_named(browser):
    table = f"번호,글\n1,{WRONG}\n\n순위,이름\n1,{WRONG}\n"
    browser.run(upload=File("a.csv", table.encode()), columns=["글"])
    assert re.search("순위, 이름 line 4 .*header of another table", browser.read("status"))


def test_unwrapping(browser):
    text = "지난 주말에는 친구와 함께 서울에서 영화를 보러 갔습\n니다."
    browser.run(text=text, unwrap=True)
    assert browser.result == text.replace("\n", "")
    browser.run(upload=File("a.txt", text.encode("cp949")))
    assert browser.values["download"].content == text.replace("\n", "").encode("cp949")
    browser.run(upload=File("a.md", text.encode()))
    assert "only in plain text" in browser.read("status")


FILES = {
    "글.TXT": lambda text: f"{text}\r\n".encode("cp949"),
    "a.csv": lambda text: f"\ufeff이름,글\r\n{WRONG},{text}\r\n".encode(),
    "a.json": lambda text: f'{{"이름": "{WRONG}", "글": "{text}"}}'.encode(),
    "a.md": lambda text: f"# {text}\n\n`{WRONG}`\n".encode(),
    "a.mdx": lambda text: f'<A b="{WRONG}">\n  {text}\n</A>'.encode(),
    "a.ipynb": lambda text: notebook(text).encode(),
    "a.po": lambda text: f'msgid "{WRONG}"\nmsgstr "{text}"'.encode(),
    "a.html": lambda text: f'<p title="{WRONG}">{text}</p>'.encode(),
    "a.srt": lambda text: f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n".encode(),
    "a.docx": lambda text: docx(f"<w:p>{run(text)}</w:p>"),
    "a.xlsx": lambda text: xlsx([["이름", "글"], ["김", text]]),
    "a.hwpx": lambda text: hwpx(f"<hp:p><hp:run><hp:t>{text}</hp:t></hp:run></hp:p>"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_comes_back_under_its_name_with_the_choices_made(browser, name):
    def content(data):
        return unzipped(data) if data.startswith(b"PK") else data

    browser.run(upload=File(name, FILES[name](WRONG)), columns=["글", "of an earlier file"])
    assert browser.values["download"].name == name
    assert content(browser.values["download"].content) == content(FILES[name](RIGHT))
    browser.choose({browser.gaps[0]: False})
    assert content(browser.values["download"].content) == content(FILES[name]("나는학교에 간다"))


def test_a_table_waits_for_a_column_and_keeps_them_on_offer_after_a_refusal(browser):
    table = File("a.csv", f"짧은,긴\n{WRONG},가\n".encode() + f"가,{'나' * 1000}\n".encode() * 1001)
    updates = browser.run(upload=table)
    assert [name for name, _ in updates["columns"].choices] == ["짧은", "긴"]
    assert updates["download"] is None and "Tick the columns" in browser.read("status")
    updates = browser.run(columns=["긴"])
    assert "too long" in browser.read("status") and 'data-offers="columns"' in updates["status"]


@pytest.mark.parametrize("language", ["en", "ko", "ja"])
def test_the_page_and_the_command_word_a_comment_alike(browser, spacer, language):
    def comments(data):
        return re.findall(r"<w:t\b.*?>(.*?)</w:t>", unzipped(data)["word/comments.xml"].decode())

    old = FILES["a.docx"](PARAGRAPH)
    browser.run(upload=File("a.docx", old), track=True, language=language)
    new = space_bytes(spacer, old, "a.docx", track_changes=True, language=language).data
    assert comments(browser.values["download"].content) == comments(new) != []


def test_tracked_changes_follow_the_choices_and_the_language(browser):
    browser.run(upload=File("a.docx", FILES["a.docx"](PARAGRAPH)), track=True, language="ko")
    changes = browser.review.indexes[browser.review.by_default]
    browser.choose({changes[0]: False})
    parts = unzipped(browser.values["download"].content)
    body, comments = parts["word/document.xml"].decode(), parts["word/comments.xml"].decode()
    assert (body.count("<w:ins "), body.count("<w:del ")) == (2, 2)
    assert comments.count("조사는 앞말에 붙여 씁니다.") == 1 and "제41항" in comments
    browser.run(upload=File("a.txt", WRONG.encode()))
    assert browser.values["download"].content == RIGHT.encode()


def test_a_linked_heading_is_left_and_named(browser):
    file = File("a.md", f"# {WRONG} <i>\n\n[a](#{WRONG.replace(' ', '-')})".encode())
    status = browser.run(upload=file)["status"]
    assert browser.gaps == [] and browser.values["download"] == file
    assert f"{WRONG} &lt;i&gt;" in status and "<i>" not in status
    assert "A link points to this heading" in browser.read("status")


def test_a_change_that_the_file_cannot_take_is_not_offered(browser):
    file = File("a.json", '{"글": "감사\\u0020합니다", "b": 1}'.encode())
    browser.run(upload=file, columns=["글"])
    assert browser.gaps == [] and browser.values["download"] == file
    text = "이것은 **(중요)** 입니다\n"
    browser.run(upload=File("a.md", text.encode()))
    assert documents.read(browser.values["download"].content, "a.md").text[1:] == browser.result


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("line.txt", lambda: ("가 " + "ab cd " * 1_600_000).encode(), "too long"),
        ("line.md", lambda: ("가 " + "*a* " * 2_000_000).encode(), "too long"),
        (
            "big.docx",
            lambda: zipped({"a.xml": bytes(limits.MAX_UNPACKED_MB * 10**6 + 1)}),
            "unpacks",
        ),
        ("long.docx", lambda: FILES["a.docx"]("가" * (limits.MAX_TEXT + 1)), "too long"),
        ("wide.csv", lambda: ",".join(map(str, range(501))).encode(), "501 columns"),
        ("empty.txt", lambda: b"", "holds no text"),
        ("a.hwp", lambda: b"x", "HWPX"),
        ("a.docx", lambda: b"x", "a.docx"),
    ],
)
def test_refusals(browser, name, content, cause):
    try:
        assert browser.run(upload=File(name, content()), columns=["earlier"])["download"] is None
        shown = browser.read("status")
    except InputError as error:  # the page shows it in the same place
        shown = str(error)
    assert cause in shown


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pdf", b"x"),
        ("a.txt", "가나다라\n".encode() * 9 + b"\xff"),
        ("a.html", '<meta charset="euc-kr">가나다'.encode()),
        ("a.docx", b"x"),
        ("a.docx", docx("<w:p></w:r>")),
        ("a.json", b'{"a" 1}'),
        ("a.csv", b'a,b\n"c"d,e'),
        ("a.srt", "가\n".encode()),
    ],
)
def test_a_refusal_names_no_flag_and_is_translated_whole(browser, name, content):
    try:
        shown = browser.run(upload=File(name, content))["status"]
    except InputError as error:
        shown = error_view(error)
    assert 'role="alert"' in shown and "--" not in shown
    for translated in re.findall(r'lang="(?:ko|ja)">(.*?)</span>', shown):
        assert not re.search("[a-z]{2}", re.sub(r"[\w/]*\.[a-z]+", "", translated)), translated


def test_a_long_text_is_spaced_in_steps_with_the_same_result(browser, monkeypatch):
    text = f"{WRONG}\r\n\n 감사 합니다 \n" * 10 + WRONG
    browser.run(text=text)
    whole = browser.values["download"], browser.gaps
    assert browser.progress == []
    monkeypatch.setattr(proofreading, "PROGRESS_STEP", 30)
    browser.run()
    assert len(browser.progress) > 3 and "0% done" in browser.progress[0]["status"]
    assert (browser.values["download"], browser.gaps) == whole


def test_a_word_list_takes_semicolons_and_is_never_ignored_in_silence(browser):
    browser.run(text=WRONG, words="김철수; 학교에간다")
    assert browser.result == "나는 학교에간다" and "word list" not in browser.read("status")
    browser.run(words="김철수 / 학교에간다")
    assert "Your word list decided no gap in this text. Its entries: 1" in browser.read("status")


def test_a_word_file_adds_to_the_list_once(browser):
    file = File("names.txt", "이영희\r\n김철수\r\n".encode("utf-16"))
    for _ in range(2):
        browser.run(
            spacing.add_words, words=browser.values["words"] or "김철수, 박", words_file=file
        )
        assert browser.values["words"] == "김철수, 박\n이영희"


def test_a_review_that_was_dropped_is_made_again(models, monkeypatch):
    monkeypatch.setattr(desks, "MAX_BYTES", 1)
    first, second = Browser(models), Browser(models)
    first.run()
    second.run()
    assert first.review is None and second.review is not None
    assert list(first.run(spacing.show_outcome)) == ["lost"]
    assert list(first.run(spacing.show_outcome, ticket=second.values["ticket"])) == ["lost"]
    second.values["visitor"].own(desks.Desk).close()
    assert second.review is None


@pytest.mark.parametrize("junk", [7, [], {"²": True, "9" * 5000: True, "at": "1", "why": 10**30}])
def test_junk_in_a_link_is_ignored(browser, junk):
    browser.run(text=WRONG)
    sheet = {"name": "", "text": "가", "accepted": [junk, -1, 10**30], "rejected": [7]}
    for stored in (junk, browser.at(junk), [junk, sheet], browser.at({"rejected": junk})):
        browser.run(choices=stored, chosen=stored, list_place=stored, tile_place=stored)
        assert browser.result == RIGHT


def test_a_text_without_korean_is_not_called_correct(browser):
    browser.run(text="tobeornottobe")
    assert browser.read("changes").strip() == "This model is for Korean, and the text has none."


class TestAnEnglishSpacer:
    @pytest.fixture(scope="class")
    @classmethod
    def models(cls, tmp_path_factory):
        spacer = trained(tmp_path_factory.mktemp("english"), starter="english", steps=60)
        return Models({"spacing": [spacer.folder]})

    def test_it_opens_on_its_own_language_and_gives_no_korean_reason(self, browser, models):
        assert browser.values["text"] == "tobeornottobe"
        browser.run(reset=True)
        assert browser.result == models.spacers.get().space("tobeornottobe", reset_spaces=True).text
        assert "A space is missing" in browser.read("changes")
        browser.run(spacing.show_neighbours)
        shown = [browser.read(view) for view in ("changes", "neighbours", "status")]
        for control, _ in controls_in(spacing.tab(models).parts):
            shown += [control.label, english(getattr(control, "html", ""))]
        assert not re.search("Korean text|[가-힣]|which rule", "".join([*shown, browser.why(1)]))

    @pytest.mark.parametrize(
        ("values", "cause"),
        [
            ({"text": "to be ornot to be"}, "tick “Ignore my spaces”"),
            ({"text": WRONG}, "Is it in the model's language?"),
            ({"upload": File("a.csv", b"a,b\ntobeornottobe,1")}, "only Korean is read"),
        ],
    )
    def test_it_says_why_it_changes_nothing(self, browser, values, cause):
        try:
            browser.run(**values)
            shown = browser.read("status") + browser.read("changes")
        except InputError as error:
            shown = str(error)
        assert cause in shown and "nothing to change" not in shown
