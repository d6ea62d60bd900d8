"""The Train tab, with a stand-in for the worker. tests/training has it with the real one."""

import re
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from seqdemo import Adder
from tests.helpers import korean_corpus, serving
from tests.web.browser.steps import HOSTILE, download, follow, press, settle, upload
from tests.web.browser.train_steps import (
    assert_try_it_outlasts_a_reload,
    duplicate,
    minutes,
    status,
    train,
)
from tests.web.browser.visitor import shared_page
from tests.web.views.training import needs_the_tab
from tests.worker_stand_in import DIVERGES, HANGS, SERVE, UNTIL_STOPPED

pytestmark = needs_the_tab
MEMORY = "train?task=memory&cell=rnn&distance=40&network=true&terminal=true"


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
    expect(page.locator("#train-curves .run-legend")).to_contain_text(
        "Transformer ·", use_inner_text=True
    )
    expect(page.locator("#train-reply .script")).not_to_be_empty()
    page.get_by_label("Recurrent", exact=True).click()
    expect(page.locator("#train-cell")).to_be_visible()


@pytest.fixture
def training(visit):
    """A new visitor's page, on which run 1 goes on until it is stopped."""
    page = visit("Train")
    minutes(page, UNTIL_STOPPED)
    page.locator("#train-start").dblclick()
    status(page, 1, "training")
    yield page
    page.evaluate("seqdemo.set('train', {}, 'stop')")  # or the next test's run would wait
    status(page, 1, "done")


def assert_goes_on(page):
    status(page, 1, "training")
    step = page.locator("#train-curves .axis")
    expect(step).not_to_have_text(step.text_content())
    expect(page.locator("#train-start")).to_be_disabled()
    expect(page.locator("#train-runs .run-choice")).to_have_count(1)


def test_a_training_goes_on_through_a_reload(training):
    training.reload()
    assert_goes_on(training)


def test_a_training_goes_on_through_a_network_cut(training):
    training.context.set_offline(True)
    expect(training.locator("[data-trouble=offline]")).to_be_visible()
    training.context.set_offline(False)
    expect(training.locator("[data-trouble=offline]")).to_be_hidden()
    assert_goes_on(training)


def test_another_visitor_waits_until_a_run_is_stopped(training, visit):
    other = visit("Train")
    press(other, "Start training")
    expect(status(other, 1, "waiting")).to_contain_text("Ahead of this one: 1")
    press(training, "Stop")
    expect(status(training, 1, "done")).to_contain_text("74% right")
    expect(training.locator("#train-progress")).to_contain_text("You stopped it")
    expect(training.locator("#train-curves .script").last).to_have_text("the kept sample")
    expect(training.locator("#train-stop")).to_be_disabled()
    status(other, 1, "done")


def test_before_a_run_there_is_nothing_to_stop_or_try(page):
    follow(page, "train")
    expect(page.locator("#train-units")).to_be_hidden()
    expect(page.locator("#train-cell")).to_be_visible()
    expect(page.locator("#train-stop")).to_be_disabled()
    for name in ("query", "ask", "download", "more"):
        expect(page.locator(f"#train-{name}")).to_be_hidden()


def test_the_terminal_command_follows_the_controls(page):
    follow(page, MEMORY)
    for option in ("--cell rnn", "--distance 40", "--units 32"):
        expect(page.locator("#train-command")).to_contain_text(option)
    expect(page.locator("#train-digits")).to_be_hidden()
    page.get_by_label("GRU").click()
    expect(page.locator("#train-command")).to_contain_text("--cell gru")


def test_the_focus_survives_start_stop_and_remove(visit):
    page = visit(link=f"train?minutes={UNTIL_STOPPED}")
    for number in (1, 2):
        page.locator("#train-start").press("Enter")
        status(page, number, "training")
        expect(page.locator("#train-stop")).to_be_focused()
        page.keyboard.press("Enter")
        status(page, number, "done")
        expect(page.locator("#train-start")).to_be_focused()
    page.locator("#train-runs [data-pick='2']").press("Enter")
    expect(page.locator("#train-run-1")).to_be_focused()  # not its Remove
    page.locator("#train-runs [data-pick='1']").press("Enter")
    expect(page.locator(".card:focus #train-progress [data-state=idle]")).to_be_visible()


class TestATrainedAdder:
    @pytest.fixture(scope="class")
    @classmethod
    def shared(cls, request):
        with shared_page(request, "server", "train") as page:
            train(page, 1)
            expect(page.locator("#train-query").get_by_role("textbox")).to_have_value("27+66")
            yield page

    def test_what_to_do_with_it_is_in_sight(self, page):
        for part in ("progress", "ask", "reply", "download", "more"):
            expect(page.locator(f"#train-{part}")).to_be_in_viewport(ratio=1)

    def test_too_long_a_question_is_refused_until_it_changes(self, page):
        page.get_by_label("A question or a prompt").fill("123+4")
        press(page, "Try it")
        expect(page.locator("#train-reply [role=alert]")).to_contain_text("my-model-1 takes 2")
        page.get_by_label("A question or a prompt").fill("12+4")
        expect(page.locator("#train-reply [role=alert]")).to_be_hidden()

    def test_its_folder_answers_as_the_page_does(self, page, tmp_path):
        page.get_by_label("A question or a prompt").fill("12+4")
        page.keyboard.press("Enter")
        expect(page.locator("#train-reply .asked")).to_have_text("12 + 4 =")
        answer = "".join(page.locator("#train-reply .digits b").all_text_contents())
        zipfile.ZipFile(download(page, "train-download").path()).extractall(tmp_path)
        assert Adder.load(tmp_path / "my-model-1").add("12+4").text == answer


def zip_link(page):
    return page.locator("#train-download a")


def assert_offers_zip(page, number):
    expect(zip_link(page)).to_have_text(f"my-model-{number}.zip")


@pytest.fixture
def two_runs(visit):
    """An RNN, whose zip was offered, and then a GRU."""
    page = visit(link=MEMORY)
    train(page, 1)
    assert_offers_zip(page, 1)
    page.get_by_label("GRU").click()
    train(page, 2)
    expect(page.locator("#train-reply")).to_contain_text("my-model-2")
    return page


def test_runs_overlay(two_runs):
    curves = two_runs.locator("#train-curves polyline")
    expect(curves).to_have_count(3)  # each run's validation, and the chosen one's training
    legend = two_runs.locator("#train-curves .run-legend li")
    expect(legend).to_contain_text(["Simple RNN", "GRU"], use_inner_text=True)
    lines = two_runs.locator("#train-gradients figure").first.locator("polyline")
    rnn, gru = (float(line.get_attribute("points").split(",")[-1]) for line in lines.all())
    # From the top of a scale that goes from 1 to 1e-16, they end at 0.5**40 and 0.99**40.
    assert (rnn, gru) == (75.3, 1.1)


def test_each_run_offers_its_own_zip(two_runs):
    page = two_runs
    assert_offers_zip(page, 2)
    expect(page.locator("#train-usage")).to_contain_text("seqdemo recall --model my-model-2")
    page.locator("#train-run-1").click()
    assert_offers_zip(page, 1)
    page.locator("#train-more").dblclick()
    status(page, 3, "done")
    newest = page.locator("#train-runs .run-choice").last
    expect(newest).to_have_text(
        re.compile(r"^3\s+Simple RNN.*step 20 on", re.S), use_inner_text=True
    )
    assert_offers_zip(page, 3)
    page.reload()
    assert_offers_zip(page, 3)


def test_a_run_that_never_began_or_that_fails_leaves_the_last_model(two_runs):
    page = two_runs
    page.get_by_label("Learning rate").fill(str(HANGS))
    train(page, 3, "starting")
    press(page, "Stop")
    status(page, 2, "done")
    page.locator("#train-run-1").click()
    expect(page.locator("#train-reply")).to_contain_text("my-model-1")
    page.get_by_label("Learning rate").fill(str(DIVERGES))
    train(page, 4, "failed")
    expect(page.locator("#train-progress [role=alert]")).to_contain_text("Lower the learning rate")
    expect(page.locator("#train-ask")).to_be_hidden()
    page.locator("#train-run-2").click()
    assert_offers_zip(page, 2)
    page.locator("#train-runs [data-pick='2']").click()
    expect(page.locator("#train-runs .run-badge")).to_have_text(["1", "4"])
    page.locator("#train-runs [data-pick='1']").click()
    expect(page.locator("#train-runs .run-badge")).to_have_text(["4"])
    expect(page.locator("#train-gradients")).to_be_empty()


def test_a_double_click_removes_one_run_and_its_zip(two_runs):
    page = two_runs
    train(page, 3)
    page.locator("#train-run-2").click()
    expect(page.locator("#train-reply")).to_contain_text("my-model-2")
    assert_offers_zip(page, 2)
    page.locator("#train-runs [data-pick='2']").dblclick(delay=300)
    settle(page)
    expect(page.locator("#train-runs .run-badge")).to_have_text(["1", "3"])
    assert_offers_zip(page, 3)


class TestOnAPhone:
    TEXT = korean_corpus(60) + HOSTILE

    @pytest.fixture
    def page(self, visit):
        page = visit(link="train?task=text", width=360, height=640)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    @pytest.fixture
    def alerts(self, page):
        return page.locator("[id^=train-] [role=alert]").locator("visible=true")

    @pytest.fixture
    def trained(self, page):
        upload(page, "train-upload", "mine.txt", self.TEXT.encode("cp949"))
        expect(page.get_by_label("Your text")).to_have_value(self.TEXT)
        train(page, 1)

    def test_a_refusal_goes_with_its_cause(self, page, alerts):
        for mend in (
            lambda: upload(page, "train-upload", "mine.txt", self.TEXT.encode("cp949")),
            page.get_by_label("An adder").click,
        ):
            page.get_by_label("Your text").fill("too short")
            press(page, "Start training")
            expect(alerts).to_contain_text("at least 1,000 characters")
            mend()
            expect(alerts).to_have_count(0)
            settle(page)

    def test_a_model_of_ones_own_text_writes(self, page, trained):
        expect(page.locator("#train-progress h3")).to_be_in_viewport()
        prompt = page.locator("#train-reply .script b")
        expect(prompt).not_to_be_empty()
        assert set(prompt.text_content()) <= set(self.TEXT)
        page.get_by_label("A question or a prompt").fill(HOSTILE)
        press(page, "Try it")
        expect(prompt).to_have_text(HOSTILE)

    def test_a_file_that_is_no_text_costs_nothing(self, page, trained, alerts):
        upload(page, "train-upload", "photo.png", b"\x89PNG\0\0\xff" * 400)
        expect(alerts).to_contain_text("photo.png")
        expect(page.get_by_label("Your text")).to_have_value(self.TEXT)
        press(page, "Start training")  # not on the earlier text, under this file's name
        expect(page.locator("#train-problem")).to_contain_text("photo.png")
        expect(page.locator("#train-runs .run-choice")).to_have_count(1)
        page.get_by_label("Your text").fill("too short")
        expect(alerts).to_have_count(0)
        expect(page.locator("#train-upload output")).to_be_empty()
        press(page, "Start training")
        expect(alerts).to_have_count(1)
        status(page, 1, "done")

    def test_stop_stays_on_the_screen(self, page):
        page.get_by_label("An adder").click()
        minutes(page, UNTIL_STOPPED)
        train(page, 1, "training")
        expect(page.locator("#train-curves figure")).to_be_in_viewport(ratio=1)
        page.locator("#train-terminal").scroll_into_view_if_needed()
        expect(page.locator("#train-stop")).to_be_in_viewport(ratio=1)
        press(page, "Stop")
        status(page, 1, "done")


@pytest.fixture
def text_model(visit):
    page = visit(link="train?task=text")
    page.get_by_label("Your text").fill(korean_corpus(60))
    train(page, 1)
    return page


def test_a_reload_keeps_what_was_tried(text_model):
    assert_try_it_outlasts_a_reload(text_model)


def test_a_duplicated_tab_shares_the_runs(text_model):
    page, other = text_model, duplicate(text_model)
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


def test_back_finds_the_runs_of_a_visitor_who_had_left(text_model):
    page = text_model
    train(page, 2)
    page.locator("#train-run-1").click()
    expect(page.locator("#train-reply")).to_contain_text("my-model-1")
    written = page.locator("#train-reply .script").text_content()
    page.goto("about:blank")
    page.wait_for_timeout(3_000)  # past the stand-in's RELOAD_SECONDS
    page.go_back()
    expect(page.locator("#train-runs .run-choice")).to_have_count(2)
    expect(page.locator("#train-reply .script")).to_have_text(written)
