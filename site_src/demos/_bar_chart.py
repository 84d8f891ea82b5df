"""A horizontal bar chart of metrics, labelled with their values."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from demos._detection import to_coordinate

from pycore.demo import Table
from pycore.metrics import Metric
from pycore.show import decimal

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart


class Bar(NamedTuple):
    """One bar. `value` is None while the metric is hidden, and is then labelled "?"."""

    value: Metric | None
    tone: str
    prefix: str = ""


def build_bar_tables(rows: Mapping[str, Sequence[Bar]]) -> dict[str, Table]:
    """Return the tables for `create_bar_chart`. `rows` maps each row label to its bars."""
    row_height = 1 / len(rows)
    layout = [
        (bar, row_height * (i + 0.12 + 0.76 * j / len(bars)), row_height * 0.76 / len(bars))
        for i, bars in enumerate(rows.values())
        for j, bar in enumerate(bars)
    ]
    values = [0 if bar.value is None else to_coordinate(bar.value, 0) for bar, *_ in layout]
    shared_columns = {"x": values, "tone": [bar.tone for bar, *_ in layout]}
    tops = [y for _, y, _ in layout]
    bottoms = [y + 0.94 * bar_height for _, y, bar_height in layout]
    centres = [y + bar_height / 2 for _, y, bar_height in layout]
    labels = [bar.prefix + ("?" if bar.value is None else decimal(bar.value)) for bar, *_ in layout]
    return {
        "bars": shared_columns | {"x2": 0, "y": tops, "y2": bottoms},
        "bar_values": shared_columns | {"y": centres, "label": labels},
        "bar_names": {
            "x": 0,
            "y": [row_height * (i + 0.5) for i in range(len(rows))],
            "label": [*rows],
        },
    }


def create_bar_chart(title: str) -> AnyChart:
    from lecturepages.charts import Axis, Plot

    plot = Plot(title, Axis("", (-0.45, 1.25), {0: "0", 0.5: "0.5", 1: "1"}), Axis("", (1, 0)))
    return plot.of(
        plot.boxes("bars", "tone", opacity=0.8),
        plot.labels("bar_values", "tone", align="left", dx=4),
        plot.labels("bar_names", align="right", dx=-6),
    )
