"""The time to build a course of 100 notebooks with stored outputs."""

import base64
import io
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import SITE_SRC, BenchmarkContext, measure_seconds, print_table

_NOTEBOOK_COUNT, _SECTION_COUNT = 100, 15


def write_notebook_course(directory: Path) -> None:
    """Each notebook has 30 cells: prose with maths, and 5 each of figures, tables and streams.

    The content is random, so that no cache holds any of it.
    """
    directory.mkdir(parents=True)
    rng = np.random.default_rng()
    for index in range(_NOTEBOOK_COUNT):
        cells = [*_create_section(rng, number) for number in range(_SECTION_COUNT)]
        document = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
        (directory / f"lecture-{index}.ipynb").write_text(json.dumps(document), encoding="utf-8")


def _create_section(rng: np.random.Generator, number: int) -> list[dict[str, object]]:
    value = rng.integers(10**9)
    text = f"## Part {number}\n\n" + "The sample *mean* estimates the expected value. " * 8
    text += f"Here $n = {value}$."
    code = (
        f"import numpy as np\nsample = np.arange({value})\nfor x in sample[:3]:\n    print(x / 2)"
    )
    if number % 3 == 0:
        pixels = rng.integers(256, size=(120, 160), dtype=np.uint8)
        Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG")
        data = {"image/png": base64.b64encode(buffer.getvalue()).decode()}
    elif number % 3 == 1:
        rows = ("".join(f"<td>{x:.4f}</td>" for x in row) for row in rng.random((10, 6)))
        data = {"text/html": f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"}
    else:
        data = {"text/plain": str(rng.random((5, 4)))}
    output = {"output_type": "display_data", "data": data, "metadata": {}}
    return [
        {"cell_type": "markdown", "metadata": {}, "source": text},
        {"cell_type": "code", "metadata": {}, "source": code, "outputs": [output]},
    ]


def benchmark_notebooks(context: BenchmarkContext) -> None:
    directory = context.scratch_directory / "notebooks"
    write_notebook_course(directory / "course")
    options = [f"--source={directory / 'course'}", f"--out={directory / 'dist'}"]
    command = [sys.executable, str(SITE_SRC.parent / "build.py"), *options]
    build = partial(subprocess.run, command, check=True, capture_output=True)
    jobs = ("First build, with the runtime cached", "Second build")
    rows = [[job, f"{measure_seconds(build, 1):.1f}"] for job in jobs]
    print_table(f"{_NOTEBOOK_COUNT} notebooks with stored outputs", ["Job", "Seconds"], rows)
