"""One detector, four jobs

The detector is the same in every job. Only the prevalence and the two costs change, and we made
those up. Find the threshold with the least cost, and see how far it is from the best accuracy.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from pycore.binormal import Normal
from pycore.demo import Choice, Drag, Frame, Readout, Slider, State, action, stack
from pycore.gaussian import Floats
from pycore.metrics import Detection
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

POSITIVE, NEGATIVE = Normal(mean=6.5, sd=1), Normal(mean=4, sd=1)  # Score distributions.
THRESHOLDS = np.arange(20, 81) / 10
CASE_COUNT = 1000


class Scenario(NamedTuple):
    name: str
    positive: str
    prevalence: float
    miss: int  # Cost in pounds, as is `false_alarm`.
    false_alarm: int


SCENARIOS = {
    "loans": Scenario("loans", "the loan is not repaid", 0.1, 5000, 1000),
    "security": Scenario("break-ins", "someone is breaking in", 0.005, 5000, 200),
    "screening": Scenario("screening", "the person is ill", 0.01, 50_000, 100),
    "smoke": Scenario("smoke", "there is a fire", 0.002, 200_000, 10),
}


class Settings(State):
    threshold = Slider(
        "Threshold",
        2,
        8,
        5,
        step=0.1,
        drag=[Drag("cost", "threshold"), Drag("metrics", "threshold")],
    )
    job = Choice("Job", {key: scenario.name for key, scenario in SCENARIOS.items()})

    @action("Best accuracy", group="Go to")
    def best_accuracy(self) -> Self:
        return self.replace(
            threshold=float(THRESHOLDS[sweep_thresholds(self.job)["accuracy"].argmax()])
        )

    @action("Least cost", group="Go to")
    def least_cost(self) -> Self:
        return self.replace(
            threshold=float(THRESHOLDS[sweep_thresholds(self.job)["cost"].argmin()])
        )


def compute_detection(scenario: Scenario, threshold: float) -> Detection:
    return Detection.from_rates(
        sensitivity=1 - POSITIVE.cdf(threshold),
        specificity=NEGATIVE.cdf(threshold),
        prevalence=scenario.prevalence,
    )


def compute_cost(scenario: Scenario, detection: Detection) -> float:
    return CASE_COUNT * float(detection.fn * scenario.miss + detection.fp * scenario.false_alarm)


@lru_cache(maxsize=4)
def sweep_thresholds(key: str) -> dict[str, Floats]:
    """Return each metric and the cost at all `THRESHOLDS`, for the scenario `key`."""
    detections = [compute_detection(SCENARIOS[key], threshold) for threshold in THRESHOLDS.tolist()]
    metrics = ["sensitivity", "specificity", "precision", "accuracy"]
    columns = {name: [getattr(detection, name) for detection in detections] for name in metrics}
    columns["cost"] = [compute_cost(SCENARIOS[key], detection) for detection in detections]
    return {name: np.array(values, dtype=np.float64) for name, values in columns.items()}


def frame(s: Settings) -> Frame:
    scenario, curves = SCENARIOS[s.job], sweep_thresholds(s.job)
    detection, costs = compute_detection(scenario, s.threshold), curves["cost"]
    tones = {"sensitivity": "orange", "specificity": "blue", "precision": "green"}
    min_cost_point, max_accuracy_point = (
        {"x": THRESHOLDS[i], "y": costs[i]} for i in (costs.argmin(), curves["accuracy"].argmax())
    )
    return Frame(
        f"Positive means that {scenario.positive}: {percent(scenario.prevalence, 1)} of cases. "
        f"A miss costs £{scenario.miss:,} and a false alarm £{scenario.false_alarm:,}. "
        f"For {CASE_COUNT:,} cases, "
        f"this threshold costs £{compute_cost(scenario, detection):,.0f}. "
        f"The least cost on the slider is £{costs.min():,.0f}.",
        {
            "metrics": stack(
                *({"x": THRESHOLDS, "y": curves[name], "tone": tones[name]} for name in tones)
            ),
            "bills": {"x": THRESHOLDS, "y": costs},
            "cheapest": min_cost_point,
            "accurate": max_accuracy_point,
            "threshold": {"x": s.threshold},
        },
        {
            "cost": Readout(
                "Cost", f"£{compute_cost(scenario, detection):,.0f}", f"{CASE_COUNT:,} cases"
            ),
            "accuracy": Readout("Accuracy", percent(detection.accuracy, 1)),
            **{
                name: Readout(name.title(), percent(getattr(detection, name), 1), tone=tones[name])
                for name in tones
            },
        },
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    x = Axis("“positive” above this score", (2, 8))
    cost_axis = Axis("cost (£)", (2e3, 1.2e6), [1e4, 1e5, 1e6], "~s", log=True)
    cost_plot = Plot(f"The cost of {CASE_COUNT:,} cases", x, cost_axis, 210, left=54, top=24)
    metric_plot = Plot(
        "The metrics", x, Axis("share", (-0.02, 1.02), [0, 0.5, 1], "%"), 210, left=54, top=24
    )
    return {
        "cost": cost_plot.of(
            cost_plot.verticals("threshold"),
            cost_plot.line("bills"),
            cost_plot.points("cheapest", "green", size=100),
            cost_plot.key("cheapest", "▲ least cost", "green"),
            cost_plot.points("accurate", "purple", size=100),
            cost_plot.key("accurate", "◆ best accuracy", "purple", start=0.4),
        ),
        "metrics": metric_plot.of(
            metric_plot.verticals("threshold"),
            metric_plot.line("metrics", "tone"),
            metric_plot.key("metrics", "━━ sensitivity", "orange", start=-0.12),
            metric_plot.key("metrics", "- - specificity", "blue", start=0.31),
            metric_plot.key("metrics", "··· precision", "green", start=0.71),
        ),
    }
