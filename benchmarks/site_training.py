"""The static site's Train tab in Chromium, with its defaults: python -m benchmarks.site_training"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from seqdemo.web.site.build import site_files
from seqdemo.web.site.folder import write_site
from tests.web.site.hosting import FileServer

LINKS = [
    "task=memory&cell=lstm&distance=100",
    "task=memory&cell=rnn&distance=100",
    "task=addition&digits=2",
]
# This runs in the page. Its times are from the press of Start, as the page shows them.
TRAIN = """async () => {
  const start = performance.now();
  let [last, longestPause, heading, reached] = [start, 0];
  document.querySelector("#train-start").click();
  do {
    await new Promise((resolve) => setTimeout(resolve, 10));
    [last, longestPause] = [performance.now(), Math.max(longestPause, performance.now() - last)];
    heading = document.querySelector("#train-progress h3");
    if (parseFloat(heading.textContent.match(/[\\d.]+%/)) >= 95) reached ??= (last - start) / 1000;
  } while (!["done", "failed"].includes(heading.dataset.state));
  return [reached, (last - start) / 1000, longestPause, heading.innerText.replaceAll("\\n", " ")];
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="*", default=LINKS, help="what follows #train? in a link")
    parser.add_argument("--text", type=Path, help="for a link with task=text")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as www, FileServer(www) as host, sync_playwright() as tool:
        write_site(Path(www, "demo"), site_files({}))
        chromium = shutil.which(os.getenv("CHROMIUM", "chromium"))
        browser = tool.chromium.launch(executable_path=chromium)
        for link in args.links:
            with browser.new_context(locale="en-US") as context:
                page = context.new_page()
                page.goto(f"{host.url}/demo/index.html#train?{link}")
                page.wait_for_selector("#offline [data-saved=some]", timeout=120_000)  # Python runs
                if "task=text" in link:
                    page.locator("#train-upload input").set_input_files(args.text)
                reached, seconds, pause, outcome = page.evaluate(TRAIN)
            at_95 = f"{reached:.0f} s" if reached else "never"
            print(f"{link}: 95% {at_95}, end {seconds:.0f} s, longest pause {pause:.0f} ms")
            print(f"  {outcome}", flush=True)


if __name__ == "__main__":
    main()
