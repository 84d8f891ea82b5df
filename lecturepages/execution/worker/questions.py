"""Runs a course's `questions/NAME.py`: generated questions and goals."""

from importlib import import_module

from pycore.practice.goals import evaluate_goal
from pycore.practice.markup import Content
from pycore.practice.variants import generate_variant

from .context import JobContext, JobError
from .demos import format_inputs, import_demo, iter_sample_changes
from .protocol import Location, Sample


def _locate_entry_point(context: JobContext, name: str, function: str) -> Location:
    location = f"questions/{name}.py", 1
    with context.run_user_code(location):
        module = import_module(f"questions.{name}")
    if not hasattr(module, function):
        raise JobError(f"This file needs `def {function}(…)`.", location)
    return context.locate_function(getattr(module, function), location)


def generate_variants(context: JobContext, name: str, seeds: list[int]) -> list[Content]:
    location, variants = _locate_entry_point(context, name, "question"), []
    for seed in seeds:
        with context.run_user_code(location, inputs=f"seed={seed}"):
            variants.append(generate_variant(name, seed))
            if variants[-1] != generate_variant(name, seed):
                raise ValueError("One seed gave two questions. Take all randomness from rng.")
    return variants


def sample_variants(context: JobContext, name: str, seeds: list[int]) -> list[Sample]:
    location = _locate_entry_point(context, name, "question")
    return [
        {"inputs": f"seed={seed}", "location": location, "output": variant._asdict()}
        for seed, variant in zip(seeds, generate_variants(context, name, seeds), strict=True)
    ]


def sample_verdicts(
    context: JobContext,
    name: str,
    demo: str,
    start: dict[str, str],
    answer: dict[str, str],
    may_define_question: bool,
) -> list[Sample]:
    """The job's locations are the question's and its `:answer:`'s."""
    location = _locate_entry_point(context, name, "goal")
    question_location, answer_location = context.locations
    if not may_define_question and hasattr(import_module(f"questions.{name}"), "question"):
        message = "With solutions = false, define goal in a file that defines no question."
        raise JobError(message, question_location)
    samples: list[Sample] = []
    other_changes = iter_sample_changes(import_demo(context, demo).Settings)
    for index, changes in enumerate([{}, answer, *other_changes]):
        with context.run_user_code(location, inputs=format_inputs(changes)):
            verdict = evaluate_goal(name, demo, start | changes)
        if index == 0 and verdict.met:
            raise JobError("This goal is met before the student moves anything.", question_location)
        if index == 1 and answer and not verdict.met:
            message = f"The :answer: does not meet the goal. {verdict.message}"
            raise JobError(message, answer_location)
        output = verdict._asdict()
        samples.append({"inputs": format_inputs(changes), "location": location, "output": output})
    return samples
