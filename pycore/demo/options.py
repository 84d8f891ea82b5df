"""Controls whose options depend on the data, and so come from the frame.

A value is an option's index, never its label, so that a file's contents stay out of the URL.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pycore.demo.controls import Control
from pycore.errors import DataError
from pycore.translation import translate

_EMPTY_SELECTION = "none"


class Options(NamedTuple):
    """The options that a frame supplies to one `Select` or `Checklist`.

    Parameters
    ----------
    labels : mapping of int to str
        The label of each index.
    chosen : sequence of int
        The indices that the frame used.

    Examples
    --------
    >>> Options({0: "age", 1: "score"}, chosen=[1]).labels[1]
    'score'
    """

    labels: Mapping[int, str]
    chosen: Sequence[int]


def _parse_index(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise DataError(translate("Choose from the list."))
    return int(text)


class Select(Control[int | None]):
    """One of the frame's `Options`. Its value is an index, or None until the user chooses.

    Parameters
    ----------
    label : str
        The text beside the control.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Select("Label column").parse("2")
    2
    """

    kind = "select"

    def __init__(self, label: str, *, group: str = "") -> None:
        super().__init__(label, None, group)

    def parse(self, text: str) -> int | None:
        return _parse_index(text) if text else None

    def write(self, value: int | None) -> str:
        return "" if value is None else str(value)


class Checklist(Control[tuple[int, ...] | None]):
    """A subset of the frame's `Options`: a tuple of indices, or None until the user chooses.

    Parameters
    ----------
    label : str
        The text beside the control.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Checklist("Predictors").parse("0.2")
    (0, 2)
    """

    kind = "checklist"

    def __init__(self, label: str, *, group: str = "") -> None:
        super().__init__(label, None, group)

    def parse(self, text: str) -> tuple[int, ...] | None:
        if text == _EMPTY_SELECTION:
            return ()
        return tuple(dict.fromkeys(map(_parse_index, text.split(".")))) if text else None

    def write(self, value: tuple[int, ...] | None) -> str:
        return "" if value is None else ".".join(map(str, value)) or _EMPTY_SELECTION
