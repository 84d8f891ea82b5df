"""The two ROC planes of the `roc` demo."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from demos._rate_plane import create_rate_plot, resize_plane

from pycore.binormal import Rates
from pycore.binormal_sample import Sample
from pycore.demo import Table, stack
from pycore.gaussian import Floats
from pycore.show import decimal

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

LINE_HEIGHT = 0.072


class RocCurve(NamedTuple):
    fpr: Floats
    tpr: Floats
    auc: float


def build_roc_tables(
    curve: RocCurve,
    pinned: list[RocCurve],
    sample: Sample,
    point: Rates,
    sample_point: Rates,
    track: Table,
) -> dict[str, Table]:
    """Return the tables for both ROC planes. The conventional one has x = FPR and y = TPR."""
    fpr, tpr, auc = curve
    is_traced = fpr + tpr < point.fpr + point.tpr
    tables: dict[str, Table] = {
        "chance": {"x": [0, 1], "y": [0, 1]},
        "perfect": {"x": 0, "y": 1},
        "area": {"x": fpr, "y": tpr},
        "area_label": {"x": 0.37, "y": 0.1, "label": f"AUC {decimal(auc)}"},
        "population": {"x": fpr, "y": tpr},
        "sample": dict(zip("xy", sample.curve(), strict=True)),
        "trail": {
            "x": np.append(fpr[is_traced], point.fpr),
            "y": np.append(tpr[is_traced], point.tpr),
        },
        "guides": {
            "x": point.fpr,
            "y": point.tpr,
            "x2": [point.fpr, 0],
            "y2": [0, point.tpr],
            "tone": ["orange", "blue"],
            "linked": ["tp", "fp"],
        },
        "point": {"x": point.fpr, "y": point.tpr},
        "sample_point": {"x": sample_point.fpr, "y": sample_point.tpr},
        "track": track,
        "key": {
            "x": 1.03,
            "y": [0.03 + LINE_HEIGHT, 0.03],
            "label": ["● population", "▲ sample"],
            "tone": ["ink", "green"],
        },
        **build_pin_tables(pinned),
    }
    # The simplified plane is the conventional one reflected: x = 1 − FPR.
    return tables | {
        f"simple_{name}": {
            column: 1 - np.asarray(values) if column in ("x", "x2") else values
            for column, values in table.items()
        }
        for name, table in tables.items()
    }


def build_pin_tables(pinned: list[RocCurve]) -> dict[str, Table]:
    """Return the pinned curves, and their AUCs in a column, each with a line to its curve."""
    ranks = np.argsort(np.argsort([pin.auc for pin in pinned], kind="stable"))
    label_y = 0.22 + LINE_HEIGHT * ranks
    indexes = [len(pin.fpr) * (12 + rank) // 22 for pin, rank in zip(pinned, ranks, strict=True)]
    return {
        "pins": stack(
            {"x": [], "y": [], "pin": []},
            *({"x": x, "y": y, "pin": i} for i, (x, y, _) in enumerate(pinned)),
        ),
        "pin_labels": {"x": 1.03, "y": label_y, "label": [decimal(pin.auc) for pin in pinned]},
        "pin_leaders": {
            "x": 0.84,
            "y": label_y,
            "x2": [pin.fpr[index] for pin, index in zip(pinned, indexes, strict=True)],
            "y2": [pin.tpr[index] for pin, index in zip(pinned, indexes, strict=True)],
        },
    }


def create_roc_chart(title: str, x_title: str, prefix: str = "") -> AnyChart:
    """`prefix` starts the names of the plane's tables."""
    plot = create_rate_plot(title, x_title, "accuracy on class 1 (TPR)")
    edge = "left" if prefix else "right"
    chart = plot.of(
        plot.area(f"{prefix}area", "purple", opacity=0.14),
        plot.line(f"{prefix}chance", "grey", strokeWidth=1, strokeDash=[3, 3]),
        plot.points(f"{prefix}perfect", "grey", shape="diamond", filled=False, size=70),
        plot.segments(f"{prefix}pin_leaders", "grey", strokeWidth=0.5, opacity=0.6),
        plot.line(f"{prefix}pins", "grey", by="pin", strokeWidth=1.5, strokeDash=[6, 2]),
        plot.segments(f"{prefix}guides", "tone", strokeWidth=1.5, strokeDash=[4, 2]),
        plot.line(f"{prefix}population", "ink", strokeWidth=1.2),
        plot.line(f"{prefix}trail", "ink", strokeWidth=3),
        plot.line(f"{prefix}sample", "green", strokeWidth=1.5, strokeDash=[1, 0]),
        plot.labels(f"{prefix}area_label", "purple", fontWeight="bold"),
        plot.labels(f"{prefix}pin_labels", "grey", align=edge, fontSize=11),
        plot.labels(f"{prefix}key", "tone", align=edge, fontSize=11),
        plot.points(f"{prefix}sample_point", "green", size=70, clip=False),
        plot.points(f"{prefix}point", "ink", size=80, clip=False),
    )
    return resize_plane(chart)
