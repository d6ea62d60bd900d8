import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.steps import choose_model, model_choice, press, settle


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
    expect(page.locator("#trouble .shown")).to_contain_text("서버가 바쁩니다", use_inner_text=True)

    # A failure isn't waited out. Its warning lasts until the question changes.
    page.evaluate("() => { fetch = async () => Response.json({}, { status: 500 }) }")
    expect(page.locator("#trouble .shown")).to_have_attribute("data-trouble", "failed")
    expect(page.locator("#addition-answer")).to_have_class("view outdated")
    page.get_by_label("문제", exact=True).fill("1+1")
    expect(page.locator("#trouble .shown")).to_have_count(0)


def test_a_phone_shows_each_result_on_its_first_screen(visit):
    page = visit(width=390, height=844, color_scheme="dark")
    for tab, result in [
        ("Addition", ".sum"),
        ("Text", ".written"),
        ("Spacing", "#spacing-result"),
    ]:
        page.get_by_role("tab", name=tab).click()
        # The text goes on below the screen.
        expect(page.locator(result).first).to_be_in_viewport(ratio=0.25 if tab == "Text" else 1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_every_tab_name_changes_language_at_once(visit):
    page = visit()
    press(page, "한국어")
    expect(page.get_by_role("tab")).to_have_text(["덧셈", "글쓰기", "띄어쓰기", "학습"])


def test_tab_language_and_text_outlast_a_reload(visit):
    page = visit()
    page.get_by_label("Question", exact=True).fill("12+30")
    page.get_by_role("tab", name="Text").click()
    page.get_by_label("Prompt", exact=True).fill("my own\nwords")
    choose_model(page, "shakespeare-word")
    press(page, "How it works")
    press(page, "한국어")
    page.reload()
    expect(page.get_by_role("tab", name="글쓰기")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_label("프롬프트", exact=True)).to_have_value("my own\nwords")
    expect(model_choice(page, "shakespeare-word")).to_be_checked()
    expect(page.locator("#text-about h3")).to_contain_text("shakespeare-word")
    page.get_by_role("tab", name="덧셈").click()
    press(page, "더하기")
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("42"))


def test_our_footer_stands_in_for_gradios_and_opens_the_api_page(visit):
    page = visit("덧셈", locale="ko-KR")
    expect(page.locator("footer:visible")).to_have_count(0)  # Gradio's, which is in English
    # Gradio's API page also asks at two addresses that are closed, which the browser would log.
    page.route("**/monitoring/summary", lambda route: route.fulfill(json={"functions": {}}))
    page.route("**/mcp/schema", lambda route: route.fulfill(json=[]))
    press(page, "API로 사용하기")
    expect(page.get_by_role("dialog")).to_contain_text("/generate")


def test_the_page_carries_on_after_a_network_cut(visit):
    page = visit()
    expect(page.locator(".sum")).to_be_visible()
    settle(page)
    page.evaluate("window.notReloaded = true")
    page.context.set_offline(True)
    page.get_by_label("Question", exact=True).fill("12+30")
    press(page, "Add")
    expect(page.locator("#trouble .shown")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("42"))
    expect(page.locator("#trouble .shown")).to_have_count(0)
    assert page.evaluate("window.notReloaded")


def test_a_copied_link_restores_the_view(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.get_by_label("Question", exact=True).fill("12+30")
    choose_model(page, "addition-long")
    press(page, "How it works")
    expect(page.locator("#addition-about h3")).to_be_visible()
    press(page, "Copy link")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.endswith("/#addition?question=12%2B30&model=addition-long&how=true")

    other = visit("Text")
    other.goto(link)
    expect(other.locator("#addition-answer .digits b")).to_have_text(list("42"))
    expect(other.locator("#addition-answer h3")).to_contain_text("Column by column")
    expect(other.locator("#addition-about h3")).to_be_in_viewport()


def test_a_link_with_odd_values_opens_a_working_page(visit):
    page = visit(link="addition?question=12%2B30&model=gone&count=[]&cell=true&step=%22x&nothing=1")
    expect(page.locator("#addition-answer .digits b")).to_have_text(list("42"))
    expect(page.locator(".player output")).to_have_text("1 / 11")
    expect(model_choice(page, "auto")).to_be_checked()


@pytest.mark.parametrize("clipboard", ["undefined", "{writeText: () => Promise.reject()}"])
def test_copy_works_where_the_clipboard_object_is_missing_or_refuses(visit, clipboard):
    page = visit(link="text?length=20")
    expect(page.locator(".written span")).to_have_count(20)
    page.evaluate(f"void Object.defineProperty(navigator, 'clipboard', {{value: {clipboard}}})")
    page.locator("#text-written").get_by_role("button", name="Copy").click()
    written, prompt = page.locator(".written").text_content(), page.locator("#text-prompt textarea")
    prompt.clear()
    prompt.press("Control+V")
    expect(prompt).to_have_value(written)


def test_a_slow_old_answer_never_wins(visit):
    page = visit()
    settle(page)
    page.evaluate("""() => {
        const real = fetch;
        const pause = () => new Promise((resolve) => setTimeout(resolve, 1500));
        fetch = async (url, sent) => {
            if (sent?.body?.includes("76+948")) await pause();
            return real(url, sent);
        };
    }""")
    press(page, "76+948")
    press(page, "895 + 126")
    settle(page)
    assert page.locator("#addition-answer .digits b").all_text_contents() == list("1021")
