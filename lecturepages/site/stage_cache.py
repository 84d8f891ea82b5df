"""Keeps the results of the stages in memory, from one build to the next."""

from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any

from lecturepages.support.schedule import Schedule


class StageCache:
    """Valid for as long as only Markdown changes: a key omits the course's other files."""

    def __init__(self) -> None:
        self._current: dict[Hashable, Any] = {}
        self._previous: dict[Hashable, Any] = {}
        self._decisions: dict[datetime, bool] = {}

    def start_build(self, schedule: Schedule) -> None:
        """Evicts what the last build did not use, or everything if a release date has passed."""
        is_valid = {date: schedule.is_due(date) for date in self._decisions} == self._decisions
        self._previous, self._current = self._current if is_valid else {}, {}
        self._decisions = schedule.decisions

    def __contains__(self, key: Hashable) -> bool:
        return key in self._current or key in self._previous

    def discard(self, key: Hashable) -> None:
        self._current.pop(key, None)
        self._previous.pop(key, None)

    def get_or_compute[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._current:
            self._current[key] = self._previous[key] if key in self._previous else compute()
        result: T = self._current[key]
        return result
