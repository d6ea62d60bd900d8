import pytest
from playwright.sync_api import expect

from seqdemo.web.views.tabs.spacing import EXAMPLES
from tests.helpers import SENTENCES
from tests.proofreader.documents.samples import docx, run, unzipped
from tests.web.browser.spacing_steps import (
    HALF,
    RIGHT,
    WRONG,
    afresh,
    box,
    changes,
    copied,
    downloaded,
    fix,
    reject,
    result,
)
from tests.web.browser.steps import HOSTILE, download, follow, press, settle, upload
from tests.web.browser.visitor import shared_page

TABLE = f"이름,글\r\n{WRONG},{WRONG}\r\n"
ONLY_THE_LAST = EXAMPLES[0].replace("감사 합", "감사합")


@pytest.fixture
def page(page):
    return afresh(page, "spacing?options=true&lab=true")


def test_the_first_example_lists_its_changes_with_reasons(page):
    expect(changes(page).locator("ins")).to_have_text(
        ["대학생입니다.", "보러 갔습니다.", "수밖에", "가고 싶습니다.", "감사합니다."]
    )
    reason = "A particle joins the word before it."
    expect(changes(page).first).to_contain_text(reason, use_inner_text=True)
    expect(page.get_by_role("region", name="Result")).to_contain_text("수밖에")


def test_a_headword_is_given_as_the_reason(page):
    fix(page, "우리는 그 동안 잘 지냈다.")
    reason = "The dictionary has 그동안 as one word."
    expect(page.locator(".proposal").first).to_contain_text(reason, use_inner_text=True)


def test_copy_waits_for_the_latest_choice_even_on_plain_http(page):
    page.evaluate("""() => {
        window.clipboard = navigator.clipboard;
        Object.defineProperty(navigator, "clipboard", { value: undefined, configurable: true });
    }""")
    press(page, "Reject all")
    press(page, "Undo my choices")
    changes(page).first.locator("[data-accept=false]").dblclick()
    text = copied(page)
    assert "대학생 입니다" in text and "보러 갔습니다" in text
    assert result(page).text_content() == text == downloaded(page).decode()


def test_a_key_accepts_one_change_after_all_were_rejected(page):
    press(page, "Reject all")
    expect(result(page)).to_have_text(EXAMPLES[0])
    changes(page).last.focus()
    page.keyboard.press("a")
    expect(result(page)).to_have_text(ONLY_THE_LAST)


def test_enter_says_why_and_keeps_the_focus(page):
    reject(page, 0)
    settle(page)
    row = changes(page).first
    row.focus()
    page.keyboard.press("Enter")
    expect(row.locator(".why")).to_be_in_viewport(ratio=1)
    expect(row.locator(".why")).to_contain_text("result has a space", use_inner_text=True)
    expect(row).to_be_focused()


def test_choices_are_drawn_again_after_a_reload(page):
    press(page, "Reject all")
    changes(page).last.locator("[data-accept=true]").click()
    expect(result(page)).to_have_text(ONLY_THE_LAST)
    page.reload()
    expect(result(page)).to_have_text(ONLY_THE_LAST)
    expect(changes(page).locator("[data-accept=false][aria-pressed=true]")).to_have_count(4)


def test_an_edit_withdraws_the_download_until_the_text_is_fixed_again(page):
    box(page).fill(WRONG)
    expect(page.locator("#spacing-download a")).to_be_hidden()
    expect(page.locator(".edited")).to_be_visible()
    press(page, "Fix the spaces")
    expect(result(page)).to_have_text(RIGHT)
    expect(page.locator(".edited")).to_be_hidden()


def test_a_short_line_is_spaced(page):
    fix(page, "엄마사랑해")
    expect(result(page)).to_have_text("엄마 사랑해")


def test_a_test_takes_a_short_line_for_unspaced(page):
    fix(page, "엄마 사랑해", "Test the model")
    expect(page.locator(".score")).to_have_text("F1 1.000")


def test_an_ignored_kind_applies_at_once(page):
    page.get_by_label("Particle").check()
    expect(result(page)).to_contain_text("대학생 입니다")


def test_a_test_follows_the_threshold_and_has_no_download(page, spacer):
    press(page, "Test the model")
    page.locator("#spacing-threshold input[type=number]").fill("0.95")
    f1 = spacer.test(EXAMPLES[0], threshold=0.95).f1
    expect(page.locator(".score")).to_have_text(f"F1 {f1:.3f}")
    expect(page.locator("#spacing-download a")).to_have_count(0)


def test_fixing_ends_a_test(page):
    press(page, "Test the model")
    expect(page.locator(".score")).to_be_visible()
    fix(page, "나는 학 교에간다")
    expect(result(page)).to_have_text(RIGHT)
    expect(page.locator(".score")).to_have_count(0)


def test_typed_spaces_can_be_kept(page):
    fix(page, "나는 학 교에간다")
    page.get_by_label("Keep my spaces").check()
    expect(result(page)).to_have_text("나는 학 교에 간다")


def test_a_word_file_adds_to_the_list_which_then_applies(page):
    fix(page, WRONG)
    page.locator("#spacing-words textarea").fill("김철수, 이영희")
    upload(page, "spacing-words_file", "words.txt", "학교에간다".encode("utf-16"))
    expect(page.locator("#spacing-words textarea")).to_have_value("김철수, 이영희\n학교에간다")
    expect(result(page)).to_have_text("나는 학교에간다")


def test_a_least_confidence_turns_doubtful_changes_into_suggestions(page, spacer):
    # Among so many stray spaces, there are some of every confidence.
    typed = "\n".join(
        f"{sentence[:at]} {sentence[at:]}" for sentence in SENTENCES for at in range(len(sentence))
    ).strip()
    fix(page, typed)
    texts = {
        least: spacer.space(typed, min_confidence=least or None).text for least in (0.95, 0.5, 0)
    }
    assert len(set(texts.values())) == 3
    for least, text in [*texts.items()] * 2:
        page.locator("#spacing-confidence input[type=number]").fill(str(least))
        expect(result(page)).to_have_text(text)


def test_a_characters_neighbours(page, spacer):
    press(page, "neighbours")
    page.locator("#spacing-character input").fill("을")
    closest = [character for character, _ in spacer.neighbours("을")]
    expect(page.locator("#spacing-neighbours b")).to_have_text(closest)


def test_a_table_takes_the_boxs_place_and_waits_for_its_columns(page):
    upload(page, "spacing-upload", "후기.csv", TABLE.encode("cp949"))
    expect(page.locator("#spacing-columns label")).to_have_text(["이름", "글"])
    expect(page.locator("#spacing-download a")).to_have_count(0)
    expect(page.locator("#spacing-text")).to_be_hidden()


def test_a_table_comes_back_under_its_name_and_in_its_encoding(page):
    upload(page, "spacing-upload", "후기.csv", TABLE.encode("cp949"))
    page.locator("#spacing-columns").get_by_label("글").check()
    assert download(page, "spacing-download").suggested_filename == "후기.csv"
    reject(page, 0)
    assert downloaded(page) == f"이름,글\r\n{WRONG},{HALF}\r\n".encode("cp949")


def test_a_column_without_a_header_is_ticked_and_goes_on_after_an_empty_row(page):
    table = "번호,이름,\n1,가람,{0}\n\n없음,나래,{0}\n3,다온,{0}\n"
    upload(page, "spacing-upload", "a.csv", table.format(WRONG).encode())
    page.locator("#spacing-columns").get_by_label("(C)").check()
    assert downloaded(page).decode() == table.format(RIGHT)


def test_too_large_a_file_takes_the_earlier_ones_controls_away(page):
    upload(page, "spacing-upload", "a.csv", TABLE.encode())
    page.locator("#spacing-columns").get_by_label("글").check()
    expect(page.locator("#spacing-download a")).to_have_count(1)
    upload(page, "spacing-upload", "big.txt", bytes(11 * 2**20))
    expect(page.get_by_role("alert")).to_contain_text("larger than 10 MB")
    expect(page.locator("#spacing-download a")).to_have_count(0)
    expect(page.locator("#spacing-columns")).to_be_hidden()


def test_a_docx_can_carry_tracked_changes(page):
    upload(page, "spacing-upload", "a.docx", docx(f"<w:p>{run(WRONG)}</w:p>"))
    expect(result(page)).to_have_text(RIGHT)
    assert RIGHT in unzipped(downloaded(page))["word/document.xml"].decode()
    page.get_by_label("As tracked changes").check()
    assert unzipped(downloaded(page))["word/document.xml"].count(b"<w:ins ") == 2


def test_removing_a_file_brings_the_text_back(page):
    upload(page, "spacing-upload", "a.docx", docx(f"<w:p>{run(WRONG)}</w:p>"))
    expect(page.locator("#spacing-track")).to_be_visible()
    page.locator("#spacing-upload [data-clear]").click()
    expect(page.locator("#spacing-download a")).to_have_text("spaced.txt")
    expect(page.locator("#spacing-track")).to_be_hidden()


def test_a_link_removes_a_file(page):
    upload(page, "spacing-upload", "a.txt", WRONG.encode())
    expect(page.locator("#spacing-download a")).to_have_text("a.txt")
    follow(page, "spacing?text=감사 합니다")
    expect(result(page)).to_have_text("감사합니다")


def test_a_visitors_text_stays_text(page):
    press(page, "Character by character")
    fix(page, HOSTILE)
    expect(page.locator(".tile b")).to_have_text(list(HOSTILE.replace(" ", "")))
    expect(result(page)).to_have_text(HOSTILE)
    assert page.locator('img[src="x"]').count() == 0


def test_the_names_of_a_file_and_its_columns_stay_text(page):
    upload(page, "spacing-upload", "<img src=x>.tsv", f"{HOSTILE}\tb\n{WRONG}\t1\n".encode())
    page.locator("#spacing-columns input").first.check()
    expect(page.locator("#spacing-columns label").first).to_have_text(HOSTILE)
    expect(page.locator(".answers").first).to_contain_text(HOSTILE)
    assert page.locator('img[src="x"]').count() == 0


class TestALongTextOnAPhone:
    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, request):
        with shared_page(request, "server", "spacing", width=360, height=700) as opened:
            yield opened

    @pytest.fixture(autouse=True)
    def long_text(self, page):
        fix(page, "\n".join([WRONG] * 300))
        press(page, "In groups")
        expect(page.locator("#spacing-changes .pager > span")).to_have_text("1–20 / 600")
        yield
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def test_a_key_on_the_last_row_turns_the_page(self, page):
        changes(page).last.focus()
        page.keyboard.press("r")
        expect(page.locator("#spacing-changes .pager > span")).to_have_text("21–40 / 600")
        expect(changes(page).first).to_be_focused()

    def test_the_choices_of_all_pages_reach_the_download(self, page):
        reject(page, -1)
        page.locator("#list_place-last").click()
        expect(changes(page).last).to_contain_text("line 300")
        reject(page, -1)
        assert downloaded(page).decode().split("\n") == [
            "나는 학교에간다" if line in (10, 300) else RIGHT for line in range(1, 301)
        ]

    def test_a_mark_in_the_result_finds_its_row(self, page):
        page.locator(".spaced-text mark").nth(50).click(force=True)
        expect(page.locator("#spacing-changes .pager > span")).to_have_text("41–60 / 600")

    def test_any_character_can_be_reached_and_explained(self, page):
        press(page, "Character by character")
        expect(page.locator("#tile-0")).to_be_visible()
        settle(page)
        page.locator("#tile-jump").fill("2000")
        page.keyboard.press("Enter")
        expect(page.locator("#tile-1999")).to_be_in_viewport()
        page.locator("#tile-1996").click()
        expect(page.locator("#spacing-tiles .why .marked")).to_have_text("는")
        expect(page.locator("#spacing-tiles .why h3")).to_be_in_viewport(ratio=1)
