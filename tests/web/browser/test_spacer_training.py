"""A spacer in the Train tab. It really trains, on the static site."""

import re
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import marks, respaced, split_tags
from seqdemo.store.find import open_model
from tests.helpers import run
from tests.web.browser.steps import HOSTILE, download, press
from tests.web.browser.train_steps import status, train
from tests.web.browser.visitor import shared_page

PAST_F1 = r"""(least) => document.querySelector("#train-progress").innerText
  .match(/F1 ([\d.]+)/)?.[1] >= least"""


def train_until(page, number, f1):
    train(page, number, "training")
    page.wait_for_function(PAST_F1, arg=f1)
    page.evaluate("seqdemo.set('train', {}, 'stop')")  # it may have ended by itself
    status(page, number, "done")


def tints_of(line):
    return line.locator("[style]").evaluate_all(
        "spans => spans.map(it => +it.style.getPropertyValue('--v'))"
    )


@pytest.fixture(scope="module")
def shared(request):
    with shared_page(request, "site", "train?task=spacing&minutes=5") as page:
        train_until(page, 1, 0.92)
        yield page


@pytest.fixture(scope="module")
def model(shared, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    zipfile.ZipFile(download(shared, "train-download").path()).extractall(home)
    return home / "my-model-1"


def test_the_sentences_show_the_saved_models_tags(page, model):
    folder = open_model(model)
    held_out = [tagged.line for tagged in folder.history().curve[0].tagged]
    tagged = Tagger.load(folder, full_precision=True).tag(held_out)
    shown = page.locator("#train-curves section").last.locator("p.tagged")
    assert shown.all_text_contents() == list(map(respaced, tagged))
    probabilities = [mark.probability for mark in marks(tagged[0])]
    assert tints_of(shown.first) == pytest.approx(probabilities, abs=0.01)
    wrong = sum(mark.space != mark.should for line in tagged for mark in marks(line))
    expect(shown.locator(".missed, .extra")).to_have_count(wrong)


def test_its_folder_spaces_a_line_as_the_page_does(page, model, tmp_path):
    expect(page.get_by_label("a line to space")).to_have_value("tobeornottobe")
    (tmp_path / "line.txt").write_text("tobeornottobe")
    done = run("seqdemo", "space", tmp_path / "line.txt", "--model", model)
    characters, spaces = split_tags(done.stdout.strip())
    assert characters == "tobeornottobe" and spaces.sum() >= 3, done.stderr
    tints = np.array(tints_of(page.locator("#train-reply .tagged")))
    is_sure = abs(tints - 0.5) > 0.1  # the command rounds the weights to 8 bits
    assert np.array_equal(spaces[is_sure], tints[is_sure] > 0.5)


def test_try_it_says_what_it_could_not_use(page):
    reply = page.locator("#train-reply")
    for line, told in [(" ", "Type a line"), ("한글", "as unknown"), (HOSTILE, "taken out first")]:
        page.get_by_label("a line to space").fill(line)
        press(page, "Try it")
        expect(reply).to_contain_text(told)
    assert reply.locator(".tagged").text_content().replace(" ", "") == HOSTILE.replace(" ", "")


def test_the_legend_says_which_switches_were_off(page, model):
    expect(page.locator("#train-cell")).to_be_hidden()
    for switch in ("Korean", "Read backwards too", "Pairs and triples"):
        page.locator("[role=tabpanel]:visible").get_by_label(switch).click()
    train_until(page, 2, 0)
    expect(page.locator("#train-curves .run-legend li")).to_contain_text(
        ["Spacer, all parts on · English", "Spacer, forwards only, no pairs or triples · Korean"],
        use_inner_text=True,
    )
    expect(page.locator("#train-curves figure").last.locator("polyline")).to_have_count(2)
    page.get_by_label("My own").click()
    expect(page.locator("#train-text")).to_be_visible()
    press(page, "Start training")
    expect(page.locator("#train-problem")).to_contain_text("The text is too small")


def test_training_more_goes_on_from_the_kept_weights(page, model, tmp_path):
    page.locator("#train-run-1").click()
    expect(page.locator("#train-download")).to_have_text("my-model-1.zip")
    press(page, "Train more")
    expect(page.locator("#train-progress [data-state=training]")).to_be_visible()
    press(page, "Stop")
    expect(page.locator("#train-progress")).to_contain_text("You stopped it")
    expect(page.locator("#train-download")).to_have_text(re.compile(r"my-model-[23]\.zip"))
    zipfile.ZipFile(download(page, "train-download").path()).extractall(tmp_path)
    [more], first = map(open_model, tmp_path.iterdir()), open_model(model)
    assert more.history().parents == [first.fingerprint()]
    assert more.history().curve[0].f1 > 0.88, "after one step"
