"""Take the docs' pictures from a running page: python -m benchmarks.screenshots URL"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ASSETS = Path(__file__).parent.parent / "assets"


def save(page: Page, link: str, name: str, part: str = "") -> None:
    """The first screen, or only the `part` that this selector finds."""
    page.goto("about:blank")
    page.goto(link)
    page.wait_for_selector("html.started [aria-busy=false]:not(:empty)", state="attached")
    page.wait_for_function("!document.querySelector('[aria-busy=true]')")
    page.wait_for_timeout(2_000)
    path = ASSETS / f"{name}.png"
    if part:
        page.locator(part).screenshot(path=path, style=f"{part} {{ padding: 16px !important }}")
    else:
        page.screenshot(path=path)


def main(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900}, locale="en-US")
        save(page, f"{url}#text?prompt=JULIET:%0AWhat+moon+is+this+&seed=1", "text")
        save(page, f"{url}#addition?question=4817293%2B659481&model=addition-attention", "addition")
        save(page, f"{url}#spacing?text=아버지가방에들어가신다&how=true", "drawing", ".flow")
        page.emulate_media(color_scheme="dark")
        save(page, f"{url}#spacing", "spacing")


if __name__ == "__main__":
    main(sys.argv[1])
