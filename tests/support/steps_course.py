"""A small course with steps, subsets, docks and draggable marks."""

DEMO = '''"""Dots and a cut

The default caption.
"""

import numpy as np

from pycore.demo import Cell, Drag, Frame, Grid, Readout, Slider, State, Toggle, action

DOTS = np.arange(1.0, 10.0)
CUTS = np.arange(0, 10.5, 0.5)
CUT_MARKS = [Drag("line", "rule"), Drag("area", "point", along="track")]


class Settings(State):
    cut = Slider("Cut", 0, 10, 4.5, step=0.5, drag=CUT_MARKS)
    shift = Slider("Shift", -1, 1, 0, step=0.25, group="More")
    flip = Toggle("Flip", group="More")

    @action("Far", group="More")
    def far(self):
        return self.replace(cut=9.5)


def frame(s):
    x = DOTS + s.shift
    is_below = (x < s.cut) != s.flip
    below, above = int(is_below.sum()), int((~is_below).sum())
    cells = [[Cell(str(below), linked="low"), Cell(str(above), linked="high")]]
    return Frame(
        f"{below} dots are below {s.cut:g}.",
        {
            "dots": {"x": x, "y": DOTS / 10, "linked": np.where(is_below, "low", "high")},
            "rule": {"x": s.cut},
            "curve": {"x": np.linspace(0, 10, 21), "y": np.linspace(0, 10, 21) ** 2},
            "track": {"x": CUTS, "y": CUTS**2, "value": CUTS},
            "point": {"x": s.cut, "y": s.cut**2},
        },
        {
            "below": Readout("Below", str(below)),
            "square": Readout("Square", f"{s.cut**2:g}"),
            "counts": Grid("Counts", ["dots"], ["below", "above"], cells),
        },
    )


def charts():
    from lecturepages.charts import Axis, Plot

    line = Plot("Dots", Axis("position", (0, 10)), Axis("height", (0, 1)), height=160)
    area = Plot("Square", Axis("cut", (0, 10)), Axis("square", (0, 100)), height=200)
    return {
        "line": line.of(line.points("dots", "orange"), line.verticals("rule")),
        "area": area.of(area.line("curve", "blue"), area.points("point", size=90)),
    }
'''

GOAL = """from pycore.practice import Verdict


def goal(s):
    return Verdict(s.cut == 7, f"The cut is {s.cut:g}.")
"""

FILLER = "A paragraph that only takes up height.\n\n" * 30

STORY = f"""# Story

::::{{demo}} dots
:shift: 0.25

:::{{step}} cut=2.5
:show: line.dots

First. {{readout}}`below` dots are below.
:::

:::{{step}}
:show: +line.rule, +cut, +below

Second, with {{set}}`a cut at $6$ <cut=6.0, flip=False>` and {{readout}}`below` below.
:::

:::{{step}} cut=8, shift=-0.5
:show: line area cut counts

Third: $\\frac{{\\linked{{low}}{{L}}}}{{\\linked{{low high}}{{L + H}}}}$,
and {{linked}}`the rest <high>`.
:::

:::{{step}} far, flip=true

Fourth, with everything.
:::
::::

## After

{FILLER}

```{{demo}} dots
:cut: 1
:show: area, cut, square
```

The square is {{readout}}`square`. Try {{set}}`three <cut=3>` or {{set}}`the button <far>`.

{FILLER}
"""

QUESTIONS = f"""# Questions

```{{demo}} dots
```

## Goal

{FILLER}

:::{{question}} Seven
:goal: seven
:answer: cut=7
Move the cut to 7.
:::

+++

:::{{question}} About the demo
:demo: dots
Does the square grow with the cut?

- [x] Yes
- [ ] No
:::

{FILLER}
"""

FILES = {
    "demos/dots.py": DEMO,
    "questions/seven.py": GOAL,
    "story.md": STORY,
    "questions.md": QUESTIONS,
}
