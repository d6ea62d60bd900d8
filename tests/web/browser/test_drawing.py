"""The drawing in "How it works", on both pages."""

import pytest
from playwright.sync_api import expect

from seqdemo.store.package import tutorial_files
from tests.web.browser.steps import HOSTILE, follow, press, settle
from tests.web.browser.visitor import shared_page


@pytest.fixture(scope="module", params=["server", "site"])
def shared(request):
    with shared_page(request, request.param) as page:
        yield page


def test_a_gap_is_followed_to_a_cells_gates_and_the_judge(page):
    follow(page, "spacing?how=true")
    drawing = page.locator("#spacing-drawing")
    expect(drawing.locator(".chooser [role=status]")).to_have_text("생 10 / 90")
    press(page, "LSTM, backwards")
    drawing.locator(".numbers span").nth(2).click()
    expect(drawing).to_contain_text("Inside cell 3")
    output = drawing.locator(".numbers .followed").inner_text()
    expect(drawing.locator(".node [data-term=output]")).to_have_text(output)

    # The view above it closes, yet the row stays under the pointer.
    judge = drawing.locator(".is-judge .vectors > .followed")
    judge.evaluate("(it) => it.scrollIntoView({block: 'center'})")
    top = judge.bounding_box()["y"]
    judge.click()
    expect(drawing.locator(".weighed")).to_contain_text("대학생|입니다")
    assert judge.bounding_box()["y"] == pytest.approx(top, abs=2)
    press(page, "Previous token")
    expect(drawing.locator(".is-judge")).to_contain_text("Not asked: the network agrees")
    expect(drawing.locator(".weighed")).to_have_count(0)
    page.reload()  # the site then shows a recorded result, which its Python has yet to work out
    expect(drawing.locator(".chooser [role=status]")).to_have_text("학 9 / 90")


def test_keys_pick_a_token_and_open_a_layer(page):
    follow(page, "addition?how=true")
    drawing = page.locator("#addition-drawing")
    drawing.locator(".is-tokens .vectors").last.focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(drawing.locator(".is-probabilities .followed")).to_have_text("7")  # of 579
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(drawing.locator(".stage-view [data-input]")).to_have_text("9")
    drawing.locator(".along").focus()
    page.keyboard.press("ArrowRight")
    expect(drawing.locator(".is-probabilities .followed")).to_have_text("5")


def test_after_a_refused_sum_it_draws_the_sum_that_is_shown(page):
    follow(page, "addition?how=true&question=12%2B34")
    drawing = page.locator("#addition-drawing")
    before = drawing.text_content()
    page.locator("#addition-question :is(input, textarea)").fill("twelve")
    press(page, "Add")
    expect(page.locator("#addition-answer [role=alert]")).to_contain_text("the earlier result")
    settle(page)
    assert drawing.text_content() == before


def test_a_layer_has_its_source_and_its_tutorial(page):
    follow(page, "addition?how=true&opened=logits")
    page.get_by_text("Seq2Seq.forward").click()
    press(page, "Previous token")
    settle(page)
    expect(page.locator("#addition-drawing mark")).to_contain_text(
        'self.weights["logits"]', use_inner_text=True
    )
    page.get_by_text("train/tutorials/addition.py").click()
    with page.expect_download() as started:
        page.locator("#addition-drawing .reading a").click()
    tutorial = tutorial_files()["train/tutorials/addition.py"]
    assert started.value.path().read_bytes() == tutorial.read_bytes()


def test_it_follows_the_prompt_as_it_is_typed(page):
    follow(page, "text?how=true&length=1&model=shakespeare-transformer&opened=attention_0")
    page.locator("#text-prompt textarea").fill(HOSTILE)
    expect(page.locator("#text-drawing .whole-input")).to_have_text("↵" + HOSTILE.replace(" ", "␣"))
    settle(page)
    likeliest = page.locator("#text-probabilities .candidates button small").first.inner_text()
    expect(page.locator("#text-drawing .is-probabilities .ranking")).to_contain_text(likeliest)
