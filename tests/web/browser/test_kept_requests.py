"""A result stays the result of its request, and a link gives the same view: on both pages."""

import re

import pytest
from playwright.sync_api import expect

from seqdemo import Sampling
from tests.web.browser.spacing_steps import RIGHT, WRONG, result
from tests.web.browser.steps import follow, press, settle, upload, written_letters
from tests.web.browser.test_firefox import firefox  # noqa: F401
from tests.web.browser.visitor import shared_page

TEXT_RESULTS = ".written", "#text-three", "#text-influence"
# In the page, so that the text is still being written however slowly the test goes.
AFTER_SOME_TOKENS = """(what) => {
  const act = () => {
    if (document.querySelectorAll(".written span").length < 20) return;
    document.removeEventListener("grown", act);
    setTimeout(() => eval(what));
  };
  document.addEventListener("grown", act);
}"""
# The browser's offline switch spares a stream that is open already.
CUTTABLE = """() => {
  const real = ReadableStreamDefaultReader.prototype.read;
  ReadableStreamDefaultReader.prototype.read = function () {
    return window.isCut ? this.cancel().then(() => Promise.reject()) : real.call(this);
  };
}"""


def shown(page, *views):
    settle(page)
    texts = [page.locator(view).text_content() for view in views]
    assert all(texts)
    return texts


def digits(page):
    return page.locator("#addition-answer .digits b")


@pytest.fixture(scope="module", params=["server", "site"])
def shared(request):
    with shared_page(request, request.param) as page:
        yield page


@pytest.fixture
def written(page):
    """What the Text tab shows, after its controls have moved on."""
    follow(page, "text?length=60&temperatures=true")
    press(page, "Write")
    press(page, "Write three more")
    settle(page)
    written_letters(page).nth(20).click()
    results = shown(page, *TEXT_RESULTS)
    page.get_by_role("slider", name="Temperature").fill("1.5")
    page.get_by_label("Prompt", exact=True).fill("half a th")
    page.get_by_label("Length in tokens").fill("7")
    return [*results, *shown(page, "#text-probabilities")]


def test_a_reload_keeps_the_text_tabs_results(page, written):
    page.reload()
    expect(page.locator("#text-influence h3")).to_be_attached()
    assert shown(page, *TEXT_RESULTS, "#text-probabilities") == written
    expect(written_letters(page).nth(20)).to_have_class(re.compile("now"))
    expect(page.get_by_label("Length in tokens")).to_have_value("7")


def test_a_link_gives_the_text_tabs_results(page, written):
    link = page.evaluate("seqdemo.link()")
    follow(page, "text?length=5")
    expect(page.locator("#text-influence")).to_be_empty()
    follow(page, link.partition("#")[2])
    assert shown(page, *TEXT_RESULTS, "#text-probabilities") == written


def test_a_refused_write_leaves_the_text_and_its_seed(page):
    follow(page, "text?length=30")
    written_letters(page).nth(5).click()
    views = ".written", "#text-written .tools", "#text-influence"
    before, seed = shown(page, *views), page.evaluate("seqdemo.get('text', 'drawn')")
    page.get_by_label("Length in tokens").fill("0")
    for _ in range(2):
        press(page, "Write")
        assert shown(page, *views) == before
        expect(page.get_by_role("alert")).to_contain_text("the earlier result")
    page.get_by_label("Length in tokens").fill("-1")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert f"?length=30&drawn={seed}&explained=" in page.evaluate("seqdemo.link()")
    page.reload()
    expect(page.locator("#text-influence h3")).to_be_attached()
    assert shown(page, *views) == before


def test_a_write_that_is_stopped_before_it_begins_leaves_the_text(page):
    follow(page, "text?length=5")
    before = shown(page, ".written"), page.evaluate("seqdemo.link()")
    page.evaluate("for (const button of ['write', 'stop']) seqdemo.set('text', {}, button)")
    assert (shown(page, ".written"), page.evaluate("seqdemo.link()")) == before


def test_a_number_beyond_a_slider_counts_as_its_end(page, char_writer):
    follow(page, "text?length=60&prompt=thus")
    # As on a phone, where a tap on a button comes before the box hears that it was left.
    page.get_by_label("Seed").fill("3")
    page.get_by_role("spinbutton", name="Temperature").fill("4")
    page.locator("#text-write").dispatch_event("click")
    hottest = char_writer.generate("thus", length=60, seed=3, sampling=Sampling(temperature=2))
    assert shown(page, ".written") == [hottest.text]
    expect(page.get_by_role("spinbutton", name="Temperature")).to_have_value("2")


def test_a_stopped_text_is_as_long_after_a_reload(page):
    follow(page, "text?length=5")
    page.get_by_label("Length in tokens").fill("10000")
    page.evaluate(AFTER_SOME_TOKENS, "document.querySelector('#text-stop').click()")
    press(page, "Write")
    status = page.locator("#text-written .when-stopped")
    expect(status).to_be_visible()
    stopped = shown(page, ".written")
    page.reload()
    expect(status).to_be_visible()
    assert shown(page, ".written") == stopped


def test_a_text_goes_on_after_a_network_cut(visit, char_writer):
    page = visit(link="text?length=5")
    settle(page)
    page.get_by_label("Length in tokens").fill("3000")
    page.evaluate(CUTTABLE)
    page.evaluate(AFTER_SOME_TOKENS, "window.isCut = true")
    press(page, "Write")
    expect(page.locator("#trouble .shown")).to_contain_text("Your work is kept")
    so_far = page.locator(".written").text_content()
    seed = int(re.search(r"\d+", page.get_by_role("button", name="Keep seed").inner_text())[0])
    prompt = page.get_by_label("Prompt", exact=True)
    whole = char_writer.generate(prompt.input_value(), length=3000, seed=seed).text
    prompt.fill("typed meanwhile")
    page.evaluate("window.isCut = false")
    expect(page.locator("#text-written .when-finished")).to_be_visible()
    assert shown(page, ".written") == [whole]
    assert so_far != whole and whole.startswith(so_far)
    expect(page.locator("#trouble .shown")).to_have_count(0)
    expect(prompt).to_have_value("typed meanwhile")


def question(page):
    return page.get_by_label("Question", exact=True)


@pytest.fixture
def quiz(page):
    """The quiz's score, after the Addition tab's controls have moved on."""
    follow(page, "addition?question=895%2B126&quiz=true&count=4")
    press(page, "Start the quiz")
    page.locator(".steps label").nth(2).click()
    score = shown(page, "#addition-score")
    question(page).fill("12+")
    page.get_by_label("Questions").fill("9")
    press(page, "Inside the cell")
    assert_as_asked(page, score)
    return score


def assert_as_asked(page, quiz):
    expect(digits(page)).to_have_text(list("1021"))
    steps = page.locator("#addition-gates .along > div")
    expect(steps.first).to_be_attached()
    assert "".join(steps.locator("b:first-child").all_text_contents()[:7]) == "895+126"
    expect(page.get_by_role("radio", name="step 3")).to_be_checked()
    assert shown(page, "#addition-score") == quiz


def test_a_reload_keeps_the_addition_tabs_results(page, quiz):
    page.reload()
    assert_as_asked(page, quiz)
    expect(question(page)).to_have_value("12+")


def test_a_link_gives_the_addition_tabs_results(page, quiz):
    link = page.evaluate("seqdemo.link()")
    follow(page, "addition")
    expect(page.locator("#addition-score h3")).to_have_count(0)
    follow(page, link.partition("#")[2])
    assert_as_asked(page, quiz)
    expect(question(page)).to_have_value("895+126")


def test_a_refused_sum_and_quiz_leave_the_earlier_ones(page, quiz):
    press(page, "Add")
    page.get_by_label("Questions").fill("0")
    press(page, "Start the quiz")
    expect(page.get_by_role("alert").filter(has_text="the earlier result")).to_have_count(2)
    expect(digits(page)).to_have_text(list("1021"))
    link = page.evaluate("seqdemo.link()")
    follow(page, link.partition("#")[2])
    assert_as_asked(page, quiz)


def test_going_back_over_two_links_keeps_the_sum_and_the_quiz(page, quiz):
    for link in ("text?length=5", "addition?question=1%2B1", "text?length=6"):
        follow(page, link)
    page.evaluate("new Promise((done) => (onpopstate = done, history.go(-2))).then(() => {})")
    page.get_by_role("tab", name="Addition").click()
    assert_as_asked(page, quiz)


def test_back_keeps_a_sum_that_was_asked_since_a_link_to_another_tab(page):
    follow(page, "addition")
    follow(page, "text?length=5")
    page.get_by_role("tab", name="Addition").click()
    press(page, "895 + 126")
    page.get_by_role("tab", name="Text").click()
    page.go_back()
    expect(digits(page).first).to_be_visible()
    expect(digits(page)).to_have_text(list("1021"))


def test_the_theme_survives_a_link(page):
    follow(page, "addition")
    press(page, "Dark")
    page.goto(page.url.partition("#")[0] + "?from=a-lesson#addition?question=1%2B1")
    expect(digits(page)).to_have_text(["2"])
    expect(page.get_by_role("button", name="Dark")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("body.dark")).to_be_attached()
    press(page, "System")
    expect(page.locator("body.dark")).to_have_count(0)


def test_warnings_go_when_the_question_changes(page):
    follow(page, "addition?cell=true")
    question(page).fill("5-3")
    press(page, "Add")
    expect(page.get_by_role("alert")).to_have_count(2)
    question(page).fill("5+3")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("tab", "name", "own"),
    [("text", "prompt", "my own"), ("addition", "question", "12+30"), ("spacing", "text", WRONG)],
    ids=["text", "addition", "spacing"],
)
def test_an_example_loses_no_typed_text(page, tab, name, own):
    follow(page, f"{tab}?length=5")
    box = page.locator(f"#{tab}-{name} :is(input, textarea)")
    chips = page.locator(f"#{tab}-{name}_examples [data-set]")
    undo = page.get_by_role("button", name="Back to my text")
    chips.nth(1).click()
    expect(undo).to_have_count(0)
    settle(page)
    box.fill(own)
    chips.nth(2).click()
    chips.nth(1).dblclick()
    expect(box).not_to_have_value(own)
    if tab == "spacing":
        page.reload()
    undo.click()
    expect(box).to_have_value(own)
    expect(undo).to_have_count(0)
    if tab == "spacing":
        expect(result(page)).to_have_text(RIGHT)


@pytest.fixture
def three_links_on(page):
    """The visitor gave a file, followed two links, asked a sum, scrolled, and followed a third."""
    follow(page, "spacing")
    upload(page, "spacing-upload", "mine.txt", WRONG.encode())
    expect(result(page)).to_have_text(RIGHT)
    follow(page, "spacing?text=너는회사에간다")
    expect(result(page)).to_have_text("너는 회사에 간다")
    follow(page, "addition?question=12%2B30&how=true")
    question(page).fill("7+8")
    press(page, "Add")
    expect(digits(page)).to_have_text(list("15"))
    settle(page)
    page.evaluate("scrollTo(0, 400)")
    follow(page, "addition")


def test_a_link_gives_its_own_view(page, three_links_on):
    expect(digits(page)).to_have_text(list("579"))
    expect(page.locator("#addition-about h3").first).to_be_hidden()
    assert page.evaluate("scrollY") == 0


def test_back_and_forward_give_each_view(page, three_links_on):
    page.go_back()
    expect(digits(page)).to_have_text(list("15"))
    page.go_forward()
    expect(digits(page)).to_have_text(list("579"))


def test_after_a_reload_back_still_gives_each_view_and_the_file(page, three_links_on):
    page.reload()
    expect(digits(page)).to_have_text(list("579"))
    page.go_back()
    expect(digits(page)).to_have_text(list("15"))
    page.wait_for_function("scrollY === 400")
    page.go_back()
    expect(result(page)).to_be_visible()
    page.go_back()
    expect(page.locator("#spacing-upload output")).to_have_text("mine.txt")
    expect(result(page)).to_have_text(RIGHT)


def test_forward_leaves_a_tab_alone_that_no_link_touched(page):
    follow(page, "spacing")
    follow(page, "spacing?text=너는회사에간다")
    page.go_back()
    expect(result(page)).not_to_have_text("너는 회사에 간다")
    page.get_by_role("tab", name="Text").click()
    page.get_by_label("Prompt", exact=True).fill("no link touched this")
    page.go_forward()
    expect(result(page)).to_have_text("너는 회사에 간다")
    assert page.evaluate("seqdemo.get('text', 'prompt')") == "no link touched this"


def test_a_text_goes_on_after_a_cut_in_firefox_too(firefox, server, char_writer):  # noqa: F811
    def run(script):
        return firefox.execute_script("return window.eval(arguments[0])", script)

    firefox.get(f"{server.url}/#text?prompt=thus&length=5")
    firefox.finished_text()
    run(f"({CUTTABLE})(); ({AFTER_SOME_TOKENS})('window.isCut = true')")
    firefox.type_in("#text-length input", "3000")
    firefox.showing("#text-write").click()
    firefox.showing("#trouble .shown", "Your work is kept")
    seed = run("window.isCut = false; seqdemo.get('text', 'drawn')")
    assert firefox.finished_text() == char_writer.generate("thus", length=3000, seed=seed).text
