"""The drawing shows the numbers that gave the answer, for every network."""

import json
import re
from html import unescape

import numpy as np
import pytest

from seqdemo.models.addition.flow import follow_question
from seqdemo.models.layers import dense, sigmoid
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings, starting_weights
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import to_codes
from seqdemo.models.text.flow import MAX_READ, follow_prompt
from seqdemo.proofreader.deciding.decisions import Options
from seqdemo.proofreader.explaining.flow import follow_gap
from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.find import BUNDLED_BY_TASK, open_model
from seqdemo.web.views.controls import controls_in
from seqdemo.web.views.models import Models
from seqdemo.web.views.page import Page
from seqdemo.web.views.render import percent
from seqdemo.web.views.tabs.spacing import EXAMPLES

HANDLERS = {"addition": "draw_sum", "text": "draw_prompt", "spacing": "draw_spacing"}


@pytest.fixture(scope="module")
def page():
    return Page(Models({}))


@pytest.fixture(scope="module")
def exact():
    return Spacer.load(full_precision=True)


def changes(page, action, **values):
    [tab] = [tab for tab in page.tabs if action.startswith(tab.name)]
    values = {control.name: control.value for control, _ in controls_in(tab.parts)} | values
    *_, reply = page.respond(json.dumps({"action": action, "values": values, "visitor": "a"}))
    return {name: change["value"] for name, change in json.loads(reply)["changes"].items()}


def drawn(page, tab, **values):
    if tab == "spacing":
        values = {"ticket": changes(page, "spacing.proofread", **values)["ticket"]} | values
    return changes(page, f"{tab}.{HANDLERS[tab]}", **values)["drawing"]


def by_name(flow):
    stages = [stage for track in flow.tracks for stage in track.stages]
    assert len({stage.name for stage in stages}) == len(stages)
    assert all(len(it.values) == len(track.tokens) for track in flow.tracks for it in track.stages)
    return {stage.name: stage for stage in stages}


def gap_stages(spacer, text, index, **chosen):
    usual = {"keep_spaces": False, "words": None, "threshold": 0.5, "ignore": ()} | chosen
    spaced = spacer.space(text, **usual)
    why = spacer.explain(spaced, index, **usual)
    flow = follow_gap(spacer.tagger, spaced, index, Options.checked(**usual), why)
    return spaced, flow.tracks[0], by_name(flow)


@pytest.mark.parametrize("model", BUNDLED_BY_TASK["addition"])
def test_an_adders_drawn_probabilities_are_its_answer(page, model):
    adder = page.models.adders.get(model)
    answer = adder.add("895+126")
    [solver] = adder.solvers
    stages = by_name(follow_question(solver, answer.question))
    order = -1 if getattr(solver.settings, "lowest_first", True) else 1
    written = stages["softmax"].at(slice(len(answer.text)))
    assert "".join(stages["softmax"].texts).strip()[::order] == answer.text
    np.testing.assert_allclose(written.values.max(axis=1)[::order], answer.confidences, atol=1e-5)
    parameters = sum(stage.parameters for stage in stages.values())
    assert parameters == open_model(model).history().parameters


@pytest.mark.parametrize("model", BUNDLED_BY_TASK["text"])
@pytest.mark.parametrize("prompt", ["", "ROMEO:\nI will not 가"])
def test_a_writers_drawn_probabilities_are_its_own(page, model, prompt):
    writer = page.models.writers.get(model)
    probabilities = by_name(follow_prompt(writer, prompt))["softmax"].values[-1]
    candidates = writer.next_tokens(prompt, count=5)
    expected = [candidate.before for candidate in candidates]
    np.testing.assert_allclose(np.sort(probabilities)[:-6:-1], expected, atol=1e-5)
    shown = drawn(page, "text", model=model, prompt=prompt)
    assert re.findall(r"<span>([\d.]+%)</span>", shown) == list(map(percent, expected))


def test_a_transformers_residual_blocks_are_found(transformer_writer):
    stages = by_name(follow_prompt(transformer_writer, "To be"))
    kinds = ["tokens", "embedding", *["attention", "feed_forward"] * 3, "norm", "dense", "logits"]
    assert [stage.kind for stage in stages.values()] == [*kinds, "probabilities"]
    *_, joined, _ = stages["attention_1"].parts
    total = stages["feed_forward_0"].values + joined.values
    np.testing.assert_array_equal(stages["attention_1"].values, total)
    weights = transformer_writer.attention("To be").weights[1]
    np.testing.assert_allclose(stages["attention_1"].attention[:, -1], weights, atol=1e-5)


@pytest.mark.parametrize(("text", "index"), [(EXAMPLES[0], 9), ("가\n" + EXAMPLES[0] * 12, 700)])
def test_the_spacers_and_the_judges_drawn_probabilities_are_the_results(spacer, text, index):
    spaced, track, stages = gap_stages(spacer, text, index)
    gaps = spaced.gaps[track.first :][: len(track.tokens)]
    assert track.tokens[index - track.first] == spaced.marks(1, index)[0].character
    unaided = sigmoid(gaps["unaided"].astype(np.float32))
    np.testing.assert_allclose(stages["sigmoid"].values[:, 0], unaided, atol=1e-3)
    changed = gaps["space"] != gaps["typed"]
    assert changed.sum() > 3
    np.testing.assert_allclose(stages["judge"].values[changed, 0], gaps["chance"][changed], 1e-3)


def test_each_direction_is_drawn_in_the_order_of_the_text(exact):
    start = "오늘은날씨가좋아서친구와함께"
    one, other = (gap_stages(exact, start + end, 0)[2] for end in ("걸었다", "공원에"))
    # The convolutions and the triples read five characters ahead.
    np.testing.assert_allclose(one["lstm_0"].values[:8], other["lstm_0"].values[:8], atol=1e-6)
    backwards = [it["lstm_0_backwards"] for it in (one, other)]
    assert not np.allclose(backwards[0].values[7], backwards[1].values[7], atol=1e-4)
    cells = backwards[0].gates.values
    np.testing.assert_array_equal(cells["previous_cell"][0, :-1], cells["cell"][0, 1:])


@pytest.mark.parametrize(
    ("text", "index", "options", "outcome"),
    [
        (EXAMPLES[0], 9, {}, "so the judge was asked"),
        (EXAMPLES[0], 1, {}, "Not asked: the network agrees"),
        (EXAMPLES[0], 9, {"keep_spaces": True}, "Not asked: a rule"),
        (EXAMPLES[0], 9, {"reset_spaces": True}, "Not asked: there is no typed"),
        (EXAMPLES[1], 2, {}, "Not asked: there is no typed"),
        ("no Korean", 1, {}, "Not asked: a rule"),
        ("밥먹자", 0, {}, "the network's own probability counts"),
    ],
)
def test_it_says_whether_the_judge_was_asked(exact, text, index, options, outcome):
    weighing = gap_stages(exact, text, index, **options)[2]["judge"].finding
    assert outcome in weighing.outcome
    assert (weighing.chance is None) == outcome.startswith("Not")


def test_the_judges_evidence_is_read_from_the_right_columns(exact):
    weighing = gap_stages(exact, "어제 학교 에 갔다. 오늘 도 간다.", 3)[2]["judge"].finding
    typed, [opinion], [care], around, counts = (one.found for one in weighing.evidence)
    assert (typed, care[-1], around) == (["a space"], "1", ["어제 학교|에 갔다. 오늘"])
    assert opinion < 0.01
    assert [count.partition(":")[0] for count in counts] == ["학교", "에", "학교에"]
    assert ["times or more" in count for count in counts[::2]] == [True, True]


@pytest.mark.parametrize("switch", ["backward", "convolve", "ngrams", "language"])
def test_a_spacer_is_drawn_as_it_is_built(switch):
    settings = SpacingSettings(units=8, **{switch: "hi" if switch == "language" else False})
    text = "नमस्तेदुनिया" if switch == "language" else "나는학교에간다"
    features = Features.count(to_codes(text * 5), [50] * 3)
    weights = starting_weights(settings.shapes(features.sizes), np.random.default_rng(0))
    spacer = Spacer.__new__(Spacer)
    spacer.tagger = Tagger(settings, features, weights, full_precision=True)
    spaced, track, stages = gap_stages(spacer, text, 1)
    lacks = {
        "backward": "lstm_0_backwards" not in stages,
        "convolve": not any(stage.reach for stage in stages.values()),
        "ngrams": stages["tokens"].values.shape[1] == 1,
        "language": "judge" not in stages,
    }
    assert [name for name in lacks if lacks[name]] == [switch]
    assert "".join(track.tokens) == text
    logits = dense(stages["last"].values, *weights["logits"])
    np.testing.assert_allclose(logits[:, 0], spaced.gaps["unaided"], atol=2e-3)


def test_an_older_tutorials_empty_tables_of_pairs_and_triples_are_not_drawn():
    spacer = Spacer.load(full_precision=True)
    for name in ("pairs", "triples"):
        spacer.tagger.weights[name] = [np.zeros_like(spacer.tagger.weights[name][0])]
    tokens = gap_stages(spacer, "학교에", 0)[2]["tokens"]
    assert (tokens.values.shape, tokens.remark) == ((3, 1), None)


@pytest.mark.parametrize(
    ("tab", "model"), [(tab, model) for tab in HANDLERS for model in BUNDLED_BY_TASK[tab]]
)
def test_every_layer_opens_with_its_source_and_a_tutorial(page, tab, model):
    values = {"model": model, "prompt": "To be", "text": "학교 에 가요"}
    names = re.findall(r'"opened": "(\w+)", "opened_unit"', drawn(page, tab, **values))
    assert len(names) > 5
    for name in names:
        view = drawn(page, tab, opened=name, **values).partition('class="stage-view"')[2]
        assert re.search(r"seqdemo/\S+\.py:\d+</small></summary>\s*<pre.*?def ", view), name
        assert 'href="data:text/x-python' in view


@pytest.mark.parametrize(
    ("tab", "values", "says"),
    [
        ("addition", {"question": "9" * 5_000 + "+1"}, "lowest 60 of 5,001 columns"),
        ("text", {"prompt": "a" * 999}, f"only the last {MAX_READ} of 1,000 tokens"),
        ("spacing", {"ticket": None}, "There is no result to follow yet"),
        ("spacing", {"text": "가나다\n" * 50, "followed": {"at": [149]}}, "tokens 148 to 150"),
    ],
)
def test_it_says_what_it_draws_of_an_odd_input(page, tab, values, says):
    shown = unescape(drawn(page, tab, **values))
    assert says in shown
    assert 'class="vectors"' in shown


def test_a_pick_lapses_with_its_input(page):
    def chosen(prompt, followed):
        shown = drawn(page, "text", prompt=prompt, followed=followed)
        return re.search(r"</code> (\d+) / ", shown)[1], shown

    _, shown = chosen("thus", None)
    click = json.loads(re.search(r"-previous\" data-set='(.*?)'", shown)[1])["followed"]
    assert (chosen("thus", click)[0], chosen("thus far", click)[0]) == ("4", "9")
