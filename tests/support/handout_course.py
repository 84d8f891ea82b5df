"""A small course that has every kind of node, for the PDF export."""

import json

from PIL import Image

from tests.support.courses import write_files
from tests.support.steps_course import DEMO, GOAL

SITE_URL = "https://example.org/course/"
TYPST_MARKUP = '#panic("x") #import "@preview/a:1.0.0" = x // y /* z */ @ref \\u{41} ] } ")'

TEXT = (
    r"""# Text and $\chi^2$

Plain *emphasis*, **strength**, ~~struck~~, `inline_code`, <kbd>Ctrl</kbd>, H<sub>2</sub>O,
{orange}`a toned phrase`, a {term}`prior`, {cite:t}`bayes1763`, a [web link](https://example.com/a)
and a note.[^a] 混淆矩阵，**召回率**，臺灣 ✓ 😀 α ≤ β.

[^a]: The footnote's text.

<!-- PRIVATE-COMMENT -->
<div hidden>PRIVATE-HIDDEN</div>
<script>const value = "PRIVATE-SCRIPT";</script>

## Formulas

Inline $\w^\top x + \frac{a}{b} = \orange{y_j}$, and $\text{召回率} \in \R$,
$\ce{A -> B}$ $\iff$ $p \\ q$.

$$
P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}
$$ (bayes)

$$
\begin{align}
a &= \left[\begin{array}{c|c} 1 & 2 \\ \hline 3 & 4 \end{array}\right] \\
b &= \boxed{\text{精确率}}
\end{align}
$$

See {eq}`bayes` and [the tasks](tasks.md).

## Blocks

:::{warning}
An admonition.

3. Third item
4. Fourth item
   - Nested item
:::

:::{dropdown} Folded title
Folded body.
:::

::::{tab-set}
:::{tab-item} First tab
First panel.
:::
:::{tab-item} Second tab
Second panel.
:::
::::

> A quotation.

| Left | Right |
|:--|--:|
| cell one | 12.5 |

<table><caption>Raw caption</caption><tr><th colspan="2">Spanning<tr><td rowspan="9">Tall<td>Raw one
<tr><td>Raw two</table>

<div style="color: red" align="center">

Markdown *inside* HTML.

</div>

<svg width="120" height="30"><text y="20" fill="#1565c0">SVG 文字 100%</text></svg>
<math><msup><mi>x</mi><mn>2</mn></msup></math>

```{figure} picture.png
:name: picture
:alt: A green square

A figure's caption.
```

```python
def square(x):
    return x**2  # 平方
```

```mermaid
graph LR; Start-->Finish
```

<video src="picture.png" title="A film"></video>

:::{glossary}
prior
: 先验概率. The probability before the data.
:::

"""
    + f"<p>{TYPST_MARKUP}</p>\n\n```\n{TYPST_MARKUP}\n```\n"
)

TASKS = r"""# Tasks

::::{question} Choose
Which one?

- [ ] The distractor
  SOLUTION-FEEDBACK
- [x] The key

:::{hint}
A hint.
:::
::::

::::{question} Number
:answer: 1234.5
How many?

:::{solution}
SOLUTION-TASK[^s]
:::
::::

:::{question} Follow
It has {answer}`tp = 4321` and twice that is {answer}`2 * tp`.
:::

:::{question} Formula
:expression: tp / (tp + fn)
Write the recall.
:::

:::{question} Generated
:generate: doubling
:::

::::{exercise} Code
Complete it.

```python
def triple(x):
    return ...
```

```{cases}
triple(2)
```

:::{solution}
```python
def triple(x):
    return 3 * x  # SOLUTION-CODE
```
:::
::::

::: {.solution}
SOLUTION-STANDALONE
:::

:::{instructor}
SOLUTION-NOTE
:::

:::{question}
:graded:
:answer: 1
PRIVATE-GRADED
:::

<details class="solution"><summary>Raw</summary>SOLUTION-RAW</details>

[^s]: SOLUTION-FOOTNOTE
"""

DEMOS = """# Demos

:::{demo} dots
:cut: 6.5
The caption of the demo.
:::

::::{demo} dots
:::{step} cut=2
:show: line.dots, below
First step text.
:::
:::{step} cut=8
Second step text, with {readout}`below` dots.
:::
::::

```{demo} dots
:show: area.curve, square
```

:::{question}
:goal: seven
:answer: cut=7
Move the cut to seven.
:::
"""

GENERATOR = """from pycore.practice import Variant


def question(rng):
    number = rng.randint(100, 999)
    return Variant(f"Double $x = {number}$ please.", 2 * number, solution="SOLUTION-VARIANT")
"""

_OUTPUTS = [
    {"output_type": "stream", "name": "stdout", "text": "printed <line>\n"},
    {
        "output_type": "display_data",
        "metadata": {},
        "data": {"text/html": "<table><tr><th>frame head</th></tr><tr><td>0.125</td></tr></table>"},
    },
]
NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [
        {"cell_type": "markdown", "metadata": {}, "source": "# Notebook"},
        {"cell_type": "code", "metadata": {}, "source": "cell_source = 1", "outputs": _OUTPUTS},
    ],
}


def write_handout_course(directory):
    settings = f"title = 'Sample 课程'\nurl = '{SITE_URL}'\ncredit = 'The credit.'\n"
    files = {
        "site.toml": settings + "[macros]\nw = '\\mathbf{w}'\n",
        "index.md": "# Sample 课程\n\nThe introduction.\n",
        "text.md": TEXT,
        "tasks.md": TASKS,
        "live.md": DEMOS,
        "notebook.ipynb": json.dumps(NOTEBOOK),
        "unfinished.md": "---\ndraft: true\n---\n# PRIVATE-DRAFT\n",
        "demos/dots.py": DEMO.replace('"position"', '"position 位置 σ₁"'),
        "questions/doubling.py": GENERATOR,
        "questions/seven.py": GOAL,
        "works.bib": "@article{bayes1763, author={Thomas Bayes}, title={An essay}, year={1763}}",
    }
    write_files(directory, files)
    Image.new("RGB", (80, 40), "green").save(directory / "picture.png")
    return directory
