"""What a visitor does on the Spacing tab."""

from tests.web.browser.steps import download, follow, press, settle

WRONG, RIGHT, HALF = "나는학교에간다", "나는 학교에 간다", "나는학교에 간다"
PHONE = {"width": 360, "height": 700, "has_touch": True, "is_mobile": True}
# The button says so only for a moment, which a slow test could miss.
WATCH_FOR_COPIED = """() => {
  window.hasCopied = false;
  const check = () => (window.hasCopied ||= !!document.querySelector("#copy-result.copied"));
  new MutationObserver(check).observe(document.body, { subtree: true, attributeFilter: ["class"] });
}"""


def afresh(page, link="spacing?options=true"):
    """The tab as a new visitor finds it."""
    page.evaluate("seqdemo.set('spacing', { choices: null, list_place: null, tile_place: null })")
    follow(page, link)
    page.evaluate("scrollTo(0, 0)")
    return page


def box(page):
    return page.locator("#spacing-text textarea")


def result(page):
    return page.locator(".spaced-text")


def changes(page):
    return page.locator(".proposal:not(.suggestion)")


def fix(page, text, button="Fix the spaces"):
    box(page).fill(text)
    press(page, button)
    settle(page)


def reject(page, row):
    settle(page)
    changes(page).locator("[data-accept=false]").nth(row).click()


def downloaded(page):
    return download(page, "spacing-download").path().read_bytes()


def copied(page):
    page.evaluate(WATCH_FOR_COPIED)
    page.locator("#copy-result").click()
    page.wait_for_function("window.hasCopied")
    return page.evaluate("(window.clipboard ?? navigator.clipboard).readText()")
