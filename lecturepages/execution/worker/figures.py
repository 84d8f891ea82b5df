"""Creates the Altair charts that draw an `interact` demo's tables. It runs on CPython only.

A chart has a layer for every kind of mark, so a frame may hold any number of each. Rows name their
series, whose style they look up in another table.
"""

import json
from collections.abc import Mapping
from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

from lecturepages.model.demos import Chart, VegaJson
from lecturepages.theme import TONES, colour
from pycore._interact.layout import LEGEND_ROW_HEIGHT, ChartLayout
from pycore._interact.series import DASHES
from pycore.translation import translate

from .vega import compile_vega_lite

_DATA_TABLES = ("line", "scatter", "bar", "area", "text", "values")
"""These hold the author's numbers, and are listed in the Data dialog."""
_OTHER_TABLES = (
    *("axes", "x_names", "y_names", "series", "legend", "labels"),
    *("image", "colour_bar", "contour", "arrow", "clipped"),
)
_STYLE_COLUMNS = ["label", "colour", "dash", "shape", "width", "opacity"]
_PATH_STYLE = "path"
_HEX_COLOURS = json.dumps({tone: colour(tone) for tone in TONES})
_DASH = f"datum.dash ? {json.dumps(DASHES)}[datum.dash] : null"


def compile_figures(
    layouts: Mapping[str, ChartLayout], tables: Mapping[str, str]
) -> dict[str, Chart]:
    """`tables` are those of the first frame, which omits the empty ones."""
    charts = {}
    for name, layout in layouts.items():
        chart_tables = {
            f"{name}_{table}": tables.get(f"{name}_{table}", "{}")
            for table in (*_DATA_TABLES, *_OTHER_TABLES)
        }
        axes = json.loads(chart_tables[f"{name}_axes"])
        with debug_mode(False):  # Validation is slow, and no author's code shapes these charts.
            lite = _ChartBuilder(name, layout, axes).create_chart().to_dict(validate=False)
        chart = compile_vega_lite(lite, chart_tables, _convert_marks)
        chart["title"] = json.loads(tables.get(f"{name}_title", '{"title": [""]}'))["title"][0]
        chart["drawn"] = [t for kind in _DATA_TABLES if (t := f"{name}_{kind}") in chart["tables"]]
        charts[name] = chart
    return charts


def _expressions(**properties: str) -> dict[str, Any]:
    return {name: alt.ExprRef(expression) for name, expression in properties.items()}


def _format_colour(expression: str) -> str:
    """Pages recolour the hex values of tones for the dark theme."""
    return f"{_HEX_COLOURS}[{expression}] || {expression}"


class _ChartBuilder:
    def __init__(self, name: str, layout: ChartLayout, axes: Mapping[str, Any]) -> None:
        self._name, self._layout, self._axes = name, layout, axes
        self._variants = name.split("-")[1:]

    def create_chart(self) -> alt.LayerChart:
        layout, is_picture = self._layout, "picture" in self._variants
        layers = [layer for kind in layout.layers for layer in self._create_layers(kind)]
        if not is_picture:
            layers += self._create_guides()
        top = 0 if is_picture else 8
        bottom = layout.axis_height + LEGEND_ROW_HEIGHT * layout.legend_row_count
        padding = {"left": layout.left, "right": layout.right, "top": top, "bottom": bottom}
        sizes: dict[str, Any] = {"width": layout.width, "height": layout.height, "padding": padding}
        return alt.LayerChart(layer=layers, autosize="none", **sizes)

    def _create_layers(self, kind: str) -> list[alt.Chart]:
        tone = _format_colour("datum.colour")
        stroke = {"stroke": tone, "strokeWidth": "datum.width", "strokeDash": _DASH}
        match kind:
            case "image":
                return [self._create_image("image", clip=True)]
            case "contour":
                # A band is outlined in its own colour, which closes the seams between bands.
                fill = f"datum.fill ? {_format_colour('datum.fill')} : null"
                width = "datum.fill ? 0.5 : datum.width"
                outline = _format_colour("datum.stroke")
                return [self._create_path("contour", stroke=outline, fill=fill, strokeWidth=width)]
            case "arrow":
                return [self._create_path("arrow", **stroke)]
            case "line":
                style = {"order": False, "strokeJoin": "round", "strokeCap": "round"}
                line = self._create_mark("line", "line", stroke, **style)
                paths = line.encode(detail=["series:N", "path:N"])
                return [paths, self._create_path("clipped", **stroke)]
            case "area":
                area = self._create_mark("area", "area", {"fill": tone}, order=False)
                return [area.encode(y2="y2", detail=["series:N", "path:N"])]
            case "bar":
                edges = {"stroke": colour("paper"), "strokeWidth": 0.3}
                return [
                    self._create_mark("bar", "rect", {"fill": tone}, **edges).encode(
                        x2="x2", y2="y2"
                    )
                ]
            case "scatter":
                symbol = {"fill": f"datum.fill || {tone}", "shape": "datum.shape"}
                symbol["size"] = "datum.size * datum.size"
                style = {"filled": True, "stroke": colour("paper"), "strokeWidth": 0.5}
                return [self._create_mark("scatter", "point", symbol, **style)]
        text = {"fill": tone, "text": "datum.text"}
        x = "scale('x', datum.x)"  # A label near an edge turns inwards.
        text["align"] = f"{x} < 25 ? 'left' : {x} > width - 25 ? 'right' : 'center'"
        text["dy"] = "scale('y', datum.y) < 16 ? 11 : -9"
        return [self._create_mark("text", "text", text)]

    def _create_guides(self) -> list[alt.Chart]:
        """Invisible points that have tooltips, the colour bar, the legend's keys, and all text."""
        # The vertices of a line share one SVG element, so they redraw much faster than points.
        probes = self._create_mark("values", "line", {}, order=False, stroke="transparent")
        tone, is_line = _format_colour("datum.colour"), "datum.key == 'stroke'"
        key = _expressions(
            x="datum.left",
            y="datum.top",
            shape="datum.key",
            size=f"{is_line} ? 340 : 70",
            fill=f"{is_line} ? null : {tone}",
            stroke=f"{is_line} ? {tone} : null",
            strokeWidth="datum.width",
            strokeDash=_DASH,
            opacity="datum.opacity",
        )
        label = _expressions(x="datum.left", y="datum.top", fill=tone)
        label |= _expressions(text="datum.text", align="datum.align", angle="datum.angle")
        return [
            probes.encode(detail=["series:N", "path:N"]),
            self._create_image("colour_bar", clip=False),
            self._select_styled_table("legend").mark_point(strokeCap="round", **key),
            self._select_table("labels").mark_text(fontSize=11.5, limit=296, **label),
        ]

    def _select_table(self, table: str) -> alt.Chart:
        return alt.Chart(alt.NamedData(f"{self._name}_{table}"))

    def _select_styled_table(self, table: str) -> alt.Chart:
        styles = alt.LookupData(alt.NamedData(f"{self._name}_series"), "series", _STYLE_COLUMNS)
        return self._select_table(table).transform_lookup("series", styles)

    def _create_mark(
        self, table: str, kind: Any, expressions: dict[str, str], **style: Any
    ) -> alt.Chart:
        style |= _expressions(
            opacity="datum.opacity", tooltip=self._format_tooltip(), **expressions
        )
        chart = self._select_styled_table(table).properties(
            mark=alt.MarkDef(kind, clip=True, **style)
        )
        return chart.encode(x=self._encode_position("x"), y=self._encode_position("y"))

    def _create_path(self, table: str, **expressions: str) -> alt.Chart:
        style = _expressions(text="datum.path", opacity="datum.opacity", **expressions)
        chart: alt.Chart = self._select_styled_table(table).mark_text(
            style=_PATH_STYLE, clip=True, **style
        )
        return chart

    def _create_image(self, table: str, clip: bool) -> alt.Chart:
        box = _expressions(x="datum.left", y="datum.top", opacity="datum.opacity")
        box |= _expressions(width="datum.right - datum.left", height="datum.bottom - datum.top")
        is_smooth = "picture" in self._variants
        # A raster with more cells than the screen has pixels must be averaged, not sampled.
        smooth = alt.ExprRef("true" if is_smooth else "!!datum.is_dense")
        corner: dict[str, Any] = {"align": "left", "baseline": "top", "smooth": smooth}
        chart: alt.Chart = self._select_table(table).mark_image(
            clip=clip, aspect=False, **corner, **box
        )
        return chart

    def _read_axes(self, column: str) -> str:
        return f"pluck(data('{self._name}_axes'), '{column}')"

    def _encode_position(self, channel: str) -> VegaJson:
        """The frame gives the domain. Handles need a literal one too, and theirs is constant."""
        is_log, names = f"{channel}log" in self._variants, f"data('{self._name}_{channel}_names')"
        scale = {
            "type": "log" if is_log else "linear",
            "domain": self._axes.get(channel, [1, 10]),
            "domainRaw": {
                "expr": f"length(data('{self._name}_axes')) ? {self._read_axes(channel)} : null"
            },
            "nice": False,
            "zero": False,
        }
        magnitude = f"max(abs(domain('{channel}')[0]), abs(domain('{channel}')[1]))"
        magnitude = "datum.value" if is_log else magnitude
        is_plain = f"!datum.value || ({magnitude} >= 1e-3 && {magnitude} < 1e6)"
        number = f"format(datum.value, {is_plain} ? '.12~g' : '.12~e')"
        number = f"datum.label ? {number} : ''"  # A log axis leaves minor ticks unlabelled.
        axis: VegaJson = {
            "title": None,
            "tickCount": 5,
            "tickMinStep": {"expr": f"{self._read_axes(f'{channel}_step')}[0]"},
            "values": {"expr": f"length({names}) ? sequence(length({names})) : null"},
            "labelExpr": f"length({names}) ? pluck({names}, 'name')[datum.value] : {number}",
            "labelLimit": 110,
            "labelFlush": False,
            "labelOverlap": "greedy",
            "labelSeparation": 2,
            "gridOpacity": {"expr": f"length({names}) ? 0 : 1"},
        }
        if channel == "x" and self._layout.label_angle:
            axis["labelAngle"] = self._layout.label_angle
        encoding = {"field": channel, "type": "quantitative", "scale": scale, "stack": None}
        return encoding | {"axis": None if "image" in self._variants else axis}

    def _format_tooltip(self) -> str:
        """One line for the series, and one for each number of the row."""

        def format_line(name: str, column: str) -> str:
            value = f"datum.{column}"
            number = f"format({value}, abs({value}) < 1e15 && {value} % 1 == 0 ? 'd' : '.5~g')"
            return f"(isValid({value}) ? '\\n' + {name} + ': ' + ({value}_name || {number}) : '')"

        lines = [format_line(f"({self._read_axes(f'{c}_label')}[0] || '{c}')", c) for c in "xy"]
        lines += [format_line(json.dumps(translate("value")), "value")]
        lines += [format_line(f"'{column}'", column) for column in ("dx", "dy")]
        return f"trim({' + '.join(['datum.label', *lines])})"


def _convert_marks(spec: VegaJson) -> None:
    """Set what Vega-Lite cannot express."""
    for mark in spec["marks"]:
        encoding = mark.get("encode", {}).get("update", {})
        if _PATH_STYLE in mark.get("style", []):
            kept = {"stroke", "strokeWidth", "strokeDash", "opacity"}
            kept |= {"fill"} if "signal" in encoding.get("fill", {}) else set()
            style = {"strokeJoin": {"value": "round"}, "strokeCap": {"value": "round"}}
            mark["type"] = "path"
            mark["encode"]["update"] = {name: encoding[name] for name in sorted(kept & {*encoding})}
            mark["encode"]["update"] |= style | {"path": encoding["text"]}
        elif mark["type"] == "image":
            # With `url`, Vega would blank the image while it loads the next, at every frame.
            encoding["image"] = {"signal": "{src: datum.url, complete: true}"}
