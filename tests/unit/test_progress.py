"""Progress is reported only while a stage is slow."""

import logging

from lecturepages.support import progress


def test_progress_is_logged_at_intervals(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "lecturepages")
    seconds = 0
    monkeypatch.setattr(progress, "monotonic", lambda: seconds)
    for duration in progress.report_progress([1, 1, 1, 1, 5, 0], 6, "Reading pages"):
        seconds += duration
    assert caplog.messages == ["Reading pages: 4 of 6", "Reading pages: 6 of 6"]
