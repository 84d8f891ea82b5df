"""Goals: questions that are answered by setting a demo's controls."""

import json
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from pycore.demo.state import parse_state
from pycore.errors import DataError
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import GoalRequest, GoalVerdict


class Verdict(NamedTuple):
    """The result of a goal's `goal` function.

    Parameters
    ----------
    met : bool
        Whether the demo's settings meet the goal.
    message : str, default=""
        Feedback for the student, such as the distance from the target.

    Examples
    --------
    >>> Verdict(False, "Recall is 80%. It must reach 90%.").met
    False
    """

    met: bool
    message: str = ""


def evaluate_goal(name: str, demo: str, values: Mapping[str, str]) -> Verdict:
    """Call `goal` in the course's `questions/NAME.py` on the control `values` of `demo`."""
    state, errors = parse_state(import_module(f"demos.{demo}").Settings, values)
    try:
        if errors:
            raise DataError(next(iter(errors.values())))
        verdict = import_module(f"questions.{name}").goal(state)
    except DataError as error:
        return Verdict(False, translate("Fix the demo's settings first. {error}", error=error))
    if not isinstance(verdict, Verdict):
        raise TypeError("goal(s) must return a Verdict.")
    return Verdict(bool(verdict.met), verdict.message)


def evaluate_goal_to_json(request: str) -> str:
    """Call `evaluate_goal` for the worker: a `GoalRequest` in, a `GoalVerdict` out."""
    arguments: GoalRequest = json.loads(request)
    verdict = evaluate_goal(**arguments)
    reply: GoalVerdict = {"met": verdict.met, "message": verdict.message}
    return json.dumps(reply)
