import pytest
from playwright.sync_api import expect

from tests.web.browser.steps import (
    draw,
    follow,
    model_choice,
    press,
    settle,
    text_held,
    written_letters,
)
from tests.web.browser.visitor import shared_page

TOO_SMALL = """[...document.querySelectorAll("button, label:has(> [type=radio]), .steps label")]
  .filter((it) => it.offsetParent && Math.min(it.offsetWidth, it.offsetHeight) < 44)
  .map((it) => it.innerText)"""
BELOW_THE_EDGE = "(box) => box.scrollHeight - box.scrollTop - box.clientHeight"
LONG_SUM = f"addition?attention=true&quiz=true&long_question={'9' * 50}%2B1"


class TestOnAPhone:
    @pytest.fixture(scope="class", params=["server", "site"])
    @classmethod
    def shared(cls, request):
        with shared_page(request, request.param, width=360, height=740, has_touch=True) as page:
            yield page

    @pytest.fixture
    def write_up_to(self, page):
        """A long text is being written, and has paused."""
        follow(page, "text?length=5&cell=true")
        page.get_by_label("Length in tokens").fill("10000")
        with text_held(page, 600) as allow:
            press(page, "Write")
            expect(page.locator(".written span").nth(599)).to_be_attached()
            yield allow
            page.evaluate("seqdemo.set('text', {}, 'stop')")

    @pytest.mark.parametrize("link", ["text?length=5&cell=true", LONG_SUM], ids=["text", "sum"])
    def test_a_finger_fits_every_button(self, page, link):
        follow(page, link)
        assert page.evaluate(TOO_SMALL) == []

    def test_the_screen_follows_a_text_as_it_is_written(self, page, write_up_to):
        expect(page.locator(".written")).to_be_in_viewport(ratio=1)
        assert page.locator(".written").evaluate(BELOW_THE_EDGE) < 2

    def test_one_who_scrolls_up_to_read_stays_there_and_can_stop(self, page, write_up_to):
        page.locator(".written").evaluate("(box) => { box.scrollTop = 0; box.scrollIntoView() }")
        count = page.locator(".written span").count()
        write_up_to(count + 1)
        expect(page.locator(".written span").nth(count)).to_be_attached()
        stop = page.get_by_role("button", name="Stop")
        expect(stop).to_be_in_viewport(ratio=1)
        stop.tap()
        expect(page.locator("#text-written .when-stopped")).to_be_attached()
        assert page.locator(".written").evaluate("(box) => box.scrollTop") == 0

    def test_a_long_sum_fits_the_screen(self, page):
        follow(page, LONG_SUM)
        numbers = page.locator(".against-truth, .against-truth dd").all()
        assert {it.evaluate("(it) => it.scrollWidth <= it.clientWidth") for it in numbers} == {True}
        assert page.evaluate("document.documentElement.scrollWidth") == 360

    def test_a_tap_shows_a_tip(self, page):
        follow(page, LONG_SUM)
        page.keyboard.press("Shift")  # or the page may still be scrolling to the link's fold
        look = page.locator("#addition-looks .looks [data-tip]").first
        look.evaluate("(it) => it.scrollIntoView({block: 'center', inline: 'center'})")
        draw(page)
        look.tap()
        expect(page.get_by_role("tooltip")).to_have_text(look.get_attribute("data-tip"))

    def test_the_first_tap_keeps_its_tip_while_its_explanation_scrolls_in(self, page):
        follow(page, "text?length=40&seed=1&model=shakespeare-transformer")
        token = written_letters(page).last
        token.evaluate("(it) => it.scrollIntoView({block: 'end'})")
        draw(page)
        top = page.evaluate("scrollY")
        token.tap()
        expect(page.locator("#text-influence .weights")).to_be_in_viewport(ratio=1)
        draw(page)
        assert page.evaluate("scrollY") > top
        expect(page.get_by_role("tooltip")).to_have_text(token.get_attribute("data-tip"))

    def test_temperature_and_its_bars_share_the_screen(self, page):
        follow(page, "text?length=5")
        slider = page.get_by_role("slider", name="Temperature")
        slider.evaluate("(it) => it.scrollIntoView({block: 'end'})")
        expect(page.locator("#text-probabilities")).to_be_in_viewport(ratio=1)

    def test_the_korean_labels_of_a_long_carry_table_keep_their_words_whole(self, page):
        follow(page, f"addition?question={'9' * 30}%2B1")
        press(page, "한국어")
        lines = page.locator(".carry th [lang=ko]").evaluate_all(
            "(labels) => labels.map((it) => [it.getClientRects().length, it.textContent])"
        )
        press(page, "English")
        assert len(lines) == 3
        assert all(count <= len(label.split()) for count, label in lines), lines

    def test_a_banner_lies_above_the_tabs(self, page):
        follow(page, "text?length=5")
        tabs = page.get_by_role("tab", name="Text")
        # Each in its longest state. Only the site has the second.
        for banner, show in [
            ("[data-trouble=offline]", "it.classList.toggle('shown')"),
            ("#loading [data-state=runtime]", "it.hidden = it.parentNode.hidden = !it.hidden"),
        ]:
            for line in page.locator(banner).all():
                line.evaluate(f"(it) => {show}")
                box, limit = line.bounding_box(), tabs.bounding_box()["y"]
                line.evaluate(f"(it) => {show}")
                assert box["y"] + box["height"] <= limit


class TestByKeyboard:
    @pytest.fixture(scope="class", params=["server", "site"])
    @classmethod
    def shared(cls, request):
        with shared_page(request, request.param) as page:
            yield page

    def test_arrows_choose_a_model(self, page):
        follow(page, "addition")
        model_choice(page, "auto").focus()
        for _ in range(2):
            page.keyboard.press("ArrowDown")
            settle(page)
        expect(model_choice(page, "addition-classic")).to_be_checked()
        expect(page.locator("#addition-answer h3")).to_contain_text("Classic encoder-decoder")

    def test_the_focus_leaves_a_disabled_button_for_its_neighbour(self, page):
        follow(page, "text?length=5")
        page.get_by_label("Length in tokens").fill("10000")
        with text_held(page, 20):
            page.locator("#text-write").press("Enter")
            expect(page.locator(".written span").nth(19)).to_be_attached()
            page.locator("#text-stop").press("Enter")
            expect(page.locator("#text-write")).to_be_focused()

    def test_a_box_that_was_left_does_not_get_the_focus_back(self, page):
        follow(page, "text?length=5")
        page.get_by_label("Seed").focus()
        page.get_by_label("Seed").blur()  # as closing a phone's keyboard does
        page.evaluate("seqdemo.set('text', {}, 'write')")
        settle(page)
        expect(page.locator(":focus")).to_have_count(0)

    def test_the_focus_stays_near_a_control_that_is_redrawn_or_hidden(self, page):
        follow(page, "addition?question=12345%2B1&cell=true")
        page.locator("#addition-gates button").first.press("Enter")
        expect(page.locator("#addition-gates:has(.along) :focus")).to_be_attached()
        follow(page, "text?length=5&cell=true")
        page.locator("#text-unit input").focus()
        page.evaluate("seqdemo.set('text', {model: 'shakespeare-transformer'})")
        expect(page.locator("#text-unit input")).to_be_hidden()
        expect(page.locator("#text-cell :focus")).to_be_attached()

    def test_arrows_move_through_the_attention_weights(self, page):
        follow(page, "addition?attention=true")
        tip, rows = page.get_by_role("tooltip"), page.locator("#addition-looks [data-row]")
        page.locator("#addition-long_question_examples button").last.focus()
        for key, row in [("Tab", 0), ("ArrowRight", 0), ("ArrowDown", 1)]:
            page.keyboard.press(key)
            expect(tip).to_have_text(rows.nth(row).locator("rect").first.get_attribute("data-tip"))

    def test_an_arrow_opens_the_next_tab(self, page):
        follow(page, "addition")
        page.get_by_role("tab", name="Addition").focus()
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("tab", selected=True)).to_have_text("Text")
        settle(page)

    def test_a_tip_outlasts_the_scroll_to_its_token(self, page):
        follow(page, "text?length=5&model=shakespeare-transformer&cell=true")
        page.locator("#text-to-pick").focus()
        for key in ("Tab", "End"):
            page.keyboard.press(key)
        draw(page)
        last = page.locator("#text-gates .window span").last
        expect(page.get_by_role("tooltip")).to_have_text(last.get_attribute("data-tip"))
