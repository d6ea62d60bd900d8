"""--check, --report and --language."""

import json
import os
import re
import sys
from pathlib import Path
from unittest.mock import ANY
from urllib.parse import unquote

import pytest

from seqdemo import InputError
from seqdemo.cli.space import sarif
from seqdemo.languages import translate
from seqdemo.proofreader.documents.document import LeftAlone, Place, TextDocument
from seqdemo.proofreader.gaps.kinds import DEPENDENT_NOUN
from tests.proofreader.documents.repository import FIXED, SLIP, git, write
from tests.proofreader.documents.samples import docx, run, unzipped

WORD = docx(f"<w:p>{run(SLIP)}</w:p>")
ODD_NAME = "::a,b%0A\n##[c]\x1b 한#.txt"
ODD_TEXT = "[a](1){0}% 바꿀수 ##[b]\x9b\u202e 있습니다."
needs_any_name = pytest.mark.skipif(sys.platform != "linux", reason="needs any name for a file")


def test_annotations_name_a_file_from_the_top_of_the_repository(space, monkeypatch):
    git("init", "-q")
    write({"docs/a.md": f"# 제목\n\n{SLIP}\n", "docs/b.docx": WORD, "docs/c.docx": b"PK"})
    monkeypatch.chdir("docs")
    status, out, _ = space(".", "--check", "--report", "github")
    in_text, in_word, error = out.splitlines()
    title = "title=seqdemo%3A dependent-noun"
    assert status == 2
    assert in_text.startswith(f"::error file=docs/a.md,line=3,col=7,{title}::docs/a.md:3:7: ")
    assert f": {SLIP} → {FIXED}  A " in in_text
    assert in_word.startswith(f"::error file=docs/b.docx,{title}::docs/b.docx: paragraph 1: {SLIP}")
    assert error.startswith("::error title=seqdemo::c.docx is not")
    status, out, _ = space("a.md", "--report", "github")
    assert status == 0 and out.startswith("::warning ")


@pytest.mark.parametrize("options", [[], ["--reset-spaces"]])
def test_sarifs_fixes_give_the_fixed_files(space, options):
    line = f"😀 {SLIP} 저는   대학생  입니다. 나도할수있다. 학교 <b> 에</b> 간다."
    files = {
        "a b.md": f"\ufeff{line}\r\n\r\n> <b>바꿀</b>수 있습니다.\r\n".encode(),
        "문서/b.txt": f"{SLIP}\r{SLIP}\n".encode("cp949"),
        "c.json": json.dumps({"a": line, "b": line}).encode(),
        "d.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{line}".encode("utf-16"),
        "e.docx": WORD,
    }
    write(files)
    status, out, _ = space(".", "--all-columns", "--report", "sarif", "--in-place", *options)
    [log] = json.loads(out)["runs"]
    assert status == 0 and log["invocations"][0]["executionSuccessful"]
    assert log["columnKind"] == "unicodeCodePoints"
    rules = {rule["id"] for rule in log["tool"]["driver"]["rules"]}
    assert {result["ruleId"] for result in log["results"]} == rules
    for rule in log["tool"]["driver"]["rules"]:  # GitHub requires these, and those below
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    for result in log["results"]:
        region = result["locations"][0]["physicalLocation"]["region"]
        assert region.keys() == {"startLine", "startColumn", "endLine", "endColumn"}
    [unfixed] = [result for result in log["results"] if "fixes" not in result]
    assert unfixed["message"]["text"].startswith("paragraph 1: ")

    fixes = [fix["artifactChanges"][0] for one in log["results"] for fix in one.get("fixes", [])]
    assert len(log["artifacts"]) == 4
    for artifact in log["artifacts"]:
        name, encoding = unquote(artifact["location"]["uri"]), artifact["encoding"]
        lines = files[name].decode(encoding).removeprefix("\ufeff").splitlines(keepends=True)
        own = [fix for fix in fixes if fix["artifactLocation"] == artifact["location"]]
        for replacement in reversed([one for fix in own for one in fix["replacements"]]):
            at, new = replacement["deletedRegion"], replacement["insertedContent"]["text"]
            old = lines[at["startLine"] - 1]
            lines[at["startLine"] - 1] = (
                old[: at["startColumn"] - 1] + new + old[at["endColumn"] - 1 :]
            )
        assert "".join(lines) == Path(name).read_bytes().decode(encoding).removeprefix("\ufeff")


def test_sarif_ends_at_githubs_limit_and_says_so(space, monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 3)
    write(dict.fromkeys(["a.txt", "b.txt", "c.txt"], f"{SLIP}\n{SLIP}"))
    status, out, err = space(".", "--check", "--report", "sarif")
    [log] = json.loads(out)["runs"]
    [invocation] = log["invocations"]
    [told] = invocation["toolExecutionNotifications"]
    assert (status, len(log["results"]), invocation["executionSuccessful"]) == (1, 3, True)
    assert "first 3 of 6" in told["message"]["text"] and told["message"]["text"] in err


@pytest.mark.parametrize("form", [[], ["--report", "github"], ["--report", "sarif"]])
def test_the_slips_in_one_word_are_one_finding_with_the_word_all_fixed(space, form):
    write({"a.txt": f"이것을 바꿀수있습니다.\n{SLIP}"})
    out = space("a.txt", "--check", *form)[1]
    assert out.count(" → ") == out.count(f" → {FIXED}") == 2
    assert len(json.loads(space("a.txt", "--json")[1])) == 3


def test_suggestions_have_their_own_actions_and_fail_no_check(space):
    write({"a.md": f"# {SLIP}\n\n[a](#이것을-바꿀수-있습니다)\n\n`a` {SLIP}"})
    status, out, _ = space("a.md", "--check", "--json", "--min-confidence", "1")
    [change] = json.loads(space("a.md", "--json")[1])
    assert status == 0 and change["action"] == "add"
    suggested = change | {"action": "suggest-add", "confidence": ANY, "decided_by": ANY}
    assert json.loads(out) == [suggested]


def test_a_run_of_spaces_is_counted_and_shown_whole(space):
    old, new = "저는   대학생  입니다.", "저는 대학생입니다."
    write({"a.txt": old, "b.docx": docx(f"<w:p>{run(old)}</w:p>")})
    assert space("a.txt", "--reset-spaces")[1] == new
    _, out, err = space("a.txt", "--reset-spaces", "--json")
    assert [(one["column"], one["removed"]) for one in json.loads(out)] == [(3, 2), (9, 2)]
    assert "0 spaces added, 4 removed" in err
    assert space(".", "--reset-spaces", "--diff")[1].count(f"\n+{new}\n") == 2
    listing = space("a.txt", "--reset-spaces", "--check")[1]
    assert f"{old} → 저는   대학생입니다." in listing
    space("b.docx", "--reset-spaces", "--track-changes", "--in-place")
    assert unzipped(Path("b.docx").read_bytes())["word/comments.xml"].count("제41항".encode()) == 1


def test_sarif_is_whole_without_findings_and_tells_of_errors(space):
    write({"a.md": FIXED})
    status, out, _ = space("a.md", "missing.md", "--check", "--report", "sarif")
    [log] = json.loads(out)["runs"]
    [invocation] = log["invocations"]
    assert (status, log["results"], invocation["executionSuccessful"]) == (2, [], False)
    assert "missing.md" in invocation["toolExecutionNotifications"][0]["message"]["text"]


@needs_any_name
@pytest.mark.parametrize("form", [[], ["--json"], ["--report", "github"], ["--report", "sarif"]])
def test_names_and_texts_stay_text(space, form):
    write({ODD_NAME: ODD_TEXT, ODD_NAME + ".docx": b"PK", os.fsdecode(b"\xb0\xa1.txt"): SLIP})
    _, out, err = space(".", "--check", *form)
    assert not re.search(r"[\x1b\x9b\u202e]|##\[", out + err)
    assert len(err.splitlines()) == 2
    if "github" in form:
        assert [line.split("::")[1].count(",") for line in out.splitlines()] == [3, 0, 3]
        assert out.startswith("::error file=%3A%3Aa%2Cb%250A%0A") and "{0}%25 바꿀수" in out
    elif "sarif" in form:
        first, second = json.loads(out)["runs"][0]["results"]
        uris = [
            one["locations"][0]["physicalLocation"]["artifactLocation"] for one in (first, second)
        ]
        assert unquote(uris[0]["uri"]) == ODD_NAME and uris[1]["uri"] == "%B0%A1.txt"
        assert first["message"]["text"].startswith(r"a\](1){{0}}% 바꿀수 ##\[b\]")
    elif form:
        assert json.loads(out)[0]["file"] == ODD_NAME
    else:
        assert len(out.splitlines()) == 2 and out.startswith("./::a")


@needs_any_name
def test_a_diff_applies_whatever_the_files_name(space):
    write([ODD_NAME])
    write({".patch": space(".", "--diff")[1]})
    git("apply", "-p0", ".patch")
    assert Path(ODD_NAME).read_text("utf-8") == FIXED


@pytest.mark.parametrize(
    ("language", "example"), [("en", "Example:"), ("ko", "예:"), ("ja", "例:")]
)
def test_reasons_and_comments_come_in_the_language(space, spacer, language, example):
    write({"a.docx": WORD})
    reason = translate(DEPENDENT_NOUN.reason, language)
    assert (reason == DEPENDENT_NOUN.reason) == (language == "en")
    why = f"{reason} {example} {DEPENDENT_NOUN.example} (한글 맞춤법 제42항)"
    for form in ([], ["--report", "github"], ["--report", "sarif"]):
        assert why in space("a.docx", "--check", "--language", language, *form)[1]
    out = space("a.docx", "--track-changes", "-o", "b.docx", "--json", "--language", language)[1]
    result = spacer.space_file("a.docx", track_changes=True, language=language)
    assert json.loads(out)[0]["reason"] == result.changes[0].reason == reason
    for data in (result.data, Path("b.docx").read_bytes()):
        assert f">{why}<" in unzipped(data)["word/comments.xml"].decode()
    with pytest.raises(InputError, match="no language 'fr'"):
        spacer.space_file("a.docx", language="fr")


def test_a_text_that_is_left_alone_is_a_note_and_no_finding(space, monkeypatch):
    left = LeftAlone(Place(3, 5, ""), "바꿀수\n있다", DEPENDENT_NOUN.reason)
    monkeypatch.setattr(TextDocument, "left_alone", lambda self, edits: [left])
    write({"a.txt": FIXED})
    status, out, err = space("a.txt", "--check", "--language", "ko")
    assert (status, out) == (0, "")
    assert err.startswith("note: a.txt:3:5: “바꿀수 있다”은(는) 그대로 두었습니다. 의존 명사도")
