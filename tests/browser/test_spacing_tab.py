from playwright.sync_api import expect

from tests.browser.steps import HOSTILE, download, press, upload
from tests.helpers import SENTENCES


def test_spacing(visit, spacer):
    page = visit("Spacing", permissions=["clipboard-read", "clipboard-write"])
    text, result = page.locator("#spacing-text textarea"), page.locator(".spaced-text")
    expect(result).to_have_text(spacer.space("이것을띄어쓰기하면어떻게될까요").text)
    text.fill("나는 학 교에간다")
    press(page, "Fix the spaces")
    expect(result).to_have_text("나는 학교에 간다")
    expect(page.locator(".tiles .gap:is(.added, .removed)")).to_have_text(["×", "+"])
    page.locator("#spacing-result button").click()
    assert page.evaluate("navigator.clipboard.readText()") == "나는 학교에 간다"
    page.locator(".tile").nth(4).click()
    expect(page.locator("#spacing-influence .marked")).to_have_text("에")

    text.fill("나 는 학교에간다")
    press(page, "Test the model")
    expect(page.locator("#spacing-marks h3")).to_contain_text("F1 0.500")

    long_text = "\n".join(SENTENCES * 30)
    text.fill(long_text.replace(" ", ""))
    press(page, "Fix the spaces")
    expect(page.locator("#spacing-marks .notice")).to_contain_text("the first 1,500 of")
    assert result.text_content().replace(" ", "") == long_text.replace(" ", "")

    press(page, "neighbours")
    expect(page.locator("#spacing-neighbours b")).to_have_count(10)
    page.locator("#spacing-character input").fill("을")
    closest = [character for character, _ in spacer.neighbours("을")]
    expect(page.locator("#spacing-neighbours b")).to_have_text(closest)
    press(page, "your own words")
    text.fill("나는 학 교에간다")
    page.get_by_label("Keep my spaces").check()
    expect(result).to_have_text("나는 학 교에 간다")
    press(page, "How it works")
    expect(page.locator("#spacing-about .diagram li")).to_have_count(6)


def test_spacing_files(visit):
    page = visit("Spacing")
    press(page, "your own words")
    upload(page, "spacing-words_file", "words.txt", "학교에간다".encode("utf-16"))
    expect(page.locator("#spacing-words textarea")).to_have_value("학교에간다")
    press(page, "A whole file")
    upload(page, "spacing-upload", "sheet.csv", "=1+1\r\n나는학교에간다\r\n".encode("cp949"))
    file = download(page, "spacing-download")
    assert file.suggested_filename == "spaced.txt"
    assert file.path().read_bytes() == "=1+1\r\n나는 학교에간다\r\n".encode()

    upload(page, "spacing-upload", "photo.png", b"\x89PNG\0\0\xff\xfe")
    expect(page.get_by_role("alert")).to_contain_text("photo.png is not text")
    expect(page.locator("#spacing-download a")).to_have_count(0)


def test_a_visitors_text_stays_text(visit):
    page = visit("Spacing")
    expect(page.locator(".tile")).to_have_count(15)
    page.locator("#spacing-text textarea").fill(HOSTILE)
    press(page, "Fix the spaces")
    expect(page.locator(".tile b")).to_have_text(list(HOSTILE.replace(" ", "")))
    expect(page.locator(".spaced-text")).to_have_text(HOSTILE)
    assert page.locator('img[src="x"]').count() == 0
