from playwright.sync_api import expect

from tests.browser.steps import press


def test_addition(visit):
    page = visit()
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("579"))
    expect(page.locator("#addition-comparison tr")).to_have_count(4)
    press(page, "895 + 126")
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("1021"))
    expect(page.locator("#addition-answer .verdict")).to_contain_text("right")
    expect(page.locator(".heat img")).to_be_visible()
    expect(page.locator(".carry tr").last.locator("td")).to_have_text(list("0111"))
    page.get_by_role("radio", name="step 1").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".distribution:visible span").nth(2)).to_contain_text("%")

    page.get_by_label("Question", exact=True).fill("5-3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The only operator here is +")
    expect(page.locator("#addition-comparison tr")).to_have_count(0)

    press(page, "Quiz")
    press(page, "Start the quiz")
    expect(page.locator("#addition-score h3")).to_contain_text("Score: 20 of 20")
    press(page, "Where a model goes wrong")
    expect(page.locator("#addition-map img")).to_be_visible()
    press(page, "How it works")
    expect(page.locator("#addition-about")).to_contain_text("all 1,000,000 pairs")
    expect(page.locator("#addition-about polyline")).to_have_count(4)
