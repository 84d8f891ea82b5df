"""Bayes' rule for one predictor with a few values, in exact fractions.

    joint       P(x, y)  = P(y) P(x | y)            prior times likelihood
    evidence    P(x)     = the sum of P(x, y) over the classes
    posterior   P(y | x) = P(x, y) / P(x)

A conditional probability is indexed by its condition first: `likelihoods[y][x]` is
P(x | y), and `posteriors[x][y]` is P(y | x). So each inner dict adds up to 1.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from pycore.errors import DataError
from pycore.translation import translate
from pycore.undefined import Undefined, ratio, to_count, to_probability

RULES = ("coin", "prior", "likelihood", "posterior")


class DiscreteModel:
    """A population with one discrete predictor. Labels and values can be of any hashable type.

    Parameters
    ----------
    priors : mapping
        `priors[y]` is P(y).
    likelihoods : mapping of mappings
        `likelihoods[y][x]` is P(x | y).

    Attributes
    ----------
    classes, values : list
        The values of y and of x.
    joint : dict of dicts
        `joint[x][y]` is P(x, y).
    evidence : dict
        `evidence[x]` is P(x).
    posteriors : dict of dicts
        `posteriors[x][y]` is P(y | x), or `Undefined` where P(x) is 0.

    Examples
    --------
    >>> model = DiscreteModel(
    ...     priors={"orange": 0.4, "blue": 0.6},
    ...     likelihoods={"orange": {1: 1 / 4, 2: 3 / 4}, "blue": {1: 2 / 3, 2: 1 / 3}},
    ... )
    >>> model.posteriors[1]
    {'orange': Fraction(1, 5), 'blue': Fraction(4, 5)}
    >>> [str(model.accuracy(rule)) for rule in RULES]
    ['1/2', '3/5', '7/10', '7/10']
    """

    def __init__(
        self,
        priors: Mapping[Any, float | Fraction],
        likelihoods: Mapping[Any, Mapping[Any, float | Fraction]],
    ) -> None:
        self.classes, self.values = _validate_table(likelihoods, translate("likelihood"))
        if not isinstance(priors, Mapping) or set(priors) != set(self.classes):
            raise DataError(
                translate(
                    "Give a dict with one prior for each of the classes {classes}.",
                    classes=self.classes,
                )
            )
        self.priors = _normalise_distribution(
            {y: priors[y] for y in self.classes}, translate("priors")
        )
        self.likelihoods = {
            y: _normalise_distribution(likelihoods[y], translate("likelihoods of class {y}", y=y))
            for y in self.classes
        }
        self.joint = {
            x: {y: self.priors[y] * self.likelihoods[y][x] for y in self.classes}
            for x in self.values
        }
        self.evidence = {x: sum(self.joint[x].values(), Fraction(0)) for x in self.values}
        self.posteriors = {
            x: {
                y: ratio(self.joint[x][y], self.evidence[x], _format_unseen_reason(x))
                for y in self.classes
            }
            for x in self.values
        }

    @staticmethod
    def from_counts(counts: Mapping[Any, Mapping[Any, float]]) -> DiscreteModel:
        """Estimate the priors and likelihoods from a table of counts.

        Parameters
        ----------
        counts : mapping of mappings
            `counts[y][x]` is the number of cases of class y with the value x.

        Returns
        -------
        DiscreteModel

        Examples
        --------
        >>> DiscreteModel.from_counts({0: {1: 2, 2: 3}, 1: {1: 6, 2: 3}}).priors
        {0: Fraction(5, 14), 1: Fraction(9, 14)}
        """
        classes, values = _validate_table(counts, translate("count"))
        table = {y: {x: to_count(counts[y][x]) for x in values} for y in classes}
        sizes = {y: sum(table[y].values()) for y in classes}
        for y in classes:
            if sizes[y] == 0:
                raise DataError(
                    translate(
                        "Class {y} has no cases, so its likelihoods are undefined (0/0). "
                        "Give it at least one case.",
                        y=y,
                    )
                )
        return DiscreteModel(
            priors={y: Fraction(sizes[y], sum(sizes.values())) for y in classes},
            likelihoods={y: {x: Fraction(table[y][x], sizes[y]) for x in values} for y in classes},
        )

    def odds(self, x: Any, *, numerator: Any, denominator: Any) -> Fraction | float | Undefined:
        """Compute the ratio of two classes' posteriors.

        Parameters
        ----------
        x : hashable
            One of `values`.
        numerator : label
            The class in the numerator.
        denominator : label
            The class in the denominator.

        Returns
        -------
        Fraction, float or Undefined
            inf if only the denominator is 0, and `Undefined` if both are.

        Examples
        --------
        >>> model = DiscreteModel.from_counts({"a": {1: 1, 2: 3}, "b": {1: 4, 2: 0}})
        >>> [model.odds(x, numerator="a", denominator="b") for x in (1, 2)]
        [Fraction(1, 4), inf]
        """
        self._check_value(x)
        self._check_class(numerator)
        self._check_class(denominator)
        # Both posteriors divide by the same evidence, so it cancels.
        numerator_joint, denominator_joint = self.joint[x][numerator], self.joint[x][denominator]
        if denominator_joint == 0 and numerator_joint > 0:
            return math.inf
        return ratio(
            numerator_joint,
            denominator_joint,
            translate("neither class has a case with the value {x}", x=x),
        )

    def winners(self, rule: str, x: Any) -> list[Any]:
        """Find the classes that a decision rule selects at x.

        Parameters
        ----------
        rule : {"coin", "prior", "likelihood", "posterior"}
            The quantity to maximise. "coin" selects a class uniformly at random.
        x : hashable
            One of `values`.

        Returns
        -------
        list
            One class, or several if they tie.

        Examples
        --------
        >>> model = DiscreteModel.from_counts({0: {1: 2, 2: 3}, 1: {1: 6, 2: 3}})
        >>> [model.winners(rule, x=2) for rule in RULES]
        [[0, 1], [1], [0], [0, 1]]
        """
        self._check_value(x)
        scores_by_rule = {
            "coin": dict.fromkeys(self.classes, Fraction(1)),  # Every class ties.
            "prior": self.priors,
            "likelihood": {y: self.likelihoods[y][x] for y in self.classes},
            "posterior": self.joint[x],  # The evidence does not change the order.
        }
        if rule not in scores_by_rule:
            raise DataError(
                translate(
                    "The rule must be one of {options}, not {rule!r}.",
                    options=", ".join(RULES),
                    rule=rule,
                )
            )
        scores = scores_by_rule[rule]
        max_score = max(scores.values())
        return [y for y in self.classes if scores[y] == max_score]

    def per_class_accuracies(self, rule: str, ties_to: Any = None) -> dict[Any, Fraction]:
        """Compute the probability that a rule labels a case of each class correctly.

        Parameters
        ----------
        rule : {"coin", "prior", "likelihood", "posterior"}
            The quantity to maximise. "coin" selects a class uniformly at random.
        ties_to : label or None, default=None
            The class that takes any tie it is in, except under "coin". Other ties are broken
            uniformly at random.

        Returns
        -------
        dict of label to Fraction

        Examples
        --------
        >>> model = DiscreteModel.from_counts({"a": {1: 1, 2: 3}, "b": {1: 4, 2: 2}})
        >>> model.per_class_accuracies("posterior")
        {'a': Fraction(3, 4), 'b': Fraction(2, 3)}
        """
        if ties_to is not None:
            self._check_class(ties_to)
        accuracies = dict.fromkeys(self.classes, Fraction(0))
        for x in self.values:
            winners = self.winners(rule, x)
            if ties_to in winners and rule != "coin":
                winners = [ties_to]
            for y in winners:
                accuracies[y] += self.likelihoods[y][x] / len(winners)
        return accuracies

    def accuracy(self, rule: str, ties_to: Any = None) -> Fraction:
        """Compute the mean of the per-class accuracies, weighted by the priors.

        Parameters
        ----------
        rule : {"coin", "prior", "likelihood", "posterior"}
            The quantity to maximise. "coin" selects a class uniformly at random.
        ties_to : label or None, default=None
            The class that takes any tie it is in, except under "coin". Other ties are broken
            uniformly at random.

        Returns
        -------
        Fraction

        Examples
        --------
        >>> model = DiscreteModel.from_counts({"a": {1: 1, 2: 3}, "b": {1: 4, 2: 2}})
        >>> model.accuracy("posterior")
        Fraction(7, 10)
        """
        per_class = self.per_class_accuracies(rule, ties_to)
        return sum((self.priors[y] * per_class[y] for y in self.classes), Fraction(0))

    def accuracy_of(self, decisions: Mapping[Any, Any]) -> Fraction:
        """Compute the accuracy of any deterministic rule.

        Parameters
        ----------
        decisions : mapping
            `decisions[x]` is the class predicted for the value x.

        Returns
        -------
        Fraction

        Examples
        --------
        >>> model = DiscreteModel.from_counts({"a": {1: 1, 2: 3}, "b": {1: 4, 2: 2}})
        >>> model.accuracy_of({1: "a", 2: "b"})
        Fraction(3, 10)
        """
        if not isinstance(decisions, Mapping) or set(decisions) != set(self.values):
            raise DataError(
                translate(
                    "Give a dict with one class for each of the values {values}.",
                    values=self.values,
                )
            )
        for y in decisions.values():
            self._check_class(y)
        return sum((self.joint[x][y] for x, y in decisions.items()), Fraction(0))

    def _check_value(self, x: Any) -> None:
        if x not in self.values:
            raise DataError(
                translate(
                    "The value of x must be one of {values}, not {x!r}.", values=self.values, x=x
                )
            )

    def _check_class(self, y: Any) -> None:
        if y not in self.classes:
            raise DataError(
                translate(
                    "The class must be one of {classes}, not {y!r}.", classes=self.classes, y=y
                )
            )


def _format_unseen_reason(x: Any) -> str:
    return translate("no case has the value {x}", x=x)


def _validate_table(table: object, entry_name: str) -> tuple[list[Any], list[Any]]:
    """Return the classes and values of `table[y][x]`. `entry_name` is used in error messages."""
    if not isinstance(table, Mapping) or not all(isinstance(r, Mapping) for r in table.values()):
        raise DataError(
            translate(
                "Give each class a dict, from the values of x to their {entry_name}s.",
                entry_name=entry_name,
            )
        )
    if len(table) < 2:
        raise DataError(translate("There is nothing to decide without at least two classes."))
    values = list(dict.fromkeys(x for row in table.values() for x in row))
    for y, row in table.items():
        if missing := [x for x in values if x not in row]:
            raise DataError(
                translate(
                    "Class {y} has no {entry_name} for the value {value}. It can be 0.",
                    y=y,
                    entry_name=entry_name,
                    value=missing[0],
                )
            )
    return list(table), values


def _normalise_distribution(
    probabilities: Mapping[Any, float | Fraction], name: str
) -> dict[Any, Fraction]:
    fractions = {
        key: to_probability(probabilities[key], translate("Each of the {name}", name=name))
        for key in probabilities
    }
    total = sum(fractions.values(), Fraction(0))
    if not math.isclose(total, 1):
        raise DataError(
            translate(
                "The {name} must add up to 1, but these add up to {total:.10g}.",
                name=name,
                total=float(total),
            )
        )
    return {key: fraction / total for key, fraction in fractions.items()}  # Removes rounding error.
