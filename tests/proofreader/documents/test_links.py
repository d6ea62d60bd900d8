"""A heading that is linked to keeps its spaces, and so its address."""

import tracemalloc
import unicodedata
from urllib.parse import quote

import pytest

from seqdemo.proofreader import documents
from seqdemo.proofreader.documents.links import Incoming
from tests.proofreader.documents.repository import write
from tests.proofreader.documents.samples import fix, notebook, rule_edits

HEADINGS = "## 1. 가는길 (A)\n\n오는길\n---\n\n"


@pytest.mark.parametrize(
    "link",
    [
        "[a](#1-가는길-a)",
        "[a](#1-가는길-a-1 '오는길')",
        "[a](#1.-가는길-(A))",
        "[a](<#1. 가는길 (A)>)",
        f"[a](#_1-{quote('가는길')}-a)",
        f"[a](#{quote(unicodedata.normalize('NFD', '가는길'))})",
        "[a](./Guide.md#가는길)",
        "[a](/docs/guide/?id=가는길)",
        "[a]: guide.html#가는길",
        '<a href="#user-content-가는길">a</a>',
        "[[#1. 가는길 (A)|오는길]]",
        "![[guide#처음#가는길]]",
        "https://example.com/a/blob/main/guide.md#가는길",
        '[a]({{< ref "guide.md#가는길" >}})',
        "[a]({% link docs/guide.md %}#가는길)",
    ],
)
def test_a_link_in_the_same_file(link):
    assert fix(HEADINGS + link, "docs/guide.md") == HEADINGS.replace("오는", "오는 ") + link


@pytest.mark.parametrize("other", ["[a](other.md#가는길)", "#가는길", "[[가는길]]", "[a](#a)"])
def test_what_is_no_link_to_it(other):
    assert fix(f"# 가는길\n\n{other}", "guide.md").startswith("# 가는 길")


@pytest.mark.parametrize(
    "heading", ["[가는길](/주소) ![그림](a)", "**가는**길 {#다른}", "&#44032;는길 <!-- 말 -->"]
)
def test_an_address_is_made_of_the_text_that_shows(heading):
    text = f"# {heading}\n\n[a](#가는길)"
    assert fix(text, "a.md") == text


def test_a_heading_that_is_left_is_reported_if_it_needs_a_fix():
    text = "나는나\n\n# 가는길\n\n# 가는길\n\n# 집\n\n[a](#가는길-1) [b](#집)"
    document = documents.read(text.encode(), "a.md")
    edits = rule_edits(document.text)
    assert document.apply(edits)[1].tolist() == [True, False, False]
    left = [(one.place.line, one.text) for one in document.left_alone(edits)]
    assert left == [(3, "가는길"), (5, "가는길")]


def test_links_from_other_files(tmp_path):
    files = {
        "a/guide.md": "",
        "b/guide.md": "",
        "b/index.mdx": '<Link to="../a/guide.md#하나">a</Link> [[내 글#둘]]',
        "b/02-setup.ko.md": "[a](./#셋) [a](/start/#넷) [a](c.ipynb#다섯) [a](#제것)",
        "내 글.md": "---\npermalink: /start/\n---\n",
        "b/c.ipynb": notebook("[a](/ko/setup#여섯)"),
        "d.html": f'<a href="{quote("내 글")}.html#일곱">',
        "site.yml": "nav:\n  - 길: a/guide.md#여덟\n# 아홉\n",
        "help.py": f'URL = "https://example.com/setup/#{quote("열")}"',
        "bad.ipynb": "[1",
        "odd.ipynb": '{"cells": [{"source": [1]}]}',
        "bad.md": "\0",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    incoming = Incoming(tmp_path / name for name in [*files, "missing.md"])
    found = {name: incoming.headings(str(tmp_path.resolve() / name)) for name in files}
    assert {name: headings for name, headings in found.items() if headings} == {
        "a/guide.md": {"하나", "여덟"},
        "b/index.mdx": {"셋"},
        "b/02-setup.ko.md": {"여섯", "열"},
        "내 글.md": {"둘", "넷", "일곱"},
        "b/c.ipynb": {"다섯"},
    }


def test_memory_grows_only_as_the_links_do(tmp_path):
    def peak(pages):
        paths = [tmp_path / f"p{number}/index.md" for number in range(pages)]
        write({path: f"[a](../index.html#{chr(0xAC00 + n)})" for n, path in enumerate(paths)})
        tracemalloc.start()
        incoming = Incoming(paths)
        assert all(len(incoming.headings(str(path.resolve()))) == pages for path in paths)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(400) < 8 * peak(100)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.md", "# 가는길"), ("a.mdx", "# 가는길"), ("a.ipynb", notebook("# 가는길"))],
)
def test_a_heading_that_another_file_links_to_stays(name, text):
    assert fix(text, name, linked=frozenset(["가는길"])) == text != fix(text, name)
