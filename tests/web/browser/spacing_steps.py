"""What a visitor does on the Spacing tab, and a page that several tests use in turn."""

from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect

from tests.web.browser.steps import download, follow, press, settle
from tests.web.site.hosting import PATH, FileServer

WRONG, RIGHT, HALF = "나는학교에간다", "나는 학교에 간다", "나는학교에 간다"
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "locale": "en-US"}
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@contextmanager
def shared_page(request, where, **options):
    """Opening a page takes seconds, so tests share one. See `afresh`."""
    with ExitStack() as stack:
        browser = request.getfixturevalue("browser")
        if where == "server":
            url = request.getfixturevalue("server").url + "/"
        else:
            url = stack.enter_context(FileServer(request.getfixturevalue("built"))).url + PATH
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        stack.callback(context.close)
        page, faults = context.new_page(), []

        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        page.on("pageerror", lambda error: faults.append(error))
        if where == "server":
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            context.route(lambda other: not other.removeprefix("blob:").startswith(url), refuse)
        page.goto(f"{url}#spacing")
        page.wait_for_selector("html.started", state="attached", timeout=60_000)
        # On the site, Python and the models are still loading.
        page.wait_for_function("!document.querySelector('[aria-busy=true]')", timeout=180_000)
        yield page, faults


def afresh(shared, link="spacing?options=true"):
    """For a fixture: the page as a new visitor finds it. An error on it fails the test."""
    page, faults = shared
    page.evaluate("seqdemo.set('spacing', { choices: null, list_place: null, tile_place: null })")
    follow(page, link)
    page.evaluate("scrollTo(0, 0)")
    yield page
    found, faults[:] = faults[:], []
    assert found == []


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
    page.locator("#copy-result").click()
    expect(page.locator("#copy-result.copied")).to_be_visible()
    return page.evaluate("(window.clipboard ?? navigator.clipboard).readText()")
