"""Follow each link of docs/lesson.md, as a class does: one after another, in one browser tab."""

import json
import re
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from seqdemo.languages import translate
from tests.helpers import ROOT
from tests.web.browser.steps import settle

LESSON = (ROOT / "docs/lesson.md").read_text(encoding="utf-8")
KOREAN = (ROOT / "docs/ko/lesson.md").read_text(encoding="utf-8")
LINK = re.compile(r"\(http://127\.0\.0\.1:7860/#(\w+)\?([^)]+)\)")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_each_link_sets_the_page_up_and_shows_what_the_answer_says(language, visit, server):
    lesson = KOREAN if language == "ko" else LESSON
    exercises = lesson.split("\n### ")[1:]
    assert len(exercises) == len(LINK.findall(lesson)) == lesson.count("](http") > 10
    page = visit()
    page.locator(f"[data-language={language}]").click()
    for exercise in exercises:
        [(tab, query)] = LINK.findall(exercise)
        page.goto(f"{server.url}/#{tab}?{query}")
        title = translate(tab.capitalize(), language)
        expect(page.get_by_role("tab", selected=True)).to_have_text(title)
        page.wait_for_function("location.hash === ''")
        settle(page)
        for name, given in parse_qsl(query):
            value = page.evaluate("([tab, name]) => seqdemo.get(tab, name)", [tab, name])
            assert given in (value, json.dumps(value)), exercise
        answer = exercise.partition("<summary>")[2].partition("</details>")[0]
        assert answer, exercise
        shown = page.locator("[role=tabpanel]:visible")
        for quoted in re.findall(r"`([^`]+)`", answer):
            expect(shown).to_contain_text(quoted, use_inner_text=True)
        expect(page.get_by_role("alert")).to_have_count(0)
