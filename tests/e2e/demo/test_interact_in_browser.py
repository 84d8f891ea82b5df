"""`interact` demos in a browser: what is painted, and what stays still."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.courses import LINE_DEMO, write_files
from tests.support.demo_driver import PHONE, DemoDriver

pytestmark = pytest.mark.slow
PAGE = """\
```{demo} marks
import numpy as np
from pycore.demo import interact
from pycore.plot import *

@interact(count=(1, 3), scale=1.0, log=False, spike="0")
def draw(count=1, scale=1.0, log=False, spike="0"):
    print("count", count)
    lines = [Line([0, scale * (i + 1)], label=f"slope {i + 1}") for i in range(count)]
    path = Line([0, float(spike)], [0, float(spike)], color="red")
    x = np.linspace(-1, 1, 20)
    return (
        Figure(lines, Scatter([0.5], [1], label="probe"), title=f"{count} lines", ylog=log),
        Figure(Contour(x, x, np.add.outer(x, x)), path) if count > 1 else None,
        Audio(np.zeros(800 * count), 8000),
        {f"column {index}": ["1,000,000"] for index in range(9)},
    )
```

```{demo} heat
import numpy as np
from pycore.demo import interact
from pycore.plot import Heatmap

@interact(level=(0, 2))
def draw(level=1):
    return Heatmap(np.full((200, 200), level))
```

```{demo} pyplot
import altair as alt
import matplotlib.pyplot as plt
from pycore.demo import interact

@interact(colour=["#ff0000", "#0000ff"])
def draw(colour):
    plt.figure(figsize=(3, 2)).gca().set_facecolor(colour)
    return alt.Chart(alt.Data(values=[{"c": colour}])).mark_text().encode(text="c:N")
```
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    directory = tmp_path_factory.mktemp("interact")
    source = write_files(directory / "course", {"index.md": PAGE, "demos/line.py": LINE_DEMO})
    write_site((site := build_site(source)).files, directory / "out", source)
    return site, directory / "out"


def read_pixels(locator):
    """The colours within an element, without its anti-aliased border."""
    pixels = np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB")).astype(int)
    return pixels[4:-4, 4:-4]


def test_marks_panels_titles_and_outputs_follow_the_controls(built, new_page):
    page, errors = new_page(**PHONE), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto((built[1] / "demos/marks.html").as_uri())
    demo = DemoDriver(page, "marks").wait_until_live()
    chart, second_chart = (page.locator(f"[data-chart={name}]") for name in ("figure", "figure2"))
    ticks = chart.locator(".role-axis-label text")
    expect(ticks.first).to_be_attached()
    initial_ticks, initial_size = ticks.all_text_contents(), chart.bounding_box()["height"]
    expect(second_chart).to_be_hidden()

    demo.set_controls(count=3, scale=3, spike="1e60")
    expect(chart.locator(".mark-line path")).to_have_count(3)
    assert (ticks.all_text_contents(), chart.bounding_box()["height"]) == (
        initial_ticks,
        initial_size,
    )
    strokes = chart.locator(".mark-line path").evaluate_all(
        "p => p.map((e) => e.getAttribute('stroke'))"
    )
    assert len(set(strokes)) == 3
    expect(chart.locator(".chart-title")).to_have_text("3 lines")
    expect(chart.locator("svg")).to_contain_text("slope 3")
    expect(second_chart).to_be_visible()
    expect(page.locator(".plot-notes")).to_have_text("Part of a curve lies beyond the axes.")
    expect(page.locator(".outputs pre")).to_have_text("count 3")
    page.wait_for_function("Math.abs(document.querySelector('audio').duration - 0.3) < 0.001")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    chart.locator(".mark-symbol path").first.tap(force=True)
    expect(page.locator(".chart-tooltip")).to_have_text("probex: 0.5y: 1")

    demo.reveal_control(demo.get_input("log")).check()
    expect(page.locator("[data-chart=figure-ylog]")).to_be_visible()
    expect(chart).to_be_hidden()
    expect(page.locator(".plot-notes")).to_contain_text("a log axis has no 0 or below: 3 of")
    assert errors == []


def test_heat_map_is_one_seamless_raster_whose_colours_hold_still(built, new_page, tmp_path):
    static_page = new_page(java_script_enabled=False)
    static_page.goto((built[1] / "demos/heat.html").as_uri())
    middle = read_pixels(static_page.locator(".chart image").first)
    assert np.abs(middle - [33, 145, 140]).max() <= 1  # The middle of viridis.

    (file := tmp_path / "heat.html").write_bytes(create_single_file(built[0], "heat"))
    (page := new_page(device_scale_factor=1.3)).goto(file.as_uri())
    DemoDriver(page, "heat").wait_until_live().set_controls(level=2)
    assert np.abs(read_pixels(page.locator(".chart image").first) - [253, 231, 37]).max() <= 1
    page.locator(".chart image").first.hover(force=True)
    expect(page.locator(".chart-tooltip")).to_have_text("x: 100y: 100value: 2")


def test_pyplot_and_altair_are_precomputed(built, page):
    page.goto((built[1] / "demos/pyplot.html").as_uri())
    demo = DemoDriver(page, "pyplot").wait_for_state("precomputed")
    demo.root.get_by_label("#0000ff").check()
    expect(page.locator("[data-chart=figure-altair] svg")).to_have_text("#0000ff")
    pixels = read_pixels(page.locator("[data-chart=figure-picture] image"))
    assert np.abs(pixels[len(pixels) // 2, pixels.shape[1] // 2] - [0, 0, 255]).max() <= 8


def test_other_demos_download_no_plot_code(built, page, serve):
    urls = []
    page.context.on("request", lambda request: urls.append(request.url))
    page.goto(f"{serve(built[1]).url}demos/line.html")
    DemoDriver(page, "line").wait_until_live().set_controls(slope=2)
    assert [url for url in urls if "/course-" in url] and not [u for u in urls if "/plot-" in u]
    single_file = create_single_file(built[0], "line")
    assert (
        b"plot-" not in single_file.replace(b"plot-notes", b"") and b"contourpy-" not in single_file
    )
