from playwright.sync_api import expect

from tests.browser.steps import HOSTILE, press


def test_text_is_seeded_streams_and_stops(visit, char_writer):
    page = visit("Text")
    tokens = page.locator(".written span")
    expect(tokens).to_have_count(400)
    page.get_by_label("Seed").fill("7")
    page.get_by_label("Length in tokens").fill("50")
    press(page, "Write")
    expect(tokens).to_have_count(50)
    expected = char_writer.generate("ROMEO:", length=50, seed=7).text
    assert page.locator(".written").text_content() == expected

    page.get_by_label("Length in tokens").fill("10000")
    press(page, "Write")
    expect(tokens.nth(51)).to_be_attached()
    press(page, "Stop")
    page.wait_for_timeout(2_000)
    stopped_at = tokens.count()
    page.wait_for_timeout(1_000)
    assert tokens.count() == stopped_at < 10_000

    page.get_by_label("Seed").fill("-1")
    press(page, "Write")
    expect(page.get_by_role("alert")).to_contain_text("seed must be")


def test_text_views(visit):
    page = visit("Text")
    expect(page.locator(".written span")).to_have_count(400)
    page.locator(".written").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("tooltip")).to_contain_text("%")
    expect(page.locator("#text-influence .weights span")).to_have_count(len("ROMEO:") + 1)

    page.get_by_label("number input for Top-k").fill("1")
    expect(page.locator("#text-odds button").nth(1)).to_contain_text("cut")
    page.locator("#text-odds button").first.click()
    expect(page.get_by_label("Prompt", exact=True)).to_have_value("ROMEO:\n")

    press(page, "three temperatures")
    expect(page.locator("#text-three .script")).to_have_count(3)
    press(page, "One LSTM cell")
    expect(page.locator("#text-coloured .script")).to_contain_text("MIRANDA")
    first_cell = page.locator("#text-coloured").inner_html()
    page.locator("#text-telling button").nth(1).click()
    page.wait_for_function(
        "(old) => document.querySelector('#text-coloured').innerHTML != old", arg=first_cell
    )
    press(page, "Watch it learn")
    expect(page.locator("#text-samples .script")).to_have_count(4)
    page.get_by_label("shakespeare-word").click()
    press(page, "How it works")
    expect(page.locator("#text-about h3")).to_contain_text("shakespeare-word")


def test_a_visitors_text_stays_text(visit):
    page = visit("Text")
    expect(page.locator(".written span")).to_have_count(400)
    page.get_by_label("Prompt", exact=True).fill(HOSTILE)
    press(page, "Write")
    expect(page.locator(".written b")).to_have_text(HOSTILE)
    page.locator(".written span").first.click()
    expect(page.locator("#text-influence .weights")).to_contain_text("$")
    press(page, "three temperatures")
    expect(page.locator("#text-three .script b")).to_have_text([HOSTILE] * 3)
    press(page, "One LSTM cell")
    page.get_by_label("Text to read").fill(HOSTILE)
    expect(page.locator("#text-coloured .script")).to_have_text(HOSTILE)
    assert page.locator('img[src="x"]').count() == 0
