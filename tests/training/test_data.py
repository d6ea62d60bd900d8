"""`python -m train.data`, with tiny made-up sources on a loopback server."""

import io
import json
import re
import tarfile
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from seqdemo import SeqdemoError
from tests.helpers import ROOT, SENTENCES, assert_refused, run
from train.data import github, prepare
from train.data.sentences import is_fit, sentences, unseen
from train.data.sources import PLAYS, SOURCES

PLAY = """<A NAME=1.0.1>Attend our play.</A><br><i>Enter a CLOWN</i>
<A NAME=speech1><b>CLOWN:</b></a><A NAME=1.1.1>[Aside]  Bread &amp; ale!</A><br>
<A NAME=1.1.2>[Exit]</A><A NAME=speech2><b>KING</b></a><A NAME=1.1.3>I am {}.</A>"""
ENTRIES = """import:
  한국어기초사전:
    의미:
    - 뜻풀이: 줄기가 단단한 식물.
      용례.구:
      - 나무를 심다.
      - ~를 베다.
      용례.대화:
      - '"나무"라고 써 줘.'
      용례.문장:
      - 마당에 나무가
        자란다.
    표제어: 나무
    품사: 명사
---
import:
  우리말샘:
    의미:
    - 뜻풀이: 이 뜻풀이는 쓰지 않는다.
    표제어: 가로수^길
    품사: 명사
"""
CATALOG = """msgid "English."
msgstr ""
":func:`print`\\\\는 값을 화면에 "
"*그대로* 보여 줍니다. 이때 ``None`` 이 결과로 나옵니다. 함수가 여러 번 호출 될 수 있습니다."

#, fuzzy
msgid "Old."
msgstr "이 번역은 낡아서 쓰지 않습니다."
"""
NEWS, ENTITY, MIXED, EVERYDAY, WEB = (SENTENCES[index] for index in (4, 1, 0, 2, 5))
KEPT = SENTENCES[7]


def archive(files, folder="repository-commit"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", pax_headers={"comment": "commit"}) as tar:
        for path, content in files.items():
            member = tarfile.TarInfo(f"{folder}/{path}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def made_up(source):
    """A source's files. Where it lists its paths, those without a text here repeat the last."""
    pair = json.dumps([{"premise": MIXED, "hypothesis": KEPT}]).encode()
    texts = {
        "plays": {f"{play}/full.html": PLAY.format(play) for play in PLAYS},
        "plain_text": ["A:\nOne.\n\nB:\nTwo.\n"],
        "klue_tests": [
            f"## klue-dp_0_wikitree\t{NEWS}\n1\t정부는\n## klue-dp_1_airbnb\t좋아요.\n",
            f"## klue-ner_0\t{ENTITY.replace('동생', '<동생:PS>')}\n동\tB-PS\n",
            json.dumps([{"premise": MIXED, "hypothesis": MIXED}]),
            json.dumps([{"sentence1": EVERYDAY, "sentence2": "네."}]),
        ],
        "treebank": [f"# sent_id = 1\n# text = {WEB}\n"],
        "dictionary": {"data/entries/나.yaml": ENTRIES},
        "wikipedia": [
            '<doc id="1">\n한강\n이름의 유래와 오랜 역사.\n한강()은 서울을 지나는 강이다.\n</doc>'
        ],
        "press_releases": {
            "data/2025/1/001_가.md": f"# 제목도 문장일 수 있다.\n## 본문\n □ 새 제도*를 다음 달에 "
            f"시행한다. {NEWS}\n * 각주는 본문에 넣지 않는다.\n## 출처\n출처도 본문에 넣지 않는다.",
            "data/2025/1/002_나.md": "## 본문\n협력 체계를구축하기로 했다. 이 문장도 함께 빠진다.",
        },
        "klue_relations": [f"id,sentence,source\n1,{KEPT},wikitree\n2,{SENTENCES[6]},wikipedia\n"],
        "klue_inference": [archive({"nli_train.json": pair, "nli_dev.json": b"[]"})],
        "klue_similarity": [f"sentence1,sentence2\n{EVERYDAY},{KEPT}\n"],
        "articles": [
            f"마침표가 없는 기사의 제목\n{ENTITY} {unicodedata.normalize('NFD', KEPT)} {WEB}"
        ],
        "sphinx_translations": {"library/functions.po": CATALOG},
    }[source.read.__name__]
    if isinstance(texts, list):
        texts = {path: texts[min(i, len(texts) - 1)] for i, path in enumerate(source.pinned.paths)}
    return {path: text.encode() if isinstance(text, str) else text for path, text in texts.items()}


class GitHub(BaseHTTPRequestHandler):
    """Like the real one, it redirects every download. `faults` has replies to give first."""

    def do_GET(self):
        if not self.path.startswith("/content/"):
            return self.answer(302, b"", Location=f"/content{self.path}")
        path = unquote(self.path.removeprefix("/content"))
        self.server.downloads.append(path)
        page, faults = self.server.pages[path], self.server.faults.get(path)
        fault = faults.pop(0) if faults else page
        if fault == "hang up":
            return self.answer(200, page[:5], **{"Content-Length": len(page)})
        return self.answer(fault, b"") if isinstance(fault, int) else self.answer(200, fault)

    def answer(self, status, content, **headers):
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Serves every source of the real table, whose hashes become those of the made-up files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.pages, server.faults, server.downloads = {}, {}, []
        for name, sources in SOURCES.items():
            monkeypatch.setitem(SOURCES, name, [serve(source, server.pages) for source in sources])
        monkeypatch.setenv("GITHUB_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(github, "PAUSES", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def serve(source, pages):
    pinned, files = source.pinned, made_up(source)
    if isinstance(pinned.paths, re.Pattern):
        unwanted = {"tempest/full.html": b"", "data/entries/a-legacy.yaml": b"", "README.md": b""}
        pages[f"/{pinned.repository}/archive/{pinned.commit}.tar.gz"] = archive(unwanted | files)
    else:
        pages |= {f"/{pinned.repository}/raw/{pinned.commit}/{path}": files[path] for path in files}
    return replace(source, pinned=replace(pinned, sha256=github.fingerprint(files)))


def page(server, part):
    return next(path for path in server.pages if part in path)


def written(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".lock")
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}


def test_shakespeare(server, tmp_path):
    prepare("shakespeare", tmp_path)
    files = written(tmp_path)
    script = "Attend our play.\n\nCLOWN:\nBread & ale!\n\nKING:\nI am {}.\n"
    assert files.pop("tinyshakespeare.txt") == "A:\nOne.\n\nB:\nTwo.\n"
    assert files.pop("twelfth_night.txt") == script.format("twelfth_night")
    training = set(PLAYS) - {"twelfth_night", "taming_shrew", "tempest"}
    assert files == {f"plays/{play}.txt": script.format(play) for play in training}
    assert len(files) == 34


def test_korean_and_no_test_sentence_is_trained_on(server, tmp_path):
    prepare("korean", tmp_path)
    assert {path: text.splitlines() for path, text in written(tmp_path / "korean").items()} == {
        "test/news.txt": [NEWS],
        "test/mixed.txt": [MIXED],
        "test/everyday.txt": [EVERYDAY, "네."],
        "held_out/klue_ner.txt": [ENTITY],
        "held_out/ud_gsd.txt": [WEB],
        "headwords.tsv": [
            "headword\tpart of speech\tdictionary",
            "가로수^길\t명사\t우리말샘",
            "나무\t명사\t한국어기초사전",
        ],
        "train/krdict_sentences.txt": ["마당에 나무가 자란다."],
        "train/krdict_dialogue.txt": ['"나무"라고 써 줘.'],
        "train/krdict_phrases.txt": ["나무를 심다"],
        "train/krdict_definitions.txt": ["줄기가 단단한 식물."],
        "train/kowiki.txt": ["한강은 서울을 지나는 강이다."],
        "train/gov_press.txt": ["새 제도를 다음 달에 시행한다."],
        "train/klue_re_train.txt": [KEPT],
        "train/klue_nli_train.txt": [KEPT],
        "train/klue_sts_train.txt": [KEPT],
        "train/wikinews.txt": [KEPT],
        "train/docs_python.txt": ["print는 값을 화면에 그대로 보여 줍니다."],
    }


def test_only_what_is_missing_is_downloaded_and_written(server, tmp_path):
    with ThreadPoolExecutor() as two_runs:
        list(two_runs.map(prepare, ["shakespeare"] * 2, [tmp_path] * 2))
    assert len(server.downloads) == 2
    (tmp_path / "plays/hamlet.txt").write_text("My own Hamlet.")
    before = written(tmp_path)
    (tmp_path / "plays/lear.txt").unlink()
    prepare("shakespeare", tmp_path)
    assert written(tmp_path) == before
    assert server.downloads[2:] == [page(server, "TheMITTech")]


@pytest.mark.parametrize(
    ("part", "fault", "cause"),
    [
        ("TheMITTech", b"<html>Log in to this Wi-Fi</html>", "not a whole archive"),
        ("TheMITTech", archive({"lear/full.html": bytes(range(256))})[:300], "not a whole archive"),
        ("TheMITTech", archive({"lear/full.html": b"Another play."}), "have the SHA-256"),
        ("TheMITTech", "hang up", "closed connection"),
        ("char-rnn", b"Another text.", "have the SHA-256"),
        ("char-rnn", 404, "HTTP 404 Not Found"),
    ],
    ids=["login page", "half an archive", "changed archive", "hang up", "changed file", "gone"],
)
def test_a_bad_reply_is_refused_and_forgotten(server, tmp_path, part, fault, cause):
    server.faults[page(server, part)] = [fault]
    with pytest.raises(SeqdemoError, match=f"^Can't download .*{part}.*{cause}.*$"):
        prepare("shakespeare", tmp_path)
    assert len(list(tmp_path.rglob("*.txt"))) == (0 if part == "TheMITTech" else len(PLAYS))
    prepare("shakespeare", tmp_path)
    assert len(written(tmp_path)) == len(PLAYS) + 1


def test_a_busy_server_is_asked_again_and_a_new_run_keeps_what_had_arrived(server, tmp_path):
    last = page(server, "klue-sts-v1.1_dev")
    server.faults[last] = [429, 503, 429, 429]
    with pytest.raises(SeqdemoError, match="HTTP 429 Too Many Requests"):
        prepare("korean", tmp_path)
    assert server.downloads.count(last) == 3
    prepare("korean", tmp_path)
    assert server.downloads.count(last) == 5
    assert server.downloads.count(page(server, "klue-dp")) == 1


def test_the_command(server, tmp_path):
    """Its table has the real hashes, so it must refuse the made-up files."""
    refused = run("train.data", "--out", tmp_path)
    refused.stderr = refused.stderr.removeprefix("Downloading TheMITTech/shakespeare.\n")
    assert_refused(refused, "have the SHA-256")
    assert_refused(run("train.data", "--out", ROOT / "README.md"), "Can't write to")
    assert "shakespeare or korean, not 'klingon'" in run("train.data", "klingon").stderr
    prepare("shakespeare", tmp_path)
    done = run("train.data", "shakespeare", "--out", tmp_path)
    assert (done.returncode, done.stderr) == (0, f"The Shakespeare files are in {tmp_path}.\n")


def test_a_quotation_stays_whole():
    quoted = '그는 "비가 온다. 우산을 챙겨라."라고 말했다.'
    assert list(sentences([f"값은 3. 5였다.  {quoted} 남은 제목"])) == ["값은 3. 5였다.", quoted]


@pytest.mark.parametrize(
    "line",
    [
        "너무 짧다.",
        "This line has little 한글 in it.",
        "자세한 것은 www.example.org에서 확인하실 수 있습니다.",
        "궁금한 점은 02-000-0000으로 문의하시기 바랍니다.",
        "이 공항(, 약칭)은 도시의 동쪽에 있다.",
        "우리는 어제 학교 에서 처음 만났다.",
        "누구나 이 일을 할수 있다고 믿는다.",
    ],
)
def test_unfit_lines(line):
    assert is_fit(KEPT)
    assert not is_fit(line)


def test_a_line_that_shares_twenty_characters_with_a_test_line_is_left_out():
    test_line = "가나다라마 바사아자차 카타파하거 너더러머버 서어저"
    shares_20, shares_19 = (
        "또 가나 다라마바사아자차카타파하거너더러머버 끝",
        "또 가나다라마바사아자차카타파하거너더러머 끝",
    )
    assert list(unseen([shares_20, shares_19, "짧은 줄"], [test_line, "짧은줄"])) == [shares_19]


def test_the_docs_credit_every_source():
    docs = (ROOT / "docs/data.md").read_text("utf-8")
    for source in (source for sources in SOURCES.values() for source in sources):
        assert f"{source.pinned.repository}/tree/{source.pinned.commit}" in docs
