"""The handlers, called as both pages call them, with no browser."""

import base64
import json
import math
import re
import shutil
import time
from html import unescape

import numpy as np
import pytest

from seqdemo.models.text.results import Candidate
from seqdemo.store.find import PRETRAINED
from seqdemo.web import limits
from seqdemo.web.views.controls import Action, Tab, Upload, View, controls_in
from seqdemo.web.views.models import Models
from seqdemo.web.views.page import Page
from seqdemo.web.views.render import CATALOGS
from seqdemo.web.views.tabs import cell
from seqdemo.web.views.titles import TITLES
from seqdemo.web.views.visitors import RELOAD_SECONDS, Visitors
from tests.helpers import python

ODD_VALUES = [None, True, -1, 1e300, math.nan, "", "\ud83d", [], [[]], {"a": 1}]


@pytest.fixture(scope="module")
def page():
    return Page(Models({}))


def first_values(page, tab_name):
    [tab] = [tab for tab in page.tabs if tab.name == tab_name]
    return {control.name: control.value for control, _ in controls_in(tab.parts)}


def ask(page, action, event="start", pick=None, **values):
    """The first reply."""
    values = first_values(page, action.split(".")[0]) | values
    request = {"action": action, "values": values, "event": event, "pick": pick}
    return json.loads(next(page.respond(json.dumps(request))))


def test_the_views_need_nothing_that_a_browser_lacks():
    code = "import sys, seqdemo.web.views.page; print(*sys.modules)"
    loaded = set(python("-c", code).stdout.split())
    assert "jinja2" in loaded
    assert not loaded & {"gradio", "keras", "PIL", "regex", "safetensors", "onnxruntime"}


def test_all_wiring_names_controls_of_its_tab(page):
    for tab in page.tabs:
        names = [control.name for control, _ in controls_in(tab.parts)]
        assert len(names) == len(set(names))
        for action in tab.actions:
            used = {*action.parameters, *action.shows, *action.notes, *action.live}
            used |= {on.split(".")[0] for on in (*action.on, *action.replay_on)}
            assert used | {action.stop} <= {
                *names,
                "",
                "models",
                "visitor",
                "event",
                "pick",
                "nonce",
            }


@pytest.mark.parametrize("tab", [0, 1])
def test_any_value_that_a_link_can_carry_gets_an_answer_or_a_message(page, tab):
    tab = page.tabs[tab]
    for action in tab.actions:
        for name in set(action.parameters) - {"models"}:
            for value in ODD_VALUES:
                also = {"follows": "", "passage": "Hi"} | {name: value}
                reply = ask(page, f"{tab.name}.{action.handler.__name__}", **also)
                assert "changes" in reply or 'role="alert"' in reply["error"]


@pytest.mark.parametrize("tab", [0, 1])
def test_an_action_names_every_view_that_it_draws_so_that_an_error_clears_it(page, tab):
    tab = page.tabs[tab]
    views = {control.name for control, _ in controls_in(tab.parts) if isinstance(control, View)}
    for action in tab.actions:
        changes = ask(page, f"{tab.name}.{action.handler.__name__}").get("changes", {})
        assert {name for name in views if "value" in changes.get(name, {})} <= {*action.shows}


def test_every_bundled_model_of_a_tab_has_a_title(page):
    shelves = page.models.adders, page.models.writers, page.models.spacers
    assert {name for shelf in shelves for name in shelf.labels} == set(TITLES)


@pytest.mark.parametrize("sent", ["", "[]", '{"action": "gone", "values": {}}', '{"action": []}'])
def test_a_request_from_another_version_asks_for_a_reload(page, sent):
    [reply] = page.respond(sent)
    assert "Reload the page" in reply


@pytest.mark.parametrize(
    ("sent", "reply"),
    [
        ({"name": "a.txt", "base64": base64.b64encode(b"abc").decode()}, "a.txt: 3"),
        ({"name": "empty.txt", "base64": ""}, "empty.txt: 0"),
        ({"name": "big.txt"}, "big.txt is larger than 10 MB"),
        ({"name": "big.txt", "base64": "AAAA" * (limits.MAX_UPLOAD_BYTES // 3 + 1)}, "larger"),
        ({"name": "unread.txt", "base64": None}, "did not arrive whole"),
    ],
)
def test_uploads(page, sent, reply):
    def measure(file):
        return {"size": f"{file.name}: {len(file.content)}"}

    tab = Tab("files", "", [Upload("file"), View("size")], [Action(handler=measure)])
    assert reply in str(ask(Page(page.models, [tab]), "files.measure", file=sent))


def test_a_users_own_text_model_opens_with_its_own_words(tmp_path, word_writer):
    own = shutil.copytree(PRETRAINED / "shakespeare-word", tmp_path / "mine")
    page = Page(Models({"text": [str(own), "shakespeare-char"]}))
    assert first_values(page, "text")["prompt"] == word_writer.suggest_prompt()

    def prompt_after_switching(**values):
        reply = ask(page, "text.write", event="model", model="shakespeare-char", **values)
        return reply["changes"]["prompt"]["value"]

    assert prompt_after_switching().startswith("ROMEO:")
    assert prompt_after_switching(prompt="my own words") == "my own words"


def test_a_clicked_candidate_is_read_as_the_token_that_it_was(page, monkeypatch):
    offered = [Candidate(text, 0.3, 0.3) for text in ("'", ",", " is")]
    writer = page.models.writers.get("shakespeare-word")
    monkeypatch.setattr(writer, "next_tokens", lambda *_, **__: offered)
    reply = ask(page, "text.show_probabilities", model="shakespeare-word", prompt="the king")
    added = re.findall('data-token="(.*?)"', unescape(reply["changes"]["probabilities"]["value"]))
    assert added == [" '", ",", " is"]


@pytest.mark.parametrize(
    ("kind", "terms", "kept_and_added"),
    [
        ("rnn", [], None),
        ("gru", ["update_gate", "reset_gate", "candidate"], '"added": [0.16], "candidate"'),
    ],
)
def test_the_other_cells_are_drawn_with_their_own_terms(kind, terms, kept_and_added):
    terms = [*terms, "output", "previous_output"]
    html = cell.draw(kind, dict.fromkeys(terms, np.array([0.2])), ["a"])
    assert all(f'data-term="{term}"' in html for term in terms)
    assert "forget_gate" not in html
    assert kept_and_added is None or kept_and_added in html


def test_a_visitors_things_survive_a_reload_and_are_closed_when_they_leave():
    class Thing:
        closed = False

        def close(self):
            self.closed = True

    visitors = Visitors()
    ours, theirs = visitors.get("a").own(Thing), visitors.get("b").own(Thing)
    for name in "ab":
        visitors.heard_from(name, leaving=True)
    visitors.heard_from("a", leaving=False)
    visitors.forget(time.monotonic() + RELOAD_SECONDS + 1)
    assert (ours.closed, theirs.closed) == (False, True)
    assert visitors.get("a").own(Thing) is ours


def test_japanese_loanwords_keep_their_final_long_vowel():
    stems = "コーダ|パラメータ|フォルダ|ブラウザ|メモリ|ペナルティ|サーバ|コンピュータ|ユーザ"
    cut_short = re.compile(f"({stems})(?!ー)")
    assert [text for text in CATALOGS["ja"].values() if cut_short.search(text)] == []
