"""Two ways to score a boundary

Move the boundary a little. The error rate stays flat until the boundary passes a patient, and
then it jumps. The log loss changes with every move, so it always shows which way is downhill.
The two are not lowest in the same place.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np
from demos._dot_plot import build_case_tables, create_dot_marks

from pycore.costs import posterior_of
from pycore.demo import Drag, Frame, Readout, Slider, State, action
from pycore.gaussian import Floats
from pycore.metrics import log_loss
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

X = np.array([0.55, 1.45, 2.55, 3.25, 4.05, 4.85, 5.65, 7.75, 8.65, 9.45])
ILL = np.array([0, 0, 0, 0, 1, 1, 1, 0, 1, 1])
BOUNDARIES = np.arange(101) / 10
Y_LIMIT = 1.5  # Upper limit of the "scores" chart.


class Settings(State):
    boundary = Slider(
        "Boundary", 0, 10, 7, step=0.2, drag=[Drag("model", "boundary"), Drag("scores", "boundary")]
    )
    steepness = Slider("Steepness", 0.2, 2, 0.8, step=0.1)

    @action("Fewest errors", group="Go to")
    def fewest_errors(self) -> Self:
        midpoints = ((X[:-1] + X[1:]) / 2).round(2).tolist()
        return self.replace(boundary=min(midpoints, key=compute_error_rate))

    @action("Least log loss", group="Go to")
    def least_loss(self) -> Self:
        return self.replace(
            boundary=float(BOUNDARIES[np.argmin(compute_loss_curve(self.steepness))])
        )


def predict_probability(x: Floats, boundary: float, steepness: float) -> Floats:
    """Return P(ill | x) under the logistic model."""
    return posterior_of(steepness * (x - boundary))


def get_correct_mask(boundary: float) -> list[bool]:
    """Return whether each patient is classified correctly by the rule x > `boundary`."""
    return [bool(ill == (x > boundary)) for x, ill in zip(X.tolist(), ILL.tolist(), strict=True)]


def compute_error_rate(boundary: float) -> float:
    return get_correct_mask(boundary).count(False) / len(X)


def compute_loss(boundary: float, steepness: float) -> float:
    return log_loss(ILL, predict_probability(X, boundary, steepness))


@lru_cache(maxsize=20)
def compute_loss_curve(steepness: float) -> list[float]:
    return [compute_loss(boundary, steepness) for boundary in BOUNDARIES]


def frame(s: Settings) -> Frame:
    is_correct, error_rate = get_correct_mask(s.boundary), compute_error_rate(s.boundary)
    loss = compute_loss(s.boundary, s.steepness)
    curve = compute_loss_curve(s.steepness)
    best_boundary = BOUNDARIES[np.argmin(curve)]
    descent_text = (
        f"falls if the boundary moves {'left' if s.boundary > best_boundary else 'right'}"
    )
    tones, edges = np.where(ILL, "orange", "blue"), [0, *X.tolist(), 10]
    probabilities = predict_probability(X, s.boundary, s.steepness)
    return Frame(
        f"The boundary at x = {s.boundary:g} gets {is_correct.count(False)} "
        f"of the {len(X)} patients wrong. "
        f"The log loss {'is at its lowest' if loss <= min(curve) else descent_text}"
        f"{', and is above the top of the chart' if loss > Y_LIMIT else ''}.",
        build_case_tables({"x": X, "y": ILL, "tone": tones}, is_correct)
        | {
            "model": {
                "x": BOUNDARIES,
                "y": predict_probability(BOUNDARIES, s.boundary, s.steepness),
            },
            "gaps": {"x": X, "x2": X, "y": ILL, "y2": probabilities, "tone": tones},
            "boundary": {"x": s.boundary},
            "errors": {"x": edges, "y": [compute_error_rate(edge) for edge in edges]},
            "error_point": {"x": s.boundary, "y": error_rate},
            "losses": {"x": BOUNDARIES, "y": curve},
            "loss_point": {"x": s.boundary, "y": loss},
        },
        {
            "error_rate": Readout(
                "Error rate", percent(error_rate), "quality metric", "green", linked="wrong"
            ),
            "log_loss": Readout("Log loss", decimal(loss), "training cost", "purple"),
        },
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    probability_axis = Axis("probability of ill", (-0.12, 1.12), [0, 0.5, 1])
    model = Plot("Ten patients", Axis("test result x", (0, 10)), probability_axis, 200, top=24)
    score_axis = Axis("lower is better", (0, Y_LIMIT), [0, 0.5, 1, Y_LIMIT])
    scores = Plot("The score of every boundary", Axis("boundary", (0, 10)), score_axis, 200, top=24)
    return {
        "model": model.of(
            model.verticals("boundary"),
            model.segments("gaps", "tone", strokeWidth=2, opacity=0.6),
            model.line("model", "purple"),
            *create_dot_marks(model, size=130),
            model.key("cases", "● ill", "orange"),
            model.key("cases", "■ healthy", "blue", start=0.2),
            model.key("model", "━━ logistic model", "purple", start=0.55),
        ),
        "scores": scores.of(
            scores.verticals("boundary"),
            scores.line("errors", "green", interpolate="step-after"),
            scores.line("losses", "purple"),
            scores.points("error_point", "green", size=120),
            scores.points("loss_point", "purple", size=120),
            scores.key("errors", "▲ error rate", "green"),
            scores.key("losses", "◆ log loss", "purple", start=0.4),
        ),
    }
