"""Input-to-redraw latency of `interact` demos: a line, many points, contours and a heat map."""

from statistics import median, quantiles

from benchmarks.harness import BenchmarkContext, print_table
from benchmarks.hosts import Host
from benchmarks.interaction import INPUT_COUNT
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site

_DEMO = """\
import numpy as np
from pycore.demo import interact
from pycore.plot import Contour, Heatmap, Line, Scatter

t = np.linspace(-3, 3, 200)
x, y = np.meshgrid(t, t)
noise = np.random.default_rng(0).normal(size=(200, 200))

@interact(k=(1.0, 5.0))
def draw(k=2.0):
    return {}
"""
_OUTPUTS = {
    "Line, 200 points": "Line(t, np.sin(k * t))",
    "Scatter, 1,000 points": "Scatter(noise[:5], k * noise[5:10])",
    "Contour, 200 × 200": "Contour(x, y, x**2 + k * y**2)",
    "Heatmap, 200 × 200": "Heatmap(np.sin(k * x) * np.cos(k * y))",
    "Heatmap of noise, 200 × 200": "Heatmap(noise + k * x)",
}


def benchmark_plots(context: BenchmarkContext) -> None:
    source, output = context.scratch_directory / "plots", context.scratch_directory / "plots-site"
    (source / "demos").mkdir(parents=True)
    for index, expression in enumerate(_OUTPUTS.values()):
        (source / f"demos/plot{index}.py").write_text(_DEMO.format(expression), encoding="utf-8")
    write_site(build_site(source).files, output, source)
    rows = []
    with Host(output) as host, context.launch_browser() as browser:
        page = browser.new_page()
        for index, name in enumerate(_OUTPUTS):
            page.goto(f"{host.url}demos/plot{index}.html")
            page.evaluate("probe.liveTime")
            input_count = INPUT_COUNT * context.round_count
            times = page.evaluate("(count) => probe.timeInputs('k', count)", input_count)
            statistics = median(times), quantiles(times, n=20, method="inclusive")[-1], max(times)
            rows.append([name, *(f"{value:.0f}" for value in statistics)])
    print_table("interact: input to redraw, in ms", ["Output", "Median", "95th", "Longest"], rows)
