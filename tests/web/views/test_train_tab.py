"""The Train tab's handlers and runs, against a stand-in for the worker."""

import math
import re
import signal
import sys
import tempfile
import time
import unicodedata
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from seqdemo import InputError, Writer
from seqdemo.terminal import install_command
from seqdemo.web import limits
from seqdemo.web.site.training import BrowserRuns
from seqdemo.web.training import processes
from seqdemo.web.training.experiment import OTHER_TEXT, Experiment
from seqdemo.web.training.job import failure
from seqdemo.web.training.processes import ServerRuns
from seqdemo.web.views import plots
from seqdemo.web.views.controls import File
from seqdemo.web.views.tabs import train, train_result
from seqdemo.web.views.visitors import AWAY_SECONDS, RELOAD_SECONDS, Visitors
from tests import worker_stand_in
from tests.helpers import (
    child_running,
    english_corpus,
    has_ended,
    korean_corpus,
    python,
    serving,
    wait_until,
)
from tests.proofreader.documents.samples import docx, run
from tests.web.views.training import needs_the_tab, order, ordered_by_http, press_start
from tests.worker_stand_in import CRASHES, DIVERGES, HANGS, UNTIL_STOPPED

pytestmark = needs_the_tab


@pytest.fixture
def visitors(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "WORKER", worker_stand_in.COMMAND)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    children = psutil.Process().children()
    yield (everyone := Visitors())
    everyone.forget(math.inf)
    assert list(tmp_path.iterdir()) == []
    assert set(psutil.Process().children()) <= set(children)


@pytest.fixture
def me(visitors):
    return runs_of(visitors, "me")


def runs_of(visitors, name):
    return ServerRuns.of(visitors.get(name))


def begin(runs, **choices):
    press_start(runs, **choices)
    return runs.jobs[-1]


def finish(runs, **choices):
    job = begin(runs, **choices)
    wait_until(lambda: not job.is_going)
    return job


def seen(runs, run=None, started=0):
    return train.watch(runs, run, started, drawn=None, blocked=None, event="start")


def test_a_transformer_has_no_kind_of_cell(me):
    job = finish(me, task="text", recipe="transformer", cell="gru", text=english_corpus())
    command = job.experiment.command(1)
    assert "--recipe transformer" in command and "--cell" not in command
    assert ">Transformer<" in seen(me)["runs"] and "GRU" not in seen(me)["runs"]
    assert Writer.open(job.folder()).has_heads
    shown = [train.offer_cells(task, "transformer")["cell"].visible for task in ("text", "memory")]
    assert shown == [False, True]
    with pytest.raises(InputError, match="Kind of network must be one of"):
        begin(me, task="text", recipe="mamba", text=english_corpus())


def test_done_reports_the_weights_that_were_kept(me):
    finish(me)
    view = seen(me)
    assert "74% right on unseen examples" in view["progress"]
    assert "from step 20 of 30" in view["progress"]
    assert "the kept sample" in view["curves"] and "a later sample" not in view["curves"]
    assert "74%" in view["runs"]


@pytest.mark.parametrize(
    ("step", "seconds", "stopped", "heading", "cause"),
    [
        (6_000, 40, False, "Done", "took all its steps, in 40 s"),
        (900, 60.2, True, "Done", "time ran out after 60 s"),
        (900, 21, True, "Stopped", "You stopped it after 21 s"),
        (900, 21, False, "Stalled", "after 21 s, because its validation loss had stopped falling"),
    ],
)
def test_a_finished_run_says_what_ended_it(me, step, seconds, stopped, heading, cause):
    job = finish(me)
    job.curve[-1].step, job.curve[-1].seconds, job.is_stopping = step, seconds, stopped
    assert f">{heading}<" in seen(me)["progress"] and cause in seen(me)["progress"]


def test_a_score_on_few_examples_is_called_rough(me):
    job = finish(me)
    assert "rough" not in seen(me)["progress"]
    job.kept.examples = 4
    assert "only 4 examples" in seen(me)["progress"]


def test_only_a_lack_of_memory_is_blamed_on_the_networks_size():
    assert "smaller" in str(failure("numpy._core._exceptions._ArrayMemoryError: Unable to"))
    assert str(failure("ValueError: odd")) == "The training failed (ValueError: odd)."
    assert str(failure(f"seqdemo.errors.TrainingError: {OTHER_TEXT}")) == OTHER_TEXT


def test_training_more_needs_the_same_text_and_counts_on(me):
    first = finish(me, task="text", text=english_corpus())
    with pytest.raises(InputError, match="put the text that it learned from back"):
        train.train_more(me, 1, 1, korean_corpus(), nonce=1)
    assert train.train_more(me, 1, 0.5, english_corpus(), nonce=2)["run"] == 2
    wait_until(lambda: not me.going)
    assert [point.step for point in me.jobs[1].curve] == [30, 40, 50]
    assert (me.jobs[1].experiment.choices, me.jobs[1].minutes) == (first.experiment.choices, 0.5)
    assert "from step 20 on" in seen(me)["curves"]


def test_no_later_training_costs_a_finished_model(me):
    archive = finish(me).archive
    begin(me, learning_rate=HANGS)
    assert seen(me, run=1)["model"] == 1
    train.stop(me)
    assert seen(me, run=2)["model"] == 1, "a run that learned nothing is dropped"
    finish(me, learning_rate=DIVERGES)
    assert "학습률을 낮추세요" in seen(me)["progress"]
    with pytest.raises(InputError, match="units"):
        begin(me, units=0)
    assert seen(me, run=1)["model"] == 1
    assert train_result.offer_model(me, 1)["download"] == File("my-model-1.zip", archive)


def test_a_crash_shows_no_path_and_goes_with_the_next_start(me, tmp_path):
    finish(me, learning_rate=CRASHES)
    progress = seen(me)["progress"]
    assert "The training failed" in progress and str(tmp_path) not in progress
    finish(me)
    assert seen(me)["drawn"] == [[2, "done"]]


def test_a_process_that_hangs_is_ended(me, monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", -60)
    assert finish(me, learning_rate=HANGS, minutes=1).state == "failed"
    assert "far past its minutes" in seen(me)["progress"]


def test_a_repeated_request_starts_one_training_and_a_new_one_is_never_ignored(me):
    job = begin(me, nonce=7, minutes=UNTIL_STOPPED)
    assert press_start(me, minutes=UNTIL_STOPPED)["problem"] == "", "a double click"
    assert "Run 1 is still going" in press_start(me, cell="gru")["problem"], "from a duplicated tab"
    wait_until(lambda: job.curve)
    train.stop(me)
    wait_until(lambda: job.state == "done")
    for event in ("tick", "drawn"):  # whichever is the first to see its end
        assert train.watch(me, 1, 1, None, True, event)["problem"] == ""
    assert "problem" not in train.watch(me, 1, 1, None, None, "drawn"), "another problem stays"
    assert press_start(me, nonce=7, minutes=UNTIL_STOPPED)["run"] == 1
    assert me.jobs == [job]
    assert press_start(me, nonce=8, minutes=UNTIL_STOPPED)["run"] == 2


def test_runs_wait_for_a_visitor_who_has_left_but_hold_nobody_up(visitors, me):
    def leave(name, seconds):
        visitors.heard_from(name, leaving=True)
        visitors.forget(time.monotonic() + seconds)

    finished, going = finish(me), begin(me, minutes=UNTIL_STOPPED)
    wait_until(lambda: going.curve)
    leave("me", 45)
    assert runs_of(visitors, "me").jobs == [finished, going]
    assert going.state == "training"

    impatient, patient = (begin(runs_of(visitors, name)) for name in ("a", "b"))
    leave("a", 45)
    assert "gave up its turn" in seen(runs_of(visitors, "a"))["progress"]
    leave("me", 45)
    wait_until(lambda: patient.state == "done")
    assert (going.state, impatient.state) == ("done", "failed")
    assert "others were waiting" in seen(me)["progress"]
    leave("me", RELOAD_SECONDS + AWAY_SECONDS)
    assert me.jobs == runs_of(visitors, "me").jobs == []


def test_start_trains_on_the_file_whose_name_is_shown(me):
    earlier, chosen = english_corpus(), korean_corpus(60)
    with pytest.raises(InputError, match=r"photo\.png"):
        begin(me, task="text", text=earlier, upload=File("photo.png", b"\x89PNG\0\0\xff" * 400))
    job = finish(me, task="text", text=earlier, upload=File("mine.txt", chosen.encode()))
    assert job.characters == len(chosen)


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", "한글 " * 300),
        "notes " * 300 + "\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nA short book.",
    ],
    ids=["decomposed", "Gutenberg"],
)
def test_a_text_is_counted_as_the_training_will_count_it(me, text):
    with pytest.raises(InputError, match="at least 1,000"):
        begin(me, task="text", text=text)


def test_visitors_take_turns_and_see_only_their_own(visitors):
    first, second, third = (runs_of(visitors, name) for name in "abc")
    running = begin(first, minutes=UNTIL_STOPPED)
    begin(second)
    last = begin(third)
    wait_until(lambda: running.curve)
    assert "Ahead of this one: 2" in seen(third)["progress"]
    train.stop(second)
    assert "Ahead of this one: 1" in seen(third)["progress"]
    first.close()
    wait_until(lambda: last.state == "done")
    assert "download" not in train_result.offer_model(second, 1)
    assert "runs are gone" in seen(runs_of(visitors, "forgotten"), started=1)["progress"]


def test_a_limit_refuses_a_run_and_drops_no_model(visitors, me, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RUNS", 1)
    job = finish(me)
    assert "Remove one" in press_start(me)["problem"]
    monkeypatch.setattr(limits, "MAX_KEPT_MODELS_MB", len(job.archive) / 2**20)
    assert "busy" in press_start(runs_of(visitors, "other"))["problem"]
    assert seen(me)["model"] == 1
    train.remove(me, 1)
    assert begin(me, learning_rate=HANGS).number == 2
    monkeypatch.setattr(limits, "MAX_TRAININGS_IN_LINE", 1)
    assert "busy" in press_start(runs_of(visitors, "other"))["problem"]


def test_a_model_opens_with_its_own_query_unless_it_understands_the_visitors(me):
    def opens_with(job, query, suggested=None):
        return train_result.try_model(me, job.number, query, suggested, "model", 0).get(
            "query", query
        )

    adder, writer = finish(me, digits=1), finish(me, task="text", text=korean_corpus(60))
    assert opens_with(adder, "") == opens_with(adder, "27+66") == "2+6"
    assert opens_with(adder, "3+4") == "3+4"
    assert opens_with(adder, "3+4", suggested="3+4") == "2+6"
    prompt = opens_with(writer, "ROMEO:")
    assert prompt and set(prompt) <= set(korean_corpus(60))
    assert opens_with(writer, "오늘은") == "오늘은"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_an_upload_reads_the_same_however_it_was_saved(encoding):
    text = korean_corpus(60)
    upload = File("mine.txt", text.replace("\n", "\r\n").encode(encoding))
    assert train.read_corpus(upload, "text")["text"] == text


def test_a_spacers_own_text_is_checked_before_it_starts(me):
    with pytest.raises(InputError, match="next to no spaces"):
        begin(me, task="spacing", starter="own", text=korean_corpus().replace(" ", ""))
    assert me.jobs == []
    starter = Experiment.of("spacing", starter="korean", units=7, convolve=False)
    assert train.corpus_for(starter, "left in the box", File("photo.png", b"\xff")) == ""
    assert "--starter korean --no-convolve --units 8" in starter.command(1)


def test_f1_is_plotted_on_the_closest_scale_that_holds_every_run():
    def plot(*ends):
        curves = {
            run: [SimpleNamespace(step=1, f1=0.3), SimpleNamespace(step=2, f1=f1)]
            for run, f1 in enumerate(ends)
        }
        return plots.f1(curves, 0)

    assert (plot(0.95).floor, plot(0.95).lines[0].points) == (0.8, [(50, 100), (100, 25)])
    assert [line.points[-1][1] for line in plot(0.95, 0.6).lines] == [5, 40]


def test_a_word_file_is_read():
    lines = korean_corpus(60).splitlines() + english_corpus(2).split("\n")[:2]
    upload = File("mine.DOCX", docx("".join(f"<w:p>{run(line)}</w:p>" for line in lines)))
    assert train.read_corpus(upload, "text")["text"].splitlines() == lines
    with pytest.raises(InputError, match=r"cut\.docx"):
        train.read_corpus(File("cut.docx", upload.content[:500]), "text")
    with pytest.raises(InputError, match="too small"):  # or it would empty the box
        train.read_corpus(File("empty.docx", docx("<w:p/>")), "spacing")


def test_a_link_gets_its_tasks_defaults_for_what_it_leaves_out():
    updates = train.switch_task("text", "english", "addition", 64, 3, 0.008)
    assert (updates["units"], updates["defaults"]) == (128, "text")
    assert "layers" not in updates
    [command] = (it for it in train.tab().actions if "command" in it.shows)
    before_the_answer = order(task="memory", defaults="addition", units=64, layers=3)
    shown = command.handler(**{name: before_the_answer[name] for name in command.parameters})
    assert "--units 32 --layers 3" in re.sub("<.*?>", "", shown["command"])
    assert train.switch_task("typo", "english", {}, 64, 1, 0.008)["task"] == "addition"


@given(st.lists(st.just(0.0) | st.floats(0, 1e38), min_size=1, max_size=5))
def test_any_values_fit_in_a_plot(values):
    plot = plots.plot([plots.Line(1, "", list(enumerate(values)))])
    assert 2 <= len(plot.ticks) <= plots.MAX_TICKS
    assert (plot.ticks[0][1], plot.ticks[-1][1]) == (100, 0)
    assert all(0 <= x <= 100 and 0 <= y <= 100 for x, y in plot.lines[0].points)


def test_without_tensorflow_the_tab_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    tab, command = train.tab(for_owner=True), install_command("train")
    assert tab.actions == [] and command in Markup(tab.parts[0].parts[0].html).striptags()
    assert sys.executable not in train.tab().parts[0].parts[0].html, "strangers see no path"
    assert command in capsys.readouterr().err
    assert train.tab(BrowserRuns).actions


def test_the_server_imports_no_keras():
    code = """
import sys
from seqdemo.web.views.tabs import train
assert train.tab().actions
assert not {"keras", "tensorflow"} & set(sys.modules)
"""
    assert python("-c", code).stderr == ""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP")
def test_a_closed_terminal_leaves_no_process_and_no_text(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    # Under nohup the tests would hand down an ignored SIGHUP.
    code = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)" + worker_stand_in.SERVE
    with serving([sys.executable, "-c", code], tmp_path / "log", {"TMPDIR": str(scratch)}) as up:
        ordered_by_http(up.url, task="text", text=english_corpus(), minutes=UNTIL_STOPPED)
        worker = child_running(worker_stand_in.__name__, up)
        children = psutil.Process(up.pid).children()
        assert list(scratch.glob("*/my-text.txt"))
        up.send_signal(signal.SIGHUP)
        assert up.wait(60) == 0
    assert not worker.is_running()
    wait_until(lambda: all(map(has_ended, children)))
    assert [path for path in scratch.rglob("*") if path.is_file()] == []
