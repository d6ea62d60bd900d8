import os
import shutil
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import serving
from tests.web.browser.steps import PATIENCE
from tests.web.browser.visitor import new_page, shared_page
from tests.web.site.hosting import FileServer, build

expect.set_options(timeout=PATIENCE)
# A request to another host fails its test, and reaches no one.
NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@pytest.fixture(scope="package")
def browser():
    # The headless shell is Chromium without its windows, which take half of a page's start.
    first = os.getenv("CHROMIUM", "chromium-headless-shell")
    names = [first, "chromium", "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        missing = "No browser: install Chromium, or set CHROMIUM to its path."
        pytest.fail(missing) if os.getenv("CI") else pytest.skip(missing)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[NO_OTHER_HOST])


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with serving(
        [sys.executable, "app.py"], folder / "log", {"GRADIO_TEMP_DIR": str(folder)}
    ) as up:
        yield up
    assert "Traceback" not in up.log.read_text()
    assert [path for path in folder.rglob("*") if path.is_file()] == [up.log], "a file was stored"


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


@pytest.fixture
def visit(request, server):
    """Open the server's page as a new visitor, by a link or at a tab."""
    with ExitStack() as stack:

        def open_tab(tab="Addition", link="", **options):
            page = stack.enter_context(new_page(request, "server", link, **options))
            if not link:
                page.get_by_role("tab", name=tab).click()
            return page

        yield open_tab


@pytest.fixture(scope="module")
def shared(request):
    """The page of a file's tests. A file that needs another, such as the site, has its own."""
    with shared_page(request, "server") as page:
        yield page


@pytest.fixture
def page(shared):
    """As the last test left it, so follow a link first."""
    yield shared
    shared.visitor.assert_no_faults()
