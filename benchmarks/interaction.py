"""Input-to-redraw latency, and memory usage after many inputs."""

from collections.abc import Callable
from statistics import median, quantiles

from playwright.sync_api import Page

from benchmarks.harness import BenchmarkContext, print_table
from benchmarks.hosts import Host

INPUT_COUNT = 40
_PYTHON_HEAP_MB = "pyodide._module.HEAP8.length / 1e6"


def _time_inputs(page: Page, control: str, count: int = INPUT_COUNT) -> list[float]:
    return list(page.evaluate("([name, count]) => probe.timeInputs(name, count)", [control, count]))


def _load_demo_page(page: Page, url: str) -> None:
    page.goto("about:blank")
    page.goto(url)
    page.evaluate("probe.liveTime")


def _compute_95th_percentile(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def _format_slowest_control(
    times: dict[str, list[float]], statistic: Callable[[list[float]], float]
) -> str:
    control = max(times, key=lambda name: statistic(times[name]))
    return f"{statistic(times[control]):.0f} ({control})"


def benchmark_input_latency(context: BenchmarkContext) -> None:
    rows = []
    with Host(context.site_directory) as host, context.launch_browser() as browser:
        page = browser.new_page()
        for demo in [
            site_page.document.demos[0]
            for site_page in context.site.pages
            if site_page.kind == "demo"
        ]:
            _load_demo_page(page, f"{host.url}demos/{demo.name}.html")
            times = {}
            for member in demo.members:
                if member["kind"] not in ("action", "pins", "file"):
                    times[member["name"]] = _time_inputs(page, member["name"])
                    page.get_by_role("button", name="Reset", exact=True).click()
            lead_median = median(next(iter(times.values())))
            slowest_controls = (
                _format_slowest_control(times, statistic)
                for statistic in (median, _compute_95th_percentile, max)
            )
            rows.append([demo.name, f"{lead_median:.0f}", *slowest_controls])
    headings = ["Demo", "Lead, median", "Worst median", "Worst 95th", "Longest move"]
    print_table("Input to redraw, in ms", headings, rows)


def benchmark_class_sizes(context: BenchmarkContext) -> None:
    class_sizes = (100, 100_000, 1_000_000)
    times: dict[str, dict[int, list[float]]] = {"threshold": {}, "mu1": {}, "sigma1": {}}
    with Host(context.site_directory) as host, context.launch_browser() as browser:
        page = browser.new_page()
        for size in class_sizes * context.round_count:
            for control, by_size in times.items():
                _load_demo_page(page, f"{host.url}demos/roc.html#n1={size}&n2={size}")
                by_size.setdefault(size, []).extend(_time_inputs(page, control))
    rows = [
        [
            name,
            *(
                f"{median(by_size[size]):.0f} ms "
                f"({median(by_size[size]) / median(by_size[100]):.1f}×)"
                for size in class_sizes
            ),
        ]
        for name, by_size in times.items()
    ]
    print_table(
        "The ROC demo by class size", ["Control", *(f"N = {size:,}" for size in class_sizes)], rows
    )


def benchmark_memory(context: BenchmarkContext) -> None:
    pages = [
        site_page.path
        for site_page in context.site.pages
        if site_page.kind == "lecture" and site_page.document.demos
    ]
    rows = []
    with Host(context.site_directory) as host, context.launch_browser() as browser:
        page = browser.new_page()
        devtools = browser.new_cdp_session(page)

        def record_usage(label: str) -> None:
            devtools.send("HeapProfiler.collectGarbage")
            page_heap_mb = devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            node_count = devtools.send("Memory.getDOMCounters")["nodes"]
            rows.append(
                [
                    label,
                    f"{page.workers[0].evaluate(_PYTHON_HEAP_MB):.0f}",
                    f"{page_heap_mb:.0f}",
                    node_count,
                ]
            )

        _load_demo_page(page, f"{host.url}demos/roc.html#n1=100000&n2=100000")
        record_usage("ROC demo live, N = 100,000")
        for total_count in (500, 1000):
            for control in ("threshold", "mu1", "sigma2", "seed"):
                _time_inputs(page, control, 125)
            record_usage(f"{total_count:,} moves")
        for total_count in (30, 60):
            for path in [*(pages * 30)[:29], "demos/roc.html"]:
                page.evaluate("(url) => probe.timeNavigation(url)", host.url + path)
            record_usage(f"{total_count} page changes")
    print_table("Memory", ["After", "Python's heap, MB", "Page's heap, MB", "DOM nodes"], rows)
