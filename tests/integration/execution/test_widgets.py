"""`ipywidgets.interact` in a notebook becomes a demo."""

import pytest
from playwright.sync_api import expect

from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from pycore._interact import widgets
from tests.support.notebooks import create_code_cell, create_display, create_notebook

WIDGET_VIEW = create_display({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "View"})
LIVE = create_notebook(
    create_code_cell(
        "%matplotlib inline\nimport absent_and_unused, numpy as np\nimport ipywidgets as widgets\n"
        "from ipywidgets import interact, fixed, HBox\nfrom helper import get_offset"
    ),
    create_code_cell("scale = int(open('scale.txt').read())\nabsent_and_unused.fail()"),
    create_code_cell(
        "def show_sum(x, n, sign, is_doubled, unit):\n"
        "    total = sign * (x * scale + n + get_offset()) * (1 + is_doubled)\n"
        "    print(f'Total: {np.round(total, 2)} {unit}')"
    ),
    create_code_cell(
        "slider = widgets.FloatSlider(min=0, max=2, step=0.5, value=1, description='Length:')\n"
        "interact(show_sum, x=slider, n=widgets.IntSlider(3, max=5), unit=fixed('m'),\n"
        "         sign=widgets.Dropdown(options=[('Plus', 1), ('Minus', -1)]),\n"
        "         is_doubled=widgets.Checkbox(value=False));",
        WIDGET_VIEW,
    ),
)
PRECOMPUTED = create_notebook(
    create_code_cell("from ipywidgets import interact\nimport matplotlib.pyplot as plt"),
    create_code_cell(
        "@interact(run=(0, 2))\ndef draw_line(run):\n    plt.plot([0, 1 / run])\n    plt.show()",
        WIDGET_VIEW,
    ),
    create_code_cell(
        "@interact\ndef SECRET(k=[2, 3]):\n    'SECRET'\n    print('Cube:', k**3)",
        tags=["remove-input"],
    ),
    create_code_cell("interact(lambda k: 1 / 0, k=(1, 2))"),
)


@pytest.mark.parametrize(
    ("widget", "expected"),
    [
        (widgets.FloatSlider(min=1, max=3), {"low": 1.0, "high": 3.0, "default": 1.0}),
        (widgets.IntSlider(value=100, min=128, max=512, step=128), {"default": 128, "high": 512}),
        (widgets.FloatLogSlider(value=10, min=-1, max=2), {"low": 0.1, "high": 100, "default": 10}),
        (widgets.Dropdown(options=(1, 2, 3), value=2), {"kind": "choice", "default": 2}),
        (widgets.Checkbox(True, description="Grid"), {"label": "Grid", "default": True}),
        (widgets.IntText(7), {"kind": "text", "label": "a b", "default": 7}),
    ],
)
def test_widget_becomes_a_control_with_ipywidgets_defaults(widget, expected):
    control = widgets.convert_widget("a_b", widget)
    assert {name: getattr(control, name) for name in expected} == expected


@pytest.mark.slow
def test_interact_is_live_or_precomputed(course, tmp_path, page, caplog):
    source = course(
        {
            "week-1/live.ipynb": LIVE,
            "week-1/scale.txt": "10",
            "week-1/helper.py": "def get_offset():\n    return 100",
            "frames.ipynb": PRECOMPUTED,
        }
    )
    site = build_site(source)
    write_site(site.files, tmp_path / "out", source)
    assert not [path for path, data in site.files.items() if b"SECRET" in data or "SECRET" in path]
    assert "cell 4, line 1: Warning: This interact cannot become a demo. ZeroDiv" in caplog.text
    assert "An output is left out" not in caplog.text

    page.goto((tmp_path / "out/week-1/live.html").as_uri())
    demo = page.locator("[data-demo]")
    demo.scroll_into_view_if_needed()
    expect(demo).to_contain_text("Total: 113.0 m")
    expect(demo).to_have_attribute("data-state", "live", timeout=120_000)
    demo.get_by_role("slider", name="Length").press("End")
    demo.get_by_role("checkbox").check()
    expect(demo).to_contain_text("Total: 246.0 m")

    page.goto((tmp_path / "out/frames.html").as_uri())
    figure, cube = page.locator("[data-demo]").all()
    figure.scroll_into_view_if_needed()
    expect(figure).to_have_attribute("data-state", "precomputed")
    expect(figure.locator("image, img").first).to_be_visible()
    figure.get_by_role("slider").press("Home")
    expect(figure).to_contain_text("ZeroDivisionError")
    expect(cube).to_contain_text("Cube: 8")
