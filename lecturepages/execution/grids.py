"""Makes a demo that cannot run in the browser answer from precomputed frames."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from lecturepages.execution.executor import Executor, Job
from lecturepages.execution.packages import find_unavailable_imports
from lecturepages.model.demos import ComputedGrid, Demo, Member
from lecturepages.model.messages import GridStates, VerdictGrid

# Importing one of these outside `charts()` is a mistake that the check on Pyodide explains.
_CHART_PACKAGES = frozenset({"altair", "lecturepages"})
_VARYING_KINDS = ("slider", "choice", "toggle", "seed")


def find_missing_packages(executor: Executor, file: Path) -> list[str]:
    """The packages that the demo in `file` needs for its frames, and the browser lacks."""
    names = find_unavailable_imports(executor, [file])
    return [name for name in names if name not in _CHART_PACKAGES]


def add_grid(
    demo: Demo, default_values: dict[str, str], missing: list[str], executor: Executor, job: Job
) -> Demo:
    """The grid of `default_values` is shared by each use of the demo whose values it includes."""

    def compute_grid(values: dict[str, str]) -> ComputedGrid:
        time_budget = executor.course.settings.timeout / 2
        grid_job = job._replace(
            function="grid.compute_grid",
            arguments={"name": job.arguments["name"], "values": values, "time_budget": time_budget},
            description=f"Precomputing the frames of the demo {demo.name}",
        )
        grid: ComputedGrid = executor.run_job(grid_job).value
        return grid

    grid = compute_grid(default_values)
    if any(demo.values[axis["name"]] not in axis["values"] for axis in grid["axes"]):
        grid = compute_grid(demo.values)
    members = [_restrict_member(member, grid) for member in demo.members]
    return replace(demo, members=members, grid=grid, missing_packages=tuple(missing or ["altair"]))


def compute_verdicts(grid: ComputedGrid, executor: Executor, sample_job: Job) -> VerdictGrid:
    """A goal's verdict for each frame of `grid`. `sample_job` checks the goal first."""
    executor.run_job(sample_job)
    states = GridStates(
        axes=grid["axes"], playback=grid["playback"], stateOffsets=grid["stateOffsets"]
    )
    arguments = {key: sample_job.arguments[key] for key in ("name", "demo")} | {"states": states}
    job = sample_job._replace(function="grid.compute_verdicts", arguments=arguments)
    return {**states, "verdicts": executor.run_job(job).value}


def _restrict_member(member: Any, grid: ComputedGrid) -> Member:
    """`member` with only the values of its axis. `is_fixed` marks one that cannot change."""
    values = next((axis["values"] for axis in grid["axes"] if axis["name"] == member["name"]), [])
    changes: dict[str, object]
    if member["name"] == grid["playback"]:
        changes = {"frame_count": None}  # The last frame of each state says that it is the last.
    elif len(values) < 2 or member["kind"] not in _VARYING_KINDS:
        changes = {"is_fixed": True}
    elif member["kind"] == "choice":
        changes = {"options": {value: member["options"][value] for value in values}}
    else:
        changes = {"stops": values}
    restricted: Member = member | changes
    return restricted
