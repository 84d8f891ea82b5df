"""Memory usage of embedded demos on one host page. Requires Linux."""

import re
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.chromium import find_chromium
from benchmarks.harness import BenchmarkContext, print_table
from benchmarks.hosts import Host

_IFRAME_TEMPLATE = '<iframe src="{}demos/roc.html?view=embed" width="100%" height="800"></iframe>'
_IDLE_DELAY_MS = 3000


def benchmark_embeds(context: BenchmarkContext) -> None:
    with (
        Host(context.site_directory, "/course/") as host,
        context.playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        page = browser.new_page()

        def measure_when_idle() -> float:
            page.wait_for_timeout(_IDLE_DELAY_MS)
            return _measure_megabytes(browser)

        page.goto(f"{host.origin}/outer")
        baseline = measure_when_idle()
        # The spacers keep each iframe outside the viewport, so that it starts only on scroll.
        host.outer_html = ('<p style="height: 2000px"></p>' + _IFRAME_TEMPLATE.format(host.url)) * 5
        page.reload()
        measurements = [measure_when_idle()]
        for frame in page.locator("iframe").all():
            frame.scroll_into_view_if_needed()
            frame.content_frame.locator("[data-state=live]").wait_for(timeout=120_000)
            measurements.append(measure_when_idle())
    headings = ["Live", *map(str, range(len(measurements)))]
    print_table(
        "Five embeds",
        headings,
        [["MB", *(f"{megabytes - baseline:.0f}" for megabytes in measurements)]],
    )


def _measure_megabytes(browser: Browser) -> float:
    """Returns the proportional set size of the browser's processes, excluding mapped files."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    rollups = (Path(f"/proc/{process['id']}/smaps_rollup").read_text() for process in processes)
    kilobytes = re.findall(r"^Pss_(?:Anon|Shmem): +(\d+)", "".join(rollups), re.M)
    return sum(map(int, kilobytes)) * 1024 / 1e6
