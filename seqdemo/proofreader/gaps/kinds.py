"""The kinds of gap between two characters, and what the orthography (한글 맞춤법) asks of each."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Kind:
    name: str  # as in `--ignore NAME`
    space: bool | None  # whether a space belongs there; None leaves it to the writer
    article: int | None  # of 한글 맞춤법
    reason: str
    example: str


PARTICLE = Kind("particle", False, 41, "A particle joins the word before it.", "학생입니다, 너밖에")
ENDING = Kind("ending", False, 2, "An ending is part of its verb or adjective.", "먹을수록")
SUFFIX = Kind("suffix", False, 2, "A suffix or prefix is part of its word.", "공부하다, 선생님")
ONE_WORD = Kind("one-word", False, 2, "This is one word, so it has no space inside.", "아무것")
HEADWORD_REASON = "The dictionary has {word} as one word."
PUNCTUATION = Kind("punctuation", False, None, "This mark follows its word directly.", "좋아요.")
DEPENDENT_NOUN = Kind(
    "dependent-noun", True, 42, "A dependent noun is a word of its own.", "할 수 있다, 아는 것"
)
UNIT = Kind("unit", True, 43, "A unit stands apart from the number word before it.", "세 권")
NEGATION = Kind("negation", True, 2, "안 and 못 are words of their own.", "안 먹다, 못 가다")
NAME = Kind("name", True, 48, "A title or form of address stands apart from the name.", "이수진 씨")
AUXILIARY = Kind(
    "auxiliary", True, 47, "After this ending, an auxiliary verb stands apart.", "읽고 있다"
)
WORD = Kind("word", True, 2, "These are two words, so a space goes between them.", "책을 읽다")
COMPOUND = Kind(
    "compound", None, 50, "Nouns that form one term may be spaced or joined.", "국어 교육, 국어교육"
)
FREE_AUXILIARY = Kind(
    "auxiliary", None, 47, "This auxiliary verb may be spaced or joined.", "읽어 보다, 읽어보다"
)
AFTER_DIGITS = Kind("unit", None, 43, "After digits, a unit may be spaced or joined.", "7 층, 7층")
SYMBOL = Kind("symbol", None, None, "Beside this sign, the spacing is the writer's.", "서울(한국)")
UNSURE = Kind("unsure", None, None, "", "")  # it takes the writer's meaning to tell: 큰일, 큰 일

# The outputs of the judge's network, in order.
LABELS = (
    *(PARTICLE, ENDING, SUFFIX, ONE_WORD, PUNCTUATION),
    *(DEPENDENT_NOUN, UNIT, NEGATION, NAME, AUXILIARY, WORD),
    *(COMPOUND, FREE_AUXILIARY, AFTER_DIGITS, SYMBOL, UNSURE),
)
IS_FREE = [kind.space is None for kind in LABELS]
KINDS = {kind.name: kind for kind in LABELS if kind not in (FREE_AUXILIARY, AFTER_DIGITS, UNSURE)}
