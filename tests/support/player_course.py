"""A course with points, animations, formulas in text, and demos that the browser cannot run."""

POINTS_DEMO = '''\
"""Points"""
import numpy as np
from pycore.demo import *

class Settings(State):
    data = Points("Data", [(2, 2, 0), (8, 6, 1)], x=(0, 10), y=(0, 10), classes=["Ill", "Well"])
    note = TextBox("Note", "hello", max_length=12)

def frame(s):
    x, y, _ = s.data[np.argsort(s.data[:, 0])].T
    readouts = {"rows": Readout("Rows", str(s.data.tolist())), "note": Readout("Note", s.note)}
    return Frame(f"{len(x)} points.", {"line": {"x": x, "y": y}}, readouts)

def charts():
    from lecturepages.charts import Axis, Plot
    plot = Plot("Plane", Axis("x", (0, 10)), Axis("y", (0, 10)))
    return {"plane": plot.of(plot.line("line", "green"))}
'''
ANIMATION_DEMO = '''\
"""Counting"""
import time
from pycore.demo import *

class Settings(State):
    index = Playback("Step", fps=60)
    length = IntSlider("Length", 5, 5000, 12)
    delay = Slider("Delay", 0, 0.05, 0, step=0.005, sweep=True)

def frame(s):
    for index in range(s.length):
        deadline = time.monotonic() + s.delay
        while time.monotonic() < deadline:
            pass
        yield Frame(f"{index} of {s.length}")
'''
SWEEP_DEMO = '''\
"""Sweep"""
from pycore.demo import *

class Settings(State):
    is_on = Toggle("On")
    k = IntSlider("k", 0, 3000, 1500, step=1, sweep=True)

def frame(s):
    return Frame(str(s.k))
'''
MATHS_DEMO = r'''"""Maths"""
from pycore.demo import *

class Settings(State):
    sigma = Slider(r"Spread $\sigma$", 1, 3, 1, step=1)
    price = IntSlider("Price ($), from $1 to $9", 1, 9, 5)

def frame(s):
    readouts = {"price": Readout(r"Cost $\Real$", f"${s.price} or ${s.price + 1}")}
    return Frame(rf"So $\sigma^2 = {s.sigma**2:g} \in \Real$.", {"t": {"x": 1, "y": 1}}, readouts)

def charts():
    from lecturepages.charts import Axis, Plot
    plot = Plot(r"Density $p(x)$", Axis(r"Mean $\mu_1$", (0, 2)), Axis("Cost ($)", (0, 2)))
    return {"density": plot.of(plot.points("t"))}
'''
MATHS_QUESTION = r"""from pycore.practice import Variant

def question(rng):
    n = rng.randint(2, 999)
    answers = {r"$\mu$": n, "Cost in $": 5}
    return Variant(rf"Let $\mu = {n}$, at $5 each.", answers, solution=r"It is $\frac{1}{2}$.")
"""
# Hypothesis is installed for the tests, and the browser's Python does not have it.
GRID_DEMO = '''\
"""Grid"""
import hypothesis
from pycore import DataError
from pycore.demo import *

class Settings(State):
    a = Slider("A", 0, 1, 0.5, step=0.01)
    b = IntSlider("B", 0, 100, 10, step=1)
    sign = Choice("Sign", {"plus": "Plus", "minus": "Minus"})
    note = TextBox("Note", "fixed")

def frame(s):
    if s.b == 100:
        raise DataError("Too large.")
    value = s.a + s.b if s.sign == "plus" else s.a - s.b
    return Frame(f"{value:g}", {"t": {"x": s.a, "y": s.b}})

def charts():
    from lecturepages.charts import Axis, Plot
    plot = Plot("Plane", Axis("a", (0, 1)), Axis("b", (0, 100)))
    return {"plane": plot.of(plot.points("t"))}
'''
GRID_ANIMATION_DEMO = '''\
"""Grid animation"""
import hypothesis
from pycore.demo import *

class Settings(State):
    index = Playback(fps=60)
    length = IntSlider("Length", 3, 5, 4)
    seed = Seed()

def frame(s):
    for index in range(s.length):
        yield Frame(f"{index} of {s.length} with {s.seed}")
'''
ALTAIR_DEMO = '''\
"""Altair"""
import altair as alt
from pycore.demo import *

class Settings(State):
    count = IntSlider("Count", 1, 3, 2)

def frame(s):
    data = alt.Data(values=[{"x": x} for x in range(s.count)])
    chart = alt.Chart(data, title=f"{s.count} marks").mark_point().encode(x="x:N")
    return Frame("Marks.", charts={"figure": chart})
'''
GOAL = """\
from pycore.practice import Verdict

def goal(s):
    return Verdict(s.a == 1 and s.sign == "minus", f"A is {s.a}.")
"""
FILES = {
    "site.toml": "[macros]\nReal = '\\mathbb{R}'\n",
    "index.md": "# Course",
    "maths.md": "# Maths\n```{demo} maths\n```\n```{question}\n:generate: mean\n```",
    "demos/points.py": POINTS_DEMO,
    "demos/counting.py": ANIMATION_DEMO,
    "demos/sweep.py": SWEEP_DEMO,
    "demos/maths.py": MATHS_DEMO,
    "demos/grid.py": GRID_DEMO,
    "demos/film.py": GRID_ANIMATION_DEMO,
    "demos/marks.py": ALTAIR_DEMO,
    "goal.md": "# Goal\n```{demo} grid\n:a: 0.2\n```\n```{question}\n:goal: top\nRaise A.\n```",
    "questions/top.py": GOAL,
    "questions/mean.py": MATHS_QUESTION,
}
