import pytest

from seqdemo import InputError
from seqdemo.models.memory.recaller import MAX_DISTANCE, parse_question


@pytest.mark.parametrize("typed", ["K314", " k 3 1 4 ?\n", "Ｋ３１４"])
def test_a_question_as_people_type_it(typed):
    assert parse_question(typed) == "K314"


@pytest.mark.parametrize("typed", ["", "314", "KK1", "K3.1", "é1", "K" + "1" * (MAX_DISTANCE + 1)])
def test_anything_else_is_refused(typed):
    with pytest.raises(InputError, match="letter"):
        parse_question(typed)
