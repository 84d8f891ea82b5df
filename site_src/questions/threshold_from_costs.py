"""Question: derive the odds threshold and the posterior threshold from two costs."""

from random import Random

from pycore.costs import posterior_of_odds, threshold_from_costs
from pycore.practice import Answer, Variant
from pycore.show import decimal, fraction

# The odds' numerator class and denominator class, then the error of misclassifying each.
SCENARIOS = [
    ("good", "bad", "Refusing a good business", "Lending to a bad business"),
    ("healthy", "ill", "Treating a healthy patient", "Sending an ill patient home"),
    ("faulty", "sound", "Selling a faulty part", "Throwing away a sound part"),
    ("fraud", "honest", "Allowing a fraud", "Blocking an honest payment"),
]


def question(rng: Random) -> Variant:
    numerator, denominator, numerator_error, denominator_error = rng.choice(SCENARIOS)
    low_cost = rng.choice([5, 10, 20, 30, 40, 50])
    high_cost = low_cost * rng.choice([2, 4, 5, 8, 10, 20, 25])
    numerator_cost, denominator_cost = (
        (low_cost, high_cost) if numerator in ("good", "healthy") else (high_cost, low_cost)
    )
    t = threshold_from_costs(miss_numerator=numerator_cost, miss_denominator=denominator_cost)
    posterior = posterior_of_odds(t)
    inverted_feedback = (
        f"The ratio is upside down. The cost of missing “{denominator}” goes on top."
    )
    return Variant(
        [
            f"{numerator_error} costs £{numerator_cost:,}. "
            f"{denominator_error} costs £{denominator_cost:,}.",
            f"We say “{numerator}” when the odds P({numerator} | x) / P({denominator} | x) "
            "are above T. "
            f"Which T gives the lowest expected cost? What must P({numerator} | x) then be above?",
        ],
        answer={
            "T": Answer(
                t, [(1 / t, inverted_feedback), (1, "T = 1 is best only for equal costs.")]
            ),
            "Posterior": Answer(
                posterior,
                [
                    (1 - posterior, f"That is the posterior of “{denominator}” at the boundary."),
                    (t, "That is the threshold on the odds. Turn it into T / (1 + T)."),
                    (0.5, "One half is best only for equal costs."),
                ],
            ),
        },
        hints=[
            f"If a wrong “{numerator}” costs more, T must be above 1. If not, below 1.",
            f"T is the cost of missing “{denominator}”, "
            f"divided by the cost of missing “{numerator}”.",
        ],
        solution=[
            f"T = {denominator_cost:,} / {numerator_cost:,} = {fraction(t)}.",
            f"The posterior is T / (1 + T) = {fraction(posterior)}, or {decimal(posterior)}.",
        ],
    )
