"""Short ways to write a demo's Altair charts. Import this inside `charts()`.

Every mark draws one table of the frame, and is an ordinary Altair chart that can be refined.
A `tone` is a colour of the theme, or the name of a column that holds one for each row.
Other keywords are Vega-Lite mark properties, such as `opacity`, `size` or `strokeDash`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt

from lecturepages.model.demos import VegaJson
from lecturepages.theme import DASHES, SHAPES, TONES, colour

AnyChart = alt.Chart | alt.LayerChart
WIDTH = 340
"""Charts are drawn at a phone's width and scaled up, so their text stays readable."""
REGION_STYLE = "region"
# The left padding has no room for the labels of a diverging series, such as 20,000,000.
_COMPACT_LABEL = "abs(datum.value) >= 1e5 ? format(datum.value, '.3~e') : datum.label"


def table(name: str) -> alt.Chart:
    """A chart over one table of the frame, for plain Altair."""
    return alt.Chart(alt.NamedData(name))


class Axis(NamedTuple):
    """`span` is (low, high), or the name of a table whose column x or y gives the range.

    Without a span, the axis fits the data of each frame.
    An axis with no title and no ticks is not drawn. `ticks` may map values to labels.
    """

    title: str
    span: tuple[float, float] | str | None = None
    ticks: Sequence[float] | Mapping[float, str] | None = None
    format: str = ""
    log: bool = False

    @property
    def is_drawn(self) -> bool:
        return bool(self.title or self.ticks)

    def create_encoding(self, channel: str) -> VegaJson:
        domain: Any = self.span
        if isinstance(domain, str):
            domain = {"expr": f"extent(pluck(data('{domain}'), '{channel}'))"}
        axis: VegaJson = {"title": self.title or None, "tickCount": 5}
        if self.ticks is not None:
            axis |= {"values": list(self.ticks), "tickCount": 10 * len(self.ticks)}
        if isinstance(self.ticks, Mapping):
            index = f"indexof({list(self.ticks)}, datum.value)"
            axis |= {"labelExpr": f"{list(self.ticks.values())}[{index}]", "grid": False}
        if self.format:
            axis["format"] = self.format
        elif self.ticks is None and not isinstance(self.span, tuple):
            axis["labelExpr"] = _COMPACT_LABEL
        # The padding keeps the outermost marks of a fitted axis from being clipped.
        extent = {"padding": 6} if domain is None else {"domain": domain}
        scale = extent | {"nice": False, "zero": False}
        return {
            "type": "quantitative",
            "scale": scale | {"type": "log" if self.log else "linear"},
            "axis": axis if self.is_drawn else None,
        }


class Plot(NamedTuple):
    """A pair of axes. `left` is the padding for the y axis and `top` for keys, in pixels."""

    title: str
    x: Axis
    y: Axis
    height: int = 240
    left: int = 48
    top: int = 10

    @property
    def padding(self) -> dict[str, int]:
        """The space around the plot area, by side."""
        return {
            "left": self.left if self.y.is_drawn else 10,
            "right": 14,
            "top": self.top,
            "bottom": 40 if self.x.title else 24 if self.x.is_drawn else 10,
        }

    def make_square(self) -> Plot:
        """A copy with the `height` that gives both axes the same length."""
        padding = self.padding
        side = WIDTH - padding["left"] - padding["right"]
        return self._replace(height=side + padding["top"] + padding["bottom"])

    def of(self, *marks: AnyChart) -> alt.LayerChart:
        """The finished chart, with later marks on top."""
        padding = self.padding
        layers = alt.LayerChart(layer=list(marks), title=self.title, padding=padding)
        return layers.properties(
            width=WIDTH - padding["left"] - padding["right"],
            height=self.height - padding["top"] - padding["bottom"],
            autosize="none",
        )

    def line(self, name: str, tone: str = "ink", by: str = "", **style: Any) -> alt.Chart:
        """Joins x, y in the table's order: one line for each tone and each value in column `by`.

        A single tone is solid. A column of tones also gives each a dash, to tell them apart.
        """
        style = {"order": False, "strokeWidth": 2, "strokeJoin": "round"} | style
        has_one_dash = "strokeDash" in style or tone in TONES
        encodings = {} if has_one_dash else _encode_tone("strokeDash", tone, DASHES, [1, 0])
        if by:
            encodings["detail"] = alt.Detail(field=by, type="nominal")
        return self._create_mark(name, "line", tone, ["x", "y"], style).encode(**encodings)

    def area(self, name: str, tone: str = "ink", by: str = "", **style: Any) -> alt.Chart:
        """Fills from x, y down to 0."""
        area = self._create_mark(name, "area", tone, ["x", "y"], {"opacity": 0.18} | style)
        area = area.encode(y2=alt.datum(0))
        return area.encode(detail=alt.Detail(field=by, type="nominal")) if by else area

    def points(self, name: str, tone: str = "ink", **style: Any) -> alt.Chart:
        """A mark at each x, y, with a shape for each tone."""
        encodings = {} if "shape" in style else _encode_tone("shape", tone, SHAPES, "circle")
        style = {"filled": True, "size": 40, "opacity": 0.9} | style
        return self._create_mark(name, "point", tone, ["x", "y"], style).encode(**encodings)

    def labels(self, name: str, tone: str = "ink", **style: Any) -> alt.Chart:
        """Column `label` written at each x, y. Shift it with `dx`, `dy` and `align`."""
        text = self._create_mark(name, "text", tone, ["x", "y"], {"clip": False} | style)
        return text.encode(text="label:N")

    def key(self, name: str, text: str, tone: str = "ink", start: float = 0) -> alt.Chart:
        """Names a table's marks above the axes, where nothing can cross it. It needs `top=24`.

        `start` is the position of the left end of `text`, as a fraction of the x axis.
        """
        one_row = table(name).transform_aggregate(row_count="count()")
        x = alt.expr(f"{start} * width")
        key: alt.Chart = one_row.mark_text(text=text, color=colour(tone), x=x, y=-12, align="left")
        return key

    def boxes(self, name: str, tone: str = "ink", **style: Any) -> alt.Chart:
        """Rectangles from x, y to x2, y2: bars, cells or shaded ranges."""
        return self._create_mark(name, "rect", tone, ["x", "y", "x2", "y2"], style)

    def segments(self, name: str, tone: str = "ink", **style: Any) -> alt.Chart:
        """Straight lines from x, y to x2, y2."""
        return self._create_mark(name, "rule", tone, ["x", "y", "x2", "y2"], style)

    def verticals(self, name: str, tone: str = "ink", **style: Any) -> alt.Chart:
        """A line across the plot at each x."""
        return self._create_mark(name, "rule", tone, ["x"], {"strokeWidth": 1.5} | style)

    def horizontals(self, name: str, tone: str = "ink", **style: Any) -> alt.Chart:
        """A line across the plot at each y."""
        return self._create_mark(name, "rule", tone, ["y"], {"strokeWidth": 1.5} | style)

    def regions(self, name: str, tone: str = "ink", opacity: float | str = 0.15) -> alt.Chart:
        """Fills column `shape`, as `pycore.contours` makes it. `opacity` may name a column."""
        shapes = self._create_mark(name, "text", tone, [], {"style": REGION_STYLE}).encode(
            text="shape:N"
        )
        if isinstance(opacity, str):
            return shapes.encode(opacity=alt.Opacity(f"{opacity}:Q", scale=None))
        return shapes.encode(opacity=alt.value(opacity))

    def _create_mark(
        self, name: str, kind: str, tone: str, columns: list[str], style: VegaJson
    ) -> alt.Chart:
        axes = {
            "x": self.x.create_encoding("x"),
            "y": self.y.create_encoding("y") | {"stack": None},
        }
        positions = {column: {"field": column} | axes.get(column, {}) for column in columns}
        colours = _encode_tone("color", tone, {name: colour(name) for name in TONES}, None)
        # A mark with no position columns still needs these channels to draw the axes.
        positions = positions or {channel: {"datum": 1} | axis for channel, axis in axes.items()}
        mark = alt.MarkDef(kind, **{"clip": True, **style})  # type: ignore[arg-type]
        return alt.Chart(alt.NamedData(name), mark=mark).encode(**positions, **colours)


def _encode_tone(
    channel: str, tone: str, values: Mapping[str, object], default: object
) -> VegaJson:
    if tone in TONES:
        return {channel: {"value": values.get(tone, default)}}
    scale = {"domain": list(TONES), "range": [values.get(name, default) for name in TONES]}
    return {channel: {"field": tone, "type": "nominal", "scale": scale, "legend": None}}
