"""Rewrites a Vega specification for values that have no position: on a log axis, or far away."""

import json
import re
from collections.abc import Iterator
from itertools import count

from lecturepages.model.demos import VegaJson
from lecturepages.theme import colour
from pycore.translation import translate

from .chart_fields import unescape_field

_PATH_MARKS = ("line", "area", "trail")
_MAX_OFFSET = 1e6
"""In pixels. SVG coordinates are 32-bit floats, which lose sub-pixel precision beyond this."""
_MARGIN = 2000
"""In pixels. A coordinate within this distance of the origin may be visible."""
_TABLE_COLUMN = re.compile(r"pluck\(data\('([^']+)'\), '([^']+)'\)")


def omit_nonpositive_values(spec: VegaJson) -> None:
    """Leave values <= 0 out of each log scale and its marks, and show a note while there are any.

    Vega would draw them at the top of the chart, and let them collapse the scale's domain.
    A bar or an area that starts at 0 starts at the lower end of the axis instead.
    """
    _LogScaleRewriter().rewrite_group(spec, frozenset())


def bound_positions(group: VegaJson) -> None:
    """Keep every coordinate within the range of SVG, without changing what is visible."""
    for mark in group.get("marks", []):
        bound_positions(mark)
        encoding = mark.get("encode", {}).get("update", {})
        for channels in (("x", "y"), ("x2", "y2"), ("xc", "yc")):
            positions = {
                channel: f"scale({json.dumps(reference['scale'])}, {_format_datum(reference)})"
                for channel in channels
                if isinstance(reference := encoding.get(channel), dict)
                and reference.keys() == {"scale", "field"}
                and isinstance(reference["field"], str)
            }
            for channel, position in positions.items():
                if mark["type"] in (*_PATH_MARKS, "rule") and len(positions) == 2:
                    signal = _format_bounded_vertex(position, *positions.values())
                else:
                    signal = f"clamp({position}, {-_MAX_OFFSET}, {_MAX_OFFSET})"
                encoding[channel] = {"signal": signal}


def _format_bounded_vertex(position: str, x: str, y: str) -> str:
    """Shrink both offsets beyond `_MARGIN` by one factor, so that a line keeps its direction."""
    distance, near = f"max(abs({x}), abs({y}))", f"clamp({position}, {-_MARGIN}, {_MARGIN})"
    far = f"{near} + ({position} - {near}) / {distance} * {_MAX_OFFSET}"
    return f"{distance} > {_MAX_OFFSET} ? {far} : {position}"


def _format_datum(reference: VegaJson) -> str:
    return f"datum[{json.dumps(unescape_field(reference['field']))}]"


class _LogScaleRewriter:
    def __init__(self) -> None:
        self._dataset_numbers = count()

    def rewrite_group(self, group: VegaJson, log_scales: frozenset[str]) -> None:
        for scale in group.get("scales", []):
            if scale.get("type") == "log" and self._restrict_domain(group, scale):
                log_scales |= {scale["name"]}
        omitted_datasets = []
        for mark in group.get("marks", []):
            if mark["type"] != "group":
                omitted_datasets += self._restrict_mark(group, mark, mark.get("from"), log_scales)
            elif mark.get("name", "").endswith("pathgroup"):  # One line or area for each series.
                source = mark["from"]["facet"]
                omitted_datasets += self._restrict_mark(group, mark["marks"][0], source, log_scales)
            else:
                self.rewrite_group(mark, log_scales)
        if omitted_datasets:
            self._add_note(group, omitted_datasets)

    def _restrict_domain(self, group: VegaJson, scale: VegaJson) -> bool:
        """Return False for a fixed negative domain, which Vega draws correctly."""
        domain = scale["domain"]
        if isinstance(domain, list):
            limits = [limit for limit in domain if isinstance(limit, int | float)]
            if limits and max(limits) < 0:
                return False
            if limits and min(limits) <= 0:
                raise ValueError(f"The span of a log axis must be above 0, not {tuple(domain)}.")
            return True
        if match := _TABLE_COLUMN.search(domain.get("signal", "")):
            domain = scale["domain"] = {"data": match[1], "field": match[2]}
        parts = [
            {"data": domain["data"], "field": part} if isinstance(part, str) else part
            for part in domain.get("fields", [domain])
        ]
        for part in parts:
            if isinstance(part, dict) and "data" in part:
                part["data"] = self._add_dataset(group, part["data"], f"{_format_datum(part)} > 0")
        if "fields" in domain:
            scale["domain"] = {"fields": parts}
        return True

    def _restrict_mark(
        self, group: VegaJson, mark: VegaJson, source: VegaJson | None, log_scales: frozenset[str]
    ) -> list[str]:
        """Return the name of the dataset of omitted rows, if `mark` uses a log scale."""
        encoding = mark.get("encode", {}).get("update", {})
        conditions = list(_rewrite_log_channels(encoding, log_scales))
        if not conditions or not source:
            return []
        is_omitted = " || ".join(conditions)
        omitted_dataset = self._add_dataset(group, source["data"], is_omitted)
        if mark["type"] in _PATH_MARKS:  # A gap, as a filter would join the two neighbours.
            is_defined = encoding.get("defined", {}).get("signal", "true")
            encoding["defined"] = {"signal": f"({is_defined}) && !({is_omitted})"}
        else:
            source["data"] = self._add_dataset(group, source["data"], f"!({is_omitted})")
        return [omitted_dataset]

    def _add_dataset(self, group: VegaJson, source: str | list[str], condition: str) -> str:
        name = f"log_filter_{next(self._dataset_numbers)}"
        transform = [{"type": "filter", "expr": condition}]
        group.setdefault("data", []).append(
            {"name": name, "source": source, "transform": transform}
        )
        return name

    def _add_note(self, group: VegaJson, omitted_datasets: list[str]) -> None:
        dataset = self._add_dataset(group, omitted_datasets, "datum.count > 0")
        group["data"][-1]["transform"].insert(0, {"type": "aggregate"})
        properties = {
            "text": translate("Values ≤ 0 are left out of the log scale"),
            "y": -1,
            "align": "right",
            "fontSize": 11,
            "fill": colour("grey"),
        }
        encoding: VegaJson = {name: {"value": value} for name, value in properties.items()}
        encoding["x"] = {"field": {"group": "width"}}
        group["marks"].append(
            {"type": "text", "from": {"data": dataset}, "encode": {"update": encoding}}
        )


def _rewrite_log_channels(encoding: VegaJson, log_scales: frozenset[str]) -> Iterator[str]:
    """Move the ends of ranges onto the axis, and yield the conditions that omit a row."""
    references = {
        channel: reference
        for channel, reference in encoding.items()
        if isinstance(reference, dict) and reference.get("scale") in log_scales
    }
    conditions = {
        channel: f"isValid({_format_datum(reference)}) && {_format_datum(reference)} <= 0"
        for channel, reference in references.items()
        if isinstance(reference.get("field"), str)
    }
    for ends in (("x", "x2"), ("y", "y2")):
        if not references.keys() >= {*ends}:
            continue
        for channel in ends:
            reference = references[channel]
            value = _format_datum(reference) if channel in conditions else reference.get("value")
            if value is not None:
                scale = json.dumps(reference["scale"])
                start = f"extent(domain({scale}))[0]"
                encoding[channel] = {"signal": f"scale({scale}, {value} > 0 ? {value} : {start})"}
        if end_conditions := [conditions.pop(end) for end in ends if end in conditions]:
            yield " && ".join(end_conditions)
    yield from conditions.values()
