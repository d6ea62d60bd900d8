"""The static site's Train tab, which really trains."""

import zipfile
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from seqdemo import Adder, Writer
from seqdemo.store.find import open_model
from tests.helpers import english_corpus, run
from tests.web.browser.steps import download, follow, press, upload
from tests.web.browser.test_firefox import firefox  # noqa: F401  # a fixture
from tests.web.browser.test_lesson import LESSON, LINK
from tests.web.browser.train_steps import (
    assert_try_it_outlasts_a_reload,
    duplicate,
    status,
    train,
)
from tests.web.browser.visitor import Visitor
from tests.web.site.hosting import PATH, FileServer

SECRET = "Zanzibar"
LONG_MEMORY = "train?task=memory&cell=lstm&distance=100&minutes=5"


def past_step(page, step):
    """Wait until the sample is of this step or a later one, and say which."""
    shown = """(step) => {
      const caption = document.querySelector("#train-curves section:last-child .hint [lang=en]");
      const now = Number(caption?.textContent.replace(/\\D/g, ""));
      return now >= step && now;
    }"""
    return page.wait_for_function(shown, arg=step).json_value()


def stop(page, number):
    press(page, "Stop")
    status(page, number, "done")


def take_home(page, number, folder):
    expect(page.locator("#train-reply")).to_contain_text(f"my-model-{number}")
    expect(page.locator("#train-download")).to_have_text(f"my-model-{number}.zip")
    zipfile.ZipFile(download(page, "train-download").path()).extractall(folder)
    return folder / f"my-model-{number}"


@pytest.fixture
def visitor(browser, host):
    with Visitor(browser, host.url) as visitor:
        yield visitor


def test_the_lessons_run_learns_and_another_overlays_it(visitor, host, tmp_path):
    short_memory = next(query for tab, query in LINK.findall(LESSON) if tab == "train")
    page = visitor.open(f"{host.url}{PATH}#train?{short_memory}&minutes=5")
    train(page, 1)  # pressed before Python has started
    expect(page.locator("#train-runs")).to_contain_text("units 32", use_inner_text=True)
    expect(page.locator("#train-reply .verdict")).to_contain_text("right")
    assert open_model(take_home(page, 1, tmp_path)).history().figures[1].value > 0.9

    follow(page, LONG_MEMORY)
    train(page, 2, "training")
    past_step(page, 2)
    stop(page, 2)
    expect(page.locator("#train-curves polyline")).to_have_count(3)
    expect(page.locator("#train-gradients polyline")).to_have_count(4)

    page.locator("#train-runs [data-pick='2']").click()
    status(page, 1, "done")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#train-runs .run-badge")).to_have_text(["1"])


def test_a_run_goes_on_through_a_reload_and_beside_the_other_tabs(visitor, host, tmp_path):
    page = visitor.open(f"{host.url}{PATH}#{LONG_MEMORY}")
    train(page, 1, "training")
    before = past_step(page, 8)
    page.reload()
    status(page, 1, "training")
    assert past_step(page, 1) >= before
    past_step(page, before + 1)
    page.get_by_role("tab", name="Addition").click()
    page.locator("#addition-question input").fill("222+333")
    page.keyboard.press("Enter")
    expect(page.locator("#addition-answer .asked")).to_have_text("222 + 333 =")
    page.get_by_role("tab", name="Train").click()
    stop(page, 1)
    steps = [point.step for point in open_model(take_home(page, 1, tmp_path)).history().curve]
    assert steps[:4] == [1, 2, 4, 8] and steps == sorted(set(steps))


def test_an_adder_trains_offline(visitor, host, tmp_path):
    page = visitor.open(f"{host.url}{PATH}#train?cell=gru&minutes=5")
    expect(page.locator("#offline [data-saved=some]")).to_be_visible()
    host.drops = lambda path: True
    train(page, 1, "training")
    stop(page, 1)
    adder = Adder.load(take_home(page, 1, tmp_path))
    expect(page.locator("#train-reply .digits b")).to_have_text(list(adder.add("27+66").text))


class TestATextModel:
    TEXT = english_corpus() + SECRET

    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, browser, built):
        """No test of it may send anything."""
        with FileServer(built) as host, Visitor(browser, host.url) as visitor:
            sent = []
            visitor.context.on("request", lambda it: sent.append((it.method, SECRET in it.url)))
            page = visitor.open(f"{host.url}{PATH}#train?task=text&units=24&minutes=5")
            upload(page, "train-upload", "mine.txt", cls.TEXT.encode("utf-16"))
            train(page, 1, "training")
            past_step(page, 64)
            stop(page, 1)
            yield page
            assert set(sent) == {("GET", False)}

    @pytest.fixture(scope="class")
    @classmethod
    def model(cls, shared, tmp_path_factory):
        return take_home(shared, 1, tmp_path_factory.mktemp("home"))

    def loss(self, model):
        return Writer.load(model).score(self.TEXT[:500]).loss

    def test_it_has_learned(self, model):
        first, *_ = open_model(model).history().curve
        assert self.loss(model) < first.validation_loss - 1

    def test_its_card_names_the_browser_and_not_the_text(self, model):
        card = (model / "README.md").read_text("utf-8")
        assert "with NumPy in a web browser" in card and SECRET not in card

    @pytest.mark.skipif(not find_spec("tensorflow"), reason="Training on needs TensorFlow.")
    def test_it_trains_on_with_keras(self, model, tmp_path):
        (tmp_path / "more.txt").write_text(self.TEXT)
        options = ["--corpus", tmp_path / "more.txt", "--out", tmp_path / "tuned", "--steps", 20]
        done = run("seqdemo", "train", "text", "--from", model, *options, "--validations", 1)
        assert done.returncode == 0, done.stderr
        assert self.loss(tmp_path / "tuned") < self.loss(model)

    def test_a_reload_keeps_what_was_tried(self, page):
        assert_try_it_outlasts_a_reload(page)

    def test_a_duplicated_tab_has_it_and_trains_a_transformer(self, page, tmp_path):
        other = duplicate(page)
        status(other, 1, "done")
        other.get_by_role("radio", name="Transformer").click()
        train(other, 2, "training")
        stop(other, 2)
        assert Writer.load(take_home(other, 2, tmp_path)).has_heads


def test_in_firefox_a_run_outlasts_a_reload_and_back(firefox, host):  # noqa: F811
    showing = firefox.showing
    firefox.get(f"{host.url}{PATH}#train?minutes=5")
    showing("#train-start").click()
    showing("#train-progress [data-state=training]")
    firefox.refresh()
    showing("#train-progress [data-state=training]")
    firefox.get("data:text/html,elsewhere")
    firefox.back()
    showing("#train-stop:enabled").click()
    outcome = showing("#train-progress [data-state=done]", "right on unseen examples").text
    firefox.refresh()
    showing("#train-progress [data-state=done]", outcome)
    showing("#train-reply .asked", "27 + 66")
