"""Time to first paint, first response and live Python, relative to stock Pyodide with NumPy."""

import shutil
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

from playwright.sync_api import BrowserContext, Page

from benchmarks.harness import BenchmarkContext, print_table
from benchmarks.hosts import Host, ThrottledNetwork
from lecturepages.runtime.library import download_wheels, read_requirements
from lecturepages.support.toolchain import get_node_modules

ROC_DEMO_PAGE = "demos/roc.html"
BASELINE = "stock Pyodide"
STARTUP_HEADINGS = ["Page", "MB", "Live, first visit", "Live, cached"]
_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime ?? 0"

type Metric = Literal[
    "first_visit",
    "cached_visit",
    "first_paint",
    "lead_control",
    "longest_task",
    "navigation",
    "total_bytes",
    "static_bytes",
]
"""The byte metrics are transfer sizes; the others are in milliseconds."""
type Medians = dict[tuple[str, Metric], float]
"""The median of each metric, keyed by route name and metric."""


class Route(NamedTuple):
    url: str
    host: Host | None = None
    next_url: str = ""
    is_embedded: bool = False


def create_stock_directory(context: BenchmarkContext) -> Path:
    directory = context.scratch_directory / "stock"
    if not directory.exists():
        shutil.copytree(get_node_modules() / "pyodide", directory)
        numpy_wheel = next(
            wheel
            for wheel in download_wheels(read_requirements("shipped.txt"))
            if wheel.name.startswith("numpy")
        )
        source_directory = Path(__file__).parent
        shutil.copy(numpy_wheel, directory)
        shutil.copy(source_directory / "stock.html", directory)
        worker = (source_directory / "stock-worker.js").read_text(encoding="utf-8")
        (directory / "stock-worker.js").write_text(
            worker.replace("WHEEL", numpy_wheel.name), "utf-8"
        )
    return directory


def find_largest_page(context: BenchmarkContext) -> str:
    """Returns the path of the lecture page with the most bytes of HTML and demo data."""

    def count_bytes(path: str) -> int:
        html = context.site.files[path]
        demo_assets = (
            content
            for name, content in context.site.files.items()
            if "/demo-" in name and name[7:].encode() in html
        )
        return len(html) + sum(map(len, demo_assets))

    return max(
        (page.path for page in context.site.pages if page.kind == "lecture"), key=count_bytes
    )


def measure_routes(
    context: BenchmarkContext, routes: dict[str, Route], round_count: int
) -> Medians:
    """Measures each route `round_count` times, interleaved so that drift affects all equally."""
    samples: defaultdict[tuple[str, Metric], list[float]] = defaultdict(list)
    for _ in range(round_count):
        for name, route in routes.items():
            with context.launch_browser() as browser:
                for metric, value in _measure_visits(browser, route).items():
                    samples[name, metric].append(value)
            if route.next_url:
                with context.launch_browser() as browser:
                    samples[name, "lead_control"].append(
                        _open_route(browser, route).evaluate("probe.timeLeadControl()")
                    )
    return {pair: median(values) for pair, values in samples.items()}


def _open_route(browser: BrowserContext, route: Route) -> Page:
    page = browser.new_page()
    if route.host:
        if route.host.moodle:
            page.goto(f"{route.host.origin}/outer")  # Logs in.
        route.host.request_log.clear()
    page.goto(route.url, wait_until="commit")
    return page


def _time_until_live(page: Page, route: Route) -> float:
    """Returns milliseconds from the top-level navigation until all demos are live."""
    if route.is_embedded:
        page.frame_locator("iframe").locator("[data-demo]").wait_for(state="attached")
    live_timestamp = page.frames[-1].evaluate(
        "async () => performance.timeOrigin + await probe.liveTime"
    )
    return float(live_timestamp - page.evaluate("performance.timeOrigin"))


def _measure_visits(browser: BrowserContext, route: Route) -> dict[Metric, float]:
    page = _open_route(browser, route)
    metrics: dict[Metric, float] = {
        "first_visit": _time_until_live(page, route),
        "first_paint": page.evaluate(_FIRST_PAINT),
    }
    request_log = route.host.request_log if route.host else []
    metrics["total_bytes"] = sum(size for *_, size in request_log)
    metrics["static_bytes"] = sum(
        size for path, _, size in request_log if path.endswith((".html", ".css", ".woff2"))
    )
    metrics["longest_task"] = page.evaluate("probe.getLongestTask()")
    # Record the third visit: by then the browser has cached stock Pyodide's compiled code.
    for _ in range(2):
        page.wait_for_timeout(1500)
        page.close()
        page = _open_route(browser, route)
        metrics["cached_visit"] = _time_until_live(page, route)
    if route.next_url:
        metrics["navigation"] = page.evaluate("(url) => probe.timeNavigation(url)", route.next_url)
    return metrics


def _time_next_link(context: BenchmarkContext, host: Host, path: str) -> float:
    """Returns milliseconds from a click on the previous page's Next link until `path` is live."""
    lectures = [page.path for page in context.site.pages if page.kind == "lecture"]
    with context.launch_browser() as browser:
        page = _open_route(browser, Route(host.url + lectures[lectures.index(path) - 1]))
        page.evaluate("probe.liveTime")
        page.locator("a[rel=next]").scroll_into_view_if_needed()
        page.wait_for_timeout(1000)
        return float(page.evaluate("(url) => probe.timeNavigation(url)", host.url + path))


def format_startup_row(medians: Medians, name: str) -> list[str]:
    def format_duration(metric: Metric) -> str:
        milliseconds = medians[name, metric]
        return f"{milliseconds / 1000:.2f} s ({milliseconds / medians[BASELINE, metric]:.2f}×)"

    byte_count = medians[name, "total_bytes"]
    return [
        name,
        f"{byte_count / 1e6:.2f}" if byte_count else "–",
        format_duration("first_visit"),
        format_duration("cached_visit"),
    ]


def benchmark_startup(context: BenchmarkContext) -> None:
    network, largest_page = ThrottledNetwork(20), find_largest_page(context)
    with (
        Host(create_stock_directory(context), network=network) as stock_host,
        Host(context.site_directory, "/c/", network=network) as host,
    ):
        pages = {
            ROC_DEMO_PAGE: Route(host.url + ROC_DEMO_PAGE, host, host.url + largest_page),
            largest_page: Route(host.url + largest_page, host, host.url + ROC_DEMO_PAGE),
        }
        routes = {BASELINE: Route(stock_host.url + "stock.html", stock_host)} | pages
        medians = measure_routes(context, routes, context.round_count)
        next_link_time = median(
            _time_next_link(context, host, largest_page) for _ in range(context.round_count)
        )
    print_table(
        "Start-up at 20 Mbit/s",
        STARTUP_HEADINGS,
        [format_startup_row(medians, name) for name in routes],
    )
    baseline_first, baseline_cached = (
        medians[BASELINE, "first_visit"],
        medians[BASELINE, "cached_visit"],
    )
    print_table(
        "Before Python, and after it",
        [
            "Page",
            "Text and picture",
            "Lead control",
            "Longest pause",
            "Live after Next",
            "After another link",
        ],
        [
            [
                name,
                f"{medians[name, 'first_paint'] / baseline_first:.3f}×, "
                f"{medians[name, 'static_bytes'] / 1000:.0f} kB",
                f"{medians[name, 'lead_control'] / baseline_first:.3f}×",
                f"{medians[name, 'longest_task']:.0f} ms",
                f"{next_link_time / baseline_cached:.3f}×" if name == largest_page else "–",
                f"{medians[other_name, 'navigation'] / baseline_cached:.3f}×",
            ]
            for name, other_name in zip(pages, reversed(pages), strict=True)
        ],
    )
