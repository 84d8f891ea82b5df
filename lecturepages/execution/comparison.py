"""Compares the samples that CPython and Pyodide computed from the same code."""

import json
import math
import re
from collections.abc import Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from lecturepages.execution.worker.protocol import Sample
from lecturepages.support.diagnostics import BuildError, SourceLocation

_RELATIVE_TOLERANCE = 2e-5
"""Frames round their tables to six digits, so equal numbers may differ by one unit in the sixth."""
_ABSOLUTE_TOLERANCE = 1e-9
_NUMBER = re.compile(r"([-−]?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")
_EXCERPT_LENGTH = 60
_MEDIA_PREFIXES = ("data:image/png;base64,", "data:audio/wav;base64,")
_OVERFLOW = (
    "NumPy's default integer has 32 bits in the browser, and overflows at 2**31. "
    "Use dtype=np.int64 or floats."
)
_CLOCK = "The code reads the clock. Make the time a setting or a constant."
_RANDOMNESS = (
    "The code draws unseeded random numbers, or keeps state between calls. "
    "Seed a generator inside the function, as in np.random.default_rng(1)."
)
_OTHER = (
    "The result depends on the platform: NumPy's default integer has 32 bits in the browser, and "
    "the order of a set or of ties in an unstable sort differs. Use np.int64, sorted() or "
    'kind="stable".'
)


class Difference(NamedTuple):
    expected: object
    actual: object
    keys: tuple[str, ...] = ()


def check_repeatability(samples: Sequence[Sample], source: Path, imported_names: Set[str]) -> None:
    """Samples with the same inputs must have the same output."""
    first_samples: dict[str, Sample] = {}
    for sample in samples:
        first = first_samples.setdefault(sample["inputs"], sample)
        if difference := find_difference(first["output"], sample["output"]):
            cause = _CLOCK if imported_names & {"time", "datetime"} else _RANDOMNESS
            summary = "The same inputs give two results."
            raise _create_error(summary, sample, difference, ("first", "then"), cause, source)


def check_agreement(
    cpython: Sequence[Sample],
    pyodide: Sequence[Sample],
    source: Path,
    imported_names: Set[str],
) -> None:
    for expected, actual in zip(cpython, pyodide, strict=False):
        difference = find_difference(expected["inputs"], actual["inputs"])
        difference = difference or find_difference(expected["output"], actual["output"])
        if expected.get("is_exact") and expected["output"] != actual["output"]:
            difference = Difference(expected["output"], actual["output"])
        if difference:
            summary = "Students would get another result than the build."
            subjects = "the build gives", "the browser gives"
            cause = _guess_cause(difference, imported_names)
            raise _create_error(summary, expected, difference, subjects, cause, source)


def find_difference(expected: Any, actual: Any, scale: float = 0) -> Difference | None:
    """The first difference between two JSON values that is not round-off.

    `scale` is the largest magnitude in the same list, beside which a tiny number is zero.
    """
    if expected == actual:
        return None
    if _is_number(expected) and _is_number(actual):
        is_close = _is_close(expected, actual, max(_ABSOLUTE_TOLERANCE, 1e-7 * scale))
        is_integer = isinstance(expected, int) and isinstance(actual, int)
        return None if is_close and not is_integer else Difference(expected, actual)
    if isinstance(expected, str) and isinstance(actual, str):
        return _compare_texts(expected, actual)
    if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
        for key in expected:
            if difference := find_difference(expected[key], actual[key]):
                return difference._replace(keys=(key, *difference.keys))
        return None
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        scale = max((abs(x) for x in expected if _is_number(x) and math.isfinite(x)), default=0)
        differences = (find_difference(*pair, scale) for pair in zip(expected, actual, strict=True))
        return next(filter(None, differences), None)
    return Difference(expected, actual)


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_close(expected: float, actual: float, absolute_tolerance: float) -> bool:
    return (math.isnan(expected) and math.isnan(actual)) or math.isclose(
        expected, actual, rel_tol=_RELATIVE_TOLERANCE, abs_tol=absolute_tolerance
    )


def _compare_texts(expected: str, actual: str) -> Difference | None:
    """A decimal in a text may have been rounded either way at a tie. An integer must be equal."""
    if expected.startswith(_MEDIA_PREFIXES) and actual.startswith(_MEDIA_PREFIXES):
        return None  # Round-off changes every byte of a PNG. Its description has its statistics.
    if expected.startswith(("{", "[")):
        with suppress(ValueError):  # A frame holds its tables and read-outs as JSON text.
            return find_difference(json.loads(expected), json.loads(actual))
    expected_parts, actual_parts = _NUMBER.split(expected), _NUMBER.split(actual)
    for index, (left, right) in enumerate(zip(expected_parts, actual_parts, strict=False)):
        if left != right and not (index % 2 and _is_same_decimal(left, right)):
            start = max(0, index - 1)
            return Difference("".join(expected_parts[start:]), "".join(actual_parts[start:]))
    return None if len(expected_parts) == len(actual_parts) else Difference(expected, actual)


def _is_same_decimal(*texts: str) -> bool:
    left, right = (float(text.replace("−", "-")) for text in texts)
    if not any("." in text or "e" in text for text in texts):
        return left == right == 0
    places = max(len(text.partition(".")[2]) for text in texts)
    is_rounded = places >= 2 and not any("e" in text for text in texts)
    return _is_close(left, right, max(_ABSOLUTE_TOLERANCE, 1.001 * 10**-places * is_rounded))


def _guess_cause(difference: Difference, imported_names: Set[str]) -> str:
    if imported_names & {"time", "datetime"}:
        return _CLOCK
    numbers = _NUMBER.findall(str(difference.expected)[:200].replace(",", "").replace("−", "-"))
    if any(abs(float(number)) >= 2**31 for number in numbers):
        return _OVERFLOW
    return f"{_OTHER} Random numbers need a seed."


def _create_error(
    summary: str,
    sample: Sample,
    difference: Difference,
    subjects: tuple[str, str],
    cause: str,
    source: Path,
) -> BuildError:
    def format_excerpt(value: object) -> str:
        text = str(value)
        return f"“{text[:_EXCERPT_LENGTH]}{'…' * (len(text) > _EXCERPT_LENGTH)}”"

    part = f" in {'.'.join(difference.keys)}" if difference.keys else ""
    path, line = sample["location"]
    return BuildError(
        f"{summary} With {sample['inputs'] or 'the default settings'}, "
        f"{subjects[0]} {format_excerpt(difference.expected)} and "
        f"{subjects[1]} {format_excerpt(difference.actual)}{part}. Likely cause: {cause}",
        SourceLocation(source / path, line),
    )
