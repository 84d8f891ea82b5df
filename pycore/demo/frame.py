"""A frame: everything that a demo displays for one state."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pycore._math_text import build_math_nodes, format_plain_text
from pycore.demo.options import Options
from pycore.demo.readouts import Grid, Readout, build_readout_nodes

if TYPE_CHECKING:
    from pycore._messages import EncodedFrame

Table = Mapping[str, Any]
"""Columns by name: arrays or lists of one length. A single value is repeated in every row."""


class Frame(NamedTuple):
    """The result of a demo's `frame` function.

    Parameters
    ----------
    sentence : str
        A description of the charts, which screen readers announce.
    tables : mapping of str to Table, default={}
        The charts' data, by table name.
    readouts : mapping of str to Readout or Grid, default={}
        The read-outs, by name.
    hidden : sequence of str, default=()
        The names of charts to hide, so that a control can swap one chart for another.
    options : mapping of str to Options, default={}
        The options of each `Select` and `Checklist`, by control name.
    notice : str, default=""
        A message, displayed as an error is.
    charts : mapping of str to Altair chart, default={}
        Charts that differ between frames, by name. The build precomputes such a demo's frames.

    Examples
    --------
    >>> Frame("A line.", {"line": {"x": [0, 1], "y": [0, 2]}}).tables["line"]["y"]
    [0, 2]
    """

    sentence: str
    tables: Mapping[str, Table] = {}
    readouts: Mapping[str, Readout | Grid] = {}
    hidden: Sequence[str] = ()
    options: Mapping[str, Options] = {}
    notice: str = ""
    charts: Mapping[str, Any] = {}

    def encode(self) -> EncodedFrame:
        """Validate the frame, and convert it to JSON types.

        Each table is a separate JSON string, so the page detects changes by string comparison.

        Returns
        -------
        EncodedFrame

        Examples
        --------
        >>> Frame("A line.", {"line": {"x": [0, 1], "y": 2}}).encode()["tables"]
        {'line': '{"x":[0,1],"y":[2,2]}'}
        """
        _require_type("Frame.sentence", self.sentence, str, "text")
        _require_type("Frame.notice", self.notice, str, "text")
        _require_type("Frame.tables", self.tables, Mapping, '{"name": {"x": xs, "y": ys}}')
        _require_type("Frame.readouts", self.readouts, Mapping, '{"name": Readout(…)}')
        _require_type("Frame.hidden", self.hidden, list | tuple | set, "a list of names")
        for name, readout in self.readouts.items():
            _require_type(f"The read-out {name!r}", readout, Readout | Grid, "a Readout or a Grid")
        encoded: EncodedFrame = {
            "sentence": format_plain_text(self.sentence),
            "tables": {name: _encode_table(name, table) for name, table in self.tables.items()},
            "readouts": _encode_json(build_readout_nodes(self.readouts)),
            "hidden": list(self.hidden),
            "options": {
                name: {
                    "labels": [[str(index), label] for index, label in labels.items()],
                    "chosen": [str(index) for index in chosen],
                }
                for name, (labels, chosen) in self.options.items()
            },
        }
        if len(sentence_nodes := build_math_nodes(self.sentence)) > 1:
            encoded["sentenceNodes"] = sentence_nodes
        if self.charts:
            encoded["charts"] = {name: chart.to_json() for name, chart in self.charts.items()}
        return encoded


def stack(*tables: Table) -> Table:
    """Concatenate the rows of several tables.

    Parameters
    ----------
    *tables : Table
        Tables with the same columns.

    Returns
    -------
    Table

    Examples
    --------
    >>> stack({"x": [1, 2], "tone": "orange"}, {"x": 3, "tone": "blue"})["tone"].tolist()
    ['orange', 'orange', 'blue']
    """
    broadcast_tables = [_broadcast_columns(table) for table in tables]
    return {
        column: np.concatenate([table[column] for table in broadcast_tables])
        for column in broadcast_tables[0]
    }


def _require_type(subject: str, value: object, expected: Any, description: str) -> None:
    if not isinstance(value, expected):
        raise TypeError(f"{subject} must be {description}, not {type(value).__name__}.")


def _broadcast_columns(table: Table, subject: str = "A table") -> dict[str, np.ndarray]:
    if not hasattr(table, "items"):  # A pandas DataFrame is not a Mapping, but works too.
        _require_type(subject, table, Mapping, 'columns by name, as in {"x": xs, "y": ys}')
    columns = {column: np.asarray(values) for column, values in table.items()}
    for column, values in columns.items():
        if values.ndim > 1:
            raise ValueError(f"The column {column!r} must have one dimension, not {values.shape}.")
    lengths = {column: len(values) for column, values in columns.items() if values.ndim}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns of a table differ in length: {lengths}")
    row_count = max(lengths.values(), default=1)
    return {
        name: values if values.ndim else values.repeat(row_count)
        for name, values in columns.items()
    }


def _encode_table(name: str, table: Table) -> str:
    columns = _broadcast_columns(table, f"The table {name!r}").items()
    return (
        "{" + ",".join(f"{_encode_json(str(key))}:{_encode_column(v)}" for key, v in columns) + "}"
    )


def _encode_column(values: np.ndarray) -> str:
    if values.dtype.kind == "f":
        return _encode_floats(values.astype(np.float64, copy=False).tobytes())
    if values.dtype.kind == "O":  # A list that mixes types, such as numbers and None.
        return _encode_json([_convert_cell(value) for value in values])
    if values.dtype.kind not in "biuU":
        raise TypeError(f"A column must hold real numbers or text, not {values.dtype}.")
    return _encode_json(values.tolist())


def _convert_cell(value: Any) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if not hasattr(value, "__float__"):
        raise TypeError(f"A column must hold real numbers or text, not {type(value).__name__}.")
    return float(value) if np.isfinite(float(value)) else None


@lru_cache(maxsize=256)  # Most columns are unchanged since the previous frame.
def _encode_floats(column: bytes) -> str:
    """Encode float64 bytes to six significant figures. NaN and infinity become null."""
    values = np.frombuffer(column)
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(5 - np.floor(np.log10(np.abs(values))), 0, 300)
        rounded = np.round(values * scale) / scale
    is_missing = ~(np.abs(rounded) < 1e300)  # Larger values overflow in a chart's scales.
    return _encode_json(
        (np.where(is_missing, np.array(None), rounded) if is_missing.any() else rounded).tolist()
    )


_encode_json = json.JSONEncoder(separators=(",", ":"), default=float, allow_nan=False).encode
