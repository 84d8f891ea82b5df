"""A course with one question of each kind that the class report marks."""

QUIZ = """\
# Quiz

:::{question} Choice
:id: choice
Which is $\\frac{1}{2}$?

- [x] A half
- [ ] A third
  You divided by three.
- [ ] A | quarter [sic]
:::

:::{question} Matrix
:id: matrix
| | Count |
|---|---|
| TP | {answer}`tp = 10` |
| FN | {answer}`fn = 2` |

- [ ] `5` for `fn` That is FP.
:::

:::{question} Recall
:id: recall
:answer: tp / (tp + fn)
What is the recall?

- [ ] `10 / 15` That is the precision.
:::

:::{question} Formula
:id: formula
:expression: tp / (tp + fn)
Write the recall.

- [ ] `tp / (tp + fp)` That formula is the precision.
:::

:::{question} Double
:id: double
:generate: double
:::

::::{question} Why
:id: why
Why?
:::{solution}
Because.
:::
::::
"""
GENERATOR = """\
from pycore.practice import Answer, Variant

def question(rng):
    n = rng.randint(10, 999)
    return Variant(f"Double {n}.", Answer(2 * n, mistakes=[(n + 2, "You added two.")]))
"""
FILES = {
    "site.toml": "title = 'Marks'\nid = 'marks'",
    "quiz.md": QUIZ,
    "questions/double.py": GENERATOR,
}
