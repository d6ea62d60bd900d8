"""The figures that docs/lesson.md gives in its prose, from the models.

Those in `this type` are looked for on the page, by the browser tests.
"""

import json
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest

from seqdemo import Adder, Sampling
from seqdemo.fast.threads import one_thread
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import marks, respaced
from seqdemo.web.training.experiment import SWITCHES, Experiment
from seqdemo.web.views.tabs.text import EXAMPLES, PASSAGE
from tests.helpers import ROOT
from tests.proofreader.test_other_languages import trained
from tests.web.views.test_drawing import gap_stages

LESSON = (ROOT / "docs/lesson.md").read_text(encoding="utf-8")


def exercise(number):
    """Its text on one line, with the minus sign that Python writes."""
    text = LESSON.partition(f"\n### {number} ")[2].partition("\n#")[0]
    return " ".join(text.replace("−", "-").split())


def link_in(number):
    return dict(parse_qsl(re.search(r"\(http[^?]+\?([^)]+)\)", exercise(number))[1]))


def cell_that_follows(writer, feature):
    [cell] = [cell for cell in writer.folder.history().cells if cell.follows == feature]
    return writer.trace(PASSAGE).gates.unit(cell.layer, cell.unit)


def test_the_korean_lesson_has_the_same_links_and_figures():
    korean = (ROOT / "docs/ko/lesson.md").read_text(encoding="utf-8")
    for pattern in (r"\(http[^)]+\)", r"(?:seqdemo|train)/[\w/]+\.py", r"\d+\.\d+"):
        assert re.findall(pattern, korean) == re.findall(pattern, LESSON)


def test_the_parts_add_up_to_the_class():
    minutes = sum(map(int, re.findall(r"(?m)^## .*\((\d+) minutes\)$", LESSON)))
    assert f"A class of {minutes} minutes" in LESSON


def test_part_1():
    classic, modern = Adder.load("addition-classic"), Adder.load("addition")
    asked = re.findall(r"\d+\+\d+", exercise("1.2"))
    assert [classic.add(question).correct for question in asked] == [True, True, False]
    assert len({it.solvers[0].settings.units for it in (classic, modern)}) == 1
    columns = Adder.load("addition-long").trace("99999999999+1").columns
    assert all(len(it.state) == 3 and (it.state[1] > 0) == it.true_carry for it in columns)


def test_part_2(char_writer, word_writer):
    [hot] = char_writer.next_tokens(EXAMPLES[0], Sampling(temperature=2), count=1)
    assert f'gives "{hot.text}"' in exercise("2.1")
    assert f"2 lowers it to {hot.after:.0%}" in exercise("2.1")
    greedy = char_writer.generate(EXAMPLES[0], sampling=Sampling(temperature=0)).text
    assert greedy.count("What say you to the court?") > 2
    assert round(len(PASSAGE) / len(word_writer.pieces(PASSAGE))) == 4


def test_the_cells_of_part_3(char_writer):
    name = cell_that_follows(char_writer, "speaker's name")
    mir, anda, colon = slice(0, 3), slice(3, 7), PASSAGE.index(":")
    assert min(name["input_gate"][mir]) > 0.75 and max(name["candidate"][mir]) < -0.75
    assert set(name["cell"][anda].round()) == {-3} and min(name["forget_gate"][anda]) > 0.9
    assert f"at the colon, to {name['forget_gate'][colon]:.2f}" in exercise("3.1")

    place, start = cell_that_follows(char_writer, "place in the line"), PASSAGE.index("How many")
    first, last = place["cell"][[start, start + 29]]
    assert f"from about {first:.0f} to {last:.1f} over the first 30" in exercise("3.2")
    assert min(place["forget_gate"][start : start + 40]) > 0.95


def test_the_carry_of_part_3(adder):
    [cell], said = adder.telling_cells(), exercise("3.3")

    def along(question, carries, term="output"):
        trace = adder.trace(question)
        assert trace.true_carries == carries
        return trace.decoder.unit(cell.layer, cell.unit)[term]

    assert abs(along("128+436", (1, 0, 0, 0))[1]) < 0.01
    assert f"dropped to {along('128+436', (1, 0, 0, 0), 'forget_gate')[1]:.2f}" in said
    assert f"never falls below {min(along('123+456', (0, 0, 0, 0))):.2f}" in said
    fives = along("555+555", (1, 1, 1, 0))
    assert "give {:.2f}, {:.2f} and {:.2f}, but the fourth step gives {:.2f}".format(*fives) in said
    assert f"182+463, at {along('182+463', (0, 1, 0, 0))[1]:.2f}" in said


def test_part_5():
    trace = Adder.load("addition-attention").trace("73096+48")
    looks = {"".join(trace.read[place] for place in head.argmax(-1)) for head in trace.attention}
    assert looks == {"69037 ", "84++++"}
    twin = Adder.load("addition-no-attention")
    first, *middle, last = twin.add("4817293056+2659481737").confidences
    assert min(first, last) > 0.5 and max(middle) < 0.3
    assert not twin.add("9" * 50 + "+1").correct


@pytest.mark.slow
def test_the_trainings_of_part_6(tmp_path_factory):
    @one_thread()
    def train(number, said, **changed):
        switches = {name: json.loads(link_in(number).get(name, "true")) for name in SWITCHES}
        options = Experiment.of("spacing", **switches | changed).options
        del options["validations"]
        folder = trained(tmp_path_factory.mktemp("run"), **options).folder
        [f1] = [figure.value for figure in folder.history().figures if figure.name == "F1"]
        quoted = float(re.search(rf"F1 {said} (0\.\d\d)", exercise(number))[1])
        assert f1 == pytest.approx(quoted, abs=0.03)
        return Tagger.load(folder, full_precision=True)

    lines = ["theking", "thereis"]
    king, there = (marks(it)[2].probability for it in train("6.1", "ends near").tag(lines))
    assert king == pytest.approx(there)
    both_ways = train("6.2", "rises to about").tag(lines)
    assert '"{}" and "{}"'.format(*map(respaced, both_ways)) in exercise("6.2")

    [line] = train("6.3", "is about").tag(["tobeornottobe"])
    after_to, before_or, after_or = (marks(line)[n].probability for n in (1, 3, 5))
    assert after_to > max(0.95, min(before_or, after_or))
    train("6.3", "is still about", backward=False)
    words = re.findall(r"\w+", (ROOT / "seqdemo/starter/play.txt").read_text("utf-8").lower())
    assert f'"to" {words.count("to")} times and "or" only {words.count("or")},' in exercise("6.3")


def test_the_gap_of_part_6(spacer):
    def at_the_gap(number, deleted=0):
        link = link_in(number)
        text, [gap] = link["text"], json.loads(link["followed"])["at"]
        *_, stages = gap_stages(spacer, text[: len(text) - deleted], gap)
        return {name: stage.values[gap] for name, stage in stages.items()}, stages["judge"].finding

    whole, *shorter = (at_the_gap("6.4", deleted)[0] for deleted in range(7))
    for row, deletions in [("lstm_0_backwards", 1), ("lstm_0", 4)]:
        # The page shows a row's first five numbers, with two decimals.
        changed = [abs(it[row] - whole[row])[:5].max() > 0.01 for it in shorter]
        assert changed.index(True) + 1 == deletions
    assert whole["sigmoid"] > 0.9 and shorter[-1]["sigmoid"] < 0.1

    typed, weighing = at_the_gap("6.5")
    assert typed["sigmoid"] == whole["sigmoid"] and weighing.chance < 0.1
    weightiest = max(weighing.evidence, key=lambda it: abs(it.without - weighing.chance))
    assert f"Hiding `{weightiest.title}` moves it most" in exercise("6.5")


def test_part_7(transformer_writer, char_writer):
    def favourites(token):
        """How far back each head looks most, as [layer, head]."""
        return transformer_writer.attention(PASSAGE, token).weights[..., ::-1].argmax(-1)

    assert favourites(132)[0].max() < 5
    within_lines = [n for n in range(1, len(PASSAGE)) if PASSAGE[n - 1] != "\n"]
    finds = [favourites(n)[2, 3] == n - 1 - PASSAGE.rfind("\n", 0, n) for n in within_lines]
    assert f"at {np.mean(finds):.0%} of" in exercise("7.1")
    assert f"the last {transformer_writer.network.settings.context}" in exercise("7.1")

    lstm, transformer = (it.folder.history() for it in (char_writer, transformer_writer))
    assert 0.95 < lstm.parameters / transformer.parameters < 1.05
    [loss] = [it.value for it in lstm.figures if "tinyshakespeare" in it.data]
    assert f"scores {loss:.4f}" in exercise("7.2")
