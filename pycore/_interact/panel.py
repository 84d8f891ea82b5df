"""One pair of axes with its marks, before it has a size."""

from collections.abc import Sequence

from pycore._interact.axes import Axis, Scale, equalize_scales
from pycore._interact.layout import ChartLayout, get_limits_key, unite_limits, widen_limits
from pycore._interact.series import list_series
from pycore.demo import Point, Points
from pycore.plot._arrays import Limits, get_extent
from pycore.plot.figure import Figure
from pycore.plot.grids import Contour, Image


def get_chart_name(index: int, *variants: str) -> str:
    """Each kind of axes is a chart of its own, as a Vega scale cannot change its type."""
    return "-".join([f"figure{index + 1 if index else ''}", *variants])


class Panel:
    def __init__(self, figure: Figure, index: int, handles: Sequence[Point | Points] = ()) -> None:
        self.figure = figure
        handles = [handle for handle in handles if handle.chart == get_chart_name(index)]
        self.has_handles = bool(handles)
        self.x = Axis("x", figure, unite_limits(*(handle.x for handle in handles)))
        self.y = Axis("y", figure, unite_limits(*(handle.y for handle in handles)))
        if handles and (figure.xlog or figure.ylog):
            raise ValueError(
                f"The control {handles[0].name!r} needs axes that are not logarithmic."
            )
        has_image = any(isinstance(mark, Image) for mark in figure.marks)
        self.is_equal = figure.equal or has_image
        self.has_axes = not has_image or bool(handles or figure.xlabel or figure.ylabel)
        variants = {"xlog": figure.xlog, "ylog": figure.ylog, "image": not self.has_axes}
        self.name = get_chart_name(index, *(name for name, is_used in variants.items() if is_used))
        coloured = [mark for mark in figure.marks if mark.values is not None]
        # Contour lines over other coloured marks are plain, and leave the colour bar to those.
        others = [m for m in coloured if not isinstance(m, Contour) or m.filled]
        self.coloured_marks = others or coloured
        self.colour_label = next((m.label for m in self.coloured_marks if m.label), "")
        self.colour_limits_key = get_limits_key("colour", self.colour_label)
        self.has_colour_bar = any(not isinstance(mark, Image) for mark in self.coloured_marks)
        self.series = list_series(figure.marks, self.coloured_marks)

    def measure_extents(self) -> dict[str, Limits | None]:
        """The range of the data on each axis and on the colour bar."""
        extents = {axis.limits_key: axis.measure_extent() for axis in (self.x, self.y)}
        return extents | {self.colour_limits_key: self._measure_colour_extent()}

    def create_scales(self, layout: ChartLayout) -> tuple[Scale, Scale]:
        x_limits, y_limits = (
            a.find_limits(layout.limits.get(a.limits_key)) for a in (self.x, self.y)
        )
        x, y = Scale(self.x, x_limits, 0, layout.width), Scale(self.y, y_limits, layout.height, 0)
        return equalize_scales(x, y) if self.is_equal else (x, y)

    def find_colour_limits(self, layout: ChartLayout) -> Limits:
        held_limits = layout.limits.get(self.colour_limits_key)
        low, high = widen_limits(unite_limits(held_limits, self._measure_colour_extent()))
        if not self.coloured_marks:
            return low, high
        if self.coloured_marks[0].colormap == "diverging":
            low, high = -max(-low, high), max(-low, high)
        explicit_low, explicit_high = self.coloured_marks[0].value_limits
        if explicit_low is not None:
            low, high = explicit_low, high if high > explicit_low else explicit_low + high - low
        if explicit_high is not None:
            is_ordered = explicit_low is not None or low < explicit_high
            low, high = low if is_ordered else explicit_high - (high - low), explicit_high
        return low, high

    def _measure_colour_extent(self) -> Limits | None:
        return get_extent(*(m.values for m in self.coloured_marks if m.values is not None))
