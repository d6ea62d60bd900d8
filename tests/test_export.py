"""`seqdemo export` as far as it needs no Keras: the ONNX file, and the refusals."""

import os

import numpy as np
import pytest

from seqdemo import Spacer
from seqdemo.cli import build_parser
from seqdemo.errors import SeqdemoError
from seqdemo.models.layers import sigmoid
from seqdemo.models.spacing.features import Features
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.network_onnx import onnx_file
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import CODE, LINE_END, join_tags, to_codes
from seqdemo.store.find import open_model
from seqdemo.terminal import EXTRAS
from tests.helpers import ROOT, SENTENCES, assert_refused, python
from tests.test_dependencies import without

onnxruntime = pytest.importorskip("onnxruntime")

OLD_SPACER = ROOT / "tests" / "format_1" / "spacer"
SWITCHES = ["backward", "convolve", "ngrams"]
TEXT = "".join(SENTENCES).replace(" ", "")
LINES = [
    *(TEXT[:length] for length in (0, 1, 2, 3, 4, 5, 6, 144)),  # every amount of padding
    f"0/9:2019년에`ls`와{CODE}를써봤다",
    "\x01모르는😀글자\U0010ffff도",
]


def our_probabilities(tagger, line):
    return sigmoid(tagger.logits(to_codes(line), np.array([[0, len(line)]]))[:-1, 0])


def export(*words):
    args = build_parser().parse_args(["export", *map(str, words)])
    args.run(args)


def session_of(tagger):
    session = onnxruntime.InferenceSession(onnx_file(tagger))
    return lambda codes: session.run(["space"], {"codes": codes.astype(np.int64)})[0]


def untrained(**switches):
    settings, rng = SpacingSettings(units=8, **switches), np.random.default_rng(0)
    grams = Features.load(open_model(OLD_SPACER)).grams
    features = Features(grams if settings.ngrams else [grams[0], [], []])
    weights = {
        name: [rng.normal(0, 0.3, shape).astype("f2").astype("f4") for shape in shapes]
        for name, shapes in settings.shapes(features.sizes).items()
    }
    return Tagger(settings, features, weights, full_precision=True)


@pytest.mark.parametrize("model", ["spacing", OLD_SPACER, *SWITCHES])
def test_each_row_has_our_probabilities_however_it_is_padded(model):
    if model in SWITCHES:
        tagger = untrained(**{model: False})
    else:
        tagger = Spacer.load(model, full_precision=True).tagger
    run, width = session_of(tagger), max(map(len, LINES))
    for padding in ("\0", "\n"):
        rows = run(np.stack([to_codes(line.ljust(width, padding)) for line in LINES]))
        for line, row in zip(LINES, rows, strict=True):
            ours = our_probabilities(tagger, line)
            np.testing.assert_allclose(row[: len(ours)], ours, atol=1e-4)
            assert not row[len(ours) :].any()
            np.testing.assert_allclose(run(to_codes(line)[None])[0], row[: len(line)], atol=1e-5)
    assert run(np.zeros((0, 5))).shape == (0, 5)


def test_a_long_line_is_read_whole():
    tagger, codes = Spacer.load(OLD_SPACER, full_precision=True).tagger, to_codes(TEXT * 9)[:998]
    logits = tagger.run(tagger.features.ids(np.pad(codes, 1, constant_values=LINE_END)[None]))
    [row] = session_of(tagger)(codes[None])
    np.testing.assert_allclose(row[:-1], sigmoid(logits[0, 1:-2, 0]), atol=1e-4)


def test_the_file_is_standard_onnx():
    onnx = pytest.importorskip("onnx")
    model = onnx.load_from_string(onnx_file(Spacer.load(OLD_SPACER).tagger))
    onnx.checker.check_model(model, full_check=True)
    assert [opset.domain for opset in model.opset_import] == [""]


def test_a_plain_install_exports_it_and_the_printed_lines_need_no_seqdemo(tmp_path):
    done = without([*EXTRAS, "onnx", "onnxruntime"], "export", "spacing", "-o", tmp_path / "a.onnx")
    assert "without the judge or the rules" in done.stderr
    program = f"import sys; sys.modules['seqdemo'] = None\n{done.stdout}print(*space({[TEXT]}))"
    printed = python("-c", program, env={"PYTHONIOENCODING": "utf-8"}).stdout.splitlines()
    ours = our_probabilities(Spacer.load(full_precision=True).tagger, TEXT)
    assert printed[0] == "나는 학교에 간다"
    assert printed[-1] == join_tags(TEXT, [*(ours > 0.5), False])


def test_a_keras_file_names_the_extra_that_it_lacks(tmp_path):
    assert_refused(without(EXTRAS, "export", "addition", "-o", tmp_path / "a.keras"), "[train]")
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("model", "name", "cause"),
    [
        ("addition", "new.onnx", "Only a spacer"),
        ("addition", "new.h5", "must end in .keras or .onnx"),
        ("addition", "nowhere/new.keras", "nowhere: No such file"),
        ("addition", "folder.keras", "is a folder"),
        ("addition", "old.keras", "--overwrite"),
        ("nothing", "new.keras", "There is no model"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, model, name, cause):
    (tmp_path / "folder.keras").mkdir()
    (tmp_path / "old.keras").write_text("mine")
    with pytest.raises(SeqdemoError, match=cause):
        export(model, "-o", tmp_path / name)
    assert sorted(os.listdir(tmp_path)) == ["folder.keras", "old.keras"]
    assert (tmp_path / "old.keras").read_text() == "mine"


def test_overwrite_replaces_a_file_whole_or_not_at_all(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (file := tmp_path / "a.onnx").write_text("mine")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", full_disk)
        export(OLD_SPACER, "-o", file, "--overwrite")
    assert (os.listdir(tmp_path), file.read_text()) == (["a.onnx"], "mine")
    export(OLD_SPACER, "-o", file, "--overwrite")
    assert file.read_bytes() == onnx_file(Spacer.load(OLD_SPACER).tagger)
