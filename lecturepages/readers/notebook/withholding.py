"""Withholds nbgrader's solutions and hidden tests, and whatever could reveal removed code."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lecturepages.support.config import Config

_REGION = re.compile(
    r"^(?P<indent>[ \t]*)[^\w\n]*BEGIN (?P<kind>SOLUTION|HIDDEN TESTS|MARK SCHEME)\b"
    r".*?(?:^[^\w\n]*END (?P=kind)\b[^\n]*|\Z)",
    re.M | re.S,
)
_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_TEXT_STUB = "YOUR ANSWER HERE"
_NAME = re.compile(r"[^\W\d]\w*")
_BINDING = re.compile(
    r"^(?:async +)?(?:def|class) +(\w+)"
    r"|^[ \t]*([\w, ()*]+?)(?:[.\[:][^=\n]*?)? *[-+*/@|&]*=(?!=)"
    r"|^(\w+)\.(?:fit\w*|append|extend|update|add)\(",
    re.M,
)


def remove_solutions(source: str, metadata: Mapping[str, object], is_code: bool) -> str:
    """As nbgrader releases the cell. A region that is not closed extends to the cell's end."""
    stub = _CODE_STUB if is_code else _TEXT_STUB
    if Config(metadata).get_flag("nbgrader", "solution") and not any(
        region["kind"] == "SOLUTION" for region in _REGION.finditer(source)
    ):
        return stub

    def replace_region(region: re.Match[str]) -> str:
        lines = stub.split("\n") if region["kind"] == "SOLUTION" else []
        return "\n".join(region["indent"] + line for line in lines)

    return _REGION.sub(replace_region, source) if "BEGIN " in source else source


class ReleasedCode(NamedTuple):
    code: str
    has_private_results: bool
    """Whether its outputs may come from a solution or a hidden test."""


class CodeWithholder:
    """Receives the code cells of one notebook, in order."""

    def __init__(self) -> None:
        self.withheld_lines: frozenset[str] = frozenset()
        self._private_names: set[str] = set()

    def release_code(
        self, code: str, metadata: Mapping[str, object], is_input_removed: bool
    ) -> ReleasedCode:
        released = remove_solutions(code, metadata, is_code=True)
        uses_solution = self._private_names and self._private_names & set(_NAME.findall(code))
        if has_private_results := released != code or bool(uses_solution):
            self._private_names |= {*_NAME.findall(" ".join(m)) for m in _BINDING.findall(code)}
        if is_input_removed or released != code:
            shown = set() if is_input_removed else set(map(str.strip, released.split("\n")))
            self.withheld_lines |= set(map(str.strip, code.split("\n"))) - shown - {""}
        return ReleasedCode(released, has_private_results)
