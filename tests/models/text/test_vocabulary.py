import unicodedata

import pytest

from seqdemo.models.text.vocabulary import UNKNOWN_ID, Speller, Vocabulary, split

PLAY = "LORD:\n'Tis well-nigh o'er--is't not, lovers' friend?\n\nBOY:\nAy; 1,000 times!\n"


def test_hyphens_and_apostrophes_stay_inside_words():
    assert split(PLAY, "word")[:9] == [
        *["LORD", ":", "\n", "'Tis", "well-nigh", "o'er", "--", "is't", "not"]
    ]


@pytest.mark.parametrize(
    "text",
    [
        PLAY,
        '"I paid $5", she said, "or 10% (and/or £3.50) at 10:30."',
        '"Wait--" he said--"go,\nand stay."\n\n"Never closed\n\nSo "this" opens.',
        '"One.\n"Two," said he. \'Three,\' said she…',
        "¿Qué? «Rien»—nada.",
        '그는 "사과"를 먹고 서울(한국)에서 "가자"라고 했다.',
        "《토지》는 「서시」와는 달리 3~4%가 [참고]에서만이 아니라 한·미(FTA)였습니다.",
        '"좋은" 나라, (1) 도로와 50% 가을, "가자." 이 말을 "왜?"라는 뜻으로',
    ],
)
def test_words_are_spelled_back_into_the_same_text(text):
    tokens = split(text, "word")
    pieces = list(map(Speller("word").append, tokens))
    assert "".join(pieces) == text
    for n, token in enumerate(tokens):  # and the same after any prompt
        assert Speller("word", "".join(pieces[:n])).spell(token) == pieces[n]


def test_marks_stay_inside_words():
    assert split("नमस्ते दुनिया, x² 세계", "word") == ["नमस्ते", "दुनिया", ",", "x", "²", "세계"]


def test_rare_words_are_unknown():
    vocabulary = Vocabulary.count(["a a b"], "word", min_count=2, size=100)
    assert vocabulary.ids(["a", "b"]).tolist() == [2, UNKNOWN_ID]
    assert vocabulary.unknown(["c", "a", "b", "c"]) == ("c", "b")


def test_typed_forms_are_read_as_plain_ones():
    typed = unicodedata.normalize("NFD", "“’Tis é”\r\n")
    assert split(typed, "char") == list('"\'Tis é"\n')
