"""The API for writing questions and goals, and the code that checks answers."""

from pycore.practice.answers import Answer
from pycore.practice.goals import Verdict
from pycore.practice.variants import Variant

__all__ = ["Answer", "Variant", "Verdict"]
