import pytest
from playwright.sync_api import expect

from tests.web.browser.steps import choose_model, follow, model_choice, press, settle


@pytest.fixture
def page(page):
    follow(page, "addition")
    return page


@pytest.fixture
def asked(page):
    press(page, "895 + 126")
    expect(digits(page)).to_have_text(list("1021"))
    settle(page)
    return page


@pytest.fixture
def compared(page):
    """The sections of the model with attention, and of its twin without."""
    press(page, "Attention: finding")
    page.get_by_label("Long question").fill("9876543210+1234567890")
    press(page, "Compare")
    with_attention, twin = (page.locator("#addition-looks section").nth(place) for place in (0, 1))
    expect(with_attention.locator("dd").first).to_have_text("11111111100")
    return with_attention, twin


def digits(page):
    return page.locator("#addition-answer .digits b")


def test_it_opens_with_a_sum(page):
    expect(digits(page)).to_have_text(list("579"))
    expect(page.locator("#addition-model_line")).to_contain_text("“Column by column” otherwise")


def test_an_answer_has_its_verdict_and_its_carries(asked):
    expect(asked.locator("#addition-answer .verdict")).to_contain_text("right")
    expect(asked.locator(".heat img")).to_be_visible()
    expect(asked.locator(".carry tr").last.locator("td")).to_have_text(list("0111"))


def test_an_arrow_key_shows_the_next_steps_probabilities(asked):
    asked.get_by_role("radio", name="step 1").focus()
    asked.keyboard.press("ArrowRight")
    expect(asked.locator(".distribution:visible span").nth(2)).to_contain_text("%")


def test_the_classic_model_fails_and_says_why(asked):
    asked.get_by_role("radio", name="Classic encoder-decoder").click()
    expect(asked.locator("#addition-model_line code")).to_have_text("--model addition-classic")
    expect(asked.locator("#addition-model_line")).to_contain_text("It fails because")
    expect(asked.locator("#addition-answer .verdict")).to_contain_text("wrong")


def test_the_models_are_listed_once_even_beside_a_refusal(page):
    follow(page, "addition?question=5-3&errors=true")
    expect(page.get_by_role("alert")).to_contain_text("The only operator here is +")
    expect(model_choice(page, "auto")).to_be_checked()
    expect(page.get_by_role("radio", name="Without attention")).to_have_count(1)
    expect(page.locator("#addition-comparison .verdict")).to_have_count(0)


def test_a_model_that_refuses_shows_no_cells_of_the_last_one(page):
    follow(page, "addition?question=12345%2B1&model=addition-attention&cell=true")
    expect(page.locator("#addition-suggested")).to_contain_text("r = ")
    choose_model(page, "addition")
    expect(page.locator("#addition-gates")).to_contain_text("Too many digits")
    expect(page.locator("#addition-suggested")).to_be_empty()
    expect(page.locator("#addition-answer h3")).to_contain_text("With attention")


def test_the_map_of_mistakes(page):
    press(page, "Where a model goes wrong")
    page.locator("#addition-map").get_by_role("button", name="Classic encoder-decoder").click()
    expect(page.locator("#addition-map h3")).to_contain_text("Classic encoder-decoder")
    expect(model_choice(page, "addition-classic")).to_be_checked()
    expect(page.locator("#addition-map")).to_contain_text("20,449 in all")
    expect(page.locator("#addition-map img")).to_be_visible()


def test_how_it_works(page):
    press(page, "How it works")
    expect(page.locator("#addition-about")).to_contain_text("all 1,000,000 pairs")
    expect(page.locator("#addition-about polyline")).to_have_count(4)


def test_the_quiz_and_the_carry_on_a_phone(visit):
    page = visit(link="addition?question=99,999,999,999,999,999%2B1&quiz=true", width=360)
    page.locator(".carry").evaluate("(table) => table.closest('section').scrollIntoView()")
    expect(page.locator(".carry .ruled td").last).to_have_text("1")
    expect(page.locator(".carry .ruled td").last).to_be_in_viewport(ratio=1)

    page.get_by_label("Digits").fill("12")
    page.keyboard.press("Enter")
    expect(page.locator("#addition-score h3")).to_contain_text("Score: 20 of 20")
    expect(page.locator("#addition-score .verdict").first).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("button", name="Start the quiz")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_cell_shows_its_state_at_the_chosen_step(page, adder):
    follow(page, "addition?question=895%2B126&cell=true")
    [carry] = adder.telling_cells()
    expect(page.locator("#addition-gates h3")).to_contain_text(f"cell {carry.unit + 1}")
    page.locator(".along > div").nth(7).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".player output")).to_have_text("9 / 11")
    state = adder.trace("895+126").decoder.unit(carry.layer, carry.unit)["cell"][1]
    shown = page.locator(".drawing [data-term=cell]").inner_text().replace("−", "-")
    assert abs(float(shown) - state) < 0.006


def test_a_model_without_gates_offers_one_that_has_them(page):
    follow(page, "addition?question=895%2B126&cell=true")
    press(page, "99,999,999,999+1")
    expect(page.locator("#addition-gates")).to_contain_text("has no gates")
    page.locator("#addition-gates").get_by_role("button", name="With attention").click()
    expect(page.locator(".along > div")).to_have_count(12)
    expect(page.locator("#addition-traces .looks")).to_be_visible()


def test_attention_finds_the_columns(compared):
    with_attention, _ = compared
    # For the two zeros that it writes first, the heads are on the ones and then on the tens.
    tips = with_attention.locator("rect[data-tip^='0 ←']").evaluate_all(
        "(looks) => looks.filter((look) => look.getAttribute('opacity') > 0.5)"
        ".map((look) => look.dataset.tip[4])"
    )
    assert sorted(tips) == ["0", "0", "1", "9"]


def test_the_twin_without_attention_fails(page, compared):
    _, twin = compared
    expect(twin.locator(".verdict")).to_contain_text("wrong")
    expect(twin.locator("mark").first).to_be_visible()
    expect(page.locator("#addition-breaks polyline")).to_have_count(2)


def test_too_long_a_question_is_refused(page):
    press(page, "Attention: finding")
    page.get_by_label("Long question").fill("1" * 101 + "+1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Too many digits")
