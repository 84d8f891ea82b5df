"""Compiles an Altair chart to a Vega specification and an SVG. It runs on CPython only."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import altair as alt
import vl_convert
from altair.utils.schemapi import SchemaValidationError

from lecturepages.charts import REGION_STYLE
from lecturepages.model.demos import Chart, VegaJson
from lecturepages.support.diagnostics import format_suggestion
from lecturepages.theme import FONT, colour
from pycore._math_text import format_plain_text

from .chart_fields import escape_fields, unescape_field
from .chart_legends import fit_legends, separate_tone_scales
from .chart_ranges import bound_positions, omit_nonpositive_values

_TEXT = {"labelFontSize": 11.5, "titleFontSize": 12, "titleFontWeight": "normal"} | {
    "labelColor": colour("grey"),
    "titleColor": colour("ink"),
}
_CONFIG: VegaJson = {
    "font": FONT,
    "background": None,
    "aria": False,  # The frame's sentence and the data table speak for the chart.
    "view": {"stroke": None, "continuousWidth": 280, "continuousHeight": 190},
    "axis": _TEXT
    | {"gridColor": colour("line"), "domainColor": colour("grey"), "tickColor": colour("grey")},
    "legend": _TEXT,
    "header": _TEXT,
    "mark": {"color": colour("blue")},
    "text": {"color": colour("ink"), "fontSize": 12},
    "range": {
        "category": [colour(t) for t in ("orange", "blue", "green", "purple", "red", "grey")]
    },
}


def compile_chart(chart: alt.TopLevelMixin, tables: Mapping[str, str]) -> Chart:
    return compile_vega_lite(_convert_to_vega_lite(chart), tables)


def compile_vega_lite(
    lite: VegaJson, tables: Mapping[str, str], adapt: Callable[[VegaJson], None] = lambda spec: None
) -> Chart:
    """`adapt` may modify the Vega specification."""
    title = lite.pop("title") if isinstance(lite.get("title"), str) else ""
    lite = _approximate_formulas(lite)
    chart_config = {key: value for key, value in lite.pop("config", {}).items() if key != "view"}
    lite["config"] = _CONFIG | {
        key: _CONFIG.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in chart_config.items()
    }
    columns = {name: json.loads(table) for name, table in tables.items()}
    used = {*_validate_tables(lite, columns, set(lite.get("datasets", {})))}
    separate_tone_scales(lite)
    spec = vl_convert.vegalite_to_vega(escape_fields(lite, columns))
    for name in re.findall(r"data\('([^']+)'\)", json.dumps(lite)):
        if name in columns and name not in {data["name"] for data in spec["data"]}:
            spec["data"].insert(0, {"name": name})
    for mark in spec.get("marks", []):
        if REGION_STYLE in mark.get("style", []):
            _convert_to_region(mark)
    adapt(spec)
    omit_nonpositive_values(spec)
    bound_positions(spec)
    table_names = [data["name"] for data in spec["data"] if data["name"] in columns]
    fit_legends(spec, _fill_datasets(spec, tables))
    svg = render_svg(spec, tables)
    return {"title": title, "spec": spec, "tables": table_names, "drawn": sorted(used), "svg": svg}


def render_svg(spec: VegaJson, tables: Mapping[str, str]) -> str:
    return vl_convert.vega_to_svg(spec | {"data": _fill_datasets(spec, tables)})


def _fill_datasets(spec: VegaJson, tables: Mapping[str, str]) -> list[VegaJson]:
    return [
        d | {"values": _transpose_columns(json.loads(tables[d["name"]]))}
        if d["name"] in tables
        else d
        for d in spec["data"]
    ]


def _convert_to_vega_lite(chart: alt.TopLevelMixin) -> VegaJson:
    """Altair's own messages for two common mistakes refer to pandas and JSON."""
    try:
        return chart.to_dict()
    except SchemaValidationError as error:
        if "'mark' is a required property" in str(error):
            raise ValueError("A chart has no mark. Add one, such as .mark_point().") from None
        raise
    except ValueError as error:
        if match := re.match("(.*) encoding field is specified without a type", str(error)):
            hint = f"Write '{match[1]}:Q' for numbers, or '{match[1]}:N' for names."
            raise ValueError(f"The column {match[1]!r} needs a type. {hint}") from None
        raise


def _approximate_formulas(node: Any, key: str = "") -> Any:
    """KaTeX cannot typeset the text of an SVG, so titles and labels get Unicode instead."""
    if isinstance(node, dict) and key not in ("datasets", "data"):
        return {name: _approximate_formulas(value, name) for name, value in node.items()}
    if isinstance(node, list):
        return [_approximate_formulas(item, key) for item in node]
    is_text = isinstance(node, str) and key in ("title", "subtitle", "text", "value", "datum")
    return format_plain_text(node) if is_text else node


def _transpose_columns(columns: Mapping[str, list[object]]) -> list[dict[str, object]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _validate_tables(
    node: VegaJson, tables: Mapping[str, Mapping[str, object]], inline: set[str], name: str = ""
) -> Iterator[str]:
    """The tables that a chart draws. Vega would draw nothing for a wrong name, and not say so."""
    if "url" in node.get("data", {}):
        raise ValueError("A chart cannot fetch its data. Read it in frame(), and use table(NAME).")
    if "data" in node:
        name = node["data"].get("name", "") if node["data"].get("name") not in inline else ""
        if name and name not in tables:
            raise ValueError(f"The frame has no table {name!r}.{format_suggestion(name, tables)}")
        yield from [name] if name else []
    if "transform" in node:  # It makes columns of its own.
        name = ""
    for channel in node.get("encoding", {}).values() if name else []:
        for part in channel if isinstance(channel, list) else [channel]:
            if (column := part.get("field")) and not {column, unescape_field(column)} & {
                *tables[name]
            }:
                hint = format_suggestion(column, tables[name])
                raise ValueError(f"The table {name!r} has no column {column!r}.{hint}")
    for key in ("layer", "hconcat", "vconcat", "concat"):
        for child in node.get(key, []):
            yield from _validate_tables(child, tables, inline, name)
    if "spec" in node:
        yield from _validate_tables(node["spec"], tables, inline, name)


def _convert_to_region(mark: VegaJson) -> None:
    """Vega-Lite has no mark for a path, so a text mark is its placeholder until here."""
    encoding = mark["encode"]["update"]
    mark["type"] = "path"
    mark["encode"]["update"] = {
        "path": {"field": "shape"},
        "scaleX": {"signal": "width"},
        "scaleY": {"signal": "height"},
        "fill": encoding["fill"],
        "opacity": encoding["opacity"],
    }
