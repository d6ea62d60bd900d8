import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqdemo import InputError, textfiles
from tests.helpers import SENTENCES

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp949"]


def blocks(data):
    return list(textfiles.read_blocks(io.BytesIO(data), "it"))


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*SENTENCES, "상상", "3.14 ok", "\n", "\r\n"]), max_size=12),
    st.sampled_from(ENCODINGS),
    st.integers(64, 200),
)
def test_every_encoding_and_block_size_gives_the_same_text(pieces, encoding, size):
    text = SENTENCES[0] + "".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(textfiles, "BLOCK_BYTES", size)
        found = blocks(text.encode(encoding))
    assert "".join(found) == text
    assert all(block.endswith("\n") for block in found[:-1])


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    ["", "가", "안녕\n", "같다.\n", "5×3\n", "a\n" * 200_000 + "그리고 한글이 나온다"],
    ids=len,
)
def test_short_texts_and_late_hangul(text, encoding):
    assert "".join(blocks(text.encode(encoding))) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf_8_is_read_as_utf_8(text):
    assert "".join(blocks(text.encode())) == text


@pytest.mark.parametrize(
    "data", [random.Random(0).randbytes(3000), b"PK\3\4\0\0", b"\x89PNG\r\n\x1a\n\0"], ids=len
)
def test_refuses_binary_data(data):
    with pytest.raises(InputError, match="not text"):
        blocks(data)
