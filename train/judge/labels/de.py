"""The noun 데, "place" or "matter", against the ending -는데: 고치는 데 성공했다, 비가 오는데."""

from collections.abc import Iterator

from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.kinds import Kind
from train.judge.labels.morphemes import Morpheme, word_set

# These follow the noun, and hardly ever the ending.
_PARTICLES = word_set("에 에서 서 만 가 는 다 다가")
_SURE_WORDS = word_set(
    """도움 사용 쓰 쓰이 필요 성공 기여 중요 어려움 걸리 초점 목적 중점 집중 유용 활용 이용 주력
    앞장서 일조"""
)
_WORDS = _SURE_WORDS | word_set(
    """이바지 실패 소요 잇 대하 따르 비하 반하 그치 불과 합의 동의 공감 충분 적합 역점 주안점 한몫
    결정 효과 역할 지장 한계 최선 의의 의미 핵심 필수 투입 관심 급급 몰두 전념 노력"""
)
# By spelling alone: what stands before the gap, and what after it.
BEFORE_DE = ("[하되]는", "데(?:에 |만 | 있어| 드는| 큰.(?:도움|역할|기여))")


def kinds_at_de(first: Morpheme, second: Morpheme, third: Morpheme) -> Iterator[tuple[int, Kind]]:
    if (first.tag, second.form, second.tag) == ("ETM", "데", "NNB"):
        if third.form in _PARTICLES or third.form in _WORDS:
            yield first.end, kinds.DEPENDENT_NOUN
        elif first.form == "는":  # only the meaning tells 하는 데 from 하는데
            yield first.end, kinds.UNSURE
    elif second.form == "는데" and third.form in _WORDS and third.tag[0] != "S":
        # Kiwi saw the ending, so only the surest of those words overrule it.
        yield second.end - 1, kinds.DEPENDENT_NOUN if third.form in _SURE_WORDS else kinds.UNSURE
