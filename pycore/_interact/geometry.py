"""SVG paths in pixels, for the shapes that Vega-Lite has no mark for."""

import numpy as np

from pycore.plot._arrays import Array

_ARROWHEAD_LENGTH = 8


def format_polylines(points: Array) -> str:
    """`points` has shape (n_polylines, n_points, 2)."""
    template = "M" + "%.2f,%.2f " * points.shape[1]
    return str((template * len(points)) % tuple(points.ravel().tolist()))


def clip_segments(starts: Array, ends: Array, low: float, high: float) -> Array:
    """The part of each segment in the square from `low` to `high`, of shape (n, 2, 2)."""
    is_defined = ~np.isnan(starts + ends).any(axis=1)
    segments = np.stack([starts, ends], axis=1)[is_defined]
    for axis in (0, 1):
        for bound, sign in ((low, -1), (high, 1)):
            is_beyond = sign * (segments[:, :, axis] - bound) > 0
            is_kept = ~is_beyond.all(axis=1)
            segments, is_beyond = segments[is_kept], is_beyond[is_kept]
            rows, outer = np.nonzero(is_beyond)
            # Measured from the inner end, as the outer one may be too large for any precision.
            inner_points = segments[rows, 1 - outer]
            steps = segments[rows, outer] - inner_points
            fractions = (bound - inner_points[:, axis]) / steps[:, axis]
            segments[rows, outer] = inner_points + fractions[:, None] * steps
            segments[rows, outer, axis] = bound
    return segments


def create_arrowheads(tails: Array, tips: Array) -> Array:
    """Two strokes at each tip, of shape (n, 3, 2). A short arrow has a small head."""
    shafts = tails - tips
    lengths = np.hypot(*shafts.T)[:, None]
    back = shafts * np.minimum(0.4, _ARROWHEAD_LENGTH / np.maximum(lengths, 1e-9))
    side = back[:, ::-1] * [0.4, -0.4]
    return np.stack([tips + back + side, tips, tips + back - side], axis=1)


def select_extremes(values: Array, bucket_count: int) -> Array:
    """The indices of the ends, and of the lowest and highest value in each of equal buckets."""
    size = -(-len(values) // bucket_count)
    buckets = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    starts = np.arange(len(buckets)) * size
    is_selected = np.zeros(buckets.size, dtype=bool)
    for indices in (0, len(values) - 1, starts + buckets.argmin(1), starts + buckets.argmax(1)):
        is_selected[indices] = True
    return np.flatnonzero(is_selected[: len(values)])
