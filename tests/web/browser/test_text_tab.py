import re

import pytest
from playwright.sync_api import expect

from seqdemo import Sampling
from seqdemo.web.views.render import percent
from seqdemo.web.views.tabs.text import PASSAGE
from tests.web.browser.steps import (
    HOSTILE,
    assert_heads_shown,
    choose_model,
    follow,
    press,
    settle,
    text_held,
    written_letters,
)
from tests.web.browser.visitor import shared_page


def status(page):
    return page.locator("#text-written [role=status]")


def wait_for(page, state):
    expect(status(page)).to_have_text(re.compile(f"^\\W*{state}\\W*$"), use_inner_text=True)


def prompt(page):
    return page.get_by_label("Prompt", exact=True)


def shown_seed(page):
    return int(re.search(r"\d+", page.get_by_role("button", name="Keep seed").inner_text())[0])


def test_a_reload_gives_the_text_of_the_seed_that_is_shown(visit, char_writer):
    page = visit("Text")
    wait_for(page, "Finished")
    expected = char_writer.generate(prompt(page).input_value(), seed=shown_seed(page)).text
    assert page.locator(".written").text_content() == expected
    page.reload()
    wait_for(page, "Finished")
    assert page.locator(".written").text_content() == expected


def test_the_seed_can_be_kept(page):
    follow(page, "text?length=5")
    seed = shown_seed(page)
    press(page, "Keep seed")
    expect(page.get_by_label("Seed")).to_have_value(str(seed))


def test_a_bad_seed_is_refused(page):
    follow(page, "text?length=5")
    page.get_by_label("Seed").fill("-1")
    press(page, "Write")
    expect(page.get_by_role("alert")).to_contain_text("seed must be")


def test_a_long_run_can_be_stopped(page):
    follow(page, "text?length=5")
    tokens = page.locator(".written span")
    expect(page.get_by_role("button", name="Stop")).to_be_disabled()
    page.get_by_label("Length in tokens").fill("10000")
    with text_held(page, 20):
        press(page, "Write")
        expect(tokens.nth(19)).to_be_attached()
        press(page, "Stop")
        wait_for(page, "Stopped")
        stopped_at = tokens.count()
    page.wait_for_timeout(500)  # in which several more replies would have come
    assert tokens.count() == stopped_at < 10_000


def test_a_long_run_is_replaced_by_another_models(page, word_writer):
    follow(page, "text?length=5")
    page.get_by_label("Length in tokens").fill("10000")
    with text_held(page, 40):
        press(page, "Write")
        expect(page.locator(".written span").nth(39)).to_be_attached()
        page.get_by_label("Length in tokens").fill("30")
        page.get_by_label("Seed").fill("7")
        choose_model(page, "shakespeare-word")
        expect(page.locator(".written span")).to_have_count(30)
    wait_for(page, "Finished")
    expected = word_writer.generate(prompt(page).input_value(), length=30, seed=7).text
    assert page.locator(".written").text_content() == expected


def test_the_explanation_after_a_lone_apostrophe_has_the_same_probability(page, word_writer):
    def after_a_word(seed):
        tokens = word_writer.generate("thus", length=100, sampling=hot, seed=seed).tokens
        texts = [token.text for token in tokens]
        found = (n for n in range(2, 100) if texts[n - 1] == "'" and texts[n - 2][-1].isalpha())
        return next(((seed, n, tokens[n]) for n in found), None)

    hot = Sampling(temperature=2, top_k=50)
    seed, place, token = next(filter(None, map(after_a_word, range(200))))
    asked = f"prompt=thus&length=100&temperature=2&top_k=50&seed={seed}"
    follow(page, f"text?model=shakespeare-word&{asked}&explained={place + 1}")
    expect(page.locator("#text-influence h3")).to_contain_text(f"of {percent(token.probability)}.")
    expect(page.locator("#text-influence .weights span").last).to_have_text("'")


def test_the_sliders_move_the_probabilities_of_the_first_prompt(page):
    follow(page, "text?length=5")
    best = page.locator("#text-probabilities button").first
    assert float(best.locator("small").first.inner_text().rstrip("%")) < 50
    for top_k in "4321":
        page.get_by_label("number input for Top-k").fill(top_k)
    expect(best.locator("small").last).to_have_text("100%")
    settle(page)
    expect(page.locator("#text-probabilities button").nth(1)).to_contain_text("cut")


def test_a_click_on_a_candidate_adds_it_to_the_prompt(page):
    follow(page, "text?length=5")
    best, opening = page.locator("#text-probabilities button").first, prompt(page).input_value()
    token = best.get_attribute("data-token")
    best.click()
    expect(prompt(page)).to_have_value(opening + token)


def test_three_more_are_new(page):
    follow(page, "text?seed=1&temperatures=true")
    texts = page.locator("#text-three .script")
    expect(texts).to_have_count(3)
    first = texts.last.text_content()
    press(page, "Write three more")
    expect(page.get_by_role("button", name="Keep seed 1", exact=True)).to_have_count(1)
    settle(page)
    expect(texts).to_have_count(3)
    assert texts.last.text_content() != first


def test_the_folds_follow_the_model(page):
    follow(page, "text?length=5&temperatures=true&learning=true&how=true")
    choose_model(page, "shakespeare-word")
    expect(page.locator("#text-three .legend")).to_contain_text("Word LSTM")
    expect(page.locator("#text-model_line")).to_contain_text("a word at a time")
    expect(page.locator("#text-model_line code")).to_have_text("--model shakespeare-word")
    expect(page.get_by_label("Word LSTM")).to_be_checked()
    expect(page.locator("#text-samples .script")).to_have_count(4)
    expect(page.locator("#text-about h3")).to_contain_text("shakespeare-word")


def test_a_finished_text_shows_its_prompt(page):
    follow(page, "text?length=900&seed=1&prompt=thus")
    assert page.locator(".written").evaluate("(box) => box.scrollHeight > 1.5 * box.clientHeight")
    expect(page.locator(".written b")).to_be_in_viewport(ratio=1)
    expect(page.locator("#text-probabilities .so-far")).to_have_text("thus")


def test_all_heads_are_in_sight_with_their_token(page):
    follow(page, "text?length=100&seed=1&model=shakespeare-transformer")
    written_letters(page).first.click()
    heads = page.locator("#text-influence .one-head p")
    expect(heads).to_have_count(12)
    for part in (heads.first, heads.last, page.locator(".written .now")):
        expect(part).to_be_in_viewport(ratio=0.9)


class TestInsideTheCell:
    @pytest.fixture(autouse=True)
    def opened(self, page):
        follow(page, "text?length=5")
        press(page, "Inside the cell")
        expect(page.locator("#text-gates h3")).to_be_visible()
        settle(page)

    @pytest.fixture
    def at_the_third_letter(self, page):
        page.get_by_label("Cell number").fill("5")
        expect(page.locator("#text-gates h3")).to_contain_text("cell 5")
        page.get_by_label("Text to read").fill("KING:\nNo.")
        expect(page.locator(".along > div")).to_have_count(9)
        page.locator(".coloured span").nth(2).click()

    def test_each_telling_cell_has_a_button(self, page, char_writer):
        for cell in char_writer.folder.history().cells[::-1]:
            press(page, cell.follows)
            title = f"Layer {cell.layer + 1}, cell {cell.unit + 1}"
            expect(page.locator("#text-gates h3")).to_contain_text(title)
            expect(page.get_by_label("Cell number")).to_have_value(str(cell.unit + 1))

    def test_the_drawing_has_the_gates_of_its_step(self, page, at_the_third_letter, char_writer):
        press(page, "Next")
        expect(page.locator(".drawing [data-input]")).to_have_text("G")
        layer = char_writer.folder.history().cells[0].layer
        for term, along in char_writer.trace("KING").gates.unit(layer, 4).items():
            shown = page.locator(f".drawing [data-term={term}]").inner_text().replace("−", "-")
            assert abs(float(shown) - along[3]) < 0.006

    def test_play_goes_to_the_end(self, page, at_the_third_letter):
        press(page, "Play")
        expect(page.locator(".player output")).to_have_text("9 / 9")
        expect(page.get_by_role("button", name="Play")).to_be_visible()

    def test_it_says_that_a_long_text_is_cut(self, page):
        page.get_by_label("Text to read").fill("word " * 400)
        expect(page.locator("#text-gates .notice")).to_contain_text("the first 1,500 of 2,000")

    def test_a_cell_that_a_model_lacks_leaves_no_figure_of_the_last_model(self, page):
        page.get_by_label("Cell number").fill("300")
        expect(page.locator("#text-gates h3")).to_contain_text("cell 300")
        choose_model(page, "shakespeare-word")
        expect(page.get_by_role("alert")).to_contain_text("cell must be a number from 1 to 256")
        expect(page.locator("#text-suggested")).to_be_empty()


class TestOnAPhone:
    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, request):
        with shared_page(request, "server", width=360) as page:
            yield page

    @pytest.fixture
    def rarest(self, page, word_writer):
        """The token that has been clicked."""
        follow(page, "text?prompt=ROMEO:&model=shakespeare-word&seed=42")
        tokens = word_writer.generate("ROMEO:", length=40, seed=42).tokens
        rarest = min(tokens, key=lambda token: token.probability)
        page.locator(".written span").nth(tokens.index(rarest)).click()
        expect(page.locator("#text-influence h3")).to_be_attached()
        return rarest

    @pytest.fixture
    def attention(self, page, transformer_writer):
        follow(page, "text?length=20&seed=1&cell=true&model=shakespeare-transformer")
        return transformer_writer.attention

    def test_a_click_explains_the_token_that_was_clicked(self, page, rarest):
        title = page.locator("#text-influence h3")
        expect(title).to_contain_text(f"It gave “{rarest.text.strip()}” a probability")
        expect(title).to_contain_text("Its favourite was")
        expect(page.locator("#text-influence .weights")).to_be_in_viewport(ratio=1)

    def test_the_keys_explain_a_token(self, page, rarest):
        page.locator(".written").focus()
        for key in ("ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.get_by_role("tooltip")).to_contain_text("%")
        expect(page.locator("#text-influence .weights span")).to_have_count(2)

    def test_a_new_text_takes_the_explanation_away(self, page, rarest):
        press(page, "Write")
        expect(page.locator("#text-influence h3")).to_have_count(0)

    def test_a_transformer_shows_its_heads_in_place_of_the_cell(self, page, attention):
        for _ in range(2):
            choose_model(page, "shakespeare-char")
            expect(page.locator("#text-gates .drawing")).to_be_visible()
            expect(page.get_by_label("Cell number")).to_be_visible()
            choose_model(page, "shakespeare-transformer")
            expect(page.get_by_label("Cell number")).to_be_hidden()
            for number in (200, 200, 1, 9):
                page.locator(".to-pick span").nth(number - 1).click()
                settle(page)
                assert_heads_shown(page, "#text-gates", attention(PASSAGE, number))
                expect(page.locator(".to-pick .now")).to_have_id(f"text-token-{number}")

    def test_the_keys_choose_the_token_that_attends(self, page, attention):
        page.locator(".to-pick span").nth(8).click()
        assert_heads_shown(page, "#text-gates", attention(PASSAGE, 9))
        for key in ("ArrowRight", "Enter"):
            page.keyboard.press(key)
        assert_heads_shown(page, "#text-gates", attention(PASSAGE, 10))

    def test_the_heads_explain_a_written_token(self, page, attention):
        text = page.locator(".written").text_content()
        page.locator(".written span").last.click()
        assert_heads_shown(page, "#text-influence", attention(text[:-1]))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def test_a_text_too_short_for_the_chosen_token_shows_its_last(self, page, attention):
        page.locator(".to-pick span").nth(9).click()
        page.get_by_label("Text to read").fill("<b>No")
        assert_heads_shown(page, "#text-gates", attention("<b>No"))

    def test_no_text_has_no_heads(self, page, attention):
        page.get_by_label("Text to read").fill("")
        expect(page.locator("#text-gates")).to_contain_text("Type some text first")


def test_a_visitors_text_stays_text(page):
    follow(page, "text?temperatures=true&cell=true")
    prompt(page).fill(HOSTILE)
    press(page, "Write")
    expect(page.locator(".written b")).to_have_text(HOSTILE)
    written_letters(page).first.click()
    expect(page.locator("#text-influence .weights")).to_contain_text("$")
    expect(page.locator("#text-three .script b")).to_have_text([HOSTILE] * 3)
    page.get_by_label("Text to read").fill(HOSTILE + "'")
    expect(page.locator(".coloured")).to_have_text(HOSTILE + "'")
    assert page.locator('img[src="x"]').count() == 0
