"""Seeded random combinations of what a question or an exercise can hold."""

import re
from random import Random

from tests.support.courses import get_errors, write_files

OPTIONS = [
    *[":answer: 1/3", ":answer:", ":answer: 'a'", ":answer: [1]", ":answer: 10**400", ":id:"],
    *[":places: 2", ":places: 2.0", ":places: x", ":tolerance: 'a'", ":several:", ":poll: x"],
    *[":generate:", ":generate: x", ":goal:", ":goal: x", ":demo: x", ":id: a"],
]
LINES = [
    *["", "", "Why?", "# A", "> q", "  more", "-", "- b", "- [x]", "- [x] a", "- [ ] b", "1. c"],
    *["- [ ] `1` no", "- [x] `2` for `1` so", "- [ ] `", "- [ ] ``", "- [x] $x$ **b", "  - [x] c"],
    *["{answer}`1`", "{answer}` `", "**{answer}`undefined`** {answer}`1/0`", "![{answer}`1`](x)"],
    *["|a|b|\n|-|-|", "|{answer}`1`|{answer}`2`|", "- [ ] {answer}`3`", "# {answer}`1`"],
    *[":::{hint}\n:::", ":::{hint} {answer}`1`\n:::", ":::{solution}\nSo.\n:::", ":::{hint}"],
]
STARTERS = ["def f(x): ...", "", "def f(", "\0", "from . import a", "raise SystemExit"]
SOLUTIONS = ["def f(x): return x"] * 6 + STARTERS
CASES = ["f(1)"] * 4 + ["", "# a", "f(", "x = 1", "f(f)", "f(...)", "f(1j); f(2)", " f(1)", "\\"]


def generate_task(random):
    lines = random.choices(LINES, k=random.randint(0, 5))
    if random.random() < 0.7:
        options = random.sample(OPTIONS, random.randint(0, 2))
        return "\n".join(["::::{question}", *options, *lines, "::::"])
    starter, solution = (f"```python\n{random.choice(item)}\n```" for item in (STARTERS, SOLUTIONS))
    cases = "\n".join(["```{cases}", *random.choices(CASES, k=2), "```"])
    parts = [starter, cases, ":::{solution}", solution, ":::", *lines[:1]]
    return "\n".join(["::::{exercise}", *parts, "::::"])


def test_random_task_builds_or_gives_a_located_error(tmp_path):
    random = Random(1)
    pages = {f"{n}.md": generate_task(random) for n in range(300)}
    rejected = set()
    for error in get_errors(write_files(tmp_path, pages)):
        name, line = re.match(r"(\d+\.md):(\d+): \S", error).groups()
        assert 1 <= int(line) <= pages[name].count("\n") + 1, error
        rejected.add(name)
    assert 0 < len(rejected) < len(pages)
