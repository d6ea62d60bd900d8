"""Gaps that their spelling decides more surely than Kiwi's tags: numbers, names and set phrases."""

import re
from collections.abc import Iterator

from seqdemo.proofreader import kinds
from seqdemo.proofreader.judge.labels.grammar import SURNAMES
from seqdemo.proofreader.kinds import Kind

_START = r"(?<![가-힣])"
# Where a noun ends: before a particle, 이다, or anything but Hangul.
_END = r"(?=[은는이가을를의에와과도로만인일입였씩]|으로|부터|까지|보다|라[고는]|[^가-힣]|$)"
_NUMBER = r"(?:\d|(?<![가-힣])수)[십백천만억조]"
_LARGE = rf"(?:{_NUMBER}|\d여)[만억조]?여?|여[만억]"
_UNITS = """
원대 원어치 원 명분 명 개국 개월 개소 개 건 달러 유로 엔 위안 파운드 톤 가구 세대 대 장 권 곳 회
년간 년 분간 분 일간 일 마리 평 편 점 표 주 종 차례 배 호 채 척 그루 시간 필지 킬로미터 미터 부 번
석 병
"""
_COUNT = r"\d|\d[십백천만]?여 ?|(?<![가-힣])(?:몇|수십|수백|수|한|두|세) ?"
_TIME = f"(?:{_COUNT})(?:년|개월|달|주일?|일|시간|분|초)"
_AMOUNT = rf"(?:{_TIME}|[\d천만억조여] ?(?:원|명|개|달러|건|배|톤)|%|절반|일주일|열흘|보름)"
_AFTER_DE = """
도움 사용[되하됩합할된] 쓰[이인입] 필요 있어서? 성공 기여 중요 어려움 걸[리린립렸] 초점 목적 중점
집중 유용 활용 이용[되하됩합할된] 큰.(?:도움|역할|기여) 주력 앞장 일조 이바지 실패 드는 소요
"""

# What stands before the gap, what stands after it, and its kind. A later row wins.
_PHRASES = [
    (_LARGE, f"(?:{'|'.join(_UNITS.split())})(?:{_END}|(?=가량|짜리|쯤|당|째))", kinds.UNIT),
    (r"\d[천백]?[만억조]", r"\d[\d,]*(?:[천백만억여]| ?(?:원|명|개|건|달러))", kinds.UNIT),
    (r"제\d+조", r"\S", kinds.UNSURE),  # an article of a law, and no trillions
    (r"\d(?:년|월|일|시간?|분|박)", r"\d{1,2}(?:개월|월|일|시|분|초)", kinds.WORD),
    (_AMOUNT, "가량|짜리|어치|쯤", kinds.SUFFIX),
    (r"\d(?:년|월|일|시|분|세기)", f"(?:경|께){_END}", kinds.SUFFIX),
    (f"{_TIME}|일주일|며칠|이틀|사흘", f"간{_END}", kinds.SUFFIX),
    (
        rf"{_TIME}|일주일|며칠|이틀|사흘|얼마|\d번",
        r"만(?:에|이다|의)|(?:동안|전|후|뒤)" + _END,
        kinds.WORD,
    ),
    (f"{_START}제", r"\d+(?:차|회|장|조|항|호|대|절|기)", kinds.SUFFIX),
    (f"{_START}[{SURNAMES}]", r"모(?: ?씨|\(\d)", kinds.NAME),
    (
        rf"{_START}(?![마날솜글불말볍꽃아오애홀맵])[{SURNAMES}]|[A-Z]|\d\)|[여남]\)| 모",
        f"씨{_END}",
        kinds.NAME,
    ),
    (rf"{_START}[{SURNAMES}]모", "씨", kinds.NAME),
    (r"(?<![A-Za-z])[A-Z]\(\d\d\)", f"[군양]{_END}", kinds.NAME),
    (f"{_START}(?:첫|두|세|네|몇)", "번째", kinds.UNIT),
    (f"{_START}한", f"번[에도씩만의]|(?:가지|명|개){_END}", kinds.UNIT),
    (f"{_START}다시 ?한", "번(?![가-힣])", kinds.ONE_WORD),
    (f"{_START}다시", "한 ?번", kinds.WORD),
    (f"{_START}(?:여러|몇)", f"(?:가지|번|개){_END}", kinds.UNIT),
    (f"{_START}더", "이상", kinds.WORD),
    (f"{_START}또", "다른", kinds.WORD),
    (f"{_START}(?:좀|둘|셋)", "[더다](?![가-힣])", kinds.WORD),
    (f"{_START}어느", "정도", kinds.WORD),
    (f"{_START}(?:이번|다음)", f"[주달]{_END}", kinds.WORD),
    (f"{_START}그", f"(?:후|외|밖){_END}", kinds.WORD),
    (f"{_START}이", "밖에|같은", kinds.WORD),
    (f"{_START}지난", f"[해달주번]{_END}", kinds.ONE_WORD),
    (f"{_START}[이그저]", f"(?:때|곳|것|날|쪽|분|놈)들?{_END}", kinds.ONE_WORD),
    (f"{_START}그", f"(?:중|동안|다음|만큼){_END}", kinds.ONE_WORD),
    (f"{_START}아무", "것", kinds.ONE_WORD),
    ("(?![을를])[가-힣]", "입니다", kinds.PARTICLE),
    (f"{_START}수", "밖에", kinds.PARTICLE),
    ("뿐", "만 ?아니", kinds.PARTICLE),
    ("뿐 ?만", "아니", kinds.WORD),
    ("[하되]는", f"데(?:에 | (?:{'|'.join(_AFTER_DE.split())}))", kinds.DEPENDENT_NOUN),
    ("(?:면|서는|선|도|이|가) 안", "[되된될됨됩돼]", kinds.NEGATION),
    ("[할될을낼는]", "지(?:[^가-힣]|를|에 )", kinds.ENDING),
    ("[할될을갈볼질클날릴]", "수록(?![가-힣])", kinds.ENDING),
    (r"\d", f"(?:[천백]만|[천백]?억)(?:{_END}|(?=[원명개]))", kinds.ONE_WORD),
    ("[다요까][.?!]|[가-힣]{2},", "[가-힣]{2}", kinds.WORD),
    (f"{_START}몇", f"일{_END}", kinds.UNSURE),  # misspelt either way
]
_PATTERNS = [
    (re.compile(f"(?:{before})(?P<gap> ?)(?={after})"), kind) for before, after, kind in _PHRASES
]


def phrase_kinds(line: str) -> Iterator[tuple[int, Kind]]:
    """Kinds by the place in `line` at which the character before the gap ends."""
    for pattern, kind in _PATTERNS:
        for match in pattern.finditer(line):
            yield match.start("gap"), kind
