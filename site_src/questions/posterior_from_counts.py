"""Question: estimate a posterior from a random contingency table."""

from random import Random

from pycore.discrete import DiscreteModel
from pycore.practice import Answer, Variant
from pycore.show import decimal


def question(rng: Random) -> Variant:
    # Distinct counts guarantee that the likelihood differs from the posterior.
    cells = rng.sample(range(1, 21), 4)
    counts = {y: {x: cells.pop() for x in (1, 2)} for y in (0, 1)}
    y, x = rng.choice([0, 1]), rng.choice([1, 2])
    model = DiscreteModel.from_counts(counts)
    prior, likelihood, posterior = model.priors[y], model.likelihoods[y][x], model.posteriors[x][y]
    count, column_total = counts[y][x], counts[0][x] + counts[1][x]
    table: list[list[str | int]] = [["", "x = 1", "x = 2"]]
    table += [[f"y = {label}", *row.values()] for label, row in counts.items()]
    mistakes = [
        (likelihood, f"That is the likelihood. Divide by the cases with x = {x} instead."),
        (prior, f"That is the prior. Count only the cases with x = {x}."),
        (model.joint[x][y], f"That is a share of all cases. Divide by those with x = {x}."),
        (model.posteriors[x][1 - y], "That is the posterior of the other class."),
        (
            model.odds(x, numerator=y, denominator=1 - y),
            "Those are the odds. Divide by both classes.",
        ),
    ]
    return Variant(
        ["The table counts the cases in a dataset.", table, f"Estimate P(y = {y} | x = {x})."],
        answer=Answer(posterior, mistakes=mistakes),
        hints=[f"After the bar comes x = {x}, so use only that column."],
        solution=[
            f"{counts[0][x]} + {counts[1][x]} = {column_total} cases have x = {x}. "
            f"Of those, {count} {'has' if count == 1 else 'have'} y = {y}. "
            f"So the posterior is {count}/{column_total}, or {decimal(posterior)}.",
            f"Bayes' rule agrees: likelihood × prior ÷ P(x = {x}) is "
            f"({likelihood}) × ({prior}) ÷ ({model.evidence[x]}) = {posterior}.",
        ],
    )
