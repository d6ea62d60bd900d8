import zipfile

import psutil
from playwright.sync_api import expect

from seqdemo import Adder
from tests.browser.steps import download, press
from tests.helpers import english_corpus


def test_training_an_adder(visit, tmp_path):
    page, other = visit("Train"), visit("Train")
    page.get_by_label("number input for Minutes").fill("5")
    press(page, "Start training")
    expect(page.locator("#train-progress .script")).to_have_count(2)

    press(other, "Start training")
    expect(other.locator("#train-progress")).to_contain_text("Another training is running")
    other.get_by_role("tab", name="Addition").click()
    press(other, "76+948")
    expect(other.locator("#addition-answer .digits b")).to_have_text(list("1024"))

    press(page, "Stop")
    expect(page.locator("#train-progress [data-state=done]")).to_be_visible()
    press(page, "Try it")
    expect(page.locator("#train-reply .verdict")).to_be_visible()
    answer = "".join(page.locator("#train-reply .digits b").all_text_contents())
    press(page, "Download the model folder")
    zipfile.ZipFile(download(page, "train-download").path()).extractall(tmp_path)
    assert Adder.load(tmp_path / "my-model").add("27+66").text == answer

    other.get_by_role("tab", name="Train").click()
    press(other, "Try it")
    expect(other.locator("#train-reply [role=alert]")).to_contain_text("Train a model first")


def test_training_on_text_ends_when_the_visitor_leaves(visit, server):
    page = visit("Train")
    page.get_by_label("A text model").click()
    page.get_by_label("Your text").fill("too short")
    press(page, "Start training")
    expect(page.locator("#train-progress")).to_contain_text("at least 1,000 characters")
    page.get_by_label("Your text").fill(english_corpus(100))
    page.get_by_label("number input for Minutes").fill("5")
    press(page, "Start training")
    expect(page.locator("#train-progress .script").first).to_be_visible()
    [worker] = psutil.Process(server.pid).children()
    page.close()
    worker.wait(60)
    assert not worker.is_running()
