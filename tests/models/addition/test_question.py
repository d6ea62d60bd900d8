import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.models.addition.question import MAX_DIGITS, Question, parse_question


@pytest.mark.parametrize(
    ("typed", "left", "right"),
    [
        ("123 + 456 =", "123", "456"),
        ("12+7?", "12", "7"),
        (" 12 + 7 = ?\r\n", "12", "7"),
        ("1,234+5", "1234", "5"),
        ("１２３＋４５６＝", "123", "456"),
        ("１，２３４\u3000＋\u00a0５", "1234", "5"),
        ("007+000", "7", "0"),
    ],
)
def test_reads_what_people_type(typed, left, right):
    assert parse_question(typed) == Question(left, right)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "empty"),
        ("  = ", "empty"),
        ("5-3", "only operator"),
        ("5×3", "only operator"),
        ("5 x 3", "only operator"),
        ("-5+3", "Negative"),
        ("5+(−3)", "Negative"),
        ("1.5+2", "Decimals"),
        ("1,5+2", "thousands"),
        ("0,500+2", "thousands"),
        ("1 2+3", "space inside"),
        ("2²+1", "'²'"),
        ("1+2=3", "'='"),
        ("1+2+3", "two numbers"),
        ("12+", "two numbers"),
        pytest.param("1" * (MAX_DIGITS + 1) + "+1", "Too many digits", id="one digit too many"),
        pytest.param("1" * 10_000_000, "Too many digits", id="huge"),
    ],
)
def test_names_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_question(typed)


@given(st.integers(0, 10**40), st.integers(0, 10**40))
def test_true_sum_is_exact(left, right):
    assert parse_question(f"{left:,} + {right}").true_sum == str(left + right)


@given(st.text("0123456789+-., =?x１＋²", max_size=12))
def test_any_text_gives_a_question_or_a_message(typed):
    try:
        question = parse_question(typed)
    except InputError as error:
        assert str(error)
    else:
        assert question.true_sum == str(int(question.left) + int(question.right))
