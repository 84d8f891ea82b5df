"""The context passed to each benchmark, and helpers to time and print results."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import BrowserContext, Playwright

from benchmarks.chromium import find_chromium
from lecturepages.site.assembly import Site

SITE_SRC = Path(__file__).parent.parent / "site_src"


class BenchmarkContext(NamedTuple):
    site: Site
    site_directory: Path
    scratch_directory: Path
    playwright: Playwright
    round_count: int

    @contextmanager
    def launch_browser(self) -> Iterator[BrowserContext]:
        """Launches a browser with an empty disk cache, and injects probe.js into its pages."""
        with tempfile.TemporaryDirectory() as directory:
            browser = self.playwright.chromium.launch_persistent_context(
                directory,
                executable_path=find_chromium(),
                viewport={"width": 1280, "height": 900},
            )
            browser.set_default_timeout(300_000)
            browser.add_init_script(path=Path(__file__).with_name("probe.js"))
            time.sleep(1)  # Let browser start-up finish before any timing.
            try:
                yield browser
            finally:
                browser.close()


def measure_seconds(operation: Callable[[], object], round_count: int = 1) -> float:
    """Returns the median duration of `operation` over `round_count` calls."""

    def measure_once() -> float:
        start_time = time.perf_counter()
        operation()
        return time.perf_counter() - start_time

    return median(measure_once() for _ in range(round_count))


def print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [headings, ["---"] * len(headings), *rows]
    table = "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
    print(f"\n### {title}\n\n{table}", flush=True)
