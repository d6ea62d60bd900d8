"""Export each kind of model, and run the printed lines: they must answer as seqdemo does."""

import io
import json
from contextlib import redirect_stdout

import numpy as np
import pytest

from seqdemo import Adder, Recaller, Sampling, Spacer, Writer
from seqdemo.cli import build_parser
from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.tags import join_tags, to_codes
from seqdemo.proofreader.deciding.judge import judge
from seqdemo.proofreader.gaps.layout import Layout
from seqdemo.store.find import open_model
from seqdemo.store.history import History
from seqdemo.store.save import save_model
from seqdemo.training import load_keras
from seqdemo.training.runtime import keras
from tests import helpers
from tests.training import forking

OLD = helpers.ROOT / "tests" / "format_1"
STOCK = ["addition", "addition-classic", "shakespeare-word", "spacing", OLD / "char", OLD / "kinds"]
WITH_SEQDEMO = ["addition-attention", "addition-long", "shakespeare-transformer", "gap-judge"]
# JAX compiles for seconds, so it gets one of each shape of program.
ON_JAX = ["addition", "shakespeare-word", "spacing", *WITH_SEQDEMO[:3]]
UNTRAINED = {
    "addition": Seq2SeqSettings(cell="rnn", digits=4, units=8, layers=2, reverse_input=True),
    "memory": MemorySettings(cell="gru", distance=5, units=8, layers=2),
    "spacing": SpacingSettings(units=8, backward=False, convolve=False, ngrams=False),
}
SUMS, RECALLS = ["905+97", "48+107"], ["K31415", "B27182", "Z00000"]
PROMPT, LINE, TYPED = "ROMEO:\nO, 'tis ☃ the", "그는2019년에`ls`를처음써봤다", "나도 할수 있다"

# Each program is followed by a question of ours, whose answer is the last thing printed.
RUN_THEM = """
import json, sys
sys.modules["seqdemo"] = None
for needs_seqdemo, lines, question in json.loads(sys.argv[1]):
    if needs_seqdemo and not sys.modules["seqdemo"]:
        del sys.modules["seqdemo"]
    exec(lines, names := {})
    assert names["keras"].backend.backend() == sys.argv[2]
    print("ANSWER", json.dumps(eval(question, names)))
"""


def question_and_answer(model):
    match open_model(model).config.task:
        case "addition":
            return f"[*map(add, {SUMS})]", [Adder.load(model).add(it).text for it in SUMS]
        case "memory":
            answers = [Recaller.load(model).recall(it).text for it in RECALLS]
            return f"[*map(recall, {RECALLS})]", answers
        case "text":
            made = Writer.load(model).generate(PROMPT, length=12, sampling=Sampling(temperature=0))
            return f"write({PROMPT!r}, 12)", made.text
        case "spacing":
            tagger = Spacer.load(model, full_precision=True).tagger
            logits = tagger.logits(to_codes(LINE), np.array([[0, len(LINE)]]))
            return f"space({LINE!r})", join_tags(LINE, logits[:, 0] > 0).strip()
        case "judge":
            layout = Layout(TYPED)
            logits = Spacer.load().tagger.logits(layout.codes, layout.lines)
            spaces, _ = judge().weigh(layout, logits, np.arange(len(layout) - 1))
            return f"judge({TYPED!r}).tolist()", pytest.approx(spaces, abs=1e-4)
    return "network.count_params()", load_keras(model).count_params()


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """For each model: whether it needs seqdemo, its printed lines, a question, and our answer."""
    folder, rng, programs = tmp_path_factory.mktemp("it's"), np.random.default_rng(0), {}
    for task, settings in UNTRAINED.items():
        grams = [sorted(set(LINE)), [], []] if task == "spacing" else None
        shapes = settings.shapes(Features(grams).sizes) if grams else settings.shapes()
        weights = {name: [rng.normal(size=shape) for shape in shapes[name]] for name in shapes}
        parts = {"history": History(summary="", data="", limits=""), "vocabulary": grams}
        save_model(folder / task, task=task, settings=settings, weights=weights, **parts)
    for n, model in enumerate([*STOCK, *(folder / task for task in UNTRAINED), *WITH_SEQDEMO]):
        args = build_parser().parse_args(["export", str(model), "-o", str(folder / f"{n}.keras")])
        with redirect_stdout(io.StringIO()) as lines:
            args.run(args)
        programs[model] = (model in WITH_SEQDEMO, lines.getvalue(), *question_and_answer(model))
    return programs


@pytest.mark.parametrize(("backend", "start"), [("tensorflow", forking), ("jax", helpers)])
def test_the_printed_lines_give_our_answers(exported, backend, start):
    chosen = [exported[model] for model in (ON_JAX if backend == "jax" else exported)]
    programs = json.dumps([program[:3] for program in chosen])
    env = {"KERAS_BACKEND": backend, "PYTHONIOENCODING": "utf-8"}
    env["JAX_DISABLE_MOST_OPTIMIZATIONS"] = "1"  # compiling takes longer than these runs
    done = start.python("-c", RUN_THEM, programs, backend, env=env)
    assert done.returncode == 0, done.stderr
    answers = [line[7:] for line in done.stdout.splitlines() if line.startswith("ANSWER ")]
    assert list(map(json.loads, answers)) == [program[3] for program in chosen]
    assert done.stdout.startswith("596\n")


def test_a_saved_network_keeps_its_layers_and_can_train_on(tmp_path):
    network, ids = load_keras(OLD / "word"), np.arange(8)[None]
    network.save(tmp_path / "word.keras")
    loaded = keras.saving.load_model(tmp_path / "word.keras")
    assert [layer.name for layer in loaded.layers] == [layer.name for layer in network.layers]
    np.testing.assert_array_equal(loaded(ids), network(ids))
    batch = np.repeat(ids, 32, axis=0)
    assert not np.allclose(loaded(batch, training=True), loaded(batch))  # units drop out
