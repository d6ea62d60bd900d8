"""A short run in a second browser. Playwright can't drive a stock Firefox, so Selenium does."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait


@pytest.fixture
def firefox():
    browser, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (browser and driver):
        missing = "Put firefox and geckodriver on the PATH. conda-forge has both."
        pytest.fail(missing) if os.getenv("CI") else pytest.skip(missing)
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
        yield session


def test_the_page_works_in_firefox(firefox, server, char_writer):
    def showing(selector, text=""):
        def found(_):
            elements = firefox.find_elements(By.CSS_SELECTOR, selector)
            return next((e for e in elements if e.is_displayed() and text in e.text), None)

        wait = WebDriverWait(firefox, 60, ignored_exceptions=[StaleElementReferenceException])
        return wait.until(found, f"{selector} never showed {text!r}")

    firefox.get(f"{server.url}/#addition?cell=true&step=3")
    showing(".player output", "3 / 11")
    showing(".drawing [data-input]", "3")
    showing("#addition-question input").send_keys(Keys.BACKSPACE, "7", Keys.ENTER)
    showing("#addition-answer .asked", "123 + 457")
    showing("#addition-answer .verdict", "right")

    firefox.get(f"{server.url}/#text?prompt=thus&seed=7&length=60")
    showing("#text-written [role=status]", "Finished")
    expected = char_writer.generate("thus", length=60, seed=7).text
    assert showing(".written").get_property("textContent") == expected
    showing(".written span").click()
    showing("#text-influence h3", "What led it there?")

    showing("[data-language=ko]").click()
    showing("[role=tab]", "띄어쓰기").click()
    box = showing("#spacing-text textarea")
    box.clear()
    box.send_keys("나는학교에간다")
    firefox.refresh()
    showing("[role=tab][aria-selected=true]", "띄어쓰기")
    showing("#spacing-result", "나는 학교에 간다")
