"""Runs the benchmarks, and prints the results as Markdown tables."""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.builds import benchmark_builds, benchmark_first_build
from benchmarks.embeds import benchmark_embeds
from benchmarks.handouts import benchmark_handouts
from benchmarks.harness import SITE_SRC, BenchmarkContext
from benchmarks.interaction import benchmark_class_sizes, benchmark_input_latency, benchmark_memory
from benchmarks.notebooks import benchmark_notebooks
from benchmarks.plots import benchmark_plots
from benchmarks.report import benchmark_report
from benchmarks.routes import benchmark_routes, benchmark_slow_network
from benchmarks.sklearn_comparison import benchmark_library
from benchmarks.startup import benchmark_startup
from benchmarks.tasks import benchmark_tasks
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site

BENCHMARKS = {
    "startup": benchmark_startup,
    "routes": benchmark_routes,
    "slow_link": benchmark_slow_network,
    "moves": benchmark_input_latency,
    "plots": benchmark_plots,
    "sizes": benchmark_class_sizes,
    "memory": benchmark_memory,
    "embeds": benchmark_embeds,
    "tasks": benchmark_tasks,
    "library": benchmark_library,
    "builds": benchmark_builds,
    "notebooks": benchmark_notebooks,
    "pdf": benchmark_handouts,
    "report": benchmark_report,
    "first_build": benchmark_first_build,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(BENCHMARKS)} (all by default)")
parser.add_argument("--rounds", type=int, default=5)
arguments = parser.parse_args()
if unknown_names := set(arguments.parts) - BENCHMARKS.keys():
    parser.error(f"there is no benchmark {', '.join(unknown_names)}")
with tempfile.TemporaryDirectory() as scratch_directory, sync_playwright() as playwright:
    site, site_directory = build_site(SITE_SRC), Path(scratch_directory, "dist")
    write_site(site.files, site_directory, SITE_SRC)
    context = BenchmarkContext(
        site, site_directory, Path(scratch_directory), playwright, arguments.rounds
    )
    for name in arguments.parts or BENCHMARKS:
        BENCHMARKS[name](context)
