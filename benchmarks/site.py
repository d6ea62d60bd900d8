"""The static site in Chromium, from loopback, on a first visit: python -m benchmarks.site"""

import os
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from seqdemo.web.site.build import site_files
from seqdemo.web.site.folder import write_site
from tests.web.site.hosting import FileServer

VISITS = 3
TOKENS = 2_000
PARAGRAPH = (
    "도서관은다음달부터주말에도밤열시까지문을연다고밝혔다.시험기간마다자리가모자란다는학생들의불만이"
    "이어졌기때문이다.다만냉난방비가늘어나는만큼일부열람실만먼저열어보고이용자수를살펴볼계획이다."
)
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


def visit(page: Page, host: FileServer, files: dict[str, bytes]) -> dict[str, float]:
    host.asked.clear()
    page.goto(f"{host.url}/demo/index.html")
    figures = {"open to the first screen, s": seconds_until(page, "#addition-answer", "123 + 456")}
    page.evaluate("seqdemo.set('addition', {question: '222+333'}, 'add')")
    figures["open to the first live sum, s"] = seconds_until(page, "#addition-answer", "222 + 333")
    downloaded = sum(len(files[path.removeprefix("/demo/")]) for path in host.asked)
    figures["download before it, MB"] = downloaded / 1e6

    page.get_by_role("tab", name="Spacing").click()
    first = page.evaluate(ASK, ["spacing", {"text": PARAGRAPH}, "fix"])
    figures["Spacing tab to its first live answer, s"] = first["seconds"]
    timed = page.evaluate(ASK, ["spacing", {"text": (PARAGRAPH * 6)[:500]}, "fix"])
    figures["spacing 500 characters, s"] = timed["seconds"]

    page.get_by_role("tab", name="Text").click()
    page.evaluate(ASK, ["text", {"length": 10, "seed": "1"}, "write"])
    timed = page.evaluate(ASK, ["text", {"length": TOKENS}, "write"])
    figures["generation, tokens/s"] = page.locator(".written span").count() / timed["seconds"]
    figures["the page's longest pause meanwhile, ms"] = timed["longestPause"]
    return figures


def main() -> None:
    files = site_files({})
    with tempfile.TemporaryDirectory() as www, FileServer(www) as host, sync_playwright() as tool:
        write_site(Path(www, "demo"), files)
        chromium = shutil.which(os.getenv("CHROMIUM", "chromium"))
        browser, visits = tool.chromium.launch(executable_path=chromium), []
        for _ in range(VISITS):
            with browser.new_context(locale="en-US") as context:  # with nothing cached
                visits.append(visit(context.new_page(), host, files))
    print(f"The whole site is {sum(map(len, files.values())) / 1e6:.1f} MB. Medians of {VISITS}:")
    for name in visits[0]:
        print(f"{name}: {statistics.median(figures[name] for figures in visits):,.2f}")


if __name__ == "__main__":
    main()
