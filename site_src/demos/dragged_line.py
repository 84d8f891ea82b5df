"""One line, two accuracies

Drag A and B to move the line. Each line is one point on the second chart. Try to reach the top
right corner. You cannot: beyond some place, a gain for one class is a loss for the other.
"""

from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from demos._plane import X_DOMAIN, Y_DOMAIN, build_point_table, create_handle, create_plane_plot
from demos._rate_plane import create_rate_plot, resize_plane
from numpy.typing import NDArray

from pycore.demo import Frame, Readout, State, Table, Toggle
from pycore.errors import DataError
from pycore.gaussian import Floats, covariance_2d, sample
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

LINE_GROUP = "Line"
CLASS_SIZE = 20
MIN_ORANGE_ACCURACY = Fraction(7, 10)
ORANGE = sample((-0.9, 0.6), covariance_2d(1.7, 1.4), CLASS_SIZE, seed=(400, 0))
BLUE = sample((0.9, -0.6), covariance_2d(1.7, 1.4), CLASS_SIZE, seed=(400, 1))
CASES, IS_ORANGE = np.vstack([ORANGE, BLUE]), np.arange(2 * CLASS_SIZE) < CLASS_SIZE
CORNERS = np.array(
    [
        (X_DOMAIN[0], Y_DOMAIN[1]),
        (X_DOMAIN[1], Y_DOMAIN[1]),
        (X_DOMAIN[1], Y_DOMAIN[0]),
        (X_DOMAIN[0], Y_DOMAIN[0]),
    ],
    dtype=float,
)


class Settings(State):
    limit = Toggle("Show the best possible")
    a = create_handle("Point A", (-2, -3), chart="cases", mark="A", group=LINE_GROUP)
    b = create_handle("Point B", (-1, 3), chart="cases", mark="B", group=LINE_GROUP)
    swap = Toggle("Swap the two sides", group=LINE_GROUP)

    def compute_scores(self, points: Floats) -> Floats:
        """Return a linear score, > 0 for orange: left of the vector from A to B, unless swapped."""
        normal = np.array([self.a[1] - self.b[1], self.b[0] - self.a[0]])
        return np.asarray((points - self.a) @ (-normal if self.swap else normal))

    def get_correct_mask(self) -> NDArray[np.bool_]:
        """Return a mask of the `CASES` that the line classifies correctly."""
        return np.asarray((self.compute_scores(CASES) > 0) == IS_ORANGE)

    def count_correct(self) -> tuple[int, int]:
        """Return the numbers of correctly classified orange and blue cases."""
        is_correct = self.get_correct_mask()
        return int(is_correct[IS_ORANGE].sum()), int(is_correct[~IS_ORANGE].sum())


def frame(s: Settings) -> Frame:
    if s.a == s.b:
        raise DataError("A and B are in the same place. Move them apart to make a line.")
    is_correct = s.get_correct_mask()
    correct = dict(zip(("orange", "blue"), s.count_correct(), strict=True))
    orange, blue = (Fraction(count, CLASS_SIZE) for count in correct.values())
    tones, perimeter = np.where(IS_ORANGE, "orange", "blue"), trace_perimeter(s)
    x, y = perimeter.points[perimeter.scores == 0].T
    verdict = "meets" if orange >= MIN_ORANGE_ACCURACY else "is below"
    return Frame(
        f"The line is right for {correct['orange']} of {CLASS_SIZE} orange cases "
        f"and {correct['blue']} of {CLASS_SIZE} blue cases. "
        f"Orange {verdict} the minimum of {percent(MIN_ORANGE_ACCURACY)}.",
        {
            "sides": {
                "shape": [
                    format_svg_path(perimeter.points[perimeter.scores <= 0]),
                    format_svg_path(perimeter.points[perimeter.scores >= 0]),
                ],
                "tone": ["blue", "orange"],
            },
            "line": {"x": x, "y": y},
            "right": build_point_table(CASES[is_correct], tones[is_correct]),
            "wrong": build_point_table(CASES[~is_correct], tones[~is_correct]),
            "point": {"x": blue, "y": orange},
            "limit": build_pareto_table() if s.limit else {"x": [], "y": []},
            "allowed": {"x": 0, "x2": 1, "y": MIN_ORANGE_ACCURACY, "y2": 1},
            "floor": {
                "x": 0.02,
                "y": MIN_ORANGE_ACCURACY,
                "label": f"at least {percent(MIN_ORANGE_ACCURACY)} on orange",
            },
            "perfect": {"x": 1, "y": 1},
        },
        {
            "on_orange": Readout(
                "On orange", percent(orange), f"{correct['orange']} of {CLASS_SIZE}", "orange"
            ),
            "on_blue": Readout(
                "On blue", percent(blue), f"{correct['blue']} of {CLASS_SIZE}", "blue"
            ),
            "overall": Readout(
                "Accuracy",
                percent(is_correct.mean(), 1),
                f"{sum(correct.values())} of {2 * CLASS_SIZE}",
            ),
        },
    )


class Perimeter(NamedTuple):
    points: Floats
    scores: Floats


def trace_perimeter(s: Settings) -> Perimeter:
    """Return the chart's corners in order, with the line's edge intersections inserted."""
    corners = list(zip(CORNERS, s.compute_scores(CORNERS), strict=True))
    vertices = []
    for (corner, score), (next_corner, next_score) in pairwise([*corners, corners[0]]):
        vertices.append((corner, score))
        if score * next_score < 0:
            vertices.append((corner + (next_corner - corner) * score / (score - next_score), 0))
    return Perimeter(*map(np.array, zip(*vertices, strict=True)))


def format_svg_path(polygon: Floats) -> str:
    """Return an SVG path for `Plot.regions`, from (0, 0) at top left to (1, 1) at bottom right."""
    normalized = (polygon - CORNERS[0]) / (CORNERS[2] - CORNERS[0])
    return "M" + " ".join(f"{x:.3f},{y:.3f}" for x, y in normalized) + "Z"


@cache
def compute_pareto_front() -> list[int]:
    """Return the maximum correct blue count of any line, for each minimum orange count.

    Element i is for at least i + 1 correct orange cases.
    """
    # Rotational sweep: the counts change only at the angle of an orange-blue pair of cases,
    # so one direction between each two consecutive critical angles is sufficient.
    dx, dy = (ORANGE[:, None] - BLUE).reshape(-1, 2).T
    critical_angles = np.sort(np.append(np.arctan2(dx, -dy), np.arctan2(-dx, dy)))
    angles = critical_angles + np.diff(critical_angles, append=critical_angles[0] + 2 * np.pi) / 2
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    orange, blue = np.sort(normals @ ORANGE.T)[:, ::-1], normals @ BLUE.T
    return list((blue[:, None, :] < orange[:, :, None]).sum(axis=2).max(axis=0).tolist())


def build_pareto_table() -> Table:
    """Return the Pareto front as a step function of the two per-class accuracies."""
    steps = np.repeat(np.arange(CLASS_SIZE + 1), 2)[1:] / CLASS_SIZE
    return {"x": np.append(np.repeat(compute_pareto_front(), 2), 0) / CLASS_SIZE, "y": steps}


def charts() -> dict[str, AnyChart]:
    cases = create_plane_plot("The cases (mistakes are ringed)", top=24)
    accuracies = create_rate_plot(
        "Both accuracies as one point", "accuracy on blue", "accuracy on orange"
    )
    return {
        "cases": cases.of(
            cases.regions("sides", "tone", opacity=0.1),
            cases.points("wrong", shape="circle", filled=False, size=190, strokeWidth=1),
            cases.points("right", "tone"),
            cases.points("wrong", "tone"),
            cases.line("line", strokeWidth=2.5),
        ),
        "both": resize_plane(
            accuracies.of(
                accuracies.boxes("allowed", "orange", opacity=0.1),
                accuracies.labels("floor", "orange", align="left", dy=-8),
                accuracies.line("limit", "purple"),
                accuracies.key("limit", "━━ best possible", "purple"),
                accuracies.points("perfect", "green", size=80),
                accuracies.key("perfect", "▲ perfect", "green", start=0.76),
                accuracies.points("point", size=130),
            )
        ),
    }
