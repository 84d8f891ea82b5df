"""Decides which units must run before a cell, given those that have run already."""

from collections.abc import Sequence
from itertools import count

from pycore._cells.graph import Unit, UnitKey


class RunHistory:
    """What has run in one namespace. A cell gets the values that running from the top gives."""

    def __init__(self) -> None:
        self._clock = count()
        self._run_times: dict[UnitKey, int] = {}
        self._writers: dict[str, UnitKey | None] = {}
        """The unit that last wrote each name, or None if that unit failed."""

    def record_run(self, unit: Unit, has_failed: bool) -> None:
        self._run_times[unit.key] = next(self._clock)
        self._writers |= dict.fromkeys(unit.writes, None if has_failed else unit.key)

    def is_runnable(self, unit: Unit) -> bool:
        """False if a unit that it requires has failed."""
        return all(self._writers.get(name) for name in unit.requires)

    def schedule_units(self, units: Sequence[Unit], target: int) -> list[Unit]:
        """The units of the cell at index `target`, after the earlier ones that they need."""
        scheduled = {unit for unit in units if unit.cell == target}
        while missing := self._find_missing(units, scheduled, target):
            scheduled |= missing
        return [unit for unit in units if unit in scheduled]

    def _find_missing(self, units: Sequence[Unit], scheduled: set[Unit], target: int) -> set[Unit]:
        """Simulates the run, as a scheduled unit may overwrite a name that a later one reads."""
        writers, outdated, missing = dict(self._writers), set[Unit](), set[Unit]()
        for unit in units:
            inputs = {*unit.requires.values(), *unit.follows}
            run_time = self._run_times.get(unit.key)
            if run_time is None or any(
                other in outdated or other in scheduled or self._run_times[other.key] > run_time
                for other in inputs
                if not other.is_import  # Importing again changes nothing.
            ):
                outdated.add(unit)
            if unit not in scheduled:
                continue
            missing |= inputs & outdated
            # Running a cell again continues from its own result, as in Jupyter.
            repeated = [other.key for other in scheduled if other.cell == unit.cell == target]
            for name, writer in unit.requires.items():
                if writers.get(name) not in (writer.key, *repeated):
                    missing.add(writer)
            writers |= dict.fromkeys(unit.writes, unit.key)
        return missing - scheduled
