import gzip
import json

import pytest

from seqdemo import InputError, SeqdemoError, Spacer
from seqdemo.models.spacing.spaced_text import load_spaced_text
from seqdemo.proofreader.documents.columns import Columns
from seqdemo.proofreader.scoring import score_text
from seqdemo.proofreader.training_text import ProseReader
from seqdemo.store.find import open_model
from seqdemo.training.corpus import corpus_files, read_corpus
from tests.helpers import SENTENCES, korean_corpus
from tests.proofreader.documents import samples
from tests.training.forking import run

LINE = "오늘은 날씨가 맑다"
MARKDOWN = "# English\n\n**오늘은** [날씨가](a.md)\n맑다\n\n```\n코 드\n```\n".encode()
TABLE = f"id,이름,글\n1,홍길동,{LINE}\n".encode()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def prose(*paths, columns=None):
    reader = ProseReader(paths, columns)
    with reader.reporting():
        return "".join(reader.read(corpus_files(paths))).splitlines()


def test_documents_give_their_prose_alone(tmp_path):
    files = {
        "a.md": MARKDOWN,
        "b.md.gz": gzip.compress(MARKDOWN),
        "c.zip": samples.zipped({"docs/c.md": MARKDOWN, "docs/c.png": b"\0"}),
        "d.html": "<p>오늘은&nbsp;<b>날씨가</b> 맑다</p><script>'코 드'</script>".encode(),
        "e.docx": samples.docx(f"<w:p>{samples.run(LINE)}</w:p>"),
        "f.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{LINE}\n".encode(),
        "g.po": f'msgid "Fine"\nmsgstr "{LINE}"\n'.encode(),
        "wiki_00": LINE.encode("cp949"),
    }
    write(tmp_path, files)
    assert prose(tmp_path) == [LINE] * len(files)
    assert "".join(read_corpus([tmp_path / "a.md"])) == MARKDOWN.decode()  # for `train text`


def test_a_passage_is_cut_at_code_and_loses_the_particle_after_it(tmp_path):
    write(tmp_path, {"a.md": "먼저 함수 `f`를 부르고 ![](a.png) 값을 본다".encode()})
    assert prose(tmp_path) == ["먼저 함수", "부르고", "값을 본다"]


def test_says_what_it_skips_in_a_repository(tmp_path, capsys):
    unfit = {
        "logo.png": (b"\x89PNG\0", "not a format"),
        "build.py": ("# 주석 하나".encode(), "not a format"),
        "font.woff": (b"\0\1\2", "unreadable"),
        "broken.docx": (b"PK", "unreadable"),
        "data.csv": (TABLE, "need --column"),
        "english.md": (b"Only English.", "no Korean"),
        "node_modules/a.md": (MARKDOWN, "installed"),
        "built/a.md": (MARKDOWN, "ignored by git"),
    }
    write(tmp_path, {name: data for name, (data, _) in unfit.items()})
    write(tmp_path, {".gitignore": b"built/\n*.txt", "a.md": MARKDOWN, "b.txt": LINE.encode()})
    assert prose(tmp_path) == [LINE, LINE]
    notes = capsys.readouterr().err.splitlines()
    for name, (_, reason) in unfit.items():
        assert any(str(tmp_path / name) in note and reason in note for note in notes), name


def test_tables_are_read_by_column_or_whole_if_named(tmp_path):
    write(tmp_path, {"a.csv": TABLE, "b.jsonl": json.dumps({"글": LINE}).encode()})
    assert prose(tmp_path, columns=Columns(("글",))) == [LINE, LINE]
    assert prose(tmp_path / "a.csv") == ["홍길동", LINE]
    with pytest.raises(InputError, match="no column 'text'"):
        prose(tmp_path / "a.csv", columns=Columns(("text",)))


def test_a_corpus_that_is_too_small_says_what_was_skipped(tmp_path):
    write(tmp_path, {"a.csv": TABLE})
    reader = ProseReader([tmp_path])
    with pytest.raises(SeqdemoError, match=r"too small.*--column"), reader.reporting():
        load_spaced_text(corpus_files([tmp_path]), {}, read=reader.read)


def test_a_fine_tuning_ends_with_before_and_after(spacer, tmp_path):
    def page(lines):
        return "".join(f"<p>{line}</p>" for line in lines).encode()

    house_style = [line.replace(" ", "", 1) for line in SENTENCES]
    corpus, validation, out = tmp_path / "docs", tmp_path / "held.html", tmp_path / "m"
    write(corpus, {"a.html": page(korean_corpus().splitlines()), "logo.png": b"\0"})
    validation.write_bytes(page(house_style))
    options = ["--from", "spacing", "--steps", 3, "--batch-size", 8, "--learning-rate", 0.05]
    done = run(
        "train.spacing", "--corpus", corpus, "--validation", validation, "--out", out, *options
    )
    assert done.returncode == 0, done.stderr
    assert "logo.png" in done.stderr
    history = open_model(out).history()
    assert "600 lines from a.html. " in history.data
    figures = {figure.name: figure.value for figure in history.figures}
    card = (out / "README.md").read_text("utf-8")
    assert "\nlanguage: ko\n" in card
    for moment, model in [("before", spacer), ("after", Spacer.load(out))]:
        score = score_text(model, house_style)
        name = f"F1 of restored spaces, {moment}"
        assert figures[name] == score.f1
        assert f"{name}: " in done.stdout
        assert f"| {name} |" in card
        needless = figures[f"needless changes in 1,000 words, {moment}"]
        assert needless == score.needless_per_1000_words
