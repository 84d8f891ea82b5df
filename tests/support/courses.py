"""Helpers for tests that build small courses."""

import sys
from pathlib import Path

import pytest
from markdown_it.utils import read_fixture_file

from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError

PROJECT = Path(__file__).parents[2]
BUILD_COMMAND = [sys.executable, PROJECT / "build.py"]
LINE_DEMO = '''\
"""A line"""
from pycore.demo import Frame, Readout, Slider, State

class Settings(State):
    slope = Slider("Slope", 0, 2, 1, step=0.5)

def frame(s):
    table = {"x": [0, 1], "y": [0, s.slope]}
    return Frame("A line.", {"line": table}, {"end": Readout("End", str(s.slope))})

def charts():
    from lecturepages.charts import Axis, Plot
    plot = Plot("Line", Axis("x"), Axis("y", (0, 2)))
    return {"line": plot.of(plot.line("line", "orange"))}
'''


def read_cases(name):
    """By title, the input and expected text of each case in a file."""
    read = read_fixture_file(PROJECT / "tests/integration/readers/cases" / name)
    return {title: (source_text, expected) for _, title, source_text, expected in read}


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    return directory


def get_errors(source, strict=False):
    with pytest.raises(BuildError) as raised:
        build_site(source, options=BuildOptions(is_strict=strict))
    return [
        f"{location.file.relative_to(source)}:{location.line}: {message}" if location else message
        for message, location, _ in raised.value.diagnostics
    ]


def read_directory(directory):
    files = (file for file in directory.rglob("*") if file.is_file())
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}
