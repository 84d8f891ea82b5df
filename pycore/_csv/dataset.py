"""A parsed table as a data set: the classes in each column, and the complete rows."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pycore.errors import DataError
from pycore.gaussian import MAX_MAGNITUDE, Flags, Floats
from pycore.tables import ParsedTable
from pycore.translation import translate

MAX_CLASSES = 20
_MAX_SPELLINGS = 5 * MAX_CLASSES


class LabelClass(NamedTuple):
    """One class. `values` are its spellings in the column, with the most common first."""

    name: str
    size: int
    values: tuple[Any, ...]


class Dataset:
    """A table whose columns are addressed by index.

    >>> columns = {"label": np.array(["ill", "Ill", "ill", "well", ""]),
    ...            "age": np.array([30, 61, np.nan, 45, 50])}
    >>> data = Dataset(ParsedTable(columns, row_numbers=range(2, 7)))
    >>> data.classes[0][0]
    LabelClass(name='ill', size=3, values=('ill', 'Ill'))
    >>> data.find_complete_rows([0, 1]).tolist()
    [True, True, False, True, False]
    """

    def __init__(self, table: ParsedTable) -> None:
        self.table = table
        self.names, self.columns = list(table.columns), list(table.columns.values())
        self.classes = {
            index: classes
            for index, column in enumerate(self.columns)
            if (classes := _find_classes(column))
        }
        """The classes, in order, of each column that can be the label."""
        self.numeric_columns = [
            index
            for index, name in enumerate(self.names)
            if self.is_numeric(index) or name in table.errors
        ]
        """The columns that can be scores or predictors, once any invalid cell is corrected."""
        self.missing_masks: list[Flags] = [
            np.isnan(column) if self.is_numeric(index) else column == ""
            for index, column in enumerate(self.columns)
        ]
        if not self.classes:
            raise DataError(
                translate(
                    "No column can be the label. It needs from 2 to {max_classes} different "
                    "values, such as 0 and 1, or ill and well.",
                    max_classes=MAX_CLASSES,
                )
            )

    def is_numeric(self, column: int) -> bool:
        return self.columns[column].dtype.kind in "if"

    def find_complete_rows(self, columns: Sequence[int]) -> Flags:
        """Which rows have a value in every one of `columns`."""
        return np.asarray(~np.any([self.missing_masks[column] for column in columns], axis=0))

    def find_class_rows(self, label: int, class_index: int) -> Flags:
        """Which rows of column `label` are of that class, in any of its spellings."""
        values = self.classes[label][class_index].values
        return np.asarray(np.any([self.columns[label] == value for value in values], axis=0))

    def get_numbers(self, column: int) -> Floats:
        """The column with NaN for each missing value. Raises `DataError` if a cell is invalid."""
        name = self.names[column]
        if name in self.table.errors:
            raise DataError(self.table.errors[name])
        values = self.columns[column].astype(np.float64)
        if (is_too_large := np.abs(values) > MAX_MAGNITUDE).any():
            row_number = self.table.row_numbers[int(is_too_large.argmax())]
            raise DataError(
                translate(
                    "Row {row_number}, column “{name}” is beyond the limit of ±{max_magnitude:g}.",
                    row_number=row_number,
                    name=name,
                    max_magnitude=MAX_MAGNITUDE,
                )
            )
        return values


def _find_classes(column: NDArray[Any]) -> list[LabelClass]:
    """The classes in order, or none if there are fewer than 2 or more than `MAX_CLASSES`."""
    values = column[~np.isnan(column) if column.dtype.kind in "if" else column != ""]
    if len(set(values[:1000].tolist())) > _MAX_SPELLINGS:  # Avoids counting most columns.
        return []
    sizes = Counter(values.tolist())
    if len(sizes) > _MAX_SPELLINGS:
        return []
    spellings: dict[Any, list[Any]] = {}
    for value, _ in sizes.most_common():
        key = _normalize_spelling(value) if isinstance(value, str) else value
        spellings.setdefault(key, []).append(value)
    if len(spellings) == 1:  # Letter case distinguishes the classes, as in AA, Aa and aa.
        spellings = {value: [value] for value in sizes}
    classes = [
        LabelClass(_format_class(group[0]), sum(sizes[value] for value in group), tuple(group))
        for _, group in sorted(spellings.items())
    ]
    return classes if 2 <= len(classes) <= MAX_CLASSES else []


def _normalize_spelling(text: str) -> str:
    """The same key for "ill", "Ill", "ill." and the full-width "ｉｌｌ"."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")


def _format_class(value: str | float) -> str:
    """A missing value makes a column of integers float, but class 1 must not become class 1.0."""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
