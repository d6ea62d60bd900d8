"""Terms that are written both ways, from Python and by `seqdemo terms`."""

import unicodedata

import pytest

from seqdemo import InputError
from seqdemo.cli import build_parser
from seqdemo.proofreader.terms import find_terms
from tests.proofreader.documents.samples import docx, run

BOTH_WAYS = "함수의 매개 변수를 봅시다. 매개변수는 둘입니다.\n첫째 매개 변수가 이름입니다."


def counts(text):
    return [{one.text: len(one.starts) for one in term} for term in find_terms(text)]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_particles_are_set_aside_and_places_are_the_texts_own(form):
    text = unicodedata.normalize(form, f"👩‍🔧 {BOTH_WAYS}")
    assert counts(text) == [{"매개 변수": 2, "매개변수": 1}]
    for spelling in find_terms(text)[0]:
        written = unicodedata.normalize(form, spelling.text)
        assert all(text.startswith(written, start) for start in spelling.starts)


@pytest.mark.parametrize("term", ["실행 파일", "절대 경로", "처리 속도", "사용자 정의", "CSS 파일"])
@pytest.mark.parametrize("tail", ["", "들을", "들만으로", "에서는", "입니다"])
def test_a_term_ends_where_its_noun_does(term, tail):
    joined = term.replace(" ", "")
    text = f"여기 있는 {term}{tail}\n우리가 만든 {joined}{tail}"
    assert counts(text) == [{term: 1, joined: 1}]


def test_a_stray_space_hides_no_term():
    assert counts(f"{BOTH_WAYS} 둘째 매개변 수는 없다.") == [{"매개 변수": 2, "매개변수": 1}]


def test_the_most_used_come_first():
    text = f"운영 체제를 고른다. 운영체제가 많다. {BOTH_WAYS}"
    assert [term[0].text for term in find_terms(text)] == ["매개 변수", "운영 체제"]


@pytest.mark.parametrize(
    "text",
    [
        "이 상을 받았다. 열 명 이상을 모았다.",
        "책을 읽어 보세요. 글도 읽어보세요.",
        "나도 할 수 있다. 너도 할수 있다.",
        "그 사람이 가지 않았다. 그 사람 이가 아프다.",
        "객체 안에 있다. 객체안에 없다.",
        "Strict Mode를 켠다. StrictMode를 끈다.",
        "매개 변수를 본다. 문서/매개변수.txt와 `매개변수`와 매개변수_목록이 있다.",
        "매개\n변수를 본다. 매개변수를 본다.",
        "",
    ],
)
def test_what_only_looks_like_a_term_is_left_out(text):
    assert counts(text) == []


@pytest.fixture
def seqdemo(capfd, monkeypatch, tmp_path):
    """Runs a command in this process, in a folder with a few documents: (status, out, err)."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text(f"# 제목\n\n{BOTH_WAYS}\n\n    매개변수\n", "utf-8")
    (tmp_path / "docs/b.docx").write_bytes(docx(f"<w:p>{run('매개 변수의 이름')}</w:p>"))

    def command(*arguments):
        args = build_parser().parse_args(arguments)
        return args.run(args), *capfd.readouterr()

    return command


def test_the_command_gives_counts_and_places(seqdemo):
    status, out, err = seqdemo("terms", "docs")
    assert (status, err) == (0, "Terms written both ways: 1. Files read: 2.\n")
    assert out.replace("\\", "/").splitlines() == [
        "매개 변수 (3), 매개변수 (1)",
        "  docs/a.md:3: 매개 변수",
        "  docs/a.md:4: 매개 변수",
        "  docs/b.docx:paragraph 1: 매개 변수",
        "  docs/a.md:3: 매개변수",
    ]


def test_its_word_list_makes_the_documents_consistent(seqdemo, tmp_path):
    before = (tmp_path / "docs/a.md").read_text("utf-8")
    (tmp_path / "words.txt").write_text(seqdemo("terms", "docs", "--as-words")[1], "utf-8")
    seqdemo("space", "docs", "--words", "words.txt", "--in-place")
    assert (tmp_path / "docs/a.md").read_text("utf-8") == before.replace("개변수는", "개 변수는")
    assert seqdemo("terms", "docs")[:2] == (0, "")


def test_it_obeys_the_settings(seqdemo, tmp_path):
    (tmp_path / "seqdemo.toml").write_text('exclude = ["a.md"]\ncolumn = ["글"]', "utf-8")
    (tmp_path / "docs/c.csv").write_text("글,메모\n매개변수를 본다,매개변수\n", "cp949")
    assert seqdemo("terms", "docs")[1].startswith("매개 변수 (1), 매개변수 (1)\n")


def test_a_bad_file_is_named_and_the_rest_are_read(seqdemo, tmp_path):
    (tmp_path / "docs/c.docx").write_bytes(b"no zip")
    (tmp_path / "docs/d.csv").write_text("글\n가\n", "utf-8")
    status, out, err = seqdemo("terms", "docs", "gone.txt", "--as-words")
    assert (status, out) == (1, "매개 변수\n")
    assert [line.split(":")[0] for line in err.splitlines()[:-1]] == ["skipped", "error", "error"]


def test_a_folder_without_documents_is_an_error(seqdemo, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no document to read in empty"):
        seqdemo("terms", "empty")
