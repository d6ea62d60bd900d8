"""A word with a sign that prose doesn't put inside words stays whole, whatever the network says."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

NAMES = [
    "C:\\업무자료\\월간보고",
    "C:\\temp\\우리가만든자료",
    "\\\\공유서버\\지난달에받은사진",
    "/home/민수/내려받은파일을읽어주세요",
    "~/문서/나중에읽을것",
    "우리가만든자료/",
    "src/components/내가만든버튼",
    "밑줄이있는_이름",
    "_숨겨야하는값",
    "2031년상반기에새로들어온직원을위한보안교육자료_최종",
    "memo;메모;할일을적는곳;",
    "찾을말=오늘먹은것&쪽=2",
    "설정::기본으로쓰는값",
    "어제받은자료.parquet",
    "어제받은자료.tar.zst",
    "어제받은자료.RDS",
    ".숨겨둔설정파일",
    "--모두다지우기",
    "<가져올이름>:<새로붙일이름>",
    "우리가-같이-만든노래",
    "남은수를센다()",
]


@pytest.mark.parametrize("reset_spaces", [False, True])
@pytest.mark.parametrize("frame", ["{}", "이름\t{}\t끝", "그건 {} 쪽에 있다", "여기({})를 본다"])
@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_whole_alone_and_among_words(spacer, name, frame, reset_spaces):
    text = frame.format(name)
    assert name in spacer.space(text, threshold=0, reset_spaces=reset_spaces).text


@given(st.sampled_from("\\/_;=+&:"), st.sampled_from([0, 1]))
def test_any_such_sign_makes_a_name_and_the_spaces_beside_it_stay(spacer, sign, threshold):
    near = f"다 우리가만든{sign}새로운자료 그"
    assert near in spacer.space(f"여기에 적는{near}리고 끝낸다", threshold=threshold).text


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("자료는D:\\회의\\지난달자료에있습니다", "자료는 D:\\회의\\지난달자료에 있습니다"),
        ("이값은남은_개수를바꿉니다.", "이 값은 남은_개수를 바꿉니다."),
        ("고장이나면A/S를받을수있다", "고장이 나면 A/S를 받을 수 있다"),
        ("오늘은날씨가정말좋다^^", "오늘은 날씨가 정말 좋다^^"),
        ("시험을또망쳤다ㅠ_ㅠ", "시험을 또 망쳤다"),
        ("이 값을 max_size 에 적는다", "이 값을 max_size에 적는다"),
        ("우리는 12:30에만났다", "우리는 12:30에 만났다"),
    ],
)
def test_prose_with_such_signs_is_still_spaced(spacer, typed, right):
    assert spacer.space(typed).text.startswith(right)


@pytest.mark.parametrize(
    "text",
    [
        "소수점은 . 또는 , 로 적습니다.",
        "값을 , 로 나누고 물음표 ? 뒤에 붙입니다.",
        "현재 디렉터리 . 에서 찾습니다.",
        "기본 구분자는 ,",
        "비어 있으면 ``None`` 을 돌려줍니다.",
        "먼저 :func:`open` 을 부릅니다.",
        "짝이 없는 open()` 을 부릅니다.",
    ],
)
def test_a_sign_that_is_spoken_of_and_a_backtick_keep_their_spaces(spacer, text):
    assert spacer.space(text).text == text
