"""Resolves the names in a `:show:` option to the parts of a demo."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lecturepages.model.demos import Chart, Demo
from lecturepages.model.nodes import SourceCode
from lecturepages.model.scenes import Part, iter_layers
from lecturepages.support.diagnostics import BuildError, format_suggestion
from pycore._messages import EncodedFrame

_FIGURE_LAYERS = {kind: kind for kind in ("line", "scatter", "bar", "area", "text", "arrow")} | {
    "clipped": "line",
    "contour": "contour",
    "image": "heatmap",
}
"""The layer of each table of an `interact` figure. Its axes and legend always show."""


def _extract_text(node: str | list[Any]) -> str:
    return node if isinstance(node, str) else "".join(map(_extract_text, node[2]))


def extract_readouts(frame: EncodedFrame) -> dict[str, str | None]:
    """The text of each read-out by name. A `Grid` has None."""

    def iter_readouts(nodes: list[Any]) -> Iterator[tuple[str, str | None]]:
        for tag, attributes, children in (node for node in nodes if isinstance(node, list)):
            if tag == "output":
                yield attributes["name"], "".join(map(_extract_text, children))
            elif "data-readout" in attributes:
                yield attributes["data-readout"], None
            else:
                yield from iter_readouts(children)

    return dict(iter_readouts(json.loads(frame["readouts"])))


class PartIndex:
    """The parts of one demo, under every name that `:show:` accepts."""

    def __init__(self, demo: Demo, frames: Iterable[EncodedFrame]) -> None:
        self._demo_name = demo.name
        self._parts: defaultdict[str, set[Part]] = defaultdict(set)
        self._parts.update(charts=set(), readouts=set(), controls=set())
        self._add_part(Part("sentence"))
        for name, chart in demo.charts.items():
            self._add_chart(name, chart)
        for name in (name for frame in frames for name in extract_readouts(frame)):
            self._add_part(Part("readouts", name), name)
        for member in demo.members:
            self._add_part(Part("controls", member["name"]), member["name"], member["group"])
        self.all_parts = frozenset(self._parts["all"])

    def _add_chart(self, name: str, chart: Chart) -> None:
        # An `interact` demo has variants such as figure-ylog, and tables such as figure_line.
        is_figure = f"{name}_series" in chart["tables"]
        public_name = name.partition("-")[0] if is_figure else name
        self._add_part(Part("charts", name), public_name)
        for table, _ in iter_layers(chart):
            layer = _FIGURE_LAYERS.get(table.removeprefix(f"{name}_")) if is_figure else table
            if layer:
                self._add_part(Part("charts", name, table), public_name, f"{public_name}.{layer}")

    def _add_part(self, part: Part, *names: str) -> None:
        aliases = (alias for name in names if name for alias in (name, f"{part.kind}.{name}"))
        for alias in ("all", part.kind, *aliases):
            self._parts[alias].add(part)

    def select_parts(self, option: SourceCode, previous: frozenset[Part]) -> frozenset[Part]:
        """A list that starts with `+name` or `-name` edits `previous`."""
        items = [
            word
            for item in map(str.strip, re.split("[,，]", option.text))
            for word in ([item] if item.lstrip("+-") in self._parts else item.split())
        ]
        if not items:
            raise BuildError(":show: needs the names of the parts to show.", option.location)
        parts = previous if items[0][0] in "+-" else frozenset()
        for item in items:
            if (name := item.lstrip("+-")) not in self._parts:
                names = ", ".join(sorted(n for n in self._parts if "." not in n))
                hint = format_suggestion(name, self._parts) or f" Its parts are: {names}."
                message = f"The demo {self._demo_name} has no part {name!r}.{hint}"
                raise BuildError(message, option.location)
            parts = parts - self._parts[name] if item[0] == "-" else parts | self._parts[name]
        return parts
