"""Tables and axes for demos with two predictors, whose charts share one domain."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pycore.demo import Point, Table, stack
from pycore.gaussian import Floats, ellipse

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart, Plot

XY = tuple[float, float]

X_DOMAIN, Y_DOMAIN = (-5, 5), (-4, 4)
TONES = ("orange", "blue", "green")
"""The colour of each class, in order."""


def create_handle(
    label: str, default: XY, *, chart: str, mark: str, tone: str = "", group: str = ""
) -> Point:
    """Return a draggable point control, bounded by the domain."""
    return Point(
        label, default, chart=chart, x=X_DOMAIN, y=Y_DOMAIN, mark=mark, tone=tone, group=group
    )


def build_point_table(points: Floats, tone: ArrayLike) -> Table:
    """Return a table of `points`, shape (n, 2), clipped to the domain.

    `tone` is a single tone, or one per point.
    """
    return {"x": points[:, 0].clip(*X_DOMAIN), "y": points[:, 1].clip(*Y_DOMAIN), "tone": tone}


def build_ellipse_table(
    means: ArrayLike, covariances: ArrayLike, radii: tuple[float, ...] = (1, 2)
) -> Table:
    """Return each class's Gaussian contours, for `Plot.line(name, "tone", by="ring")`.

    `radii` are Mahalanobis distances.
    """
    ellipses = []
    for mean, covariance, tone in zip(np.array(means), np.array(covariances), TONES, strict=False):
        unit_ellipse = ellipse((0, 0), covariance, n=41)
        for radius in radii:
            x, y = (mean + radius * unit_ellipse).round(2).T
            ellipses.append({"x": x, "y": y, "tone": tone, "ring": radius})
    return stack(*ellipses)


def create_plane_plot(title: str, top: int = 10) -> Plot:
    """Return a plot with the same scale on both axes. `top` is that of `Plot`."""
    from lecturepages.charts import Axis, Plot

    ticks = [-4, -2, 0, 2, 4]
    x, y = Axis("predictor x₁", X_DOMAIN, ticks, "d"), Axis("predictor x₂", Y_DOMAIN, ticks, "d")
    return Plot(title, x, y, height=266 + top, left=44, top=top)


def create_halo_labels(plot: Plot, table: str, **style: Any) -> list[AnyChart]:
    """Return bold labels over a background-coloured outline, legible where lines cross them."""
    from lecturepages.theme import colour

    halo = {"stroke": colour("paper"), "strokeWidth": 3}
    return [
        plot.labels(table, fontWeight="bold", **layer_style)
        for layer_style in (style | halo, style)
    ]
