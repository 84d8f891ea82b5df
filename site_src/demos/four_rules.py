"""Four rules and a moving prior

Try each rule and count its crosses. Then choose “Follow x” and make orange rare, or common. The
likelihoods never change, but another rule takes the lead. The Bayes classifier is always the
highest of the four lines.
"""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from demos._dot_plot import POPULATION, build_case_tables, build_dot_grid, create_dot_marks

from pycore.demo import Choice, Drag, Frame, IntSlider, Readout, State, Table, stack
from pycore.discrete import DiscreteModel
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

POPULATION_SIZE = 120  # Gives integer group sizes at every selectable prior.
RULES = {
    "blue": {1: "blue", 2: "blue"},
    "orange": {1: "orange", 2: "orange"},
    "follow": {1: "blue", 2: "orange"},
    "oppose": {1: "orange", 2: "blue"},
}
RULE_LABELS = {
    "blue": "All blue",
    "orange": "All orange",
    "follow": "Follow x",
    "oppose": "Oppose x",
}
COLUMN_COUNT, GRID_OFFSETS = 10, {1: 0, 2: 11.5}


class Settings(State):
    rule = Choice("Rule", RULE_LABELS)
    orange = IntSlider(
        "Orange in every 10",
        1,
        9,
        4,
        step=1,
        tone="orange",
        drag=Drag("accuracies", "now", "stops"),
    )


@lru_cache(maxsize=32)
def create_model(prior: Fraction) -> DiscreteModel:
    """Return a model with the likelihoods of `POPULATION`, and P(orange) = `prior`."""
    return DiscreteModel({"orange": prior, "blue": 1 - prior}, POPULATION.likelihoods)


def frame(s: Settings) -> Frame:
    prior, predictions = Fraction(s.orange, 10), RULES[s.rule]
    model = create_model(prior)
    accuracy, bayes_accuracy = model.accuracy_of(predictions), model.accuracy("posterior")
    best_rule = max(RULES, key=lambda rule: model.accuracy_of(RULES[rule]))
    labels_by_x = {
        x: [
            y for y, probability in joint.items() for _ in range(int(probability * POPULATION_SIZE))
        ]
        for x, joint in model.joint.items()
    }
    dots = stack(
        *(build_dot_grid(labels_by_x[x], COLUMN_COUNT, GRID_OFFSETS[x]) for x in labels_by_x)
    )
    is_correct = [y == predictions[x] for x in labels_by_x for y in labels_by_x[x]]
    verdict = (
        "No rule does better" if best_rule == s.rule else f"“{RULE_LABELS[best_rule]}” does better"
    )
    return Frame(
        f"“{RULE_LABELS[s.rule]}” is right about {sum(is_correct)} "
        f"of the {POPULATION_SIZE} people. {verdict} at this prior.",
        build_case_tables(dots, is_correct)
        | build_accuracy_tables()
        | {
            "says": {
                "x": [offset + (COLUMN_COUNT - 1) / 2 for offset in GRID_OFFSETS.values()],
                "y": 1.3,
                "label": [f"x = {x}: say {y}" for x, y in predictions.items()],
                "tone": list(predictions.values()),
            },
            "now": {"x": prior, "y": accuracy},
        },
        {
            "accuracy": Readout(
                "Your rule", percent(accuracy, 1), RULE_LABELS[s.rule], linked="right"
            ),
            "likelihood": Readout(
                "Likelihood rule", percent(model.accuracy("likelihood"), 1), RULE_LABELS["follow"]
            ),
            "bayes": Readout("Bayes", percent(bayes_accuracy, 1), RULE_LABELS[best_rule], "green"),
        },
    )


@lru_cache(maxsize=1)
def build_accuracy_tables() -> dict[str, Table]:
    """Return accuracy against prior. It is linear for a fixed rule, so two endpoints suffice."""
    endpoints = {
        rule: [create_model(Fraction(end)).accuracy_of(predictions) for end in (0, 1)]
        for rule, predictions in RULES.items()
    }
    priors = [Fraction(step, 40) for step in range(41)]
    return {
        "rules": stack(*({"x": [0, 1], "y": y, "rule": rule} for rule, y in endpoints.items())),
        "names": {
            "x": 1,
            "y": [y for _, y in endpoints.values()],
            "label": [RULE_LABELS[rule] for rule in endpoints],
        },
        "bayes": {"x": priors, "y": [create_model(p).accuracy("posterior") for p in priors]},
        "stops": {"x": [count / 10 for count in range(1, 10)], "value": range(1, 10)},
    }


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    dot_plot = Plot(
        f"{POPULATION_SIZE} people", Axis("", (-0.6, 21.1)), Axis("", (-8.6, 2)), height=180
    )
    prior = Axis("prior of orange", (0, 1.38), [0, 0.25, 0.5, 0.75, 1], "%")
    accuracy = Axis("accuracy", (-0.08, 1.03), format="%")
    accuracy_plot = Plot("Every rule at every prior", prior, accuracy, 210, 54, top=24)
    return {
        "people": dot_plot.of(
            *create_dot_marks(dot_plot, 115), dot_plot.labels("says", "tone", fontWeight="bold")
        ),
        "accuracies": accuracy_plot.of(
            accuracy_plot.line("bayes", "green", strokeWidth=8, opacity=0.35),
            accuracy_plot.line("rules", "grey", by="rule", strokeWidth=1.5),
            accuracy_plot.verticals("now", strokeDash=[4, 3], strokeWidth=1),
            accuracy_plot.labels("names", align="left", dx=6),
            accuracy_plot.key("bayes", "▬ Bayes classifier", "green"),
            accuracy_plot.key("now", "● your rule", start=0.5),
            accuracy_plot.points("now", size=110),
        ),
    }
