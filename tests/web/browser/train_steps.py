"""What a visitor does on the Train tab."""

from playwright.sync_api import expect

from tests.web.browser.steps import press, settle


def status(page, number, state):
    heading = page.locator(f"#train-progress [data-state={state}]")
    expect(heading.locator(".run-badge")).to_have_text(str(number))
    return heading


def train(page, number, state="done"):
    press(page, "Start training")
    status(page, number, state)
    settle(page)


def minutes(page, value):
    page.locator("#train-minutes input[type=number]").fill(str(value))


def duplicate(page):
    """A window that a page opens gets a copy of its tab's memory, as a duplicated tab does."""
    with page.context.expect_page() as opened:
        page.evaluate("void open(location.href)")
    return opened.value


def assert_try_it_outlasts_a_reload(page):
    """The page shows a text model."""
    box, written = page.get_by_label("A question or a prompt"), page.locator("#train-reply .script")
    expect(written).not_to_be_empty()
    box.fill("asked")
    press(page, "Try it")
    expect(written.locator("b")).to_have_text("asked")
    first = written.text_content()
    press(page, "Try it")
    expect(written).not_to_have_text(first)
    second = written.text_content()
    box.fill("half ty")
    page.reload()
    expect(written).to_have_text(second)
    expect(box).to_have_value("half ty")
