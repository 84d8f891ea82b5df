"""Command-line timings: builds, exports, and live reload under `serve`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.harness import SITE_SRC, BenchmarkContext, measure_seconds, print_table

_COMMAND = [sys.executable, str(SITE_SRC.parent / "build.py")]
_PAGE = "classification-2/06-roc-and-auc"


def _time_command(
    source: Path, *arguments: str, output_name: str = "dist", round_count: int = 1, **env: str
) -> float:
    command = [*_COMMAND, *arguments, f"--source={source}", f"--out={source.parent / output_name}"]
    return measure_seconds(
        lambda: subprocess.run(command, check=True, capture_output=True, env=os.environ | env),
        round_count,
    )


def _append_line(path: Path, text: str) -> None:
    path.write_text(f"{path.read_text(encoding='utf-8')}\n{text}\n", encoding="utf-8")


def benchmark_builds(context: BenchmarkContext) -> None:
    source = shutil.copytree(SITE_SRC, context.scratch_directory / "builds" / "site_src")
    times = {"Warm build": _time_command(source, round_count=3)}
    _append_line(source / "demos" / "homework.py", f"EDITED = {os.urandom(8)!r}")
    times["Build after an edit to a demo"] = _time_command(source)
    times["An edit of prose, until it is on screen under `serve`"] = _time_live_reload(
        context, source
    )
    for export_kind, output_name in [
        ("zip", "a.zip"),
        ("scorm", "b.zip"),
        ("single roc", "c.html"),
        ("questions", "d.xml"),
    ]:
        times[f"`export {export_kind}`"] = _time_command(
            source, "export", *export_kind.split(), output_name=output_name
        )
    for copy_index in range(9):
        shutil.copytree(source / "classification-2", source / f"copy-{copy_index}")
    _time_command(source)
    times["Warm build of ten times the lecture pages"] = _time_command(source, round_count=3)
    print_table(
        "The command line",
        ["Job", "Seconds"],
        [[job, f"{seconds:.2f}"] for job, seconds in times.items()],
    )


def benchmark_first_build(context: BenchmarkContext) -> None:
    source = shutil.copytree(SITE_SRC, context.scratch_directory / "first" / "site_src")
    cold_seconds = _time_command(source, LECTUREPAGES_CACHE=str(source.parent / "cache"))
    print_table(
        "The first build",
        ["Job", "Seconds"],
        [["Build with an empty cache", f"{cold_seconds:.0f}"]],
    )


def _time_live_reload(context: BenchmarkContext, source: Path) -> float:
    command = [*_COMMAND, "serve", f"--source={source}", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url_match = next(
                filter(None, (re.search(r"http://\S+", line) for line in server.stderr or []))
            )
            with context.launch_browser() as browser:
                page = browser.new_page()
                page.goto(f"{url_match[0]}{_PAGE}.html")
                times = []
                for round_index in range(context.round_count):
                    page.evaluate("probe.liveTime")
                    _append_line(
                        source / f"{_PAGE}.md", text := f"This is edit number {round_index}."
                    )
                    times.append(measure_seconds(page.get_by_text(text).wait_for))
        finally:
            server.terminate()
    return median(times)
