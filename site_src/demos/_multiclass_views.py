"""Tables and charts for the `multiclass` demo: the decision map, and one panel per model."""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from demos._boundaries import PLANE as COARSE_PLANE
from demos._boundaries import trace_boundary
from demos._multiclass_outcomes import CLASSES, Model, Outcome
from demos._plane import X_DOMAIN, XY, Y_DOMAIN, build_point_table, create_plane_plot
from numpy.typing import NDArray

from pycore import LDA
from pycore.contours import Plane
from pycore.demo import Table, stack
from pycore.gaussian import Floats, ellipse
from pycore.multiclass import OneVsAll, OneVsOne

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

PLANE = Plane(
    X_DOMAIN, Y_DOMAIN, size=64
)  # A higher resolution than `COARSE_PLANE`, for sharp corners.
# The lower left corner of each model's panel, and of a fourth that shows the three together.
PANEL_X, PANEL_Y = np.array([0.02, 1.02, 0.02, 1.02]), np.array([1, 1, 0, 0])
PANEL_WIDTH, PANEL_HEIGHT = 0.96, 0.78


def build_map_tables(outcomes: list[Outcome], centres: tuple[XY, ...]) -> dict[str, Table]:
    """Return each outcome's region, and labels for ambiguous regions over 0.8% of the map.

    The margins of `outcomes` must be evaluated at `PLANE.points`.
    """
    ambiguous = outcomes[len(CLASSES) :]
    labelled = [outcome for outcome in ambiguous if (outcome.margin > 0).mean() > 0.008]
    x, y = np.reshape([find_label_position(outcome, centres) for outcome in labelled], (-1, 2)).T
    return {
        "regions": {
            "shape": PLANE.regions(np.array([outcome.margin for outcome in outcomes]).T)["shape"],
            "tone": [outcome.tone for outcome in outcomes],
            "opacity": [0.13] * len(CLASSES) + [0.33] * len(ambiguous),
        },
        "disputes": {"x": x, "y": y, "label": [outcome.label for outcome in labelled]},
    }


def find_label_position(outcome: Outcome, centres: tuple[XY, ...]) -> Floats:
    """Return the point nearest the region's centroid, avoiding handles and the chart's edge."""
    region_points = PLANE.points[outcome.margin > 0]
    is_near_handle = (
        np.linalg.norm(region_points[:, None] - np.array(centres), axis=2).min(axis=1) < 1.4
    )
    distances = (
        np.linalg.norm(region_points - region_points.mean(axis=0), axis=1) + 10 * is_near_handle
    )
    return np.asarray(region_points[distances.argmin()].clip((-3.8, -3.6), (3.8, 3.6)))


def get_model_titles(model: Model) -> list[str]:
    if isinstance(model, OneVsOne):
        return [f"{first} or {second}?" for first, second in combinations(CLASSES, 2)]
    return [
        f"{name} or not?" if isinstance(model, OneVsAll) else f"Gaussian {name}" for name in CLASSES
    ]


def scale_to_panel(index: int, table: Table) -> Table:
    """Map `table` from plane coordinates to panel `index` of a 2 × 2 grid, in reading order."""
    x = PANEL_X[index] + np.interp(table["x"], X_DOMAIN, (0, PANEL_WIDTH))
    y = PANEL_Y[index] + np.interp(table["y"], Y_DOMAIN, (0, PANEL_HEIGHT))
    return {**table, "x": x, "y": y, "panel": index}


def build_panel_labels(position: XY, label: str) -> Table:
    point = {"x": position[0], "y": position[1], "label": label}
    return stack(*(scale_to_panel(index, point) for index in range(len(PANEL_X))))


def build_model_tables(model: Model, cases: Floats, labels: NDArray[np.str_]) -> dict[str, Table]:
    """Return each model's training cases, and its fitted boundary or covariance ellipse."""
    tones = np.array([CLASSES[label] for label in labels])
    training_tables, fit_tables = [], []
    for i, names in enumerate(combinations(CLASSES, 2 if isinstance(model, OneVsOne) else 1)):
        is_member = np.array([label in names for label in labels])
        if isinstance(model, OneVsAll):
            training_tables.append(build_point_table(cases, np.where(is_member, tones, "grey")))
        else:
            training_tables.append(build_point_table(cases[is_member], tones[is_member]))
        if isinstance(model, LDA):
            fit_tables.append(
                build_point_table(ellipse(model.means_[i], model.covariance_, radius=2), "ink")
            )
        else:
            fit_tables.append(trace_boundary(model.models_[i].log_odds(COARSE_PLANE.points)))
    fit_tables = [{"x": line["x"], "y": line["y"], "model": i} for i, line in enumerate(fit_tables)]
    all_cases = build_point_table(cases, tones)
    return {
        "cases": all_cases,
        "lines": {"x": [], "y": [], "model": []} if isinstance(model, LDA) else stack(*fit_tables),
        "frames": {
            "x": PANEL_X,
            "x2": PANEL_X + PANEL_WIDTH,
            "y": PANEL_Y,
            "y2": PANEL_Y + PANEL_HEIGHT,
        },
        "seen": stack(*map(scale_to_panel, range(4), [*training_tables, all_cases], strict=True)),
        "learned": stack(
            *(
                {**scale_to_panel(panel, line), "path": f"{panel} {i}"}
                for i, line in enumerate(fit_tables)
                for panel in (i, 3)
            )
        ),
        "tasks": {
            "x": PANEL_X + PANEL_WIDTH / 2,
            "y": PANEL_Y + 0.89,
            "label": [*get_model_titles(model), "All three"],
        },
    }


def create_charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    plane = create_plane_plot("The answer at each place")
    panels = Plot(
        "What each model sees and learns", Axis("", (0, 2)), Axis("", (0, 2)), plane.height
    )
    return {
        "map": plane.of(
            plane.regions("regions", "tone", opacity="opacity"),
            plane.line("lines", "grey", by="model", strokeWidth=1),
            plane.points("cases", "tone", size=20, opacity=0.7),
            plane.labels("disputes", fontWeight="bold"),
        ),
        "models": panels.of(
            panels.boxes("frames", "panel", opacity=1),
            panels.points("seen", "tone", size=14, opacity=0.7),
            panels.line("learned", by="path", strokeWidth=1.5),
            panels.labels("tasks", fontWeight="bold"),
            panels.labels("case", fontWeight="bold", fontSize=15),
        ),
    }
