"""A review forgets no choice, and tells the truth about a visitor's text: on both pages."""

from playwright.sync_api import expect

from tests.proofreader.documents.samples import docx, run, unzipped
from tests.web.browser.steps import follow, press, settle, upload
from tests.web.browser.test_spacing_tab import RIGHT, WRONG, downloaded, fix

HALF = "나는학교에 간다"
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def reject(page, row):
    settle(page)
    page.locator(".proposal:not(.suggestion) [data-accept=false]").nth(row).click()


def copied(page):
    page.locator("#copy-result").click()
    expect(page.locator("#copy-result.copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_choices_and_requests_are_kept(either_page):
    page = either_page(f"spacing?options=true&text={WRONG}. 감사 합니다.")
    box, result = page.locator("#spacing-text textarea"), page.locator(".spaced-text")
    rejected = page.locator(".proposal[data-accepted=false] del")
    expect(result).to_have_text(f"{RIGHT}. 감사합니다.")
    expect(page.locator(".proposal .context").first).to_have_text(
        "나는학교에→나는 학교에간다. 감사 합니다."
    )
    expect(page.locator(".proposal .probability").first).to_contain_text("probability of a space: ")
    reject(page, 0)

    # The same slip comes before it, and is another change.
    text, chosen = (
        f"너는학교에간다. {WRONG}. 감사 합니다.",
        f"너는 학교에 간다. {HALF}. 감사합니다.",
    )
    fix(page, text)
    expect(result).to_have_text(chosen)
    expect(rejected).to_have_text(["나는학교에"])

    # What is half typed reaches neither a changed option nor a reload.
    box.fill("아직 쓰는")
    page.get_by_label("Separate words").check()
    expect(result).to_contain_text(f"너는학교에간다. {WRONG}.")
    page.get_by_label("Separate words").uncheck()
    expect(result).to_have_text(chosen)
    page.reload()
    expect(result).to_have_text(chosen)
    expect(box).to_have_value("아직 쓰는")
    expect(page.locator(".edited")).to_be_visible()
    box.fill(text)
    expect(page.locator(".edited")).to_be_hidden()

    page.evaluate("seqdemo.set('spacing', { ticket: 'forgotten' })")
    reject(page, -1)
    chosen = chosen.replace("감사합", "감사 합")
    expect(result).to_have_text(chosen)

    page.locator("#spacing-text_examples button").first.click()
    expect(result).to_contain_text("읽어 주셔서 감사합니다.")
    press(page, "Back to my text")
    expect(result).to_have_text(chosen)

    follow(page, "spacing?text=밥을먹었다")
    press(page, "Reject all")
    expect(result).to_have_text("밥을먹었다")
    page.go_back()
    expect(result).to_have_text(chosen)
    assert downloaded(page).decode() == chosen

    # A test ends with the next request that isn't one.
    box.fill(RIGHT)
    press(page, "Test the model")
    page.get_by_label("Separate words").check()
    settle(page)
    expect(page.locator(".score")).to_have_text("F1 1.000")
    page.get_by_label("Separate words").uncheck()
    page.reload()
    expect(page.locator(".score")).to_have_text("F1 1.000")
    box.fill("밥을먹었다")
    box.press("Shift+Enter")
    expect(rejected).to_have_text(["밥을먹었다"])
    expect(page.locator(".score")).to_have_count(0)


def test_files_in_korean_on_a_phone(either_page):
    phone = {"width": 360, "height": 740, "has_touch": True, "is_mobile": True}
    page = either_page("spacing?options=true", locale="ko-KR", permissions=CLIPBOARD, **phone)
    result, ticks = page.locator(".spaced-text"), page.locator("#spacing-columns label")
    table = f"Model,Text,Text\n1,{WRONG},{WRONG}\n2,,ok\n"
    upload(page, "spacing-upload", "seed", b"")
    expect(page.get_by_role("alert")).to_have_text(
        "! seed 파일에는 띄어쓰기를 고칠 글이 없습니다.", use_inner_text=True
    )
    upload(page, "spacing-upload", "a.csv", table.encode())
    expect(ticks).to_have_text(["Model", "Text (B)", "Text (C)"])
    ticks.nth(2).tap()
    expect(result).to_have_text(RIGHT)
    reject(page, 0)
    ticks.nth(1).tap()
    expect(result).to_have_text(f"{RIGHT}\n{HALF}")
    assert copied(page) == f"Model\tText\tText\n1\t{RIGHT}\t{HALF}\n2\t\tok\n"
    targets = page.locator("#spacing-columns label, .view :is(button, a):visible")
    sizes = [target.bounding_box() for target in targets.all()]
    assert min(min(size["width"], size["height"]) for size in sizes) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    upload(page, "spacing-upload", "a.docx", b"no zip")
    expect(page.get_by_role("alert")).to_contain_text("파일이 아닙니다(압축을 풀 수 없음).")
    expect(ticks.first).to_be_hidden()
    upload(
        page, "spacing-upload", "a.docx", docx(f"<w:p>{run(WRONG)}<w:r><w:drawing/></w:r></w:p>")
    )
    expect(result).to_have_text(f"{RIGHT}▫")
    page.evaluate("seqdemo.set('spacing', { ticket: 'forgotten' })")
    assert copied(page) == f"{RIGHT}\n"
    page.locator("#spacing-track input").check()
    assert "예: " in unzipped(downloaded(page))["word/comments.xml"].decode()
    press(page, "English")
    assert "Example: " in unzipped(downloaded(page))["word/comments.xml"].decode()

    upload(page, "spacing-words_file", "words.txt", "김철수".encode())
    expect(page.locator("#spacing-words_added")).to_contain_text("added to the list: 1")
    page.locator("#spacing-words textarea").fill("")
    expect(page.locator("#spacing-words_added")).to_be_empty()
