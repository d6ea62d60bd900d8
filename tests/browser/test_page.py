import re
import zipfile

import psutil
from playwright.sync_api import expect

from seqdemo import Adder
from tests.helpers import SENTENCES, english_corpus

HOSTILE = '<img src=x onerror="throw 1"> **b** $x$ ${1+1} {{2}} </script>'


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def test_addition(visit):
    page = visit()
    expect(page.locator("#answer .digits b")).to_have_text(list("579"))
    expect(page.locator("#comparison tr")).to_have_count(4)
    press(page, "895 + 126")
    expect(page.locator("#answer .digits b")).to_have_text(list("1021"))
    expect(page.locator("#answer .verdict")).to_contain_text("right")
    expect(page.locator(".heat img")).to_be_visible()
    expect(page.locator(".carry tr").last.locator("td")).to_have_text(list("0111"))
    page.get_by_role("radio", name="step 1").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".distribution:visible span").nth(2)).to_contain_text("%")

    page.get_by_label("Question", exact=True).fill("5-3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The only operator here is +")
    expect(page.locator("#comparison tr")).to_have_count(0)

    press(page, "Quiz")
    press(page, "Start the quiz")
    expect(page.locator("#quiz h3")).to_contain_text("Score: 20 of 20")
    press(page, "Where a model goes wrong")
    expect(page.locator("#errors img")).to_be_visible()
    press(page, "How it works")
    expect(page.locator("#addition-about")).to_contain_text("all 1,000,000 pairs")
    expect(page.locator("#addition-about polyline")).to_have_count(4)


def test_text_is_seeded_streams_and_stops(visit, char_writer):
    page = visit("Text")
    tokens = page.locator(".written span")
    expect(tokens).to_have_count(400)
    page.get_by_label("Seed").fill("7")
    page.get_by_label("Length in tokens").fill("50")
    press(page, "Write")
    expect(tokens).to_have_count(50)
    expected = char_writer.generate("ROMEO:", length=50, seed=7).text
    assert page.locator(".written").text_content() == expected

    page.get_by_label("Length in tokens").fill("10000")
    press(page, "Write")
    expect(tokens.nth(51)).to_be_attached()
    press(page, "Stop")
    page.wait_for_timeout(2_000)
    stopped_at = tokens.count()
    page.wait_for_timeout(1_000)
    assert tokens.count() == stopped_at < 10_000

    page.get_by_label("Seed").fill("-1")
    press(page, "Write")
    expect(page.get_by_role("alert")).to_contain_text("seed must be")


def test_text_views(visit):
    page = visit("Text")
    expect(page.locator(".written span")).to_have_count(400)
    page.locator(".written").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("tooltip")).to_contain_text("%")
    expect(page.locator("#text-influence .weights span")).to_have_count(len("ROMEO:") + 1)

    page.get_by_label("number input for Top-k").fill("1")
    expect(page.locator("#next-token button").nth(1)).to_contain_text("cut")
    page.locator("#next-token button").first.click()
    expect(page.get_by_label("Prompt", exact=True)).to_have_value("ROMEO:\n")

    press(page, "three temperatures")
    expect(page.locator("#temperatures .script")).to_have_count(3)
    press(page, "One LSTM cell")
    expect(page.locator("#cell .script")).to_contain_text("MIRANDA")
    first_cell = page.locator("#cell").inner_html()
    page.locator("#telling-cells button").nth(1).click()
    page.wait_for_function(
        "(old) => document.querySelector('#cell').innerHTML != old", arg=first_cell
    )
    press(page, "Watch it learn")
    expect(page.locator("#samples .script")).to_have_count(4)
    page.get_by_label("shakespeare-word").click()
    press(page, "How it works")
    expect(page.locator("#text-about h3")).to_contain_text("shakespeare-word")


def test_spacing(visit, spacer):
    page = visit("Spacing", permissions=["clipboard-read", "clipboard-write"])
    text, result = page.locator("#korean textarea"), page.locator("#spaced textarea")
    expect(result).to_have_value(spacer.space("이것을띄어쓰기하면어떻게될까요").text)
    text.fill("나는 학 교에간다")
    press(page, "Fix the spaces")
    expect(result).to_have_value("나는 학교에 간다")
    expect(page.locator(".tiles .gap:is(.added, .removed)")).to_have_text(["×", "+"])
    page.locator("#spaced button").click()
    assert page.evaluate("navigator.clipboard.readText()") == "나는 학교에 간다"
    page.locator(".tile").nth(4).click()
    expect(page.locator("#spacing-influence .marked")).to_have_text("에")

    text.fill("나 는 학교에간다")
    press(page, "Test the model")
    expect(page.locator("#marks h3")).to_contain_text("F1 0.500")

    long_text = "\n".join(SENTENCES * 30)
    text.fill(long_text.replace(" ", ""))
    press(page, "Fix the spaces")
    expect(page.locator("#marks .notice")).to_contain_text("the first 1,500 of")
    assert result.input_value().replace(" ", "") == long_text.replace(" ", "")

    press(page, "neighbours")
    expect(page.locator("#neighbours b")).to_have_count(10)
    page.locator("#character input").fill("을")
    closest = [character for character, _ in spacer.neighbours("을")]
    expect(page.locator("#neighbours b")).to_have_text(closest)
    press(page, "your own words")
    text.fill("나는 학 교에간다")
    page.get_by_label("Keep my spaces").check()
    expect(result).to_have_value("나는 학 교에 간다")
    press(page, "How it works")
    expect(page.locator("#spacing-about .diagram li")).to_have_count(6)


def test_spacing_files(visit, tmp_path):
    def upload(box, name, content):
        (tmp_path / name).write_bytes(content)
        page.locator(f"#{box} input[type=file]").set_input_files(tmp_path / name)

    page = visit("Spacing")
    press(page, "your own words")
    upload("words-file", "words.txt", "학교에간다".encode("utf-16"))
    expect(page.locator("#words textarea")).to_have_value("학교에간다")
    press(page, "A whole file")
    upload("upload", "sheet.csv", "=1+1\r\n나는학교에간다\r\n".encode("cp949"))
    with page.expect_download(timeout=60_000) as download:
        page.locator("#download a").click()
    assert download.value.suggested_filename == "spaced.txt"
    assert download.value.path().read_bytes() == "=1+1\r\n나는 학교에간다\r\n".encode()

    page.locator("#upload").get_by_label("Clear").click()
    upload("upload", "photo.png", b"\x89PNG\0\0\xff\xfe")
    expect(page.get_by_role("alert")).to_contain_text("photo.png is not text")


def test_a_visitors_text_stays_text(visit):
    page = visit("Text")
    expect(page.locator(".written span")).to_have_count(400)
    page.get_by_label("Prompt", exact=True).fill(HOSTILE)
    press(page, "Write")
    expect(page.locator(".written b")).to_have_text(HOSTILE)
    page.locator(".written span").first.click()
    expect(page.locator("#text-influence .weights")).to_contain_text("$")
    press(page, "three temperatures")
    expect(page.locator("#temperatures .script b")).to_have_text([HOSTILE] * 3)
    press(page, "One LSTM cell")
    page.get_by_label("Text to read").fill(HOSTILE)
    expect(page.locator("#cell .script")).to_have_text(HOSTILE)

    page.get_by_role("tab", name="Spacing").click()
    expect(page.locator(".tile")).to_have_count(15)
    page.locator("#korean textarea").fill(HOSTILE)
    press(page, "Fix the spaces")
    expect(page.locator(".tile b")).to_have_text(list(HOSTILE.replace(" ", "")))
    expect(page.locator("#spaced textarea")).to_have_value(HOSTILE)
    assert page.locator('img[src="x"]').count() == 0


def test_the_language_follows_the_browser_and_switches(visit):
    page = visit("덧셈", locale="ko-KR")
    page.get_by_label("문제", exact=True).fill("1.5+2")
    press(page, "더하기")
    expect(page.get_by_role("alert")).to_contain_text("소수는", use_inner_text=True)
    press(page, "日本語")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^!\\s*小数は"), use_inner_text=True)
    expect(page.get_by_role("tab", name="足し算")).to_be_visible()
    expect(page.get_by_label("問題", exact=True)).to_have_value("1.5+2")


def test_a_full_queue_says_busy_in_the_visitors_language(visit):
    page = visit("덧셈", locale="ko-KR")
    expect(page.locator(".sum")).to_be_visible()
    # Inside the page, because the browser would log a real 503 as a console error.
    page.evaluate("() => { fetch = async () => Response.json({}, { status: 503 }) }")
    press(page, "더하기")
    expect(page.get_by_test_id("toast-text")).to_contain_text(
        "서버가 바쁩니다", use_inner_text=True
    )


def test_a_phone_shows_each_result_on_its_first_screen(visit):
    page = visit(width=390, height=844, color_scheme="dark")
    for tab, result in [("Addition", ".sum"), ("Text", ".written b"), ("Spacing", ".tile")]:
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(result).first).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_training_an_adder(visit, tmp_path):
    page, other = visit("Train"), visit("Train")
    page.get_by_label("number input for Minutes").fill("5")
    press(page, "Start training")
    expect(page.locator("#training .script")).to_have_count(2)

    press(other, "Start training")
    expect(other.locator("#training")).to_contain_text("Another training is running")
    other.get_by_role("tab", name="Addition").click()
    press(other, "76+948")
    expect(other.locator("#answer .digits b")).to_have_text(list("1024"))

    press(page, "Stop")
    expect(page.locator("#training [data-state=done]")).to_be_visible()
    press(page, "Try it")
    expect(page.locator("#train-reply .verdict")).to_be_visible()
    answer = "".join(page.locator("#train-reply .digits b").all_text_contents())
    press(page, "Download the model folder")
    with page.expect_download() as download:
        page.locator("#train-download a").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    assert Adder.load(tmp_path / "my-model").add("27+66").text == answer

    other.get_by_role("tab", name="Train").click()
    press(other, "Try it")
    expect(other.locator("#train-reply [role=alert]")).to_contain_text("Train a model first")


def test_training_on_text_ends_when_the_visitor_leaves(visit, server):
    page = visit("Train")
    page.get_by_label("A text model").click()
    page.get_by_label("Your text").fill("too short")
    press(page, "Start training")
    expect(page.locator("#training")).to_contain_text("at least 1,000 characters")
    page.get_by_label("Your text").fill(english_corpus(100))
    page.get_by_label("number input for Minutes").fill("5")
    press(page, "Start training")
    expect(page.locator("#training .script").first).to_be_visible()
    [worker] = psutil.Process(server.pid).children()
    page.close()
    worker.wait(60)
    assert not worker.is_running()
