import math
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore.errors import DataError
from pycore.show import decimal, fraction, percent
from pycore.undefined import Undefined


@given(st.integers(-(10**6), 10**6), st.integers(0, 4))
def test_halves_round_as_in_decimal_arithmetic(digits, places):
    for last_digit in (4, 5, 6):
        literal = Decimal(f"{digits}{last_digit}").scaleb(-places - 1)
        rounded = literal.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + 0  # -0 + 0 is 0.
        assert decimal(float(literal), places) == str(rounded)
        assert percent(float(literal / 100), places) == f"{rounded}%"


@pytest.mark.parametrize(
    ("formatter", "arguments", "text"),
    [
        (decimal, (0.125, 2), "0.13"),
        (decimal, (2.675, 2), "2.68"),
        (decimal, (0.9995,), "1.000"),
        (decimal, (-0.0,), "0.000"),
        (decimal, (-0.0004,), "0.000"),
        (decimal, (-2.5, 0), "-3"),
        (decimal, (1e-300,), "0.000"),
        (decimal, (np.int32(2**31 - 1),), "2147483647.000"),
        (decimal, (np.float32(0.5), np.int32(12)), "0.500000000000"),
        (decimal, (-math.inf,), "-∞"),
        (percent, (0.145,), "15%"),
        (percent, (0.9059695, 4), "90.5970%"),
        (percent, (-0.001,), "0%"),
        (fraction, (Fraction(5, 14),), "5/14"),
        (fraction, (5 / 14,), "5/14"),
        (fraction, (np.float64(0),), "0"),
    ],
)
def test_formatted_text(formatter, arguments, text):
    assert formatter(*arguments) == text


@pytest.mark.parametrize("formatter", [decimal, percent, fraction])
def test_non_finite_and_undefined_values(formatter):
    assert formatter(Undefined("there are no cases")) == "undefined"
    for invalid in (math.nan, "0.5", None):
        with pytest.raises(DataError, match="number"):
            formatter(invalid)


@pytest.mark.parametrize("places", [-1, 1.5])
def test_invalid_places_raise_data_error(places):
    with pytest.raises(DataError, match="decimal places"):
        decimal(1, places)
