"""The kind of gap between two morphemes, by their tags alone.

The tags are the Sejong corpus's: J particle, E ending, XS suffix, NNB dependent noun, and so on.
"""

from functools import lru_cache
from typing import NamedTuple

from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.kinds import Kind
from train.judge.labels.morphemes import word_set
from train.judge.labels.people import is_title

NOUN_TAGS = ("NNG", "NNP", "SL", "SH")  # common, proper, in Latin letters, in Chinese characters
MODIFIER_TAGS = ("ETM", "MM", "JKG")
# Kiwi tags these as nouns, but they form no term with a noun beside them: 오늘 아침, 방학 동안.
TIME_NOUNS = word_set(
    """오늘 내일 어제 모레 올해 작년 내년 지난해 요즘 최근 지금 현재 당시 이번 다음 처음 결국 얼마
    매일 오랫동안 그동안 향후 만약 혼자 각종"""
)
RELATION_NOUNS = word_set(
    """동안 때 경우 이후 이전 이상 이하 이내 미만 정도 사이 대신 자체 후 뒤 앞 옆 아래 속 내
    직후 직전"""
)
COUNTS = word_set("한 두 세 네 스무 몇 여러 첫 한두 두세 서너 몇몇")
# Kiwi seldom takes anything else for one of these, so here its tag outweighs the writer's space.
SURE_PARTICLES = word_set(
    "부터 까지 마다 처럼 조차 마저 에서 에게 으로 으로부터 로부터 뿐 만큼 끼리 밖에"
)
SURE_SUFFIXES = word_set(
    "하 되 시키 스럽 답 롭 들 별 째 씩 쯤 가량 끼리 짜리 어치 여 상 당 당하 투성이 용 급 님"
)
SURE_AFTER_VERB = word_set(
    "것 거 수 줄 뿐 만큼 대로 적 채 중 터 리 때문 따름 겸 등 분 지경 나름 듯 척 뻔"
)
SURE_AFTER_NOUN = word_set("등 중 시 간 때문 내 외 측 쪽 따위 무렵")
SURE_AUXILIARIES = word_set("있 싶 않 못하 말 하 되 계시 보 나")


class Reading(NamedTuple):
    kind: Kind
    is_sure: bool = False  # enough to overrule the writer


@lru_cache(maxsize=1 << 20)
def read_gap(form: str, tag: str, next_form: str, next_tag: str) -> Reading:
    if next_tag.startswith(("J", "VCP")):
        after_foreign = tag in ("SL", "SN", "SSC") and next_form != "이"  # 이 is "this" too
        return Reading(kinds.PARTICLE, next_form in SURE_PARTICLES or after_foreign)
    if next_tag.startswith("E"):
        return Reading(kinds.ENDING, next_form == "겠")
    if next_form == "간" and next_tag == "XSN" and tag == "NNG":
        next_tag = "NNB"  # "between", in 국가 간. The suffix follows a span of time
    if next_tag.startswith("XS") or tag == "XPN":
        return Reading(
            kinds.SUFFIX, next_form in SURE_SUFFIXES and tag in (*NOUN_TAGS, "XR", "XSN")
        )
    if next_form in (".", ",", "?", "!"):
        return Reading(kinds.PUNCTUATION)
    if _is_sign(tag) or _is_sign(next_tag):
        ends_clause = form in (".", ",", "?", "!") and not _is_sign(next_tag)
        if tag == "SSC" and form in "\"'”’" and next_tag in ("NNG", "NNP", "MAG", "MM"):
            return Reading(kinds.WORD, True)
        return Reading(kinds.WORD if ends_clause else kinds.SYMBOL)
    if next_tag.startswith("VX"):
        return _read_auxiliary(form, tag, next_form)
    if tag == "SN":
        return Reading(kinds.ONE_WORD if next_tag == "NR" else kinds.AFTER_DIGITS)
    if tag == "MAG" and form in ("안", "못"):
        return Reading(kinds.NEGATION, next_tag[0] == "V")
    if tag == "NNP" and is_title(form, next_form):
        return Reading(kinds.NAME, len(form) == 3 or (next_form == "씨" and len(form) > 1))
    if (tag == "NR" or (tag == "MM" and form in COUNTS)) and next_tag == "NNB":
        return Reading(kinds.UNIT, tag == "MM" and form != "한")
    if next_tag == "NNB":
        return _read_dependent_noun(form, tag, next_form)
    if tag in (*NOUN_TAGS, "XSN") and next_tag in NOUN_TAGS:
        if next_form in RELATION_NOUNS:
            return Reading(
                kinds.WORD, len(form) > 1 and tag != "NNP" and next_form not in ("이전", "속")
            )
        return Reading(kinds.WORD if form in TIME_NOUNS | RELATION_NOUNS else kinds.COMPOUND)
    if "SL" in (tag, next_tag) and next_tag in ("SL", "SN"):
        return Reading(kinds.COMPOUND if tag[0] in "NS" else kinds.WORD)
    if next_tag == "SN" and tag in NOUN_TAGS:
        return Reading(kinds.COMPOUND)  # 코로나19, 그림 3
    return Reading(kinds.WORD, _is_set_phrase(form, tag, next_form, next_tag))


def _read_auxiliary(form: str, tag: str, auxiliary: str) -> Reading:
    """Article 47 lets an auxiliary join -아/-어, and the ending before 듯하다 and the like."""
    if tag == "EC" and form in ("어", "아", "여"):
        if auxiliary in ("지", "하"):  # 예뻐지다 and 예뻐하다 are always one word
            return Reading(kinds.SUFFIX, auxiliary == "지")
        return Reading(kinds.FREE_AUXILIARY)
    if tag == "ETM":
        return Reading(kinds.FREE_AUXILIARY)
    return Reading(kinds.AUXILIARY, tag in ("EC", "JX") and auxiliary in SURE_AUXILIARIES)


def _read_dependent_noun(form: str, tag: str, noun: str) -> Reading:
    if tag == "ETM" and noun == "지" and form not in ("ᆫ", "은"):
        return Reading(kinds.ENDING, True)  # 할지 and 하는지. Only 한 지 can be a span of time
    if tag in ("NNG", "NNP", "NP", "XSN") and noun in ("뿐", "만큼", "대로"):
        return Reading(kinds.PARTICLE, True)
    if tag in ("ETM", "ETN"):
        return Reading(kinds.DEPENDENT_NOUN, noun in SURE_AFTER_VERB)
    is_long_noun = tag == "XSN" or (len(form) > 1 and tag in ("NNG", "SL"))
    is_long_noun |= (tag == "NNP" and noun in ("내", "쪽", "간")) or (tag, noun) == ("NNB", "쪽")
    is_sure = noun in SURE_AFTER_NOUN and (is_long_noun or noun in ("등", "때문", "측"))
    return Reading(kinds.DEPENDENT_NOUN, is_sure)


def _is_set_phrase(form: str, tag: str, next_form: str, next_tag: str) -> bool:
    """Two words that people often run together: 할 때, 수 있다, 하게 되다, 하기 위해."""
    return (
        (tag == "ETM" and next_form in ("때", "경우", "동안", "정도", "후", "뒤"))
        or (tag == "NNB" and form == "수" and next_form in ("있", "없"))
        or (tag == "NNB" and form in ("것", "거") and next_form == "같")
        or (tag == "EC" and form in ("게", "어야", "도록", "고자") and next_form in ("되", "하"))
        or (tag in NOUN_TAGS and (next_form, next_tag) in (("같", "VA"), ("또한", "MAG")))
        or (tag == "ETN" and form == "기" and next_tag[0] == "V")
    )


def ends_in_vowel(word: str) -> bool:
    """This decides the form of a particle: 는 follows a vowel, and 은 a consonant."""
    return (ord(word[-1]) - ord("가")) % 28 == 0  # each vowel takes 28 codes, the bare one first


def _is_sign(tag: str) -> bool:
    return tag[0] in "SW" and tag not in ("SL", "SH", "SN")
