"""Decision boundaries and regions, traced as contours of a score on a 2D grid."""

from math import inf

import numpy as np
from demos._plane import X_DOMAIN, Y_DOMAIN

from pycore.contours import Plane
from pycore.demo import Table
from pycore.gaussian import Floats

PLANE = Plane(X_DOMAIN, Y_DOMAIN, size=40)


def trace_boundary(scores: Floats, threshold: float = 0) -> Table:
    """Return the contour where `scores` equals `threshold`, for `Plot.line(by="path")`.

    `scores` has one value for each of `PLANE.points`.
    """
    contour = PLANE.lines(scores, threshold)
    return {"x": np.round(contour["x"], 3), "y": np.round(contour["y"], 3), "path": contour["path"]}


def trace_regions(scores: Floats, threshold: float = 0) -> Table:
    """Return the regions below (blue) and above (orange) `threshold`, for `Plot.regions`."""
    return {
        "shape": PLANE.bands(scores, [-inf, threshold, inf])["shape"],
        "tone": ["blue", "orange"],
    }
