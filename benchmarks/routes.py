"""Start-up time by delivery route, relative to stock Pyodide on GitHub Pages."""

from benchmarks.harness import BenchmarkContext, print_table
from benchmarks.hosts import Host, ThrottledNetwork
from benchmarks.startup import (
    BASELINE,
    ROC_DEMO_PAGE,
    STARTUP_HEADINGS,
    Route,
    create_stock_directory,
    format_startup_row,
    measure_routes,
)
from lecturepages.export.single_file import create_single_file


def benchmark_routes(context: BenchmarkContext) -> None:
    network, single_file = ThrottledNetwork(20), context.scratch_directory / "roc.html"
    single_file.write_bytes(create_single_file(context.site, "roc"))
    with (
        Host(create_stock_directory(context), network=network) as stock_host,
        Host(context.site_directory, "/c/", network=network) as pages_host,
        Host(context.site_directory, moodle=True, network=network) as moodle_host,
        Host(context.site_directory) as embedding_host,
    ):
        embed_url = f"{pages_host.url}{ROC_DEMO_PAGE}?view=embed"
        embedding_host.outer_html = f'<iframe src="{embed_url}" width=1000 height=800></iframe>'
        routes = {
            BASELINE: Route(stock_host.url + "stock.html", stock_host),
            "GitHub Pages": Route(pages_host.url + ROC_DEMO_PAGE, pages_host),
            "Embedded from another origin": Route(
                f"{embedding_host.origin}/outer", pages_host, is_embedded=True
            ),
            "Uploaded to Moodle": Route(moodle_host.url + ROC_DEMO_PAGE, moodle_host),
            "From disk": Route((context.site_directory / ROC_DEMO_PAGE).as_uri()),
            "Single file": Route(single_file.as_uri()),
        }
        medians = measure_routes(context, routes, min(context.round_count, 3))
    print_table(
        "The ROC demo by route, at 20 Mbit/s",
        STARTUP_HEADINGS,
        [format_startup_row(medians, name) for name in routes],
    )


def benchmark_slow_network(context: BenchmarkContext) -> None:
    network = ThrottledNetwork(2)
    with (
        Host(create_stock_directory(context), network=network) as stock_host,
        Host(context.site_directory, network=network) as pages_host,
    ):
        routes = {
            BASELINE: Route(stock_host.url + "stock.html", stock_host),
            ROC_DEMO_PAGE: Route(
                pages_host.url + ROC_DEMO_PAGE,
                pages_host,
                next_url=pages_host.url + "demos/machines.html",
            ),
        }
        medians = measure_routes(context, routes, round_count=1)
    early_cells = [
        ["–", "–"],
        [
            f"{medians[ROC_DEMO_PAGE, metric] / 1000:.2f} s"
            for metric in ("first_paint", "lead_control")
        ],
    ]
    rows = [
        format_startup_row(medians, name) + extra_cells
        for name, extra_cells in zip(routes, early_cells, strict=True)
    ]
    print_table(
        "Start-up at 2 Mbit/s", [*STARTUP_HEADINGS, "Text and picture", "Lead control"], rows
    )
