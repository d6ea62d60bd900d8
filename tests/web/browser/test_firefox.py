"""Both pages in a second browser. Playwright can't drive a stock Firefox, so Selenium does."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.web.site.hosting import PATH


class Firefox(webdriver.Firefox):
    def showing(self, selector, text=""):
        """Wait for a visible element with this text."""

        def found(_):
            elements = self.find_elements(By.CSS_SELECTOR, selector)
            return next((e for e in elements if e.is_displayed() and text in e.text), None)

        wait = WebDriverWait(self, 90, 0.1, ignored_exceptions=[StaleElementReferenceException])
        return wait.until(found, f"{selector} never showed {text!r}")

    def type_in(self, selector, *keys):
        box = self.showing(selector)
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(*keys)

    def finished_text(self):
        self.showing("#text-written [role=status]", "Finished")
        return self.showing(".written").get_property("textContent")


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
    with Firefox(options, webdriver.FirefoxService(driver)) as session:
        yield session


@pytest.fixture(params=["server", "host"], ids=["server", "site"])
def address(request):
    url = request.getfixturevalue(request.param).url
    return url + ("/" if request.param == "server" else PATH)


def test_results_outlast_a_reload_and_back(firefox, address, char_writer):
    showing = firefox.showing
    firefox.get(f"{address}#addition?cell=true&step=3")
    showing(".player output", "3 / 11")
    showing(".drawing [data-input]", "3")
    firefox.type_in("#addition-question input", "123+457", Keys.ENTER)
    showing("#addition-answer .asked", "123 + 457")
    showing("#addition-answer .verdict", "right")
    firefox.type_in("#addition-question input", "12+")  # never asked

    firefox.get(f"{address}#text?prompt=thus&seed=7&length=60")
    expected = char_writer.generate("thus", length=60, seed=7).text
    assert firefox.finished_text() == expected
    showing(".written span").click()
    explained = showing("#text-influence", "What led it there?").text
    # Firefox fills a form in again by itself after a reload, which must not pass for a request.
    firefox.type_in("#text-temperature input[type=number]", "1.5")
    firefox.refresh()
    assert firefox.finished_text() == expected
    showing("#text-influence", explained)
    assert showing("#text-temperature input[type=number]").get_property("value") == "1.5"

    firefox.get("data:text/html,elsewhere")
    firefox.back()
    assert firefox.finished_text() == expected
    firefox.back()
    showing("#addition-answer .asked", "123 + 457")
    assert showing("#addition-question input").get_property("value") == "12+"
    firefox.type_in("#addition-question input", "20+22", Keys.ENTER)  # it is still alive
    showing("#addition-answer .asked", "20 + 22")

    showing("[data-language=ko]").click()
    showing("[role=tab]", "띄어쓰기").click()
    firefox.type_in("#spacing-text textarea", "나는학교에간다")
    showing("#spacing-fix").click()
    showing("#spacing-result", "나는 학교에 간다")
    showing(".proposal [data-accept=false]").click()
    showing("#spacing-result", "나는학교에 간다")
    firefox.refresh()
    showing("[role=tab][aria-selected=true]", "띄어쓰기")
    showing("#spacing-result", "나는학교에 간다")


def test_the_site_works_offline_with_what_it_has_saved(firefox, host, char_writer):
    showing, address = firefox.showing, host.url + PATH
    firefox.get(f"{address}#spacing?text=나는학교에간다")
    firefox.get(f"{address}licences.html")  # while Python is still loading
    firefox.back()
    showing("#spacing-changes", "학교에 간다")
    showing("#offline [data-saved=some]", "offline")
    host.drops = lambda path: True
    firefox.get(f"{address}index.html#spacing?text=너는회사에간다")
    showing("#spacing-changes", "회사에 간다")

    firefox.get(f"{address}index.html#text?prompt=thus&seed=7&length=20")
    showing("#text-written", "isn't saved on this device")
    host.drops = lambda path: False
    assert firefox.finished_text() == char_writer.generate("thus", length=20, seed=7).text
