"""A review forgets no choice, and tells the truth about a visitor's text: on both pages."""

import pytest
from playwright.sync_api import expect

from tests.proofreader.documents.samples import docx, run, unzipped
from tests.proofreader.test_terms import BOTH_WAYS
from tests.web.browser.spacing_steps import (
    HALF,
    PHONE,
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
from tests.web.browser.steps import follow, press, settle, upload
from tests.web.browser.visitor import shared_page

TYPED, CHOSEN = f"{WRONG}. 감사 합니다.", f"{HALF}. 감사합니다."
FORGET = "seqdemo.set('spacing', { ticket: 'forgotten' })"  # as a restarted server has


@pytest.fixture(scope="module", params=["server", "site"])
def shared(request):
    with shared_page(request, request.param, "spacing") as opened:
        yield opened


@pytest.fixture
def page(page):
    return afresh(page, f"spacing?options=true&lab=true&text={TYPED}")


@pytest.fixture
def chosen(page):
    """The page, with its first change rejected."""
    reject(page, 0)
    expect(result(page)).to_have_text(CHOSEN)
    return page


def test_a_row_quotes_the_typed_text(page):
    expect(result(page)).to_have_text(f"{RIGHT}. 감사합니다.")
    row = page.locator(".proposal").first
    expect(row.locator(".context")).to_have_text("나는학교에→나는 학교에간다. 감사 합니다.")


def test_a_choice_follows_an_edit_and_leaves_the_same_slip_elsewhere(chosen):
    fix(chosen, f"너는학교에간다. {TYPED}")
    expect(result(chosen)).to_have_text(f"너는 학교에 간다. {CHOSEN}")
    expect(chosen.locator(".proposal[data-accepted=false] del")).to_have_text(["나는학교에"])


def test_a_rejection_outlasts_edits_of_the_sentences_beside_it(page):
    fix(page, "비가 온다. 안먹는다. 끝이다.")
    reject(page, 0)
    for text in "눈이 와요! 안먹는다. 끝이다.", "그래? 안먹는다. 배가 불러서 그래요.":
        fix(page, text)
        expect(result(page)).to_have_text(text)
        expect(page.locator(".proposal[data-accepted=false] del")).to_have_text(["안먹는다."])


def test_rejecting_and_undoing_spare_the_rows_that_the_filter_hides(page):
    fix(page, f"{TYPED}\n그건 안되요 한번 해봐 못할것 같다")
    reject(page, 0)
    before = downloaded(page).decode()
    press(page, "Only the doubtful: 1")
    press(page, "Reject the doubtful")
    assert (
        downloaded(page).decode()
        == before.replace("못 할", "못할").replace("못할것", "못할 것")
        != before
    )
    press(page, "Undo these choices")
    assert downloaded(page).decode() == before


def test_a_link_carries_the_choices_and_they_follow_the_next_edit(chosen):
    link = chosen.evaluate("seqdemo.link()").partition("#")[2]
    afresh(chosen)  # as whoever gets the link has none of the choices
    follow(chosen, link)
    expect(result(chosen)).to_have_text(CHOSEN)
    expect(chosen.locator(".proposal[data-accepted=false] del")).to_have_text(["나는학교에"])
    fix(chosen, f"{TYPED} 끝.")
    expect(result(chosen)).to_have_text(f"{CHOSEN} 끝.")


def test_copy_after_an_edit_gives_the_new_text_with_the_choices(chosen):
    box(chosen).fill(f"{TYPED} 밥을먹었다.")
    assert copied(chosen) == f"{CHOSEN} 밥을 먹었다."


def test_a_refused_text_leaves_the_review_and_its_choices(chosen):
    fix(chosen, " ")
    expect(chosen.get_by_role("alert")).to_contain_text("Type some text first.")
    reject(chosen, -1)
    expect(result(chosen)).to_have_text(f"{HALF}. 감사 합니다.")
    fix(chosen, TYPED)
    expect(chosen.locator(".proposal[data-accepted=false]")).to_have_count(2)


def test_like_changes_are_decided_together_or_alone(page):
    fix(page, "\n".join([WRONG] * 15 + ["감사 합니다"]))
    group = page.locator(".group")
    expect(page.locator(".proposals > li")).to_have_count(2)
    group.locator("[data-accept=false]").click()
    expect(group.locator("output")).to_have_text("0 / 30")
    settle(page)
    page.locator(".spaced-text mark").nth(19).click(force=True)  # opens its group
    expect(page.locator(".proposal.member").last).to_be_focused()
    settle(page)
    page.keyboard.press("a")
    expect(page.locator(".member .pager > span")).to_have_text("21–30 / 30")
    expect(page.locator(".proposal.member").first).to_be_focused()
    expect(group.locator("output")).to_have_text("1 / 30")
    lines = [WRONG] * 9 + [HALF] + [WRONG] * 5 + ["감사합니다"]
    assert downloaded(page).decode().split("\n") == lines


def test_the_result_grows_with_the_text(page):
    fix(page, "\n".join([WRONG] * 15))
    assert result(page).evaluate("box => box.scrollHeight - box.clientHeight") == 0


def test_what_is_half_typed_reaches_no_changed_option(chosen):
    box(chosen).fill("아직 쓰는")
    chosen.get_by_label("Separate words").check()
    expect(result(chosen)).to_contain_text(f"{WRONG}.")
    chosen.get_by_label("Separate words").uncheck()
    expect(result(chosen)).to_have_text(CHOSEN)


def test_a_reload_keeps_what_is_half_typed_apart_from_the_result(chosen):
    box(chosen).fill("아직 쓰는")
    chosen.reload()
    expect(result(chosen)).to_have_text(CHOSEN)
    expect(box(chosen)).to_have_value("아직 쓰는")
    expect(chosen.locator(".edited")).to_be_visible()
    box(chosen).fill(TYPED)
    expect(chosen.locator(".edited")).to_be_hidden()


def test_a_forgotten_review_is_made_again_with_its_choices(chosen):
    chosen.evaluate(FORGET)
    reject(chosen, -1)
    expect(result(chosen)).to_have_text(f"{HALF}. 감사 합니다.")


def test_choices_come_back_with_ones_own_text_after_an_example(page):
    fix(page, f"{TYPED} 끝.")
    reject(page, 0)
    page.locator("#spacing-text_examples button").first.click()
    expect(result(page)).to_contain_text("읽어 주셔서 감사합니다.")
    press(page, "Back to my text")
    expect(result(page)).to_have_text(f"{CHOSEN} 끝.")


def test_each_text_keeps_its_choices_through_a_link_and_back(chosen):
    follow(chosen, "spacing?text=밥을먹었다")
    press(chosen, "Reject all")
    expect(result(chosen)).to_have_text("밥을먹었다")
    chosen.go_back()
    expect(result(chosen)).to_have_text(CHOSEN)
    assert downloaded(chosen).decode() == CHOSEN
    fix(chosen, "밥을먹었다")
    expect(chosen.locator(".proposal[data-accepted=false] del")).to_have_text(["밥을먹었다"])


def test_a_test_lasts_until_the_next_request_that_is_none(page):
    fix(page, RIGHT, "Test the model")
    page.get_by_label("Separate words").check()
    settle(page)
    expect(page.locator(".score")).to_have_text("F1 1.000")
    page.reload()
    expect(page.locator(".score")).to_have_text("F1 1.000")
    box(page).press("Shift+Enter")
    expect(page.locator(".score")).to_have_count(0)


def test_a_run_of_reset_spaces_is_rejected_as_a_whole(page):
    fix(page, "나는   학  교에 간다")
    page.get_by_label("Ignore my spaces").check()
    expect(changes(page).locator("ins")).to_have_count(2)
    assert downloaded(page).decode() == RIGHT
    reject(page, 1)
    assert downloaded(page).decode() == "나는 학  교에 간다"


def test_a_link_can_reset_the_spaces(page):
    follow(page, "spacing?reset=true&text=나 는  학 교 에  간 다")
    assert downloaded(page).decode() == RIGHT


def test_a_click_on_a_spelling_applies_it_everywhere_and_another_undoes_that(page):
    fix(page, BOTH_WAYS)
    apart, joined = page.locator(".terms button").all()
    for button, text in [
        (joined, BOTH_WAYS.replace("매개 변수", "매개변수")),
        (apart, BOTH_WAYS.replace("매개변수", "매개 변수")),
        (apart, BOTH_WAYS),
    ]:
        settle(page)
        button.click()
        expect(result(page)).to_have_text(text)


def test_a_large_file_outlasts_a_reload_or_else_is_asked_for_again(page):
    padding = "<!--" + "-" * 4 * 10**6 + "-->"
    upload(page, "spacing-upload", "big.html", f"<p>{WRONG}</p>{padding}".encode())
    expect(result(page)).to_have_text(RIGHT)
    reject(page, 0)
    page.reload()
    assert downloaded(page) == f"<p>{HALF}</p>{padding}".encode()
    page.evaluate("pageUploads.forget(seqdemo.get('spacing', 'upload'))")  # as a full storage does
    page.locator("#spacing-fix").click()
    expect(page.get_by_role("alert")).to_contain_text("could not keep big.html. Choose it again.")


class TestFilesInKoreanOnAPhone:
    @pytest.fixture(scope="class", params=["server", "site"])
    @classmethod
    def shared(cls, request):
        with shared_page(request, request.param, "spacing", locale="ko-KR", **PHONE) as opened:
            yield opened

    @pytest.fixture
    def ticks(self, page):
        table = f"Model,Text,Text\n1,{WRONG},{WRONG}\n2,,ok\n"
        upload(page, "spacing-upload", "a.csv", table.encode())
        ticks = page.locator("#spacing-columns label")
        expect(ticks).to_have_text(["Model", "Text (B)", "Text (C)"])
        ticks.nth(2).tap()
        expect(result(page)).to_have_text(RIGHT)
        return ticks

    @pytest.fixture
    def with_picture(self, page):
        content = docx(f"<w:p>{run(WRONG)}<w:r><w:drawing/></w:r></w:p>")
        upload(page, "spacing-upload", "a.docx", content)
        expect(result(page)).to_have_text(f"{RIGHT}▫")

    def test_a_files_name_is_not_translated(self, page):
        upload(page, "spacing-upload", "seed", b"")
        expect(page.get_by_role("alert")).to_have_text(
            "! seed 파일에는 띄어쓰기를 고칠 글이 없습니다.", use_inner_text=True
        )

    def test_a_choice_stays_with_its_cell_and_copy_has_every_cell(self, page, ticks):
        reject(page, 0)
        ticks.nth(1).tap()
        expect(result(page)).to_have_text(f"{RIGHT}\n{HALF}")
        assert copied(page) == f"Model\tText\tText\n1\t{RIGHT}\t{HALF}\n2\t\tok\n"

    def test_everything_fits_the_screen_and_a_finger(self, page, ticks):
        settle(page)
        targets = page.locator("#spacing-columns label, .view :is(button, a):visible")
        sizes = [target.bounding_box() for target in targets.all()]
        assert min(min(size["width"], size["height"]) for size in sizes) >= 44
        assert page.evaluate("document.documentElement.scrollWidth") == 360

    def test_a_damaged_file_takes_the_ticks_away(self, page, ticks):
        upload(page, "spacing-upload", "a.docx", b"no zip")
        expect(page.get_by_role("alert")).to_contain_text("파일이 아닙니다(압축을 풀 수 없음).")
        expect(ticks.first).to_be_hidden()

    def test_copy_gives_a_documents_text_even_of_a_forgotten_review(self, page, with_picture):
        page.evaluate(FORGET)
        assert copied(page) == f"{RIGHT}\n"

    def test_comments_follow_the_pages_language(self, page, with_picture):
        page.locator("#spacing-track input").check()
        assert "예: " in unzipped(downloaded(page))["word/comments.xml"].decode()
        press(page, "English")
        comments = unzipped(downloaded(page))["word/comments.xml"].decode()
        press(page, "한국어")
        assert "Example: " in comments

    def test_the_count_of_added_words_goes_when_the_list_is_edited(self, page):
        upload(page, "spacing-words_file", "words.txt", "김철수".encode())
        expect(page.locator("#spacing-words_added")).to_contain_text("added to the list: 1")
        page.locator("#spacing-words textarea").fill("")
        expect(page.locator("#spacing-words_added")).to_be_empty()
