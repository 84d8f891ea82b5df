"""Dot plots with one dot per case, and the ten-person population of page 2."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pycore.demo import Table
from pycore.discrete import DiscreteModel

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart, Plot

# TEN[y][x] is the count for class y and value x.
TEN = {"orange": {1: 1, 2: 3}, "blue": {1: 4, 2: 2}}
POPULATION = DiscreteModel.from_counts(TEN)


def build_dot_grid(tones: Sequence[str], column_count: int, left: float = 0) -> Table:
    """Return one dot per tone, in row-major order at unit spacing, downwards from y = 0."""
    row, column = np.divmod(np.arange(len(tones)), column_count)
    return {"x": left + column, "y": -row, "tone": list(tones)}


def build_case_tables(dots: Table, is_correct: Sequence[bool]) -> dict[str, Table]:
    """Return the tables "cases" and "wrong", for `create_dot_marks`.

    Each case is linked to the key "right" or "wrong".
    """
    is_wrong = ~np.array(is_correct, dtype=bool)
    cases = {**dots, "linked": np.where(is_wrong, "wrong", "right")}
    wrong = {column: np.asarray(values)[is_wrong] for column, values in cases.items()}
    return {"cases": cases, "wrong": wrong}


def create_dot_marks(plot: Plot, size: int) -> list[AnyChart]:
    """Return the chart layers. The layer "wrong" fades its cases and crosses them out."""
    cross_path = "M-1,-1L1,1M-1,1L1,-1"
    return [
        plot.points("cases", "tone", size=size),
        plot.points("wrong", "paper", shape="square", size=1.1 * size, opacity=0.6),
        plot.points("wrong", shape=cross_path, filled=False, size=0.4 * size, strokeWidth=1.5),
    ]
