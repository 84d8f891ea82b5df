"""The square plot of one rate against another, shared by every ROC plane of the course."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart, Plot

RATE_DOMAIN = (-0.05, 1.05)
PLANE_SIDE = 220  # Less than a chart's usual width, so that two planes fit a phone.


def create_rate_plot(title: str, x_title: str, y_title: str) -> Plot:
    """Return a square plot whose axes run from 0 to 1, with room for `Plot.key` above it."""
    from lecturepages.charts import Axis, Plot

    ticks = [0, 0.25, 0.5, 0.75, 1]
    x, y = (Axis(axis_title, RATE_DOMAIN, ticks, "~g") for axis_title in (x_title, y_title))
    return Plot(title, x, y, top=24).make_square()


def resize_plane(chart: AnyChart) -> AnyChart:
    """Return a chart of `create_rate_plot` at the size that every ROC plane has."""
    return chart.properties(width=PLANE_SIDE, height=PLANE_SIDE)
