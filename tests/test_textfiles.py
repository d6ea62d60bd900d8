import io
import os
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
    ["", "가", "안녕\n", "같다.\n", "5×3은\n", "a\n" * 200_000 + "그리고 한글이 나온다"],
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


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I don’t think it’s a café.\n", "cp1252"),
        ("今日は天気がいいので、公園を散歩しました。\n", "shift_jis"),
        ("今天天气很好，我们去公园散步吧。\n", "gbk"),
        ("Сегодня хорошая погода.\n", "cp1251"),
    ],
)
def test_foreign_text_never_turns_to_hangul(text, encoding):
    assert blocks(text.encode(encoding)) == [text]


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_decoding_can_be_undone_with_the_bom(codec):
    text = "\ufeff" + SENTENCES[0]
    assert textfiles.decode(text.encode(codec), "it") == (text, codec)


def test_a_named_encoding_is_used_and_a_wrong_one_names_the_line():
    assert textfiles.decode("똠×".encode("cp949"), "it", "EUC-KR")[0] == "똠×"
    assert list(textfiles.read_blocks(io.BytesIO(b"a\0"), "it", "utf-16")) == ["a"]
    with pytest.raises(InputError, match=r"it, line 2.*UTF-8"):
        textfiles.decode("a\n나는".encode("cp949"), "it", "utf8")
    with pytest.raises(InputError, match="no encoding 'zip'"):
        textfiles.decode(b"", "it", "zip")


def test_all_that_has_arrived_in_a_pipe_comes_as_one_block():
    class Trickle(io.FileIO):
        def readinto(self, buffer):
            return super().readinto(memoryview(buffer)[:5000])

    reading, writing = os.pipe()
    os.write(writing, b"line\n" * 3000)
    with io.BufferedReader(Trickle(reading)) as stream:
        assert len(next(textfiles.read_blocks(stream, "it"))) == 15_000
    os.close(writing)


def read_or_none(data):
    try:
        return textfiles.decode(data, "it")[0]
    except InputError as error:
        assert "line 1" in str(error) and "--encoding" in str(error)
        return None


def test_a_few_syllables_of_cp949_are_read_right_or_refused():
    text = "".join(SENTENCES)
    pieces = {text[at : at + n] for n in (2, 3, 5) for at in range(len(text))}
    pieces |= {"ㅋㅋㅋㅋㅋ", "ㅎㅎ ㅠㅠ", "大韓民國"}
    # A few, such as 청, are valid UTF-8 as well. Those are read as that.
    pieces = {
        piece for piece in pieces if "\ufffd" in piece.encode("cp949").decode(errors="replace")
    }
    found = {piece: read_or_none(piece.encode("cp949")) for piece in pieces}
    assert {piece for piece in pieces if found[piece] not in (piece, None)} == set()
    assert sum(found[piece] == piece for piece in pieces) > 0.85 * len(pieces)


@pytest.mark.parametrize("text", [*SENTENCES, "바꿀수 있다", "To start, press the 시작 button."])
@pytest.mark.parametrize("bad", [b"\x92", b"\xa0", b"\xe9", b"\xff"])
def test_utf_8_with_one_bad_byte_is_refused(text, bad):
    data = text.encode()
    assert {read_or_none(data[:at] + bad + data[at:]) for at in range(len(data) + 1)} == {None}


def test_a_bad_byte_is_refused_with_its_line():
    with pytest.raises(InputError, match=r"it, line 3: this is not text in UTF-8"):
        textfiles.decode("\n".join(SENTENCES[:3]).encode() + b"\xff\n", "it")
