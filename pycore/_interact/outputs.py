"""Sorts what a function returned by how it is displayed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Number
from typing import Any

import numpy as np

from pycore._interact.capture import Output
from pycore._interact.panel import Panel, get_chart_name
from pycore._interact.tables import Columns, convert_to_columns, format_cell
from pycore.demo import Frame, Grid, Point, Points, Readout
from pycore.plot import Audio, Figure
from pycore.plot._arrays import is_array
from pycore.plot._matplotlib import find_figure
from pycore.plot.marks import Mark

_MAX_PANEL_COUNT = 12


@dataclass
class Outputs:
    printed: str
    panels: list[Panel] = field(default_factory=list)
    pictures: dict[str, Any] = field(default_factory=dict)
    """matplotlib's figures, by chart name."""
    altair_charts: dict[str, Any] = field(default_factory=dict)
    sentences: list[str] = field(default_factory=list)
    readouts: dict[str, Readout | Grid] = field(default_factory=dict)
    tables: list[Columns] = field(default_factory=list)
    sounds: list[Audio] = field(default_factory=list)


def classify_output(output: Output, handles: Sequence[Point | Points]) -> Outputs:
    classifier = _Classifier(Outputs(output.printed))
    for value in output.values:
        classifier.add_value(value)
    outputs, figures = classifier.outputs, classifier.figures
    if handles and not figures:
        figures.append(Figure())
    if (count := len(figures) + len(outputs.pictures)) > _MAX_PANEL_COUNT:
        raise ValueError(f"The function shows {count} figures; the limit is {_MAX_PANEL_COUNT}.")
    outputs.panels = [Panel(figure, index, handles) for index, figure in enumerate(figures)]
    return outputs


class _Classifier:
    def __init__(self, outputs: Outputs) -> None:
        self.outputs, self.figures = outputs, list[Figure]()
        self._shared_figure = Figure()
        """It layers the marks that are in no figure."""

    def add_value(self, value: Any) -> None:
        outputs = self.outputs
        match value:
            case None:
                pass
            case Mark():
                self.figures += [] if self._shared_figure.marks else [self._shared_figure]
                self._shared_figure.marks.append(value)
            case Figure():
                self.figures += value.panels or [value]
            case Audio():
                outputs.sounds.append(value)
            case str() | Number() | np.bool_():
                outputs.sentences.append(format_cell(value))
            case Readout() | Grid():
                self._add_readout(value.label, value)
            case Frame():
                raise TypeError("A Frame needs Settings and charts(). With interact, return marks.")
            case _ if (figure := find_figure(value)) is not None:
                if figure not in outputs.pictures.values():
                    outputs.pictures[get_chart_name(len(outputs.pictures), "picture")] = figure
            case _ if any(c.__module__.startswith("altair.") for c in type(value).__mro__):
                outputs.altair_charts[get_chart_name(len(outputs.altair_charts), "altair")] = value
            case Mapping() if all(
                isinstance(v, Readout | Grid) or _is_cell(v) for v in value.values()
            ):
                for name, item in value.items():
                    readout = Readout(str(name), format_cell(item)) if _is_cell(item) else item
                    self._add_readout(str(name), readout)
            case _ if isinstance(value, Mapping) or hasattr(value, "iloc"):
                outputs.tables.append(convert_to_columns(value))
            case list() | tuple() if not _is_numeric(value):
                for item in value:
                    self.add_value(item)
            case _ if is_array(value) and np.ndim(value) > 1:
                self.figures.append(Figure(value))
            case _ if " at 0x" in str(value) or callable(value):
                kind = getattr(value, "__name__", type(value).__name__)
                raise TypeError(f"A demo cannot show {kind}. Return marks, an array, or text.")
            case _:
                outputs.printed += f"{value}\n"

    def _add_readout(self, name: str, readout: Readout | Grid) -> None:
        name = re.sub(r"\W+", "_", name).strip("_") or "value"
        while name in self.outputs.readouts:
            name += "_"
        self.outputs.readouts[name] = readout


def _is_cell(value: object) -> bool:
    return value is None or isinstance(value, str | Number | np.generic)


def _is_numeric(value: object) -> bool:
    """Whether it is a number, or a nested list of numbers."""
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, Number)
