"""Draws the static pictures of a demo's steps. It runs on CPython only."""

from lecturepages.model.demos import VegaJson

from .context import JobContext
from .vega import render_svg


def render_pictures(
    context: JobContext,
    requests: list[tuple[VegaJson, dict[str, str], list[str]]],
) -> list[str]:
    """Each request is a specification, its tables, and the names of the marks to leave out."""
    return [
        render_svg(_remove_marks(spec, hidden_marks), tables)
        for spec, tables, hidden_marks in requests
    ]


def _remove_marks(group: VegaJson, names: list[str]) -> VegaJson:
    if "marks" not in group:
        return group
    marks = [_remove_marks(mark, names) for mark in group["marks"] if mark.get("name") not in names]
    return group | {"marks": marks}
