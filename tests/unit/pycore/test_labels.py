import math

import numpy as np
import pytest

from pycore._labels import validate_labels
from pycore.errors import DataError


def test_numpy_labels_become_python_values():
    labels = validate_labels(iter([np.int32(1), "1", np.str_("a"), (1, 2)]), "labels")
    assert repr(labels) == "[1, '1', 'a', (1, 2)]"


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([], "no actual labels"),
        (3, "flat list"),
        (np.eye(2), "flat list"),
        ([1, math.nan], "missing"),
        (np.array([1, np.nan]), "missing"),
    ],
)
def test_invalid_labels_raise_data_error(labels, message):
    with pytest.raises(DataError, match=message):
        validate_labels(labels, "actual labels")
