"""Reports how far a stage of the build has come, if it takes long."""

import logging
from collections.abc import Iterable, Iterator
from time import monotonic

log = logging.getLogger(__name__)
INTERVAL_SECONDS = 3


def report_progress[T](items: Iterable[T], total: int, label: str) -> Iterator[T]:
    last_report = monotonic()
    for index, item in enumerate(items):
        if monotonic() - last_report >= INTERVAL_SECONDS:
            log.info("%s: %d of %d", label, index + 1, max(total, index + 1))
            last_report = monotonic()
        yield item
