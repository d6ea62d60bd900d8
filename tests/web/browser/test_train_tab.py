"""The Train tab, with a stand-in for the worker. tests/training has it with the real one."""

import sys
import zipfile

import pytest
from playwright.sync_api import expect

from seqdemo import Adder
from tests.helpers import korean_corpus, serving
from tests.web.browser.steps import HOSTILE, download, press, upload
from tests.web.browser.train_steps import (
    assert_try_it_outlasts_a_reload,
    duplicate,
    minutes,
    status,
    train,
)
from tests.web.views.training import needs_the_tab
from tests.worker_stand_in import DIVERGES, HANGS, SERVE, UNTIL_STOPPED

pytestmark = needs_the_tab


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    with serving([sys.executable, "-c", SERVE], tmp_path_factory.mktemp("train") / "log") as up:
        yield up
    assert "Traceback" not in up.log.read_text()


def test_a_text_model_can_be_a_transformer(visit):
    page = visit(link="train?network=true")
    for _ in range(2):
        page.get_by_label("An adder").click()
        expect(page.locator("#train-recipe")).to_be_hidden()
        expect(page.locator("#train-cell")).to_be_visible()
        page.get_by_label("A text model").click()
        page.get_by_label("Transformer", exact=True).click()
        expect(page.locator("#train-cell")).to_be_hidden()
    page.get_by_label("Your text").fill(korean_corpus()[:2_000])
    train(page, 1)
    expect(page.locator("#train-model_name")).to_contain_text("Transformer ·", use_inner_text=True)
    expect(page.locator("#train-reply .script")).not_to_be_empty()
    page.get_by_label("Recurrent", exact=True).click()
    expect(page.locator("#train-cell")).to_be_visible()


def test_a_training_goes_on_through_a_reload_and_a_network_cut(visit, tmp_path):
    page, other = visit("Train"), visit("Train")
    expect(page.locator("#train-units")).to_be_hidden()
    for name in ("stop", "ask", "pack"):
        expect(page.locator(f"#train-{name}")).to_be_disabled()
    minutes(page, UNTIL_STOPPED)
    page.locator("#train-start").dblclick()
    status(page, 1, "training")

    def goes_on():
        status(page, 1, "training")
        step = page.locator("#train-progress .axis")
        expect(step).not_to_have_text(step.text_content())
        expect(page.locator("#train-start")).to_be_disabled()
        expect(page.locator("#train-runs .run-choice")).to_have_count(1)

    page.reload()
    goes_on()
    page.context.set_offline(True)
    expect(page.locator("[data-trouble=offline]")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("[data-trouble=offline]")).to_be_hidden()
    goes_on()

    press(other, "Start training")
    expect(status(other, 1, "waiting")).to_contain_text("Ahead of yours: 1")
    press(page, "Stop")
    expect(status(page, 1, "done")).to_contain_text("74% right")
    expect(page.locator("#train-progress .script").last).to_have_text("the kept sample")
    expect(page.locator("#train-stop")).to_be_disabled()
    status(other, 1, "done")

    expect(page.locator("#train-query").get_by_role("textbox")).to_have_value("27+66")
    page.get_by_label("A question or a prompt").fill("123+4")
    press(page, "Try it")
    expect(page.locator("#train-reply [role=alert]")).to_contain_text("my-model-1 takes 2")
    page.get_by_label("A question or a prompt").fill("12+4")
    expect(page.locator("#train-reply [role=alert]")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#train-reply .asked")).to_have_text("12 + 4 =")
    answer = "".join(page.locator("#train-reply .digits b").all_text_contents())
    press(page, "Download the model folder")
    zipfile.ZipFile(download(page, "train-download").path()).extractall(tmp_path)
    assert Adder.load(tmp_path / "my-model-1").add("12+4").text == answer


def test_runs_stay_and_overlay_and_each_offers_its_own_zip(visit):
    page = visit(link="train?task=memory&cell=rnn&distance=40&network=true&terminal=true")
    for option in ("--cell rnn", "--distance 40", "--units 32"):
        expect(page.locator("#train-command")).to_contain_text(option)
    expect(page.locator("#train-digits")).to_be_hidden()
    link, curves = page.locator("#train-download a"), page.locator("#train-progress polyline")
    train(page, 1)
    press(page, "Download the model folder")
    expect(link).to_have_text("my-model-1.zip")

    page.get_by_label("GRU").click()
    page.get_by_label("Learning rate").fill(str(HANGS))
    expect(page.locator("#train-command")).to_contain_text("--cell gru")
    train(page, 2, "starting")
    press(page, "Stop")
    status(page, 1, "done")
    page.get_by_label("Learning rate").fill("0.02")
    train(page, 3)
    expect(link).to_have_count(0)
    expect(page.locator("#train-usage")).to_be_empty()
    expect(page.locator("#train-reply")).to_contain_text("my-model-3")
    expect(curves).to_have_count(3)  # each run's validation, and the chosen one's training
    lines = page.locator("#train-gradients figure").first.locator("polyline")
    rnn, gru = (float(line.get_attribute("points").split(",")[-1]) for line in lines.all())
    # From the top of a scale that goes from 1 to 1e-16, they end at 0.5**40 and 0.99**40.
    assert (rnn, gru) == (75.3, 1.1)
    press(page, "Download the model folder")
    expect(page.locator("#train-usage")).to_contain_text("seqdemo recall --model my-model-3")

    page.locator("#train-run-1").click()
    expect(page.locator("#train-model_name")).to_contain_text("Simple RNN")
    expect(link).to_have_count(0)
    page.get_by_label("Learning rate").fill(str(DIVERGES))
    train(page, 4, "failed")
    expect(page.locator("#train-progress [role=alert]")).to_contain_text("Lower the learning rate")
    expect(page.locator("#train-reply")).to_contain_text("my-model-3")

    press(page, "Download the model folder")
    expect(link).to_have_text("my-model-3.zip")
    page.locator("#train-runs [data-pick='3']").dblclick(delay=300)
    expect(page.locator("#train-runs .run-badge")).to_have_text(["1", "4"])
    expect(link).to_have_count(0)
    page.locator("#train-runs [data-pick='1']").click()
    expect(page.locator("#train-reply")).to_contain_text("Train a model first")
    expect(page.locator("#train-gradients")).to_be_empty()


def test_text_on_a_phone_with_errors_that_go_and_cost_nothing(visit):
    page = visit("Train", width=360, height=640)
    alerts = page.locator("[id^=train-] [role=alert]").locator("visible=true")
    page.get_by_label("A text model").click()
    page.get_by_label("Your text").fill("too short")
    press(page, "Start training")
    expect(alerts).to_contain_text("at least 1,000 characters")
    text = korean_corpus(60) + HOSTILE
    upload(page, "train-upload", "mine.txt", text.encode("cp949"))
    expect(page.get_by_label("Your text")).to_have_value(text)
    expect(alerts).to_have_count(0)
    train(page, 1)
    expect(page.locator("#train-progress h3")).to_be_in_viewport()
    prompt = page.locator("#train-reply .script b")
    expect(prompt).not_to_be_empty()
    assert set(prompt.text_content()) <= set(text)
    page.get_by_label("A question or a prompt").fill(HOSTILE)
    press(page, "Try it")
    expect(prompt).to_have_text(HOSTILE)

    upload(page, "train-upload", "photo.png", b"\x89PNG\0\0\xff" * 400)
    expect(alerts).to_contain_text("photo.png")
    expect(page.get_by_label("Your text")).to_have_value(text)
    press(page, "Start training")  # not on the earlier text, under this file's name
    expect(page.locator("#train-problem")).to_contain_text("photo.png")
    expect(page.locator("#train-runs .run-choice")).to_have_count(1)
    page.get_by_label("Your text").fill("too short")
    expect(alerts).to_have_count(0)
    expect(page.locator("#train-upload output")).to_be_empty()
    press(page, "Start training")
    expect(alerts).to_have_count(1)
    page.get_by_label("An adder").click()
    expect(alerts).to_have_count(0)
    status(page, 1, "done")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    minutes(page, UNTIL_STOPPED)
    train(page, 2, "training")
    page.locator("#train-terminal").scroll_into_view_if_needed()
    expect(page.locator("#train-stop")).to_be_in_viewport(ratio=1)
    press(page, "Stop")
    status(page, 2, "done")


def test_a_reload_back_and_a_duplicated_tab_lose_nothing(visit):
    page = visit(link="train?task=text")
    page.get_by_label("Your text").fill(korean_corpus(60))
    train(page, 1)
    assert_try_it_outlasts_a_reload(page)

    other = duplicate(page)
    status(other, 1, "done")
    minutes(page, UNTIL_STOPPED)
    train(page, 2, "training")
    press(other, "Start training")
    expect(other.locator("#train-problem")).to_contain_text("Run 2 is still going")
    press(other, "Stop")
    status(other, 2, "done")
    expect(other.locator("#train-problem")).to_be_empty()
    train(other, 3)
    other.close()
    status(page, 2, "done")
    minutes(page, 1)
    train(page, 4)  # this tab had not heard of run 3

    page.locator("#train-run-1").click()
    expect(page.locator("#train-reply")).to_contain_text("my-model-1")
    written = page.locator("#train-reply .script").text_content()
    page.goto("about:blank")
    page.wait_for_timeout(3_000)  # past the stand-in's RELOAD_SECONDS
    page.go_back()
    expect(page.locator("#train-runs .run-choice")).to_have_count(4)
    expect(page.locator("#train-reply .script")).to_have_text(written)
