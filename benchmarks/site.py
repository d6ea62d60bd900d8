"""The static site in Chromium, from loopback, on a first visit.

python -m benchmarks.site SPACED_TEXT

benchmarks.site_training measures its Train tab.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.documents import office, word_paragraph, zipped
from seqdemo import Spacer
from seqdemo.textfiles import read_text
from seqdemo.web.site.build import site_files
from seqdemo.web.site.folder import write_site
from seqdemo.web.views.outline import Outline
from tests.web.browser.steps import upload
from tests.web.site.hosting import FileServer

VISITS = 3
TOKENS = 2_000
CHARACTERS = 100_000
# These run in the page, whose clock starts when it is opened.
WHEN_SHOWN = """([selector, text]) =>
  document.querySelector(selector)?.textContent.includes(text) && performance.now() / 1000"""
ASK = """async ([tab, values, event]) => {
  const start = performance.now();
  let [last, longest] = [start, 0];
  seqdemo.set(tab, values, event);
  do {
    await new Promise((resolve) => setTimeout(resolve, 5));
    [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
  } while (document.querySelector("[aria-busy=true]"));
  const problem = document.querySelector(".problem");
  if (problem) throw new Error(problem.innerText);
  return { seconds: (last - start) / 1000, longestPause: longest };
}"""


def seconds_until(page: Page, selector: str, text: str) -> float:
    return page.wait_for_function(WHEN_SHOWN, arg=[selector, text], timeout=120_000).json_value()


def megabytes(files: dict[str, bytes]) -> float:
    return sum(map(len, files.values())) / 1e6


def spacing(page: Page, texts: dict[str, str]) -> dict[str, float]:
    """Each time runs from the request to the whole review on the page."""
    page.get_by_role("tab", name="Spacing").click()
    first = page.evaluate(ASK, ["spacing", {"text": texts["unspaced"][-100:]}, "fix"])
    figures = {"Spacing tab to its first live answer, s": first["seconds"]}
    timed = page.evaluate(ASK, ["spacing", {"text": texts["unspaced"][:500]}, "fix"])
    figures["spacing 500 characters, s"] = timed["seconds"]
    for name, text in texts.items():
        timed = page.evaluate(ASK, ["spacing", {"text": text}, "fix"])
        figures[f"spacing {name} text, characters/s"] = len(text) / timed["seconds"]
        figures[f"the page's longest pause over {name} text, ms"] = timed["longestPause"]
        shown = (page.locator(".spaced-text").text_content() or "").splitlines()
        native = Spacer.load().space(text).text.splitlines()
        differing = sum(a != b for a, b in zip(shown, native, strict=True))
        figures[f"of its {len(native):,} lines, those unlike native Python's"] = differing
    for name, text in texts.items():
        body = "".join(map(word_paragraph, text.splitlines()))
        content = zipped(office(f"<w:document><w:body>{body}</w:body></w:document>"))
        start = time.perf_counter()
        upload(page, "spacing-upload", f"{name}.docx", content)
        seconds_until(page, "#spacing-download", name)
        figures[f"a DOCX of {name} text, from upload to download, s"] = time.perf_counter() - start
    return figures


def visit(
    page: Page, host: FileServer, files: dict[str, bytes], texts: dict[str, str]
) -> dict[str, float]:
    host.asked.clear()
    page.goto(f"{host.url}/demo/index.html")
    figures = {"open to the first screen, s": seconds_until(page, "#addition-answer", "123 + 456")}
    page.evaluate("seqdemo.set('addition', {question: '222+333'}, 'add')")
    figures["open to the first live sum, s"] = seconds_until(page, "#addition-answer", "222 + 333")
    downloaded = sum(len(files[path.removeprefix("/demo/")]) for path in host.asked)
    figures["download before it, MB"] = downloaded / 1e6

    page.get_by_role("tab", name="Text").click()
    page.evaluate(ASK, ["text", {"length": 10, "seed": "1"}, "write"])
    timed = page.evaluate(ASK, ["text", {"length": TOKENS}, "write"])
    figures["generation, tokens/s"] = page.locator(".written span").count() / timed["seconds"]
    figures["the page's longest pause meanwhile, ms"] = timed["longestPause"]
    return figures | spacing(page, texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    typed = read_text(parser.parse_args().text)
    texts = {"unspaced": typed.replace(" ", "")[:CHARACTERS], "typed": typed[:CHARACTERS]}
    if len(texts["unspaced"]) < CHARACTERS:
        parser.error(f"the text needs {CHARACTERS:,} characters besides its spaces")
    files = site_files({})
    own = site_files({"text": ["shakespeare-char"]}, Outline(tabs=("text",)))
    print(
        f"The whole site is {megabytes(files):.1f} MB; with one text model, {megabytes(own):.1f}."
    )
    with tempfile.TemporaryDirectory() as www, FileServer(www) as host, sync_playwright() as tool:
        write_site(Path(www, "demo"), files)
        chromium = shutil.which(os.getenv("CHROMIUM", "chromium"))
        browser, visits = tool.chromium.launch(executable_path=chromium), []
        for _ in range(VISITS):
            with browser.new_context(locale="en-US") as context:  # with nothing cached
                visits.append(visit(context.new_page(), host, files, texts))
    print(f"Medians of {VISITS}:")
    for name in visits[0]:
        print(f"{name}: {statistics.median(figures[name] for figures in visits):,.2f}")


if __name__ == "__main__":
    main()
