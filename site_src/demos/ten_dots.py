"""Ten dots, three questions

The same ten people answer every question. The number on each person is x. The box holds the people
that we divide by: everybody for a prior, one class for a likelihood, one value of x for a
posterior.
"""

from typing import TYPE_CHECKING

import numpy as np
from demos._dot_plot import POPULATION, TEN

from pycore.demo import Cell, Choice, Frame, Grid, Readout, State, Table
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

PEOPLE = [(y, x) for y, row in TEN.items() for x, count in row.items() for _ in range(count)]
QUANTITIES = {"likelihood": "Likelihood", "posterior": "Posterior", "prior": "Prior"}


class Settings(State):
    ask = Choice("Find the", QUANTITIES)
    y = Choice("Class y", {y: y for y in TEN})
    x = Choice("Predictor x", {"1": "x = 1", "2": "x = 2"})


def get_group_label(person: tuple[str, int], quantity: str) -> str:
    y, x = person
    return {"prior": "everybody", "likelihood": f"y = {y}", "posterior": f"x = {x}"}[quantity]


def format_keys(people: list[tuple[str, int]]) -> str:
    """Return the keys that link marks to `people`, such as "orange1 orange2"."""
    return " ".join(dict.fromkeys(f"{y}{x}" for y, x in people))


def frame(s: Settings) -> Frame:
    y, x = s.y, int(s.x)
    condition = get_group_label((y, x), s.ask)
    event = [(y, value) for value in POPULATION.values] if s.ask == "prior" else [(y, x)]
    count = sum(person in event for person in PEOPLE)
    total = sum(get_group_label(person, s.ask) == condition for person in PEOPLE)
    name, value, description = {
        "prior": (f"P({y})", POPULATION.priors[y], f"people, the share that is {y}"),
        "likelihood": (
            f"P(x = {x} | {y})",
            POPULATION.likelihoods[y][x],
            f"{y} people, the share with x = {x}",
        ),
        "posterior": (
            f"P({y} | x = {x})",
            POPULATION.posteriors[x][y],
            f"people with x = {x}, the share that is {y}",
        ),
    }[s.ask]
    cells = [
        [
            Cell(
                str(count),
                tone=tone,
                lit=(tone, x_value) in event,
                outlined=get_group_label((tone, x_value), s.ask) == condition,
                linked=format_keys([(tone, x_value)]),
            )
            for x_value, count in row.items()
        ]
        for tone, row in TEN.items()
    ]
    classes = [Cell(tone, tone=tone) for tone in TEN]
    return Frame(
        f"{name}: among the {total} {description} is {count} out of {total}.",
        build_tables(s.ask, condition, event),
        {
            "probability": Readout(
                QUANTITIES[s.ask],
                f"{count}/{total}",
                f"= {percent(value, 1)}",
                y,
                linked=format_keys(event),
            ),
            "counts": Grid("Counts", classes, ["x = 1", "x = 2"], cells),
        },
    )


def build_tables(quantity: str, condition: str, event: list[tuple[str, int]]) -> dict[str, Table]:
    """Return the dots, with the `condition` group outlined and the `event` dots circled.

    The rows stay in the order of `PEOPLE`, so that each person moves from one group to the next.
    """
    labels = [get_group_label(person, quantity) for person in PEOPLE]
    column_count, lefts = (5, [1]) if quantity == "prior" else (3, [0, 4])
    offsets = dict(zip(dict.fromkeys(labels), lefts, strict=True))
    ranks = [labels[:index].count(label) for index, label in enumerate(labels)]
    row, column = np.divmod(ranks, column_count)
    x, y = column + [offsets[label] for label in labels], -row
    dots = {"x": x, "y": y, "linked": [format_keys([person]) for person in PEOPLE]}
    is_in_event = np.array([person in event for person in PEOPLE])
    left, half_width = offsets[condition], (column_count - 1) / 2
    return {
        "dots": dots | {"tone": [tone for tone, _ in PEOPLE]},
        "values": dots | {"label": [value for _, value in PEOPLE]},
        "rings": {"x": x[is_in_event], "y": y[is_in_event]},
        "box": {"x": left - 0.62, "x2": left + column_count - 0.38, "y": 0.62, "y2": -1.62},
        "names": {"x": np.add(lefts, half_width), "y": 0.95, "label": list(offsets)},
        "key": {
            "x": left + half_width,
            "y": -1.95,
            "label": f"{is_in_event.sum()} ringed ÷ {labels.count(condition)} in the box",
        },
    }


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    plot = Plot("Ten people", Axis("", (-0.7, 6.7)), Axis("", (-2.1, 1.1)), 160)
    return {
        "dots": plot.of(
            plot.boxes("box", filled=False, strokeWidth=2, cornerRadius=10),
            plot.points("dots", "tone", size=600, opacity=1),
            plot.points("rings", filled=False, size=1550, strokeWidth=2),
            plot.labels("values", "paper", fontWeight="bold", fontSize=14),
            plot.labels("names", fontWeight="bold", fontSize=13),
            plot.labels("key"),
        )
    }
