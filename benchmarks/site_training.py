"""The static site's Train tab in Chromium: python -m benchmarks.site_training [ROW…]"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from seqdemo.web.site.build import site_files
from seqdemo.web.site.folder import write_site
from tests.web.site.hosting import FileServer

ROWS = {
    "lstm": "task=memory&cell=lstm&distance=100",
    "rnn": "task=memory&cell=rnn&distance=100",
    "adder": "task=addition&digits=2",
    "korean": "task=spacing&starter=korean",
    "english": "task=spacing&starter=english",
}
# This runs in the page. Its times are from the press of Start, as the page shows them.
TRAIN = """async () => {
  const start = performance.now();
  let [last, longestPause, heading, reached] = [start, 0];
  document.querySelector("#train-start").click();
  do {
    await new Promise((resolve) => setTimeout(resolve, 10));
    [last, longestPause] = [performance.now(), Math.max(longestPause, performance.now() - last)];
    heading = document.querySelector("#train-progress h3");
    const [share, f1] = [/([\\d.]+)%/, /F1 ([\\d.]+)/].map((x) => heading.innerText.match(x)?.[1]);
    if (share >= 95 || f1 >= 0.88) reached ??= (last - start) / 1000;
  } while (!["done", "failed"].includes(heading.dataset.state));
  return [reached, (last - start) / 1000, longestPause, heading.innerText.replaceAll("\\n", " ")];
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "rows",
        nargs="*",
        default=list(ROWS),
        help=f"{', '.join(ROWS)}, or what follows #train? in a link",
    )
    parser.add_argument("--text", type=Path, help="for a link with task=text or starter=own")
    args = parser.parse_args()
    if unknown := [row for row in args.rows if row not in ROWS and "=" not in row]:
        parser.error(f"there is no row {unknown[0]}")
    with tempfile.TemporaryDirectory() as www, FileServer(www) as host, sync_playwright() as tool:
        write_site(Path(www, "demo"), site_files({}))
        chromium = shutil.which(os.getenv("CHROMIUM", "chromium"))
        browser = tool.chromium.launch(executable_path=chromium)
        for link in [ROWS.get(row, row) for row in args.rows]:
            with browser.new_context(locale="en-US") as context:
                page = context.new_page()
                page.goto(f"{host.url}/demo/index.html#train?{link}")
                page.wait_for_selector("#offline [data-saved=some]", timeout=120_000)  # Python runs
                if "task=text" in link or "starter=own" in link:
                    page.locator("#train-upload input").set_input_files(args.text)
                reached, seconds, pause, outcome = page.evaluate(TRAIN)
            goal = "F1 .88" if "task=spacing" in link else "95%"
            when = f"{reached:.0f} s" if reached else "never"
            print(f"{link}: {goal} {when}, end {seconds:.0f} s, longest pause {pause:.0f} ms")
            print(f"  {outcome}", flush=True)


if __name__ == "__main__":
    main()
