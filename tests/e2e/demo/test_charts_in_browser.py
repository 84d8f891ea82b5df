"""A diverging path logs no SVG error, and wide tables do not widen a phone's page."""

import pytest

from tests.support.demo_driver import PHONE, DemoDriver

DEMO = '''\
"""Descent"""
import numpy as np
from pycore.demo import Counts, Frame, Grid, Slider, State

NAMES = [f"class{index}" for index in range(9)]

class Settings(State):
    rate = Slider("Rate", 0.5, 50, 0.5, step=49.5)
    counts = Counts("Counts", [[1] * 9] * 2, rows=["a", "b"], columns=NAMES)

def frame(s):
    path = (1 - s.rate) ** np.arange(180)
    grids = {
        "six": Grid("Six", ["mean"], list("abcdef"), [["0.125"] * 6]),
        "nine": Grid("Nine", ["mean"], NAMES, [["1,000,000"] * 9]),
    }
    return Frame(f"The rate is {s.rate:g}.", {"path": {"x": path, "y": path / 2}}, grids)

def charts():
    from lecturepages.charts import Axis, Plot
    plot = Plot("Path", Axis("x", (-1, 1)), Axis("y", (-1, 1)))
    return {"path": plot.of(plot.line("path", strokeDash=[4, 3]), plot.points("path"))}
'''


@pytest.mark.slow
def test_diverging_path_and_wide_grids_on_a_phone(build, new_page):
    output_directory = build({"index.md": "# Course", "demos/descent.py": DEMO})
    page, errors = new_page(**PHONE), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto((output_directory / "demos/descent.html").as_uri())
    demo = DemoDriver(page, "descent").wait_until_live().set_controls(rate=50)
    assert "The rate is 50." in demo.get_view_markup()
    assert not errors
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    six_columns = page.locator("[data-readout=six]").bounding_box()
    assert six_columns["x"] + six_columns["width"] <= PHONE["viewport"]["width"]
    assert page.locator(".grids").get_attribute("tabindex") == "0"
