"""Common Korean surnames, commonest first, and titles that follow a name. For training only."""

import re

SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민나진지엄채원천"
)
TITLES = re.findall(
    r"\w+",
    """씨 대통령 총리 부총리 장관 차관 의원 의장 대표 원내대표 위원장 대변인 후보 후보자 지사
    교육감 회장 부회장 사장 원장 총장 청장 실장 국장 과장 부장 팀장 본부장 교수 박사 연구원 감독
    코치 선수 판사 변호사 기자 작가 목사 경감 경위 순경 병장 일병 대령""",
)
