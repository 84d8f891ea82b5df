import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore import DataError
from pycore.demo import Points, TextBox

RANGES = [(0, 10), (-np.pi, np.pi), (1900, 2030), (-4e5, 4e5), (0.001, 0.002), (0, 3843)]


@given(
    st.sampled_from(RANGES),
    st.sampled_from(RANGES),
    st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.integers(0, 2)), max_size=20),
)
def test_text_is_compact_and_accurate_and_stable(x, y, fractions):
    control = Points("Data", x=x, y=y, classes=["a", "b", "c"])
    points = [(np.interp(u, (0, 1), x), np.interp(v, (0, 1), y), c) for u, v, c in fractions]
    text = control.write(points)
    assert len(text) == 5 * len(points) and (text.isalnum() or not points)
    parsed = control.parse(text)
    tolerance = [np.ptp(x) / 384, np.ptp(y) / 384, 0]
    assert (abs(parsed - np.reshape(points, (-1, 3))) <= tolerance).all()
    assert control.parse(control.write(parsed)).tolist() == parsed.tolist()


def test_round_defaults_are_exact_and_ranges_fit_around_them():
    control = Points("Data", [(0.1, 150), (2.37, 300)])
    assert control.default.tolist() == [[0.1, 150], [2.37, 300]]
    assert control.x[0] < 0.1 < 2.37 < control.x[1] and control.y[0] < 150 < 300 < control.y[1]
    assert Points("Data").parse("").shape == (0, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0000", "corrupt"),
        ("zz000", "corrupt"),
        ("00002", "corrupt"),
        ("00000" * 3, "at most 2 points"),
        ("", "at least 1"),
        ("1 2", "as in 1.5 2 0"),
        ("1 11 0", "from 0 to 10"),
        ("1 nan 0", "not a number"),
    ],
)
def test_invalid_text_is_rejected(text, message):
    control = Points("Data", [(1, 1, 0)], x=(0, 10), y=(0, 10), classes=["a", "b"], max_count=2)
    with pytest.raises(DataError, match=message):
        control.parse(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"default": [(2, 0)], "x": (0, 1)}, r"\(2.0, 0.0\) is outside x=\(0, 1\)"),
        ({"default": [(0, 0, 1)]}, "give classes"),
        ({"default": [(0, 0, 2)], "classes": ["a", "b"]}, "2 is not an index"),
        ({"default": [(0, np.nan)]}, "finite"),
        ({"x": (1, 0)}, "rising"),
        ({"classes": "ab"}, "at most five names"),
        ({"min_count": 2}, "default has 0 points, but min_count=2"),
    ],
)
def test_invalid_arguments_are_named(arguments, message):
    with pytest.raises(DataError, match=message):
        Points("Data", **arguments)


def test_text_box_rejects_default_that_an_input_would_alter():
    with pytest.raises(DataError, match="one line"):
        TextBox("Poem", "a\nb")
