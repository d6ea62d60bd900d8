"""Gaps that it takes three morphemes to tell: the two beside the gap, and the one after them."""

from collections.abc import Callable, Iterator

from seqdemo.proofreader import kinds
from seqdemo.proofreader.kinds import Kind
from train.judge.labels.grammar import NOUN_TAGS, Morpheme, is_person

# Kiwi takes a suffix that is typed apart for a noun. These are suffixes before these particles.
_SUFFIXES = {
    "상": "에서 의 으로 에",
    "하": "에서 의 에",
    "별": "로",
    "순": "으로",
    "급": "의 으로",
    "용": "으로 이",
}
_OF_PLACES = "산 강 섬 성 현 주 해 족"  # 올림포스산, 텍사스주
_OF_PEOPLE = (
    "여자 남자 직원 손님 고객 호스트 주인 환자 친구 아내 남편 가족 관계자 담당자 개발자 독자"
)
_POSITIONS = "밑 끝"
# These follow the noun 데, "place" or "matter", and hardly ever the ending -는데.
_PARTICLES_OF_DE = ("에", "에서", "서", "만", "가", "는", "다", "다가")
_SURE_AFTER_DE = """
도움 사용 쓰 쓰이 필요 성공 기여 중요 어려움 걸리 초점 목적 중점 집중 유용 활용 이용 주력
앞장서 일조
"""
_AFTER_DE = f"""{_SURE_AFTER_DE}
이바지 실패 소요 잇 대하 따르 비하 반하 그치 불과 합의 동의 공감 충분 적합 역점 주안점 한몫
결정 효과 역할 지장 한계 최선 의의 의미 핵심 필수 투입 관심 급급 몰두 전념 노력
"""


def kinds_in_context(
    morphemes: list[Morpheme], takes_hada: Callable[[str], bool]
) -> Iterator[tuple[int, Kind]]:
    """Kinds by the place at which the character before the gap ends."""
    for first, second, third in zip(morphemes, morphemes[1:], morphemes[2:], strict=False):
        if first.end > second.start:  # they share a syllable
            continue
        if first.tag == "ETM" and second.form in "듯만뻔척법" and third.form in ("하", "싶"):
            # 올 듯하다 and 읽을 만하다 end in an auxiliary, which Kiwi gives as a noun and 하다.
            yield first.end, kinds.FREE_AUXILIARY
            yield second.end, kinds.UNSURE if second.form in "척법" else kinds.SUFFIX
        elif kind := _after_noun(first, second, third, takes_hada):
            yield first.end, kind
        elif (first.tag, second.form, second.tag) == ("ETM", "데", "NNB"):
            if third.form in (*_PARTICLES_OF_DE, *_AFTER_DE.split()):
                yield first.end, kinds.DEPENDENT_NOUN
            elif first.form == "는":  # only the meaning tells 하는 데 from 하는데
                yield first.end, kinds.UNSURE
        if second.form == "는데" and third.form in _AFTER_DE.split() and third.tag[0] != "S":
            # Kiwi saw the ending, so only the surest of those words overrule it.
            is_sure = third.form in _SURE_AFTER_DE.split()
            yield second.end - 1, kinds.DEPENDENT_NOUN if is_sure else kinds.UNSURE


def _after_noun(
    noun: Morpheme, word: Morpheme, following: Morpheme, takes_hada: Callable[[str], bool]
) -> Kind | None:
    if (
        noun.tag == "NNG"
        and (word.form, following.form) == ("가능", "하")
        and takes_hada(noun.form)
    ):
        return kinds.WORD  # 사용 가능하다
    ends_word = following.tag[0] in "JS" or following.tag == "VCP" or word.end < following.start
    if noun.tag not in (*NOUN_TAGS, "XSN") or word.tag[0] != "N" or not ends_word:
        return None
    is_long, is_spaced = len(noun.form) > 1, noun.end < word.start
    if is_long and following.form in _SUFFIXES.get(word.form, "").split():
        return kinds.SUFFIX
    if noun.tag == "NNP" and is_long and word.form in _OF_PLACES.split() and word.tag != "NNB":
        is_sure = not is_spaced or following.tag[0] == "J" or word.form in "산강섬현"
        return kinds.SUFFIX if is_sure else None
    if word.form == "분" and noun.form in _OF_PEOPLE.split():
        return kinds.SUFFIX
    if word.form == "씨" and is_long and is_person(noun.form):
        return kinds.NAME
    if word.form == "차" and takes_hada(noun.form) and word.end < following.start:
        return kinds.SUFFIX if word.tag == "NNB" else None  # 참석차
    if word.form == "후" and takes_hada(noun.form):
        return kinds.WORD
    if word.form in _POSITIONS.split() and word.tag == "NNG" and following.form in ("에", "에서"):
        return kinds.WORD if is_spaced or is_long else None
    return None
