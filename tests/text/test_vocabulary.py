import unicodedata

from seqdemo.text.vocabulary import UNKNOWN_ID, Vocabulary, split

PLAY = "LORD:\n'Tis well-nigh o'er--is't not, lovers' friend?\n\nBOY:\nAy; 1,000 times!\n"


def test_hyphens_and_apostrophes_stay_inside_words():
    assert split(PLAY, "word")[:9] == [
        *["LORD", ":", "\n", "'Tis", "well-nigh", "o'er", "--", "is't", "not"]
    ]


def test_words_are_spelled_back_into_the_same_play():
    vocabulary, text = Vocabulary.count([PLAY], "word", min_count=1, size=100), ""
    for token in vocabulary.split(PLAY):
        text += vocabulary.spell(token, after=text)
    assert text == PLAY


def test_rare_words_are_unknown():
    vocabulary = Vocabulary.count(["a a b"], "word", min_count=2, size=100)
    assert vocabulary.ids(["a", "b"]).tolist() == [2, UNKNOWN_ID]
    assert vocabulary.unknown(["c", "a", "b", "c"]) == ("c", "b")


def test_typed_forms_are_read_as_plain_ones():
    typed = unicodedata.normalize("NFD", "“’Tis é”\r\n")
    assert split(typed, "char") == list('"\'Tis é"\n')
