"""Gaps that it takes three morphemes to tell: the two beside the gap, and the one after them."""

from collections.abc import Callable, Iterator

from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.kinds import Kind
from train.judge.labels.de import kinds_at_de
from train.judge.labels.grammar import NOUN_TAGS
from train.judge.labels.morphemes import Morpheme, word_set

Check = Callable[[str], bool]

# Kiwi takes a suffix that is typed apart for a noun. These are suffixes before these particles.
_SUFFIXES = {
    "상": "에서 의 으로 에",
    "하": "에서 의 에",
    "별": "로",
    "순": "으로",
    "급": "의 으로",
    "용": "으로 이",
}
_OF_PLACES = word_set("산 강 섬 성 현 주 해 족")  # 올림포스산, 텍사스주
_OF_PEOPLE = word_set(
    "여자 남자 직원 손님 고객 호스트 주인 환자 친구 아내 남편 가족 관계자 담당자 개발자 독자"
)
_POSITIONS = word_set("밑 끝 안 밖 위")


def kinds_in_context(
    morphemes: list[Morpheme], takes_hada: Check, is_word: Check
) -> Iterator[tuple[int, Kind]]:
    """Kinds by the place at which the character before the gap ends."""
    for first, second, third in zip(morphemes, morphemes[1:], morphemes[2:], strict=False):
        if first.end > second.start:  # they share a syllable
            continue
        if first.tag == "ETM" and second.form in "듯만뻔척법" and third.form in ("하", "싶"):
            # 올 듯하다 and 읽을 만하다 end in an auxiliary, which Kiwi gives as a noun and 하다.
            yield first.end, kinds.FREE_AUXILIARY
            yield second.end, kinds.UNSURE if second.form in "척법" else kinds.SUFFIX
        elif kind := _after_noun(first, second, third, takes_hada, is_word):
            yield first.end, kind
        yield from kinds_at_de(first, second, third)


def _after_noun(
    noun: Morpheme, word: Morpheme, following: Morpheme, takes_hada: Check, is_word: Check
) -> Kind | None:
    if (
        noun.tag == "NNG"
        and (word.form, following.form) == ("가능", "하")
        and takes_hada(noun.form)
    ):
        return kinds.WORD  # 사용 가능하다
    is_verb = word.tag == "NNG" and following.tag[:3] in ("XSV", "XSA")
    if noun.tag in NOUN_TAGS and is_verb and noun.end < word.start and word.end == following.start:
        return kinds.UNSURE  # 엄마 사랑해 is no compound noun, but 부분 선택하다 has one
    ends_word = following.tag[0] in "JS" or following.tag == "VCP" or word.end < following.start
    if noun.tag not in (*NOUN_TAGS, "XSN") or word.tag[0] != "N" or not ends_word:
        return None
    is_long, is_spaced = len(noun.form) > 1, noun.end < word.start
    if is_long and following.form in _SUFFIXES.get(word.form, "").split():
        return kinds.SUFFIX
    if noun.tag == "NNP" and is_long and word.form in _OF_PLACES and word.tag != "NNB":
        is_sure = not is_spaced or following.tag[0] == "J" or word.form in "산강섬현"
        return kinds.SUFFIX if is_sure else None
    if word.form == "분" and noun.form in _OF_PEOPLE:
        return kinds.SUFFIX
    if word.form == "차" and takes_hada(noun.form) and word.end < following.start:
        return kinds.SUFFIX if word.tag == "NNB" else None  # 참석차
    if word.form == "후" and takes_hada(noun.form):
        return kinds.WORD
    is_position = word.form in _POSITIONS and not is_word(noun.form + word.form)  # 집안, 창밖
    if is_position and word.tag == "NNG" and following.form in ("에", "에서", "의", "으로"):
        return kinds.WORD if is_spaced or is_long or word.form in "안밖" else None
    return None
