"""Checks that each slider's `Drag` names a chart, tables and columns that exist."""

import json
from dataclasses import replace
from typing import Any

from lecturepages.model.demos import Demo
from lecturepages.support.diagnostics import BuildError, SourceLocation, format_suggestion
from pycore.demo import Drag


def resolve_drags(demo: Demo, location: SourceLocation) -> Demo:
    """`demo` with the name of its chart in each `Drag`."""
    first_chart = next(iter(demo.charts), "")

    def resolve_member(member: Any) -> Any:
        drags = [Drag(chart or first_chart, *rest) for chart, *rest in member.get("drag", ())]
        for problem in filter(None, (_find_problem(drag, demo) for drag in drags)):
            raise BuildError(f"The Drag of the slider {member['name']}: {problem}", location)
        return member | {"drag": drags} if drags else member

    return replace(demo, members=list(map(resolve_member, demo.members)))


def _find_problem(drag: Drag, demo: Demo) -> str:
    name, tables = drag.chart, demo.frame["tables"]
    if name not in demo.charts:
        return f"There is no chart {name!r}.{format_suggestion(name, demo.charts)}"
    scales = {scale["name"] for scale in demo.charts[name]["spec"].get("scales", [])}
    if not scales >= {"x", "y"}:
        return f"The chart {name!r} needs one x axis and one y axis."
    track = "" if drag.along in ("x", "y") else drag.along
    if track and not drag.table:
        return f"along={track!r} needs the table of the marks to drag."
    for table in filter(None, (drag.table, track)):
        if table not in tables:
            return f"The frame has no table {table!r}.{format_suggestion(table, tables)}"
        columns = json.loads(tables[table]).keys()
        if not columns & ({"x", "y"} if track else {drag.along}):
            return f"The table {table!r} needs the column {'x or y' if track else drag.along}."
        if table == track and "value" not in columns:
            return f"The table {table!r} needs the column value."
    return ""
