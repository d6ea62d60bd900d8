"""The gap between a person's name and a title, or 씨, 군 and 양."""

import re

from train.judge.labels.morphemes import END, START

# Common surnames, commonest first, and titles that follow a name.
SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민나진지엄채원천"
)
TITLES = re.findall(
    r"\w+",
    """씨 대통령 총리 부총리 장관 차관 의원 의장 대표 원내대표 위원장 대변인 후보 후보자 지사
    교육감 회장 부회장 사장 원장 총장 청장 실장 국장 과장 부장 팀장 본부장 교수 박사 연구원 감독
    코치 선수 판사 변호사 기자 작가 목사 경감 경위 순경 병장 일병 대령""",
)

_AGE = r"\(\d\d?(?:·[남여])?\)"
_SURNAME = f"{START}[{SURNAMES}]"
# After one syllable, only these are surely titles: 정 감독, but 부사장 and 전원장.
_SURE_TITLES = "대통령|총리|장관|의원|대표|위원장|감독|회장|의장|지사|시장|후보|교수|변호사"

# By spelling alone: what stands before such a gap, and what after it.
BEFORE_TITLES = [
    (_SURNAME, r"모(?: ?씨| ?\(\d)"),
    (rf"(?![마날솜글불말볍꽃아오애홀맵]){_SURNAME}|[A-Z]|\d\)|[여남]\)| 모", f"씨{END}"),
    (f"{_SURNAME}모", "씨"),
    (f"(?!민들레){_SURNAME}[가-힣]{{2}}", f"씨{END}"),
    (rf"(?<![A-Za-z])[A-Z]{_AGE}|{_SURNAME}(?: ?모(?:{_AGE})?|{_AGE})", f"[군양]{END}"),
    (f"(?<![A-Za-z-])[A-M]|{START}[김박최윤]", "[군양][은이을의과에]"),
    (f"{START}[김박최윤임황홍문송강오이]", f"(?:{_SURE_TITLES}){END}"),
]


def is_title(name: str, word: str) -> bool:
    return word in ("씨", "님") or (is_person(name) and word in TITLES)


def is_person(name: str) -> bool:
    """A surname, alone or with a given name. Not 전주시 or 민주당."""
    return name[0] in SURNAMES and len(name) in (1, 3) and name[-1] not in "도시군당"
