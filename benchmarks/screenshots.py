"""Take the README's pictures from a running page: python -m benchmarks.screenshots URL"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ASSETS = Path(__file__).parent.parent / "assets"


def open_tab(page: Page, url: str, tab: str, ready: str) -> None:
    page.goto(url)
    page.get_by_role("tab", name=tab).click()
    page.wait_for_selector(ready, state="attached")


def save(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(2_000)
    page.screenshot(path=ASSETS / f"{name}.png")


def main(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 900}, locale="en-US")
        open_tab(page, url, "Text", ".written span")
        page.get_by_label("Seed").fill("1")
        page.get_by_role("button", name="JULIET").click()
        save(page, "text")

        open_tab(page, url, "Addition", ".sum")
        page.get_by_role("button", name="895").click()
        save(page, "addition")

        page.emulate_media(color_scheme="dark")
        open_tab(page, url, "Spacing", ".tile")
        page.get_by_role("button", name="내일").click()
        page.wait_for_selector(".tiles .removed")
        page.locator(".tile").nth(3).click()
        save(page, "spacing")


if __name__ == "__main__":
    main(sys.argv[1])
