"""Gaps that their spelling decides more surely than Kiwi's tags: numbers, names and set phrases."""

import re
from collections.abc import Iterator

from seqdemo.proofreader.gaps import kinds
from seqdemo.proofreader.gaps.kinds import Kind
from train.judge.labels.de import BEFORE_DE
from train.judge.labels.morphemes import END, START
from train.judge.labels.people import BEFORE_TITLES

_NUMBER = r"(?:\d|(?<![가-힣])수)[십백천만억조]"
_LARGE = rf"(?:{_NUMBER}|\d ?여)(?: ?[만억조])?여?|여[만억]"
_UNITS = """
원대 원어치 원 명분 명 개국 개월 개소 개 건 달러 유로 엔 위안 파운드 톤 가구 세대 대 장 권 곳 회
년간 년 분간 분 일간 일 마리 평 편 점 표 주 종 차례 배 호 채 척 그루 시간 필지 킬로미터 미터 부 번
석 병
"""
_COUNT = r"\d|\d[십백천만]?여 ?|(?<![가-힣])(?:몇|수십|수백|수|한|두|세) ?"
_TIME = f"(?:{_COUNT})(?:년|개월|달|주일?|일|시간|분|초)"


# What stands before the gap, what stands after it, and its kind. A later row wins.
_PHRASES = [
    (_LARGE, f"(?:{'|'.join(_UNITS.split())})(?:{END}|(?=가량|짜리|쯤|당|째))", kinds.UNIT),
    (r"\d[천백]?[만억조]", r"\d[\d,]*(?![\d,]|의|항|호)", kinds.UNIT),
    (r"\d[천백]?[만억조]", "[A-Za-z]", kinds.UNIT),
    (r"\d[십백천만억]?", f"여(?=[ 만억]|(?:{'|'.join(_UNITS.split())}){END})", kinds.SUFFIX),
    (f"{START}수[십백천]", f"[만억조](?:{END}|(?=[원명개건달]))", kinds.ONE_WORD),
    (r"\d ?(?:%|할|[억조]|[만억조] ?원)", "대(?:[의로에를가였 ]|까지|이다)", kinds.SUFFIX),
    (r"(?:\d|한 )(?:인|명|개|건|마리|대|가구|주|g|kg|리터|톤)|시간|초|평", "당 ", kinds.SUFFIX),
    (r"\d(?:년|월|분기|세기|회|년대|년도)", f"(?:말|초|중순|초반|중반|후반){END}", kinds.WORD),
    (r"\d(?:년|개월|시간|시)|(?:한|두) ?(?:달|시간)", f"반(?:{END}|(?=동안))", kinds.WORD),
    (r"\d(?:년|개월|주|일)", f"(?:차|새|내|뒤|중){END}", kinds.DEPENDENT_NOUN),
    (r"\d(?:분|시간)", "거리|정도|이상|이내", kinds.WORD),
    (
        r"\d(?:개|명|원|%|년|개월|일|세|회|배|건)",
        "이상|이하|미만|이내|정도|이후|가운데",
        kinds.WORD,
    ),
    (r"\d개", f"(?:사|팀|업체|기업|기관|지역|부문|분야|국가){END}", kinds.WORD),
    (r"제\d+조", r"\S", kinds.UNSURE),  # an article of a law, and no trillions
    (r"\d(?:년|월|일|시간?|분|박)", r"\d{1,2}(?:개월|월|일|시|분|초)", kinds.WORD),
    ("[^ 증첨평값]", f"(?:가량|짜리|어치|쯤){END}", kinds.SUFFIX),
    (r"(?:\d|[한두세] )[가-힣%]{0,2}", f"(?:씩|째){END}", kinds.SUFFIX),
    (r"\d[가-힣%]{1,2}", f"뿐{END}", kinds.PARTICLE),
    ("[은는]", "커녕", kinds.PARTICLE),
    ("[^ ][”’)\"']", "이?라[고는며] ", kinds.PARTICLE),
    ("[^ ]", "만을 ", kinds.PARTICLE),
    (r"\d(?:년|월|일|시|분|세기)", f"(?:경|께){END}", kinds.SUFFIX),
    (f"{_TIME}|일주일|며칠|이틀|사흘", f"간{END}", kinds.SUFFIX),
    (
        rf"{_TIME}|일주일|며칠|이틀|사흘|얼마|[\d만] ?번",
        r"만(?:에|이다|의)|(?:동안|전|후|뒤)" + END,
        kinds.WORD,
    ),
    ("시즌|경기| 반|[년월]여", "만에", kinds.WORD),
    (f"{START}제", r"\d+(?:차|회|장|조|항|호|대|절|기)", kinds.SUFFIX),
    *((before, after, kinds.NAME) for before, after in BEFORE_TITLES),
    (f"{START}한", "차례도", kinds.UNIT),
    (
        f"{START}이",
        "중(?:에서?| \\d| 일부| 하나| 가장| 절반| 한 | 약 | 상당)",
        kinds.DEPENDENT_NOUN,
    ),
    (f"{START}이를", "테면", kinds.ONE_WORD),
    ("[가-힣]", "보다[는도] ", kinds.PARTICLE),
    ("(?![서여해도을를게고])[가-힣]", "보다 (?:더|훨씬) ", kinds.PARTICLE),
    ("웹", "사이트", kinds.COMPOUND),  # dictionaries differ
    (
        "(?![을를은는에])[가-힣A-Za-z]",
        "(?:이므로|이기 때문|이었[다습]|였[다습]|이라[면는고] )",
        kinds.PARTICLE,
    ),
    (
        "(?:[한된난온간린진긴둔낸본은]|만든)",
        f"지 (?:{_TIME}|얼마|오래|벌써|불과)",
        kinds.DEPENDENT_NOUN,
    ),
    ("[한된힌진린둔온]", "바(?:[가와에를] | 있| 없)", kinds.DEPENDENT_NOUN),
    (
        "(?:속상|불쾌|궁금|불안|불편|미안|행복|답답|당황|만족|피곤)해|어려워|힘들어|부러워|두려워",
        "[하한할함합했]",
        kinds.SUFFIX,
    ),
    (f"{START}(?:첫|두|세|네|몇)", "번째", kinds.UNIT),
    (f"{START}한", f"번[에도씩만의]|(?:가지|명|개){END}", kinds.UNIT),
    (f"{START}다시 ?한", "번(?![가-힣])", kinds.ONE_WORD),
    (f"{START}다시", "한 ?번", kinds.WORD),
    (f"{START}[한두]", f"(?:달|시간|사람)(?:{END}|(?=동안|간))", kinds.UNIT),
    (f"{START}(?:여러|몇)", f"(?:가지|번|개|명|곳){END}", kinds.UNIT),
    (f"{START}더", "이상", kinds.WORD),
    (f"{START}또", "다른", kinds.WORD),
    (f"{START}(?:좀|둘|셋)", "[더다](?![가-힣])", kinds.WORD),
    (f"{START}어느", "정도", kinds.WORD),
    (f"{START}(?:이번|다음)", f"[주달]{END}", kinds.WORD),
    (f"{START}그", f"(?:후|외|밖){END}", kinds.WORD),
    (f"{START}이", "밖에|같은", kinds.WORD),
    (f"{START}지난", f"[해달주번]{END}", kinds.ONE_WORD),
    (f"{START}[이그저]", f"(?:때|곳|것|날|쪽|분|놈)들?{END}", kinds.ONE_WORD),
    (f"{START}그", f"(?:중|동안|다음|만큼){END}", kinds.ONE_WORD),
    (f"{START}아무", "것", kinds.ONE_WORD),
    ("(?![을를])[가-힣]", "입니다", kinds.PARTICLE),
    (f"{START}수", "밖에", kinds.PARTICLE),
    ("뿐", "만 ?아니", kinds.PARTICLE),
    ("뿐 ?만", "아니", kinds.WORD),
    (*BEFORE_DE, kinds.DEPENDENT_NOUN),
    (f"{START}(?<![잘참] )안", "(?:[되된될됨됩돼]|됐[고던을으지])", kinds.NEGATION),
    ("[할될을낼는]", "지(?:[^가-힣]|를|에 )", kinds.ENDING),
    ("[할될을갈볼질클날릴]", "수록(?![가-힣])", kinds.ENDING),
    (r"\d", f"(?:[천백]만|[천백]?억)(?:{END}|(?=[원명개]))", kinds.ONE_WORD),
    ("[가-힣]{2},", "[가-힣]{2}", kinds.WORD),
    ("[가-힣][다요까][.?!]", "[가-힣][가-힣 ]", kinds.WORD),
    (f"{START}몇", f"일{END}", kinds.UNSURE),  # misspelt either way
]
_PATTERNS = [
    (re.compile(f"(?:{before})(?P<gap> ?)(?={after})"), kind) for before, after, kind in _PHRASES
]


def phrase_kinds(line: str) -> Iterator[tuple[int, Kind]]:
    """Kinds by the place in `line` at which the character before the gap ends."""
    for pattern, kind in _PATTERNS:
        for match in pattern.finditer(line):
            yield match.start("gap"), kind
