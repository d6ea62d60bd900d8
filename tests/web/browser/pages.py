"""One test for both pages: the server's and the static site."""

import functools

import pytest

from tests.web.site.hosting import FileServer, build


@functools.cache
def built_site(temporary):
    return build(temporary / "site")


@pytest.fixture(params=["server", "site"])
def either_page(request, browser, tmp_path_factory):
    """Open a link as a new visitor. An error in the page fails the test."""
    if request.param == "server":
        visit = request.getfixturevalue("visit")
        yield lambda link, **options: visit(link=link, **options)
        return
    contexts, faults = [], []

    def open_link(link, width=1280, height=800, locale="en-US", **options):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=size, locale=locale, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{host.url}/#{link}")
        page.wait_for_selector("html.started", state="attached")
        return page

    with FileServer(built_site(tmp_path_factory.getbasetemp())) as host:
        yield open_link
        for context in contexts:
            context.close()
    assert faults == []
