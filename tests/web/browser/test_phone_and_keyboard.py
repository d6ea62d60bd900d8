from playwright.sync_api import expect

from tests.web.browser.steps import follow, press, settle

TOO_SMALL = """[...document.querySelectorAll("button, label:has(> [type=radio]), .steps label")]
  .filter((it) => it.offsetParent && Math.min(it.offsetWidth, it.offsetHeight) < 44)
  .map((it) => it.innerText)"""
BELOW_THE_EDGE = "(box) => box.scrollHeight - box.scrollTop - box.clientHeight"


def test_on_a_phone(either_page):
    page = either_page("text?length=5&cell=true", width=360, height=740, has_touch=True)
    settle(page)
    assert page.evaluate(TOO_SMALL) == []
    page.get_by_label("Length in tokens").fill("10000")
    press(page, "Write")
    expect(page.locator(".written span").nth(600)).to_be_attached()
    expect(page.locator(".written")).to_be_in_viewport(ratio=1)
    assert page.locator(".written").evaluate(BELOW_THE_EDGE) < 2
    page.locator(".written").evaluate("(box) => { box.scrollTop = 0; box.scrollIntoView() }")
    stop = page.get_by_role("button", name="Stop")
    expect(stop).to_be_in_viewport(ratio=1)
    stop.tap()
    expect(page.locator("#text-written .when-stopped")).to_be_attached()
    assert page.locator(".written").evaluate("(box) => box.scrollTop") == 0

    follow(page, f"addition?attention=true&quiz=true&long_question={'9' * 50}%2B1")
    assert page.evaluate(TOO_SMALL) == []
    for number in page.locator(".against-truth, .against-truth dd").all():
        assert number.evaluate("(it) => it.scrollWidth <= it.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    look = page.locator("#addition-looks .looks [data-tip]").first
    look.evaluate("(it) => it.scrollIntoView({block: 'center', inline: 'center'})")
    page.wait_for_timeout(200)
    look.tap()
    expect(page.get_by_role("tooltip")).to_have_text(look.get_attribute("data-tip"))


def test_by_keyboard(either_page):
    page = either_page("addition?attention=true")
    settle(page)
    page.locator("#addition-model").get_by_label("auto").focus()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#addition-model").get_by_label("addition-attention")).to_be_checked()
    expect(page.locator("#addition-answer h3 code")).to_have_text("addition-attention")
    settle(page)

    tip, rows = page.get_by_role("tooltip"), page.locator("#addition-looks [data-row]")
    page.locator("#addition-long_question_examples button").last.focus()
    for key, row in [("Tab", 0), ("ArrowRight", 0), ("ArrowDown", 1)]:
        page.keyboard.press(key)
        expect(tip).to_have_text(rows.nth(row).locator("rect").first.get_attribute("data-tip"))

    page.get_by_role("tab", name="Addition").focus()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Text")
    follow(page, "text?length=5&model=shakespeare-transformer&cell=true")
    page.locator("#text-to-pick").focus()
    for key in ("Tab", "End"):
        page.keyboard.press(key)
    page.wait_for_timeout(200)  # the focus has scrolled the page by then
    last = page.locator("#text-gates .window span").last
    expect(tip).to_have_text(last.get_attribute("data-tip"))
