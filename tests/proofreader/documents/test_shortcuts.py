"""A shortcut gives what the long way gives."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader import documents
from seqdemo.proofreader.documents import markdown_parser
from seqdemo.proofreader.documents.prose import Fixes, spliced
from tests.proofreader.documents.samples import joined

INLINE = ["*", "**", "**가**", "*가 나*", "`", "`*`", "[가](/a_b#c)", "[", "](a)", "!", "{}", "\n "]
BLOCKS = ["\n", "\n\n", "\n    ", "\n- ", "\n> ", "\n```", "\n<div>", "\n===", "|", "\n-|-"]


def reading(text, name):
    try:
        document = documents.read(text.encode(), name)
    except InputError as error:
        return str(error)
    every_gap = np.array([(at, 0) for at in range(1, len(document.text))]).reshape(-1, 2)
    return document.text, document.apply(every_gap)[0]


@settings(max_examples=200)
@given(joined(*INLINE, most=10) | joined(*BLOCKS, most=14), st.sampled_from(["a.md", "a.mdx"]))
def test_markdown_is_read_as_markdown_it_reads_it(text, name):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(markdown_parser, "_simple_paragraph", lambda *_: False)
        patch.setattr(markdown_parser, "_simple_spans", lambda _: None)
        expected = reading(f"\n{text}", name)
    assert reading(f"\n{text}", name) == expected


@given(joined("|", "#", "\t", "-", ":"))
def test_one_line_is_read_as_markdown_it_reads_it(line):
    parser = markdown_parser.Parser(lambda _: None)
    assert parser.leaves(f"가{line}") == parser.leaves(f"가{line}\n")


@given(joined(), st.dictionaries(st.integers(0, 20), st.booleans()))
def test_fixes_are_made_at_once_as_they_are_one_by_one(text, wanted):
    at = np.array(sorted(at for at in wanted if at + wanted[at] <= len(text)), int)
    fixes = Fixes(at, at, np.array([wanted[one] for one in at], bool))
    assert fixes.made_in(text) == spliced(text, fixes.splices())
