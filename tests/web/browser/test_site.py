"""The static site in a browser, from a plain file server, against native Python."""

import gzip
import json
import os
import random
import re
import shutil
import unicodedata
from importlib.util import find_spec

import numpy as np
import pytest
from playwright.sync_api import expect

from seqdemo import Adder, Sampling, Spacer, Writer
from seqdemo.proofreader.files import space_bytes
from seqdemo.web.site.folder import DOWNLOADS
from seqdemo.web.site.runtime import ONNX_PARTS
from seqdemo.web.views.tabs.text import PASSAGE
from tests.helpers import ROOT, SENTENCES, korean_corpus, run, wait_until
from tests.proofreader.documents import samples
from tests.web.browser.steps import (
    HOSTILE,
    assert_heads_shown,
    choose_model,
    download,
    follow,
    press,
    settle,
    upload,
    written_letters,
)
from tests.web.browser.test_lesson import LESSON, LINK
from tests.web.browser.visitor import Visitor, shared_page
from tests.web.site.hosting import PATH, FileServer, build, downloads_of, need_npm

NOT_SAVED = "isn't saved on this device"
ONNX_WASM = ONNX_PARTS[1]
OLD = ROOT / "tests" / "format_1"
# In the page, for speed: set controls, cause an event, wait until all is drawn, and read a view.
ASK_ALL = """async ([tab, cases, event, selector]) => {
  const answers = [];
  for (const values of cases) {
    seqdemo.set(tab, values, event);
    do await new Promise((resolve) => setTimeout(resolve, 5));
    while (document.querySelector("[aria-busy=true]"));
    answers.push([...document.querySelectorAll(selector)].map((e) => e.textContent).join(""));
  }
  return answers;
}"""
FOR_A_FINGER = """:is([role=tab], .fold > button, .site-button, .site-field > input, .site-checkbox,
  .site-choices label, footer a, .site-notice button):visible"""
TOO_SMALL = """(all) =>
  all.filter((e) => Math.min(e.offsetWidth, e.offsetHeight) < 44).map((e) => e.outerHTML)"""


@pytest.fixture(scope="module")
def shared(request):
    with shared_page(request, "site") as page:
        yield page


def ask_all(page, tab, cases, event, selector):
    return page.evaluate(ASK_ALL, [tab, cases, event, selector])


def add(page, question):
    page.get_by_role("tab", name="Addition").click()
    return ask_all(page, "addition", [{"question": question}], "add", "#addition-answer .digits b")


def space(page, text):
    page.get_by_role("tab", name="Spacing").click()
    return ask_all(page, "spacing", [{"text": text}], "fix", ".spaced-text")


def test_sums_are_the_native_ones(page, adder):
    follow(page, "addition?inside=false")
    models = page.locator("#addition-model input").evaluate_all("all => all.map(e => e.value)")
    adders = {name: adder if name == "auto" else Adder.load(name) for name in models}
    rng, cases = random.Random(0), []
    for model in sorted(models * (120 // len(models))):
        digits = min(adders[model].max_digits, rng.choice([2, 3, 3, 9, 10, 11, 25]))
        left, right = rng.randrange(10**digits), rng.randrange(10 ** rng.randint(1, digits))
        form = rng.choice(["{}+{}", "{:,} + {:,} =", " {} ＋ {}"])
        cases.append({"model": model, "question": form.format(left, right)})
    cases.append({"model": "auto", "question": f"{2**31 - 1}+{2**32}"})
    answers = ask_all(page, "addition", cases, "add", "#addition-answer .digits b")
    assert answers == [adders[case["model"]].add(case["question"]).text for case in cases]


def test_texts_are_the_native_ones(page, char_writer, word_writer, transformer_writer):
    follow(page, "text?length=5")
    writers = {it.folder.name: it for it in (char_writer, word_writer, transformer_writer)}
    rng, cases, expected = random.Random(0), [], []
    for model in sorted([*writers] * 20):
        prompt = rng.choice(["ROMEO:", "thus", "The king hath\n\nlost", "안녕 🙂 sir", HOSTILE])
        seed, top_k = rng.choice([0, 7, 2**31, 2**32 - 1]), rng.choice([0, 1, 5])
        heat, top_p, penalty = rng.choice([0, 0.8, 1.5]), rng.choice([1, 0.9]), rng.choice([1, 1.5])
        sliders = {"temperature": heat, "top_k": top_k, "top_p": top_p, "penalty": penalty}
        cases.append({"model": model, "prompt": prompt, "seed": str(seed), "length": 25} | sliders)
        sampling = Sampling(temperature=heat, top_k=top_k, top_p=top_p, repetition_penalty=penalty)
        expected.append(writers[model].generate(prompt, length=25, sampling=sampling, seed=seed))
    assert ask_all(page, "text", cases, "write", ".written") == [made.text for made in expected]


def test_attention_is_the_native_one(page, transformer_writer):
    follow(page, "text?length=5&model=shakespeare-transformer&cell=true")
    page.locator(".to-pick span").nth(199).click()
    assert_heads_shown(page, "#text-gates", transformer_writer.attention(PASSAGE, 200))


def test_spacing_is_the_native_one(page, spacer):
    rng, cases, expected = random.Random(0), [], []
    words = " ".join(SENTENCES).split()
    words += [
        "https://example.com/a?b=1",
        "1,250,000원",
        "iPhone15를",
        "👨‍👩‍👧",
        "𠮷野家",
        "(주)",
        "\n",
    ]
    for _ in range(160):
        correct = " ".join(rng.sample(SENTENCES, 2) + rng.choices(words, k=rng.choice([0, 4, 12])))
        kept, stray = rng.choice([(0, 0), (0.5, 0.05), (0.9, 0.02), (1, 0)])
        text = "".join(
            " " * (rng.random() < kept) if letter == " " else letter + " " * (rng.random() < stray)
            for letter in correct
        )
        text = unicodedata.normalize(rng.choice(["NFC"] * 9 + ["NFD"]), text)
        keep, threshold = rng.random() < 0.2, rng.choice([0.3, 0.5, 0.7])
        listed = rng.choice(["", "", "청년지원예산"])
        cases.append({"text": text, "keep": keep, "threshold": threshold, "words": listed})
        options = {"keep_spaces": keep, "threshold": threshold, "words": listed.split()}
        expected.append(spacer.space(text, **options).text)
    follow(page, "spacing?options=false")
    assert ask_all(page, "spacing", cases, "fix", ".spaced-text") == expected
    assert sum(case["text"] != text for case, text in zip(cases, expected, strict=True)) > 100


def assert_spaced_as(page, wanted, other):
    """At a threshold on which the two spacers, of 8 bits and of full precision, disagree."""
    text = "".join(SENTENCES).replace(" ", "")
    ours, theirs = (it.space(text).gaps["chance"] for it in (wanted, other))
    between = ((ours + theirs) / 2)[np.argsort(-np.abs(ours - theirs))]  # the widest first
    for threshold in between.clip(0.05, 0.95).tolist():  # the slider's range
        expected = wanted.space(text, threshold=threshold).text
        if expected != other.space(text, threshold=threshold).text:  # or a rule decides that gap
            break
    else:
        pytest.fail("No threshold tells the two apart.")
    case = {"text": text, "threshold": threshold}
    assert ask_all(page, "spacing", [case], "fix", ".spaced-text") == [expected]


def test_the_spacer_runs_in_8_bits(page, spacer):
    follow(page, "spacing?options=false")
    assert_spaced_as(page, spacer, Spacer.load(full_precision=True))


def test_the_spacer_runs_on_numpy_where_onnx_runtime_cannot_start(browser, built, tmp_path, spacer):
    folder = shutil.copytree(built, tmp_path / "www") / "pages" / "my demo"
    (folder / downloads_of(folder)[ONNX_WASM]).write_bytes(gzip.compress(b"no WebAssembly"))
    with FileServer(tmp_path / "www") as host, Visitor(browser, host.url) as visitor:
        page = visitor.open(f"{host.url}{PATH}#spacing")
        assert_spaced_as(page, Spacer.load(full_precision=True), spacer)
        assert all("CompileError" in fault for fault in visitor.faults)
        visitor.faults.clear()


def test_every_document_format_comes_back_as_it_does_natively(page, spacer):
    typed = SENTENCES[2].replace(" ", "")
    files = {
        "메모.txt": f"{typed}\r\n{typed}\r\n".encode("cp949"),
        "wide.txt": typed.encode("utf-16"),
        "a.md": f"# {typed}\n\n`{typed}` **{typed}**\n".encode(),
        "a.mdx": f'<A b="{typed}">\n  {typed}\n</A>'.encode(),
        "a.ipynb": samples.notebook(typed).encode(),
        "a.po": f'msgid "{typed}"\nmsgstr "{typed}"'.encode(),
        "a.html": f"<p title='{typed}'>{typed}</p>".encode(),
        "a.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{typed}\n".encode(),
        "a.docx": samples.docx(f"<w:p>{samples.run(typed[:5])}{samples.run(typed[5:])}</w:p>"),
        "a.hwpx": samples.hwpx(f"<hp:p><hp:run><hp:t>{typed}</hp:t></hp:run></hp:p>"),
    }
    tables = {
        "a.csv": f"id,글\n{typed},{typed}\n".encode("utf-8-sig"),
        "a.jsonl": json.dumps({"id": typed, "글": typed}).encode(),
        "a.xlsx": samples.xlsx([["id", "글"], [typed, typed]]),
    }
    follow(page, "spacing?options=false")
    for name, content in (files | tables).items():
        upload(page, "spacing-upload", name, content)
        expect(page.locator("#spacing-upload output")).to_have_text(name)
        settle(page)
        if name in tables:
            tick = page.locator("#spacing-columns").get_by_label("글")
            tick.focus()
            tick.check()
            settle(page)
            expect(tick).to_be_focused()
        columns = {"columns": ["글"]} if name in tables else {}
        native = space_bytes(spacer, content, name, **columns)
        got = download(page, "spacing-download").path().read_bytes()
        assert native.added
        if got.startswith(b"PK"):  # two builds of zlib need not pack alike
            assert samples.unzipped(got) == samples.unzipped(native.data), name
        else:
            assert got == native.data, name
    page.locator("#spacing-upload [data-clear]").click()


def test_a_change_can_be_rejected_and_explained(page):
    follow(page, "spacing?text=나는학교에간다")
    expect(page.locator(".spaced-text")).to_have_text("나는 학교에 간다")
    page.locator(".proposal [data-accept=false]").first.click()
    expect(page.locator(".spaced-text")).to_have_text("나는학교에 간다")
    page.locator(".proposal [data-why]").last.click()
    expect(page.locator(".proposal .why .weights")).to_be_visible()


def test_text_streams_until_it_is_stopped(page, char_writer):
    follow(page, "text?length=5&seed=3&prompt=thus")
    tokens = page.locator(".written span")
    page.get_by_label("Length in tokens").fill("10000")
    press(page, "Write")
    expect(tokens.nth(20)).to_be_attached()
    page.get_by_role("slider", name="Top-k").fill("1")  # others get their turn meanwhile
    expect(page.locator("#text-probabilities button small").nth(1)).to_have_text("100%")
    expect(page.get_by_role("spinbutton", name="Top-k")).to_have_value("1")
    press(page, "Stop")
    expect(page.locator("#text-written [role=status]")).to_contain_text("Stopped")
    count = tokens.count()
    page.wait_for_timeout(500)
    assert tokens.count() == count < 10_000
    expected = char_writer.generate("thus", length=count, seed=3).text
    assert page.locator(".written").text_content() == expected


@pytest.mark.parametrize("tab", ["addition", "text", "spacing"])
def test_every_fold_and_button_works(page, tab):
    follow(page, f"{tab}?length=20&count=5&model=addition-long")  # the quickest choices
    panel = page.locator(f"#panel-{tab}")
    while (closed := panel.locator(".fold > [aria-expanded=false]:visible")).count():
        closed.first.click()
    settle(page)
    for fold in panel.locator(".fold:visible").all():
        assert len(fold.inner_text().strip().splitlines()) > 1
    for button in panel.locator(".site-button:visible:enabled").all():
        button.click()
        settle(page)
        expect(panel.locator(".problem")).to_have_count(0)


def test_the_lessons_links_show_what_its_answers_say(page):
    for exercise in LESSON.split("\n### ")[1:]:
        [(tab, query)] = LINK.findall(exercise)
        follow(page, f"{tab}?{query}")
        answer = exercise.partition("<summary>")[2].partition("</details>")[0]
        quotes = re.findall(r"`([^`]+)`", answer)
        expect(page.locator(f"#panel-{tab}")).to_be_visible()
        for quoted in quotes:
            expect(page.locator(f"#panel-{tab}")).to_contain_text(quoted, use_inner_text=True)
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_long_job_can_be_cancelled_and_started_again(page):
    follow(page, "spacing?options=false")
    upload(page, "spacing-upload", "one line.txt", "나는학교에간다.".encode() * 120_000)
    press(page, "Cancel")
    expect(page.locator("#spacing-status")).to_contain_text("Cancelled.")
    press(page, "Start again")
    expect(page.locator("#spacing-status")).to_contain_text("Proofreading:")
    page.get_by_role("tab", name="Addition").click()  # this sum waits, and isn't cancelled
    page.evaluate("seqdemo.set('addition', {question: '20+22'}, 'add')")
    press(page, "Cancel")
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("42"))
    page.get_by_role("tab", name="Spacing").click()
    expect(page.locator("#spacing-status")).to_contain_text("Cancelled.")
    page.locator("#spacing-upload [data-clear]").click()
    assert space(page, "너는회사에간다") == ["너는 회사에 간다"]
    expect(page.locator(".site-notice")).to_have_count(0)


def test_arrow_keys_move_in_every_radio_group(page):
    moved = 0
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        for group in page.locator("fieldset:has([type=radio]:enabled):visible").all():
            radios = group.get_by_role("radio")
            radios.first.click()
            for place in [*range(1, radios.count()), 0]:
                page.keyboard.press("ArrowRight")
                settle(page)
                expect(radios.nth(place)).to_be_checked()
                expect(radios.nth(place)).to_be_focused()
                moved += 1
    assert moved > 6


@pytest.fixture
def without_python(browser, host):
    """On a Korean phone, in the dark. Python's download fails until `host.drops` changes."""
    wasm = downloads_of(host.folder / "pages" / "my demo")["pyodide.asm.wasm"]
    host.drops = lambda path: path.endswith(wasm)
    phone = {"width": 360, "height": 740, "color_scheme": "dark", "locale": "ko-KR"}
    with Visitor(browser, host.url, **phone) as visitor:
        page = visitor.open(host.url + PATH)
        expect(page.locator("#addition-answer .digits b")).to_have_text(list("579"))
        expect(page.locator("#loading [data-state=offline] [lang=ko]")).to_be_visible()
        yield page


def test_every_tab_shows_before_python_and_fits_a_phone(without_python):
    page = without_python
    expect(page.locator("body")).to_have_class("dark")
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("#trouble .shown")).to_have_count(0)
        assert page.locator(FOR_A_FINGER).evaluate_all(TOO_SMALL) == []


def test_the_spacing_examples_work_before_python(without_python, spacer):
    page = without_python
    page.get_by_role("tab", name="띄어쓰기").click()
    examples = page.locator("#spacing-text_examples button")
    expect(examples.first).to_be_visible()
    for example in examples.all():
        example.click()
        settle(page)
        typed = page.locator("#spacing-text textarea").input_value()
        assert page.locator(".spaced-text").text_content() == spacer.space(typed).text


def test_a_question_is_answered_when_a_failed_download_recovers(without_python, host):
    page = without_python
    page.locator("#addition-question input").fill("222+333")
    page.keyboard.press("Enter")
    expect(page.locator("#addition-answer [data-for=offline]")).to_be_visible()
    host.drops = lambda path: False
    page.locator("#addition-answer .asked", has_text="222 + 333").wait_for()
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("555"))
    expect(page.locator("#loading")).to_be_hidden()


def test_after_a_reload_the_model_writes_a_recorded_text_again(without_python, host):
    page = without_python
    page.locator("#tab-text").click()
    settle(page)
    recorded = page.locator(".written").text_content()
    host.drops = lambda path: False
    written_letters(page).nth(9).click()
    expect(page.locator("#text-influence h3")).to_be_visible()
    page.reload()
    expect(page.locator("#text-influence h3")).to_be_visible()
    expect(page.locator(".written")).to_have_text(recorded)


def test_offline_it_says_what_was_never_saved_and_then_carries_on(browser, host, char_writer):
    with Visitor(browser, host.url) as visitor:
        page = visitor.open(host.url + PATH)
        expect(page.get_by_text("The models that you have used work offline")).to_be_visible()
        assert add(page, "222+333") == ["555"]
        host.drops = lambda path: True
        page.reload()
        page.get_by_role("tab", name="Spacing").click()
        expect(page.locator("#spacing-status")).to_contain_text(NOT_SAVED)
        expect(page.locator(".spaced-text, .proposal, #spacing-download a")).to_have_count(0)
        follow(page, "text?seed=3&length=20&prompt=thus")
        expect(page.locator("#text-written")).to_contain_text(NOT_SAVED)
        expect(page.locator("#text-written")).not_to_contain_text("Writing")
        press(page, "Save the others too")
        expect(page.get_by_text("Not all is saved yet")).to_be_visible()
        assert add(page, "444+333") == ["777"]
        expect(page.locator("#loading")).to_be_hidden()

        host.drops = lambda path: False
        page.get_by_role("tab", name="Text").click()
        expect(page.locator(".written")).to_have_text(
            char_writer.generate("thus", length=20, seed=3).text
        )
        page.get_by_role("tab", name="Spacing").click()
        page.locator(".proposal [data-accept=false]").first.click()
        expect(page.get_by_text("All of this page works offline.")).to_be_visible()
        expect(page.locator(".site-notice:visible, #not-saved:visible")).to_have_count(0)


def test_a_model_that_cannot_be_fetched_leaves_the_earlier_text(browser, host, word_writer):
    with Visitor(browser, host.url) as visitor:
        page = visitor.open(f"{host.url}{PATH}#text?seed=3&length=20&prompt=thus")
        expect(page.locator("#text-written .when-finished")).to_be_visible()
        earlier = page.locator(".written").text_content()
        host.drops = lambda path: True
        choose_model(page, "shakespeare-word")
        press(page, "Write")
        expect(page.locator("#text-written")).to_contain_text(NOT_SAVED)
        expect(page.locator(".written")).to_have_text(earlier)

        host.drops = lambda path: False
        expect(page.locator(".written")).to_have_text(
            word_writer.generate("thus", length=20, seed=3).text
        )


def test_it_works_offline_until_a_new_build_replaces_it(browser, built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "www") / "pages" / "my demo"
    paths = downloads_of(folder)
    with FileServer(tmp_path / "www") as host, Visitor(browser, host.url) as visitor:
        page = visitor.open(host.url + PATH)
        assert add(page, "222+333") == ["555"]
        asked = {path.removeprefix(PATH) for path in host.asked}
        assert not asked & {paths["spacing"], paths[ONNX_WASM], paths["shakespeare-char"]}
        assert paths["shakespeare-transformer"] not in asked
        assert sum((folder / path).stat().st_size for path in asked) < 25e6
        press(page, "Save the others too")
        expect(page.get_by_text("All of this page works offline.")).to_be_visible()
        page.close()

        host.drops = lambda path: True
        page = visitor.open(f"{host.url}{PATH}index.html#spacing?text=나는학교에간다")
        assert page.locator(".spaced-text").text_content() == "나는 학교에 간다"
        assert add(page, "444+333") == ["777"]
        page.get_by_role("link", name="Licences and credits").click()
        expect(page.get_by_role("heading", name="Libraries")).to_be_visible()
        page.close()

        build(folder, "--addition-model", OLD / "seq2seq")
        host.drops, host.asked = lambda path: False, []
        page = visitor.open(host.url + PATH)
        assert add(page, "1+2") == [Adder.load(OLD / "seq2seq").add("1+2").text]
        assert PATH + paths["spacing"] not in host.asked
        assert PATH + paths["pyodide.asm.wasm"] not in host.asked
        has_old = "async (path) => Boolean(await caches.match(path))"
        wait_until(lambda: not page.evaluate(has_old, paths["addition"]))
        host.drops = lambda path: True
        page.reload()
        expect(page.locator("#addition-answer code")).to_have_text("seq2seq")


def test_a_damaged_file_is_named_and_can_be_fetched_again(browser, built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "www") / "pages" / "my demo"
    damaged = folder / downloads_of(folder)["seqdemo.zip"]
    whole = damaged.read_bytes()

    def serve(content):
        damaged.write_bytes(content)
        os.utime(damaged, (1e9, 1e9))  # so old that the browser's HTTP cache trusts its copy

    serve(whole[:-100])
    with FileServer(tmp_path / "www") as host, Visitor(browser, host.url) as visitor:
        page = visitor.open(host.url + PATH)
        expect(page.get_by_text("A file of this site is missing or damaged")).to_be_visible()
        assert add(page, "222+333") == [""]
        serve(whole)
        press(page, "Start again")
        expect(page.locator("#addition-answer .digits b")).to_have_text(list("555"))
        expect(page.locator("#loading")).to_be_hidden()


def test_it_says_that_it_cannot_run_from_a_file(browser, built):
    with Visitor(browser, "file://") as visitor:
        page = visitor.open((built / "pages" / "my demo" / "index.html").as_uri())
        expect(page.get_by_text("can't run this page from a file")).to_be_visible()


def test_it_says_that_a_browser_is_too_old(browser, host):
    with Visitor(browser, host.url) as visitor:
        visitor.context.add_init_script("delete window.WebAssembly")
        page = visitor.open(host.url + PATH)
        expect(page.get_by_text("This browser is too old")).to_be_visible()


def test_a_model_just_trained_works_in_a_static_space(browser, hub, tmp_path):
    need_npm()
    if not find_spec("tensorflow"):
        pytest.skip("Training needs TensorFlow.")
    (tmp_path / "story.txt").write_text(korean_corpus(), "utf-8")
    model, small = tmp_path / "내 이야기", ["--steps", 10, "--validations", 1, "--units", 32]
    options = ["--corpus", tmp_path / "story.txt", "--cell", "gru", *small, "--out", model]
    done = run("seqdemo", "train", "text", *options)
    assert done.returncode == 0, done.stderr
    own = ["--text-model", model, "--tabs", "text", "--title", HOSTILE]
    done = run("seqdemo", "deploy", "ada/demo", "--static", *own, env=hub.env)
    assert done.returncode == 0, done.stderr
    (tmp_path / "space" / DOWNLOADS).mkdir(parents=True)
    for path, content in hub.repos["space", "ada/demo"].files.items():
        (tmp_path / "space" / path).write_bytes(content)

    # As on the Hub: in a frame on another site's page, with large files from a third host.
    with (
        FileServer(tmp_path / "space") as space_host,
        FileServer(tmp_path / "space", cors=True) as store,
        FileServer(tmp_path) as outer,
    ):
        large = (f"/{DOWNLOADS}/{file.name}" for file in (store.folder / DOWNLOADS).iterdir())
        space_host.redirects = {"/": "/index.html"} | {path: store.url + path for path in large}
        link = f"{space_host.url}/index.html?__sign=secret#text?seed=5&length=40&prompt=%EB%82%B4"
        sandbox = "allow-scripts allow-same-origin allow-downloads"
        frame = f'<iframe src="{link}" sandbox="{sandbox}" width=900 height=700></iframe>'
        (tmp_path / "index.html").write_text(frame)
        outer_url = outer.url.replace("127.0.0.1", "localhost")
        with Visitor(browser, outer_url, space_host.url, store.url) as visitor:
            page = visitor.open(outer_url).main_frame.child_frames[0]
            page.locator("#text-written[aria-busy=false] .written").wait_for()
            expected = Writer.load(model).generate("내", length=40, seed=5).text
            assert page.locator(".written").text_content() == expected
            assert "secret" not in page.evaluate("seqdemo.link()")
            assert store.asked
            assert page.title() == page.locator("h1").text_content() == HOSTILE
            expect(page.get_by_role("tab")).to_have_text(["Text"])


def test_a_page_of_ones_own_opens_on_its_first_tab_with_its_spacer(browser, tmp_path):
    own = OLD / "spacer"
    build(tmp_path, "--tabs", "spacing,addition", "--spacing-model", own)
    with FileServer(tmp_path) as host, Visitor(browser, host.url) as visitor:
        page = visitor.open(f"{host.url}/#text?seed=1")  # a tab that it lacks
        expect(page.get_by_role("tab")).to_have_text(["Spacing", "Addition"])
        expect(page.locator(".spaced-text")).to_be_visible()
        assert_spaced_as(page, Spacer.load(own), Spacer.load(own, full_precision=True))
        assert add(page, "222+333") == ["555"]
