"""A course with every kind of question."""

QUIZ = """
# Quiz

Some text.

```{setup}
from pycore.metrics import Detection
d = Detection(tp=10, fp=5, fn=2, tn=83)
```

::::{question} Ill?
:poll: https://poll.example/a?b=1&c=2
Are you ill?

- [ ] Very likely
  You swapped $P(a|b)$ round.
- [x] Probably not
  Most are healthy.

:::{hint} Count people.
:::
:::{hint}
Take 1,000 of them.
:::
:::{solution}
SECRET working.
:::
::::

:::{question} Rates
Which are rates?

- [x] Recall
- [ ] Cost
  It has units.
- [x] Precision
:::

:::{question} Recall
:answer: d.recall
What is the recall?

- [ ] `d.precision` That is the precision.
:::

:::{question} Table
| Class | $\\text{Recall}$ | Odds |
|---|---|---|
| ill | {answer}`d.recall` | {answer}`float("inf")` |
| none | {answer}`undefined` | |

- [ ] `d.fnr` for `d.recall` Those are the misses.
- [x] `0` for `undefined` By convention.
:::

::::{question} Explain
Why?

:::{solution}
## SECRET heading
SECRET model answer.
:::
::::

:::{question} Sums
:generate: sums
Add **up**.
:::
"""

FILES = {
    "site.toml": 'title = "Sample"',
    "quiz.md": QUIZ,
    "goal.md": """
        ```{demo} dial
        ```

        :::{question} Goal
        :goal: high
        :answer: level=8
        Turn it up.
        :::
    """,
    "questions/sums.py": """
        from pycore.practice import Answer, Variant

        def question(rng):
            a, b = rng.randint(1000, 9999), rng.randint(1, 999)
            total = Answer(a + b, mistakes=[(a - b, "You <subtracted>.")])
            table = [["", "a", "b", "sum"], ["<i>row", a, b, total]]
            return Variant(["Is a <b?", table], hints=["Carry."], solution=f"SECRET {a + b}")
    """,
    "questions/high.py": """
        from pycore.practice import Verdict

        def goal(s):
            return Verdict(s.level > 7, f"The level is {s.level:g}.")
    """,
    "demos/dial.py": """
        from pycore.demo import Frame, Slider, State, action

        class Settings(State):
            level = Slider("Level", 0, 10, 2, step=1)

            @action("Most")
            def most(self):
                return self.replace(level=10)

        def frame(s):
            return Frame(f"It is {s.level}.", {}, {})
    """,
}

EXERCISE = """# Code

::::{exercise} The mean
:id: mean
Return the mean.

```python
def mean(xs):
    return ...
```

```{cases}
mean([1, 2])
mean([])  # Nothing has <no> mean.
```

:::{solution}
```python
# SECRET
def mean(xs):
    return sum(xs) / len(xs) if xs else None
```
:::
::::
"""
