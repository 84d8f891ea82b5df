"""The time to export the course as a PDF, and its size."""

import subprocess
import sys
from functools import partial

from benchmarks.harness import SITE_SRC, BenchmarkContext, measure_seconds, print_table


def benchmark_handouts(context: BenchmarkContext) -> None:
    rows, output_file = [], context.scratch_directory / "handout.pdf"
    options = [f"--source={SITE_SRC}", f"--out={output_file}"]
    for job, pages in {"The course": [], "One page": ["classification-2/06-roc-and-auc"]}.items():
        command = [sys.executable, str(SITE_SRC.parent / "build.py"), "export", "pdf", *pages]
        export = partial(subprocess.run, [*command, *options], check=True, capture_output=True)
        export()  # Fills the cache.
        seconds = measure_seconds(export, context.round_count)
        rows.append([job, f"{seconds:.1f}", f"{output_file.stat().st_size / 1e6:.1f}"])
    print_table("PDF export, with a warm cache", ["Job", "Seconds", "MB"], rows)
