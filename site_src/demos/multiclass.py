"""Three classes from two-class models

Drag the question mark into a grey or purple region, and read what each model says there. Then
change the scheme, or drag the centres A, B and C. Every model here is an LDA.
"""

from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Self

import numpy as np
from demos import _multiclass_views as views
from demos._multiclass_outcomes import CLASSES, Model, compute_outcomes
from demos._plane import XY, create_handle

from pycore import LDA
from pycore.demo import Cell, Choice, Frame, Grid, Readout, State, Table, Toggle, action
from pycore.gaussian import Floats, covariance_2d, sample
from pycore.multiclass import OneVsAll, OneVsOne
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

COVARIANCES = [covariance_2d(1.2, 0.4), covariance_2d(0.5, 0.5), covariance_2d(0.6, 1.1, -0.75)]
CLASS_SIZE = 20
LABELS = np.repeat(list(CLASSES), CLASS_SIZE)
SCHEMES = {"ova": "one-vs-all", "ovo": "one-vs-one", "direct": "Bayes' rule"}
MOVE_GROUP = "Move"


class Settings(State):
    scheme = Choice("Scheme", SCHEMES)
    settle = Toggle("Force an answer everywhere")

    @action("In a triangle", group=MOVE_GROUP)
    def triangle(self) -> Self:
        return self.replace(a=Settings.a.default, b=Settings.b.default, c=Settings.c.default)

    @action("In a row", group=MOVE_GROUP)
    def row(self) -> Self:
        return self.replace(a=(-3, -1.5), b=(0, 0), c=(3, 1.5))

    case = create_handle("New case", (-4, -3), chart="map", mark="?", group=MOVE_GROUP)
    a = create_handle(
        "Centre of A", (-2.5, -0.8), chart="map", mark="A", tone="orange", group=MOVE_GROUP
    )
    b = create_handle("Centre of B", (0, 2.1), chart="map", mark="B", tone="blue", group=MOVE_GROUP)
    c = create_handle(
        "Centre of C", (2.5, -1.2), chart="map", mark="C", tone="green", group=MOVE_GROUP
    )

    @property
    def centres(self) -> tuple[XY, ...]:
        return self.a, self.b, self.c


@lru_cache(maxsize=4)
def fit_model(scheme: str, centres: tuple[XY, ...]) -> tuple[Model, Floats]:
    """Return the fitted model and its training cases."""
    cases = np.vstack(
        [sample(centres[i], COVARIANCES[i], CLASS_SIZE, seed=(3, i)) for i in range(3)]
    )
    models: dict[str, Model] = {"ova": OneVsAll(LDA()), "ovo": OneVsOne(LDA()), "direct": LDA()}
    return models[scheme].fit(cases, LABELS), cases


@lru_cache(maxsize=4)
def build_decision_map(
    scheme: str, centres: tuple[XY, ...], force_class: bool
) -> tuple[dict[str, Table], float]:
    """Return the tables and the ambiguous fraction of the map. Neither depends on `s.case`."""
    model, cases = fit_model(scheme, centres)
    outcomes = compute_outcomes(model, views.PLANE.points, force_class)
    ambiguous = compute_outcomes(model, views.PLANE.points, force_class=False)[len(CLASSES) :]
    return (
        views.build_map_tables(outcomes, centres) | views.build_model_tables(model, cases, LABELS),
        sum(float((outcome.margin > 0).mean()) for outcome in ambiguous),
    )


def build_prediction_cells(model: Model, case: Floats) -> list[Cell]:
    """Return each model's prediction for `case`, with its posterior."""
    if isinstance(model, LDA):
        posteriors = zip(CLASSES.items(), model.predict_proba(case)[0], strict=True)
        return [Cell(percent(p), f"P({name} | x)", tone) for (name, tone), p in posteriors]
    label_pairs = (
        combinations(CLASSES, 2)
        if isinstance(model, OneVsOne)
        else [(f"not {name}", name) for name in CLASSES]
    )
    cells = []
    for names, binary_model in zip(label_pairs, model.models_, strict=True):
        posterior = binary_model.predict_proba(case)[0]
        name, confidence = names[posterior.argmax()], percent(posterior.max())
        cells.append(Cell(name, f"{confidence} sure", CLASSES.get(name, ""), lit=name in CLASSES))
    return cells


def frame(s: Settings) -> Frame:
    model, _ = fit_model(s.scheme, s.centres)
    tables, ambiguous_fraction = build_decision_map(s.scheme, s.centres, s.settle)
    case = np.array([s.case], dtype=np.float64)
    raw, final = (
        max(compute_outcomes(model, case, force_class), key=lambda outcome: outcome.margin[0])
        for force_class in (False, s.settle)
    )
    return Frame(
        describe_outcome(s, raw.label, final.label),
        tables | {"case": views.build_panel_labels(s.case, "?")},
        {
            "answer": Readout("Answer", final.label, "new case", final.tone),
            "disputed": Readout("In dispute", percent(ambiguous_fraction, 1), "of the map"),
            "models": Grid(
                "For the new case",
                ["Says"],
                views.get_model_titles(model),
                [build_prediction_cells(model, case)],
            ),
        },
    )


def describe_outcome(s: Settings, raw: str, final: str) -> str:
    if s.scheme == "direct":
        return f"Class {raw} has the highest posterior at the new case. No vote is needed."
    if raw in CLASSES and s.scheme == "ova":
        return f"Only the model for {raw} claims the new case, so the answer is {raw}."
    if raw in CLASSES:
        return f"Class {raw} wins both of its contests at the new case, so the answer is {raw}."
    if s.scheme == "ovo":
        ambiguity, rule = "Each class gets one vote", "The first class in the list"
    else:
        ambiguity = "No model claims the new case"
        if raw != "none":
            ambiguity = f"{raw[0].upper()}{raw[1:]} claim the new case"
        rule = "The class with the highest odds"
    return f"{ambiguity}. " + (f"{rule}, {final}, takes it." if s.settle else "There is no winner.")


def charts() -> dict[str, AnyChart]:
    return views.create_charts()
