from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore.undefined import Undefined, ratio, to_count, to_fraction


def test_undefined_is_not_a_number():
    undefined = ratio(0, 0, "there are no cases")
    assert undefined != 0
    assert undefined != Undefined("another reason")
    assert undefined in {Undefined("there are no cases")}
    assert f"{undefined} {undefined:.0%}" == "undefined undefined"
    with pytest.raises(TypeError):
        undefined + 1


def test_32_bit_integers_do_not_overflow_later():
    large_count = np.int32(2**31 - 1)
    for number in (
        ratio(large_count, np.int32(1), ""),
        to_fraction(large_count, "x"),
        to_count(large_count),
    ):
        assert number * number == (2**31 - 1) ** 2


@given(st.fractions(0, 1, max_denominator=1000))
def test_simple_fraction_round_trips_through_float(fraction):
    assert to_fraction(float(fraction), "x") == fraction
    assert to_fraction(1 - float(fraction), "x") == 1 - fraction


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_to_fraction_error_is_within_rounding(number):
    assert float(to_fraction(number, "x")) == pytest.approx(number, rel=2e-12, abs=0)


def test_tiny_number_is_not_rounded_to_zero():
    assert to_fraction(1e-20, "x") == Fraction(1, 10**20)
