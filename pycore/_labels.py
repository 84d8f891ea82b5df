"""Validation and ordering of class labels of any hashable type."""

from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycore.errors import DataError
from pycore.translation import translate


def validate_labels(labels: Iterable[Any], name: str) -> list[Any]:
    """Return `labels` as a flat list with none missing. `name` is used in error messages.

    A list preserves each label's type; an array would convert [1, "a"] to ["1", "a"].

    >>> validate_labels(np.array(["ill", "well"]), "actual labels")
    ['ill', 'well']
    """
    try:
        label_list = list(labels.tolist() if isinstance(labels, np.ndarray) else labels)
        distinct = set(label_list)
    except TypeError:
        raise DataError(
            translate("The {name} must be a flat list, with one label per case.", name=name)
        ) from None
    if not label_list:
        raise DataError(translate("There are no {name}. Give at least one.", name=name))
    if any(map(_is_missing, distinct)):
        index = next(index for index, label in enumerate(label_list) if _is_missing(label))
        raise DataError(
            translate(
                "Some of the {name} are missing: the one at index {index} is {label!r}. "
                "Remove those cases first.",
                name=name,
                index=index,
                label=label_list[index],
            )
        )
    if any(isinstance(label, np.generic) for label in distinct):
        return [label.item() if isinstance(label, np.generic) else label for label in label_list]
    return label_list


def _is_missing(label: Any) -> bool:
    """Whether `label` is None, blank text, NaN or pandas' NA."""
    if label is None or (isinstance(label, str) and not label.strip()):
        return True
    try:
        return bool(label != label)  # Only NaN differs from itself.
    except TypeError:  # NA is neither equal nor unequal to itself.
        return True


def list_classes(labels: Iterable[Any]) -> list[Any]:
    """Return the distinct labels, sorted.

    >>> list_classes([10, 2, 10]), list_classes([1, "a"])
    ([2, 10], ['a', 1])
    """
    distinct = set(labels)
    try:
        return sorted(distinct)
    except TypeError:  # Labels of mixed types, such as 1 and "a", cannot be compared.
        return sorted(distinct, key=repr)


def check_same_length(first: Sized, first_name: str, second: Sized, second_name: str) -> None:
    """Raise `DataError` if `first` and `second` differ in length."""
    if len(first) != len(second):
        raise DataError(
            translate(
                "There are {first_count} {first_name} but {second_count} {second_name}. Each "
                "case needs one of each.",
                first_count=len(first),
                first_name=first_name,
                second_count=len(second),
                second_name=second_name,
            )
        )


def to_label_array(labels: list[Any]) -> NDArray[Any]:
    """Convert `labels` to a flat array without changing their types.

    >>> to_label_array([1, "a"]).tolist()
    [1, 'a']
    """
    if {type(label) for label in labels} in ({bool}, {int}, {float}, {str}):
        return np.array(labels)
    return np.fromiter(labels, dtype=object)
