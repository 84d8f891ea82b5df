"""The AUC as a game of pairs

Pick one orange case and one blue case at random. The pair is in the right order if orange has the
higher score. Each pair is also a dot in the ROC plane, and it lands under the curve exactly when it
is in the right order. Draw more pairs: their share settles on the area.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from demos._rate_plane import PLANE_SIDE, create_rate_plot

from pycore.binormal import Binormal, Normal
from pycore.demo import Drag, Frame, IntSlider, Readout, Seed, Slider, State, stack
from pycore.gaussian import Floats
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

MAX_PAIRS, VISIBLE_PAIRS, SCORE_LIMIT = 10_000, 10, 5
MAX_DOTS = 400


class Settings(State):
    pairs = IntSlider("Pairs drawn", 1, MAX_PAIRS, 10, log=True, sweep=True)
    gap = Slider(
        "Gap between classes", 0, 4, 1.2, step=0.1, drag=Drag("scores", "peak", along="track")
    )
    draw = Seed("New pairs", 6)


@lru_cache(maxsize=2)
def sample_noise(seed: int) -> Floats:
    return np.random.default_rng(seed).standard_normal((MAX_PAIRS, 2))


def frame(s: Settings) -> Frame:
    model = Binormal(Normal(s.gap / 2, 1), Normal(-s.gap / 2, 1), prior=0.5)
    orange, blue = (sample_noise(s.draw)[: s.pairs] + np.array([s.gap, -s.gap]) / 2).T
    is_concordant = orange > blue
    hits = is_concordant.cumsum()
    concordance, auc = hits[-1] / s.pairs, model.auc()
    fpr, tpr = model.curve()
    # A pair's dot has the share of each class that outscores the pair's own case of that class.
    dots = {
        "x": np.round(1 - model.negative.cdf(blue[:MAX_DOTS]), 3),
        "y": np.round(1 - model.positive.cdf(orange[:MAX_DOTS]), 3),
        "tone": np.where(is_concordant[:MAX_DOTS], "purple", "red"),
        "linked": np.where(is_concordant[:MAX_DOTS], "right", "wrong"),
    }
    scores, gaps = np.linspace(-SCORE_LIMIT, SCORE_LIMIT, 81), np.arange(41) / 10

    # Subsample the running mean at up to 100 log-spaced pair counts.
    pair_counts = np.array(sorted({round(n) for n in np.geomspace(1, s.pairs, 100)}))
    orange, blue, is_concordant = (
        values[-VISIBLE_PAIRS:] for values in (orange, blue, is_concordant)
    )
    orange = orange.clip(-SCORE_LIMIT, SCORE_LIMIT)
    blue = blue.clip(-SCORE_LIMIT, SCORE_LIMIT)
    rows, verdicts = np.arange(len(is_concordant)), np.where(is_concordant, "right", "wrong")
    return Frame(
        f"Orange has the higher score in {hits[-1]:,} of {s.pairs:,} "
        f"{'pairs' if s.pairs > 1 else 'pair'}, a share of {decimal(concordance)}. "
        f"The area under the ROC curve is {decimal(auc)}.",
        {
            "links": {"x": orange, "x2": blue, "y": rows, "y2": rows, "linked": verdicts},
            "cases": stack(
                {"x": orange, "y": rows, "tone": "orange", "linked": verdicts},
                {"x": blue, "y": rows, "tone": "blue", "linked": verdicts},
            ),
            "verdicts": {
                "x": SCORE_LIMIT + 1.5,
                "y": rows,
                "label": verdicts,
                "tone": np.where(is_concordant, "purple", "red"),
            },
            "running": {"x": pair_counts, "y": hits[pair_counts - 1] / pair_counts},
            "now": {"x": s.pairs, "y": concordance},
            "auc": {"x": MAX_PAIRS, "y": auc, "label": "AUC"},
            "curve": {"x": fpr, "y": tpr},
            "dots": dots,
            "densities": stack(
                {"x": scores, "y": model.positive.density(scores), "tone": "orange"},
                {"x": scores, "y": model.negative.density(scores), "tone": "blue"},
            ),
            "peak": {"x": s.gap / 2, "y": model.positive.density(s.gap / 2)},
            "track": {"x": gaps / 2, "value": gaps},
        },
        {
            "share": Readout(
                "Right order", decimal(concordance), f"{hits[-1]:,} of {s.pairs:,}", linked="right"
            ),
            "area": Readout("AUC", decimal(auc), "area under the curve", "purple"),
            "best": Readout("Best accuracy", percent(model.accuracy(0), 1), "with equal priors"),
        },
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    score_axis = Axis("score", (-SCORE_LIMIT - 0.2, SCORE_LIMIT + 1.6), [-4, -2, 0, 2, 4], "d")
    row_axis = Axis("", (VISIBLE_PAIRS - 0.4, -0.6))
    pairs = Plot("The latest pairs: ● orange, ■ blue", score_axis, row_axis)
    roc = create_rate_plot("Each pair as a dot", "1 − accuracy on blue", "accuracy on orange")
    plane_width = PLANE_SIDE + roc.padding["left"] + roc.padding["right"]
    pairs_width = plane_width - pairs.padding["left"] - pairs.padding["right"]
    scores = Plot("The scores of both classes", score_axis, Axis("", (0, 0.46)), height=180)
    count_axis = Axis("pairs drawn", (1, MAX_PAIRS), [1, 10, 100, 1000, MAX_PAIRS], "~s", log=True)
    running = Plot("Share in the right order", count_axis, Axis("share", (-0.03, 1.03)), height=180)
    return {
        "pairs": pairs.of(
            pairs.segments("links", "grey"),
            pairs.points("cases", "tone", size=60),
            pairs.labels("verdicts", "tone", align="right"),
        ).properties(width=pairs_width, height=PLANE_SIDE),
        "roc": roc.of(
            roc.area("curve", "purple", opacity=0.14),
            roc.line("curve", "ink"),
            roc.points("dots", "tone", size=26),
        ).properties(width=PLANE_SIDE, height=PLANE_SIDE),
        "scores": scores.of(scores.area("densities", "tone"), scores.line("densities", "tone")),
        "running": running.of(
            running.horizontals("auc", "purple", strokeDash=[4, 3]),
            running.labels("auc", "purple", align="right", dy=14),
            running.line("running"),
            running.points("now", size=70, clip=False),
        ),
    }
