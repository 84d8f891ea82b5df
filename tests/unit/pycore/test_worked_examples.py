"""The lecture's worked examples, each against its exact figures."""

import json
from pathlib import Path

import pytest

from tests.unit.pycore.worked_example_checks import CHECKS

EXAMPLES = json.loads(Path(__file__).with_name("worked_examples.json").read_text("utf-8"))
parametrize_examples = pytest.mark.parametrize(
    "example", EXAMPLES, ids=lambda example: example["id"]
)


def test_examples_and_checks_have_the_same_ids():
    assert sorted(CHECKS) == sorted(example["id"] for example in EXAMPLES)


@parametrize_examples
def test_worked_example(example):
    CHECKS[example["id"]](example["inputs"], example["expected"])


def perturb_last_value(value):
    """Return a copy of `value` whose last leaf is incorrect."""
    if isinstance(value, dict):
        last = list(value)[-1]
        return value | {last: perturb_last_value(value[last])}
    if isinstance(value, list):
        return [*value[:-1], perturb_last_value(value[-1])]
    return value + 1e-6 if isinstance(value, float) else "12345"


@parametrize_examples
def test_check_fails_on_incorrect_value(example):
    check = CHECKS[example["id"]]
    with pytest.raises(AssertionError):
        check(example["inputs"], perturb_last_value(example["expected"]))
