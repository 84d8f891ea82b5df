"""From counts to posteriors

Repeat the y = 0 rows. The blue column grows wider, because its prior rises. The cut across it
does not move, because its likelihoods stay the same. Then type counts of your own.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

from pycore.demo import Cell, Counts, Frame, Grid, IntSlider, Readout, State, Table, stack
from pycore.discrete import DiscreteModel
from pycore.show import fraction
from pycore.undefined import Undefined

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

TONES = {0: "blue", 1: "orange"}
CLASSES, VALUES = ["y = 0", "y = 1"], ["x = 1", "x = 2"]


class Settings(State):
    repeat = IntSlider("Copies of y = 0 rows", 1, 20, 1, step=1, tone="blue")
    counts = Counts(
        "Rows before copying",
        ((2, 3), (6, 3)),
        rows=CLASSES,
        columns=VALUES,
        high=999,
        group="Edit the counts",
    )

    def get_counts(self) -> dict[int, dict[int, int]]:
        """Return the row counts after copying, indexed as [y][x] by class and predictor value."""
        copies = {0: self.repeat, 1: 1}
        return {y: {x: copies[y] * n for x, n in enumerate(self.counts[y], 1)} for y in copies}


def frame(s: Settings) -> Frame:
    counts = s.get_counts()
    model = DiscreteModel.from_counts(counts)
    class_totals = {y: sum(row.values()) for y, row in counts.items()}
    value_totals = {x: counts[0][x] + counts[1][x] for x in model.values}
    total = sum(class_totals.values())
    likelihood_cells = [
        [
            Cell(
                fraction(probability),
                f"{counts[y][x]} of {class_totals[y]}",
                tone,
                linked=f"y{y}x{x}",
            )
            for x, probability in model.likelihoods[y].items()
        ]
        for y, tone in TONES.items()
    ]
    posterior_cells = [
        [
            Cell(
                fraction(posteriors[y]),
                f"{counts[y][x]} of {value_totals[x]}",
                tone,
                linked=f"y{y}x{x}",
            )
            for x, posteriors in model.posteriors.items()
        ]
        for y, tone in TONES.items()
    ]
    classes = [Cell(CLASSES[y], tone=tone) for y, tone in TONES.items()]
    readouts: dict[str, Readout | Grid] = {}
    for y, prior in model.priors.items():
        note = f"{class_totals[y]} of {total} rows"
        readouts[f"prior{y}"] = Readout(
            f"Prior of y = {y}", fraction(prior), note, TONES[y], linked=f"y{y}x1 y{y}x2"
        )
    odds = [fraction(model.odds(x, numerator=0, denominator=1)) for x in model.values]
    readouts["likelihoods"] = Grid("Likelihood P(x|y)", classes, VALUES, likelihood_cells)
    readouts["posteriors"] = Grid("Posterior P(y|x)", classes, VALUES, posterior_cells)
    readouts["odds"] = Grid("Odds", ["0 against 1"], VALUES, [odds])
    return Frame(
        " ".join(
            [f"There are {total:,} rows.", *(describe_decision(model, x) for x in model.values)]
        ),
        build_mosaic_tables(model, counts) | build_posterior_tables(model),
        readouts,
    )


def describe_decision(model: DiscreteModel, x: int) -> str:
    winners, posterior = model.winners("posterior", x), model.posteriors[x][0]
    if isinstance(posterior, Undefined):
        return f"At x = {x} the posteriors are undefined, because {posterior.reason}."
    if len(winners) > 1:
        return f"At x = {x} the classes tie."
    return f"At x = {x} we choose y = {winners[0]}."


def build_mosaic_tables(
    model: DiscreteModel, counts: dict[int, dict[int, int]]
) -> dict[str, Table]:
    """Return a mosaic plot: width is the prior, height the likelihood and area the joint."""
    tiles, labels = [], []
    for y, left in {0: Fraction(0), 1: model.priors[0]}.items():
        width, split_point = model.priors[y], model.likelihoods[y][1]
        for x, (low, high) in {
            1: (Fraction(0), split_point),
            2: (split_point, Fraction(1)),
        }.items():
            bounds = {"x": left, "x2": left + width, "y": low, "y2": high}
            tiles.append(bounds | {"tone": TONES[y], "linked": f"y{y}x{x}", "fill": 0.6 - 0.22 * x})
            has_room = width > 0.14 and high - low > 0.26
            label = f"x = {x}\n({counts[y][x]:,})" if has_room else ""
            labels.append({"x": left + width / 2, "y": (low + high) / 2, "label": label})
    return {"tiles": stack(*tiles), "tile_names": stack(*labels)}


def build_posterior_tables(model: DiscreteModel) -> dict[str, Table]:
    """Return a stacked bar of the class posteriors for each value of x."""
    segments: list[Table] = [dict.fromkeys(["x", "x2", "y", "y2", "tone", "linked"], ())]
    label_tables = []
    for x, posteriors in model.posteriors.items():
        split_point = posteriors[0]
        if not isinstance(split_point, Undefined):
            bounds = {"x": [0, split_point], "x2": [split_point, 1], "y": -x - 0.2, "y2": -x + 0.2}
            keys = [f"y{y}x{x}" for y in TONES]
            segments.append({**bounds, "tone": list(TONES.values()), "linked": keys})
        labels = [f"y = {y}: {fraction(probability)}" for y, probability in posteriors.items()]
        label_tables.append(
            {"x": [0.22, 0.78], "y": 0.34 - x, "label": labels, "tone": ["blue", "orange"]}
        )
    return {"bars": stack(*segments), "bar_names": stack(*label_tables), "half": {"x": 0.5}}


def charts() -> dict[str, AnyChart]:
    import altair as alt

    from lecturepages.charts import Axis, Plot

    ticks = [0, 0.5, 1]
    likelihood_axis = Axis("height: likelihood", (0, 1), ticks)
    mosaic_plot = Plot(
        "Prior × likelihood is an area",
        Axis("width: prior", (0, 1), ticks=ticks),
        likelihood_axis,
        190,
        top=24,
    )
    value_axis = Axis("", (-2.35, -0.45), {-1: "x = 1", -2: "x = 2"})
    posterior_plot = Plot(
        "Posteriors", Axis("share of the rows with this x", (0, 1), ticks=ticks), value_axis, 190
    )
    return {
        "mosaic": mosaic_plot.of(
            mosaic_plot.boxes("tiles", "tone").encode(opacity=alt.Opacity("fill:Q", scale=None)),
            mosaic_plot.boxes("tiles", filled=False, strokeWidth=1),
            mosaic_plot.labels("tile_names", lineBreak="\n", dy=-6),
            mosaic_plot.key("tiles", f"■ {CLASSES[0]}", TONES[0]),
            mosaic_plot.key("tiles", f"● {CLASSES[1]}", TONES[1], start=0.83),
        ),
        "posteriors": posterior_plot.of(
            posterior_plot.boxes("bars", "tone"),
            posterior_plot.boxes("bars", "paper", filled=False, strokeWidth=2),
            posterior_plot.verticals("half", strokeDash=[4, 3]),
            posterior_plot.labels("bar_names", "tone"),
        ),
    }
