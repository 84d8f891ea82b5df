import math

import pytest

from lecturepages.execution.comparison import find_difference


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (0.123456, 0.123457),
        ([1e6, 1e-8], [1e6, 0.0]),
        (math.nan, math.nan),
        ("AUC 0.125 of 20", "AUC 0.126 of 20"),
        ("-0.0 and 1e-17", "0.0 and 3e-17"),
        ('{"x":[0.1,null]}', '{"x":[0.1000001,null]}'),
    ],
)
def test_round_off_is_no_difference(expected, actual):
    assert find_difference(expected, actual) is None


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (10**9, 10**9 + 1),
        (0.1, 0.1001),
        (1.0, math.nan),
        ([1.0], [1.0, 2.0]),
        ("1000000 cases", "1000001 cases"),
        ("0.5", "0.6"),
        ("0.125", "0.127"),
        ("orange 1", "blue 1"),
        ('{"x":[1.0]}', '{"x":[null]}'),
    ],
)
def test_other_changes_are_differences(expected, actual):
    assert find_difference({"key": expected}, {"key": actual}).keys[0] == "key"
