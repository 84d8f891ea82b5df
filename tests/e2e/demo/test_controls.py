"""Each control type, in a course that is independent of site_src."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.demo_driver import DemoDriver
from tests.support.geometry import get_center

ALL_CONTROLS_DEMO = '''
    """Every part"""
    import numpy as np
    from pycore.contours import Plane
    from pycore.demo import *
    from pycore import DataError

    class Settings(State):
        mode = Choice("Mode", {"a": "First", "b": "Second"})
        on = Toggle("On")
        at = Point("Centre", (0, 0), chart="map", x=(-4, 4), y=(-2, 2), mark="C")
        table = Counts("Table", ((1, 2), (3, 4)), rows=["p", "q"], columns=["r", "s"])
        size = IntSlider("Size", 0, 10, 5, step=2)  # The build never tries 1, which is no stop.

    def frame(s):
        if s.size == 0:
            raise DataError("Nothing <b>here</b>.")
        if s.size == 1:
            raise RuntimeError("broken")
        median = np.median([1, 2, 9]) if s.size == 2 else 0
        plane = Plane((-4, 4), (-4, 4), 30)
        distance = np.hypot(*(plane.points - s.at).T)
        text = f"{s.mode} {s.on} {s.at} {s.table} {median}"
        return Frame(text, {"disc": plane.bands(distance, [0, 1])}, {"all": Readout("All", text)})

    def charts():
        from lecturepages.charts import Axis, Plot
        plot = Plot("Map", Axis("x", (-4, 4)), Axis("y", (-4, 4)))
        return {"map": plot.of(plot.regions("disc", "orange"))}
'''


@pytest.fixture
def demo(build, serve, page):
    page.goto(serve(build({"demos/parts.py": ALL_CONTROLS_DEMO})).url + "demos/parts.html")
    return DemoDriver(page, "parts").wait_until_live()


def test_each_control_updates_frame_and_url(demo, page):
    page.get_by_label("Second").check()
    page.get_by_label("On", exact=True).check()
    page.get_by_label("q, s").fill("1,000")
    handle = page.locator(".handle")
    handle.press("ArrowRight")
    handle.press("Shift+ArrowDown")
    expected = "b True (0.16, -0.8) ((1, 2), (3, 1000)) 0"
    assert demo.wait_until_idle().get_readout("all") == expected
    page.wait_for_url("**-0.8*")
    page.reload()
    assert demo.wait_until_live().get_readout("all") == expected

    x, y = get_center(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, 0, steps=5)
    page.mouse.up()
    expect(demo.wait_until_idle().get_input("at")).to_have_value(re.compile(r", 2$"))
    assert get_center(handle)[0] == pytest.approx(x + 60, abs=1)
    disc = page.locator('.chart-graphic path[fill="#b84f00"]')
    assert get_center(disc) == pytest.approx(get_center(handle), abs=2)


def test_demo_recovers_from_data_error_exception_and_lazy_import(demo):
    assert demo.set_controls(size=2).get_readout("all").endswith("2.0")
    demo.set_controls(size=0)
    expect(demo.root.locator(".notice")).to_have_text("Nothing <b>here</b>.")
    demo.fill_controls(size=1).wait_for_state("error")
    expect(demo.root.get_by_role("alert")).to_contain_text("RuntimeError: broken")
    assert demo.fill_controls(size=3).wait_until_live().get_readout("all").endswith(" 0")
    expect(demo.root.locator(".notice")).to_be_empty()


LAZY_IMPORT_DEMO = '''
    """Late"""
    from importlib import import_module
    from pycore.demo import *

    class Settings(State):
        a = Slider("A", 0, 1, 0, step=0.01, sweep=True)
        module = Choice("Module", {"json": "json", "wave": "wave"})

    def frame(s):
        return Frame(import_module("pandas" if s.a == 0.123 else s.module).__name__)
'''


@pytest.mark.slow
def test_two_demos_import_lazily_and_running_sweep_does_not_change_next_url(build, serve, page):
    text = "```{demo} p\n```\n```{demo} q\n```\n[Far](b.md#far)"
    host = serve(
        build(
            {
                "demos/p.py": LAZY_IMPORT_DEMO,
                "demos/q.py": LAZY_IMPORT_DEMO,
                "a.md": text,
                "b.md": "# Far",
            }
        )
    )
    page.goto(host.url + "a.html#p.module=wave&q.module=wave")
    for name in "pq":
        expect(DemoDriver(page, name).wait_until_live().root.locator(".sentence")).to_have_text(
            "wave"
        )
    DemoDriver(page, "q").fill_controls(a=0.123)
    expect(page.locator("[data-demo=q] .failure")).to_contain_text("raised ModuleNotFoundError")

    host.intercept_response = lambda _, response: (time.sleep(1), response)[1]
    page.get_by_role("button", name="Sweep").first.click()
    page.locator("main").get_by_role("link", name="Far").click()
    expect(page.locator("h1")).to_have_text("Far")
    assert page.url == host.url + "b.html#far"
