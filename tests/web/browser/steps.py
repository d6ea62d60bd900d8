"""What a visitor does."""

import numpy as np
from playwright.sync_api import expect

HOSTILE = '<img src=x onerror="throw 1"> **b** $x$ ${1+1} {{2}} </script>'


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def upload(page, control, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f"#{control} input[type=file]").set_input_files(file)


def download(page, control):
    with page.expect_download(timeout=60_000) as started:
        page.locator(f"#{control} a").click()
    return started.value


def assert_heads_shown(page, view, attention):
    """Each head has a row of the window's tokens, coloured by their weights."""
    rows, weights = page.locator(f"{view} .window"), np.concatenate(attention.weights)
    expect(rows).to_have_text(["".join(attention.pieces).replace("\n", "↵")] * len(weights))
    colours = rows.evaluate_all(
        "rows => rows.map(row => [...row.children].map(it => +it.style.getPropertyValue('--v')))"
    )
    np.testing.assert_allclose(colours, weights / weights.max(axis=1, keepdims=True), atol=0.01)


def settle(page):
    """Wait until no view is being worked on."""
    page.wait_for_function("!document.querySelector('[aria-busy=true]')", timeout=60_000)


def follow(page, link):
    """Follow a link to the page from within it, and wait for its views."""
    page.evaluate("(link) => { location.hash = link }", link)
    page.wait_for_function("location.hash === ''")
    settle(page)
