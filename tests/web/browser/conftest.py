import os
import shutil
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import serving
from tests.web.site.hosting import PATH, FileServer, build

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    names = [os.getenv("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        missing = "No browser: install Chromium, or set CHROMIUM to its path."
        pytest.fail(missing) if os.getenv("CI") else pytest.skip(missing)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with serving(
        [sys.executable, "app.py"], folder / "log", {"GRADIO_TEMP_DIR": str(folder)}
    ) as up:
        yield up
    assert "Traceback" not in up.log.read_text()
    assert [path for path in folder.rglob("*") if path.is_file()] == [up.log], "a file was stored"


@pytest.fixture
def visit(browser, server):
    """Open a tab as a new visitor. A console error or a request to another host fails the test."""
    contexts, faults = [], []

    def check_host(route):
        faults.append(route.request.url)
        route.abort()

    def check_console(line):
        if line.type == "error" and "ERR_INTERNET_DISCONNECTED" not in line.text:
            faults.append(line.text)

    def open_tab(tab="Addition", width=1280, height=800, locale="en-US", link="", **options):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, locale=locale, **options))
        contexts[-1].route(
            lambda url: not url.removeprefix("blob:").startswith(server.url), check_host
        )
        page = contexts[-1].new_page()
        page.on("console", check_console)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{server.url}/#{link}" if link else server.url)
        page.wait_for_selector("html.started", state="attached", timeout=60_000)
        if not link:
            page.get_by_role("tab", name=tab).click()
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="package")
def built(tmp_path_factory):
    """A web server's folder, with the site at PATH."""
    www = tmp_path_factory.mktemp("www")
    build(www / "pages" / "my demo")
    return www


@pytest.fixture
def host(built):
    with FileServer(built) as server:
        yield server


@pytest.fixture(params=["server", "site"])
def either_page(request, browser):
    """Open a link as a new visitor, on each of the two pages. An error there fails the test."""
    if request.param == "server":
        visit = request.getfixturevalue("visit")
        yield lambda link, **options: visit(link=link, **options)
        return
    host, contexts, faults = request.getfixturevalue("host"), [], []

    def open_link(link, width=1280, height=800, locale="en-US", **options):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, locale=locale, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{host.url}{PATH}#{link}")
        page.wait_for_selector("html.started", state="attached")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert faults == []
