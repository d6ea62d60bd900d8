"""What a visitor does."""

import re
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import expect

HOSTILE = '<img src=x onerror="throw 1"> **b** $x$ ${1+1} {{2}} </script>'
PATIENCE = 180_000  # in milliseconds. Only a failure waits this long.
# The page gets no more of a text than window.tokensAllowed, so that the text is still being written
# however slowly a test goes. It holds the replies between the host and the wiring.
HOLD_TEXT = """(count) => {
  const host = pageControls.host();
  const call = (host.plainCall ??= host.call);
  const isFull = () => document.querySelectorAll(".written span").length >= window.tokensAllowed;
  window.tokensAllowed = count;
  host.call = async function* (request, job, signal) {
    for await (const reply of call(request, job, signal)) {
      yield reply;
      while (job === "write" && isFull() && !signal.aborted) {
        await new Promise(requestAnimationFrame);
      }
    }
  };
}"""


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def model_choice(page, name):
    """The open tab's radio button for a model, by the name that links and the command use."""
    return page.locator(f"[type=radio][value='{name}']").locator("visible=true")


def choose_model(page, name):
    model_choice(page, name).click()


def upload(page, control, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f"#{control} input[type=file]").set_input_files(file)


def download(page, control):
    with page.expect_download() as started:
        page.locator(f"#{control} a").click()
    return started.value


def written_letters(page):
    """The tokens that can be clicked. A text is random, and a line break has no width."""
    return page.locator(".written span").filter(has_text=re.compile(r"\S"))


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
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")


def follow(page, link):
    """Follow a link to the page from within it, and wait for its views."""
    page.evaluate("(link) => { location.hash = link }", link)
    page.wait_for_function("location.hash === ''")
    settle(page)
    draw(page)


def draw(page):
    """Wait for a whole frame, with which the browser sends its scroll events."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


@contextmanager
def text_held(page, tokens):
    """A text pauses once it has this many tokens. Yields a function that changes the number."""
    page.evaluate(HOLD_TEXT, tokens)
    try:
        yield lambda more: page.evaluate(f"window.tokensAllowed = {more}")
    finally:
        page.evaluate("window.tokensAllowed = Infinity")
