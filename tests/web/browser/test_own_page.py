"""`seqdemo serve` with a title and tabs. test_site.py has those of the static site."""

import sys

from gradio_client import Client
from playwright.sync_api import expect

from tests.helpers import serving
from tests.web.browser.steps import HOSTILE


def test_a_server_has_its_owners_title_and_tabs(browser, tmp_path):
    command = [sys.executable, "app.py", "--title", HOSTILE]
    # As on a Space, which keeps the variable of a tab that it has lost.
    variables = {"SEQDEMO_TABS": "spacing,text", "SEQDEMO_ADDITION_MODEL": "gone"}
    with serving(command, tmp_path / "log", variables) as up, browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(up.url)
        expect(page.locator(".spaced-text")).to_be_visible()
        expect(page.get_by_role("tab")).to_have_text(["Spacing", "Text"])
        assert page.title() == page.locator("h1").text_content() == HOSTILE
        endpoints = Client(up.url, verbose=False).view_api(return_format="dict")["named_endpoints"]
        assert {"/add", "/generate", "/space"} & set(endpoints) == {"/generate", "/space"}
        assert faults == []
