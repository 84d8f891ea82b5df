"""The paths along which the `roc` demo's threshold is dragged, with its value at each position."""

from functools import lru_cache

import numpy as np

from pycore.binormal import Binormal
from pycore.costs import posterior_of
from pycore.demo import Table
from pycore.gaussian import Floats

THRESHOLDS = np.arange(101) / 100
MIN_TAIL = 1e-5  # A table keeps six significant figures.


@lru_cache(maxsize=4)
def build_tracks(model: Binormal, on_class2: bool, x_limit: float) -> tuple[Table, Table]:
    """Return the track of a decision boundary, and that of the operating point."""

    def compute_scores(x: Floats) -> Floats:
        return np.asarray(posterior_of(-model.log_odds(x) if on_class2 else model.log_odds(x)))

    x = np.linspace(-x_limit, x_limit, 201)
    boundary_values = round_posteriors(compute_scores(x))

    # The track only locates the pointer, so a sum over a grid is precise enough for its rates.
    values = np.array(sorted({*THRESHOLDS, *boundary_values}))
    z = np.linspace(-4, 4, 321)
    weights = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum()
    rates = []
    for normal in (model.negative, model.positive):
        share_above = (compute_scores(normal.mean + normal.sd * z) > values[:, None]) @ weights
        rates.append((1 - share_above if on_class2 else share_above).round(4))
    return {"x": x, "value": boundary_values}, {"x": rates[0], "y": rates[1], "value": values}


def round_posteriors(posteriors: Floats) -> Floats:
    """Round to two decimals, or near 0 and 1 to the first digit that differs from them."""
    posteriors = posteriors.clip(MIN_TAIL, 1 - MIN_TAIL)
    tails = np.minimum(posteriors, 1 - posteriors)
    scales = 10 ** np.maximum(2, np.ceil(-np.log10(tails) - 1e-6))
    return np.asarray(np.round(posteriors * scales) / scales)
