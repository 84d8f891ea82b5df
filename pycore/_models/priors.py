"""Validation of a classifier's `priors` argument."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pycore.costs import Number
from pycore.errors import DataError
from pycore.gaussian import Floats
from pycore.translation import translate

Priors = Mapping[Any, Number] | Iterable[Number]


def validate_priors(priors: Priors, classes: list[Any]) -> Floats:
    """Return one prior per class, in the order of `classes`, or raise `DataError`.

    >>> validate_priors({"well": 0.9, "ill": 0.1}, ["ill", "well"]).tolist()
    [0.1, 0.9]
    """
    message = translate(
        "Give one prior, as a number, for each of the classes {classes}.", classes=classes
    )
    try:
        ordered = [priors[label] for label in classes] if isinstance(priors, Mapping) else priors
        values = np.array(list(ordered), dtype=np.float64)
    except KeyError, TypeError, ValueError:
        raise DataError(message) from None
    if values.shape != (len(classes),):
        raise DataError(message)
    if not (values > 0).all():
        raise DataError(
            translate("Each prior must be above 0. A class with prior 0 could never occur.")
        )
    if abs(values.sum() - 1) > 1e-6:
        raise DataError(
            translate(
                "The priors of {classes} must add up to 1, not {total:.7g}.",
                classes=classes,
                total=values.sum(),
            )
        )
    return values
