from playwright.sync_api import expect

from seqdemo.web.views.tabs.spacing import EXAMPLES
from tests.helpers import SENTENCES
from tests.proofreader.documents.samples import docx, run, unzipped
from tests.web.browser.steps import HOSTILE, download, press, settle, upload

WRONG, RIGHT = "나는학교에간다", "나는 학교에 간다"


def fix(page, text, button="Fix the spaces"):
    page.locator("#spacing-text textarea").fill(text)
    press(page, button)
    settle(page)


def downloaded(page):
    return download(page, "spacing-download").path().read_bytes()


def test_a_review_by_click_and_by_key(visit):
    page = visit("Spacing", permissions=["clipboard-read", "clipboard-write"])
    result = page.get_by_role("region", name="Result")
    rows = page.locator(".proposal:not(.suggestion)")
    expect(rows.locator("ins")).to_have_text(
        ["대학생입니다.", "보러 갔습니다.", "수밖에", "가고 싶습니다.", "감사합니다."]
    )
    expect(rows.first).to_contain_text("A particle joins the word before it.", use_inner_text=True)

    # As on a plain-HTTP address. Copy is pressed before the server has answered.
    page.evaluate("""() => {
        window.clipboard = navigator.clipboard;
        Object.defineProperty(navigator, "clipboard", { value: undefined });
    }""")
    press(page, "Reject all")
    press(page, "Undo my choices")
    rows.first.locator("[data-accept=false]").dblclick()
    page.locator("#spacing-result [data-copy]").click()
    expect(page.locator("#spacing-result .copied")).to_be_visible()
    copied = page.evaluate("clipboard.readText()")
    assert "대학생 입니다" in copied and "보러 갔습니다" in copied
    assert result.text_content() == copied == downloaded(page).decode()

    press(page, "Reject all")
    expect(result).to_have_text(EXAMPLES[0])
    rows.last.focus()
    page.keyboard.press("a")
    expect(result).to_have_text(EXAMPLES[0].replace("감사 합", "감사합"))
    rows.first.focus()
    page.keyboard.press("Enter")
    expect(rows.first.locator(".why")).to_be_in_viewport(ratio=1)
    expect(rows.first.locator(".why")).to_contain_text("result has a space", use_inner_text=True)
    expect(rows.first).to_be_focused()

    page.reload()
    expect(result).to_have_text(EXAMPLES[0].replace("감사 합", "감사합"))
    expect(rows.locator("[data-accept=false][aria-pressed=true]")).to_have_count(4)
    page.locator("#spacing-text textarea").fill(WRONG)
    expect(page.locator("#spacing-download a")).to_be_hidden()
    expect(page.locator(".edited")).to_be_visible()
    press(page, "Fix the spaces")
    expect(result).to_have_text(RIGHT)
    expect(page.locator(".edited")).to_be_hidden()


def test_a_long_text_is_paged_on_a_phone(visit):
    page = visit("Spacing", width=360, height=700)
    fix(page, "\n".join([WRONG] * 300))
    rows, count = page.locator(".proposal"), page.locator("#spacing-changes .pager > span")
    expect(count).to_have_text("1–20 / 600")
    rows.last.focus()
    page.keyboard.press("r")
    expect(count).to_have_text("21–40 / 600")
    expect(rows.first).to_be_focused()
    page.locator("#list_place-last").click()
    expect(rows.last).to_contain_text("line 300")
    rows.last.locator("[data-accept=false]").click()
    assert downloaded(page).decode().split("\n") == [
        "나는 학교에간다" if line in (10, 300) else RIGHT for line in range(1, 301)
    ]
    page.locator(".spaced-text mark").nth(50).click(force=True)
    expect(count).to_have_text("41–60 / 600")

    press(page, "Character by character")
    expect(page.locator("#tile-0")).to_be_visible()
    settle(page)
    page.locator("#tile-jump").fill("2000")
    page.keyboard.press("Enter")
    expect(page.locator("#tile-1999")).to_be_in_viewport()
    page.locator("#tile-1996").click()
    expect(page.locator("#spacing-tiles .why .marked")).to_have_text("는")
    expect(page.locator("#spacing-tiles .why h3")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_options_apply_at_once_and_to_a_test(visit, spacer):
    page = visit("Spacing")
    result = page.locator(".spaced-text")
    press(page, "Options and your own words")
    page.get_by_label("Particle").check()
    expect(result).to_contain_text("대학생 입니다")
    page.get_by_label("Particle").uncheck()
    press(page, "Test the model")
    page.locator("#spacing-threshold input[type=number]").fill("0.95")
    expect(page.locator(".score")).to_have_text(
        f"F1 {spacer.test(EXAMPLES[0], threshold=0.95).f1:.3f}"
    )
    expect(page.locator("#spacing-download a")).to_have_count(0)
    page.locator("#spacing-threshold input[type=number]").fill("0.5")

    fix(page, "나는 학 교에간다")
    expect(result).to_have_text(RIGHT)
    expect(page.locator(".score")).to_have_count(0)
    page.get_by_label("Keep my spaces").check()
    expect(result).to_have_text("나는 학 교에 간다")
    page.get_by_label("Keep my spaces").uncheck()
    page.locator("#spacing-words textarea").fill("김철수, 이영희")
    upload(page, "spacing-words_file", "words.txt", "학교에간다".encode("utf-16"))
    expect(page.locator("#spacing-words textarea")).to_have_value("김철수, 이영희\n학교에간다")
    expect(result).to_have_text("나는 학교에간다")

    press(page, "neighbours")
    page.locator("#spacing-character input").fill("을")
    closest = [character for character, _ in spacer.neighbours("을")]
    expect(page.locator("#spacing-neighbours b")).to_have_text(closest)
    press(page, "How it works")
    expect(page.locator("#spacing-about .diagram li").first).to_be_visible()


def test_files(visit):
    page = visit("Spacing")
    link, columns = page.locator("#spacing-download a"), page.locator("#spacing-columns")
    table = f"이름,글\r\n{WRONG},{WRONG}\r\n"
    upload(page, "spacing-upload", "후기.csv", table.encode("cp949"))
    expect(columns.locator("label")).to_have_text(["이름", "글"])
    expect(link).to_have_count(0)
    expect(page.locator("#spacing-text")).to_be_hidden()
    columns.get_by_label("글").check()
    assert download(page, "spacing-download").suggested_filename == "후기.csv"
    page.locator("[data-accept=false]").first.click()
    assert downloaded(page) == f"이름,글\r\n{WRONG},나는학교에 간다\r\n".encode("cp949")

    upload(page, "spacing-upload", "big.txt", bytes(11 * 2**20))
    expect(page.get_by_role("alert")).to_contain_text("larger than 10 MB")
    expect(link).to_have_count(0)
    expect(columns).to_be_hidden()

    upload(page, "spacing-upload", "a.docx", docx(f"<w:p>{run(WRONG)}</w:p>"))
    assert RIGHT in unzipped(downloaded(page))["word/document.xml"].decode()
    page.get_by_label("As tracked changes").check()
    assert unzipped(downloaded(page))["word/document.xml"].count(b"<w:ins ") == 2

    page.locator("#spacing-upload [data-clear]").click()
    expect(link).to_have_text("spaced.txt")
    expect(page.locator("#spacing-track")).to_be_hidden()
    upload(page, "spacing-upload", "a.txt", WRONG.encode())
    expect(link).to_have_text("a.txt")
    page.evaluate("location.hash = 'spacing?text=감사 합니다'")
    expect(page.locator(".spaced-text")).to_have_text("감사합니다")


def test_a_visitors_text_stays_text(visit):
    page = visit("Spacing")
    press(page, "Character by character")
    fix(page, HOSTILE)
    expect(page.locator(".tile b")).to_have_text(list(HOSTILE.replace(" ", "")))
    expect(page.locator(".spaced-text")).to_have_text(HOSTILE)
    upload(page, "spacing-upload", "<img src=x>.tsv", f"{HOSTILE}\tb\n{WRONG}\t1\n".encode())
    page.locator("#spacing-columns input").first.check()
    expect(page.locator("#spacing-columns label").first).to_have_text(HOSTILE)
    expect(page.locator(".answers").first).to_contain_text(HOSTILE)
    assert page.locator('img[src="x"]').count() == 0


def test_a_least_confidence_turns_doubtful_changes_into_suggestions(visit, spacer):
    typed = "우리는 그 동안 잘 지냈다."
    page = visit("Spacing")
    result, slider = page.locator(".spaced-text"), "#spacing-confidence input[type=number]"
    fix(page, typed)
    reason = "The dictionary has 그동안 as one word."
    expect(page.locator(".proposal").first).to_contain_text(reason, use_inner_text=True)
    press(page, "Options and your own words")
    typed = "".join(SENTENCES).replace(" ", "") + "\n지금뭐해"
    fix(page, typed)
    texts = {
        least: spacer.space(typed, min_confidence=least or None).text for least in (0.95, 0.5, 0)
    }
    assert len(set(texts.values())) == 3
    for least, text in [*texts.items()] * 2:
        page.locator(slider).fill(str(least))
        expect(result).to_have_text(text)
