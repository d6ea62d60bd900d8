import numpy as np
import pytest

from seqdemo.spacing.hints import weigh_hints
from seqdemo.spacing.layout import Layout


@pytest.mark.parametrize(
    ("text", "probabilities", "expected"),
    [
        ("가나다라", [0.6, 0.4, 0.9, 0], "가 나다 라"),  # nothing typed: the network decides
        ("가 나다라", [0.1, 0.9, 0.4, 0], "가 나다라"),  # mild doubts alone change nothing
        ("가 나다라", [0.1, 0.999, 0.6, 0], "가나 다라"),  # beside a clear mistake, they count
        ("가 나\n다 라", [0.001, 0, 0.1, 0], "가나\n다 라"),  # but not from another line
    ],
)
def test_typed_spaces_are_trusted_until_one_is_clearly_wrong(text, probabilities, expected):
    layout = Layout(text)
    wanted = weigh_hints(layout, np.array(probabilities), 0.5, ~layout.ends_line)
    assert layout.with_spaces(wanted) == expected
