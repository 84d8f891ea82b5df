"""A scene is a demo at one step: its values, its frame and its visible parts."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from lecturepages.model.demos import Chart, VegaJson
from lecturepages.support.diagnostics import SourceLocation
from pycore._messages import EncodedFrame


class Assignments(NamedTuple):
    """The settings of a `{step}` or a `{set}`, in order."""

    items: tuple[tuple[str, str | None], ...]
    """Each control's name and text. A button has the text None."""
    location: SourceLocation


class Part(NamedTuple):
    """Something that `:show:` can name."""

    kind: str
    """One of "charts", "readouts", "controls" and "sentence"."""
    name: str = ""
    layer: str = ""


class Scene(NamedTuple):
    values: dict[str, str]
    frame: EncodedFrame
    parts: frozenset[Part]
    hidden_parts: frozenset[Part]
    pictures: dict[str, str]
    """The SVG of each visible chart of a step, without its hidden layers."""

    def get_names(self, kind: str) -> set[str]:
        return {part.name for part in self.parts if part.kind == kind}

    def get_visible_charts(self, charts: dict[str, Chart]) -> dict[str, Chart]:
        names = self.get_names("charts") - set(self.frame["hidden"])
        sources = self.frame.get("charts", {})  # A frame may bring its own charts.
        return {
            name: chart | json.loads(sources.get(name, "{}"))
            for name, chart in charts.items()
            if name in names
        }

    def list_hidden_marks(self, name: str, chart: Chart) -> list[str]:
        """The names of the Vega marks in the hidden layers of the chart `name`."""
        layers = iter_layers(chart)
        return [mark for table, mark in layers if Part("charts", name, table) in self.hidden_parts]


def iter_layers(chart: Chart) -> Iterator[tuple[str, str]]:
    """Each table that `chart` draws, with the name of a Vega mark that draws it."""
    sources = {data["name"]: data.get("source") for data in chart["spec"].get("data", [])}

    def iter_marks(group: VegaJson) -> Iterator[tuple[str, str]]:
        for mark in group.get("marks", []):
            source = mark.get("from", {})
            table = source.get("facet", source).get("data")
            while isinstance(table, str) and table not in chart["tables"]:
                table = sources.get(table)
            if isinstance(table, str) and "name" in mark:
                yield table, mark["name"]
            else:
                yield from iter_marks(mark)

    return iter_marks(chart["spec"])
