"""Authors' Python: its timeout, its cache, and its results on the browser's Python."""

import json
import re
from fractions import Fraction

import pytest

from lecturepages.site.build import build_site
from pycore.demo import Frame, Readout
from tests.support.courses import LINE_DEMO, get_errors, write_files

DEMO = """\
import numpy as np
from pycore.demo import *
{header}
class Settings(State):
    first = Toggle("First")
    n = IntSlider("n", 1, 2000, 10, step=1)
    {member}
def frame(s):
    return {frame}
"""
GENERATOR = """\
import numpy as np
from pycore.practice import Variant, Verdict
{}
def question(rng):
    return Variant("How much?", {})
"""


def write_demo(value="s.n", header="", member="", frame=None):
    return DEMO.format(header=header, member=member, frame=frame or f"Frame(str({value}))")


def write_question(option):
    return f":::{{question}} {option}\n{option}\n:::\n"


SQUARES = "int((np.arange({}) ** 2).sum())"
WRAPPED = (sum(i * i for i in range(2000)) + 2**31) % 2**32 - 2**31
OVERFLOW = f"the build gives “2664667000.*the browser gives “{WRAPPED}.*32 bits"
FAULTS = {
    "demos/overflow.py": (write_demo(SQUARES.format("s.n")), f"8: .*With n=2000, {OVERFLOW}"),
    "demos/clock.py": (
        write_demo("datetime.date.today().year", "import datetime"),
        "8: Students would get another result.*reads the clock",
    ),
    "demos/unseeded.py": (write_demo("np.random.rand()"), "8: The same inputs give two.*unseeded"),
    "demos/end.py": (write_demo("1 / (s.n - 1)"), r"9: ZeroDivisionError.*\(with n=1\)"),
    "demos/assertion.py": (
        write_demo("check()", "import sys\ndef check(): assert sys.maxsize > 2**32, 'narrow'"),
        "4: This fails in the browser. AssertionError: narrow",
    ),
    "demos/grid.py": (
        write_demo(frame="Frame('', {}, {'g': Grid('G', ['a'], ['b'], [[3]])})"),
        "8: TypeError: Each cell and heading of a Grid must be text, not int",
    ),
    "demos/array.py": (
        write_demo(frame="Frame('', {'t': np.zeros((3, 2))})"),
        "8: TypeError: The table 't' must be columns by name.*not ndarray",
    ),
    "demos/points.py": (
        write_demo(member="points = [Point('A', (0, 0), chart='c', x=(0, 1), y=(0, 1))]"),
        "4: TypeError: points holds several controls",
    ),
    "questions/overflow.py": (
        GENERATOR.format("", SQUARES.format(2000)),
        f"4: .*seed=0, {OVERFLOW}",
    ),
    "questions/package.py": (
        GENERATOR.format("import yaml", 1),
        "3: This fails in the browser. ModuleNotFoundError: No module named 'yaml'",
    ),
    "questions/syntax.py": (
        GENERATOR.format("lazy import json", 1),
        "3: This fails in the browser. SyntaxError.*The browser has Python 3.14",
    ),
    "questions/goal.py": (
        GENERATOR.format(f"def goal(s): return Verdict(False, str({SQUARES.format('s.n')}))", 1),
        f"3: .*With n=2000, {OVERFLOW}",
    ),
    "exercise.md": (
        "::::{exercise}\n```python\n```\n```{cases}\nf(2000)\n```\n:::{solution}\n```python\n"
        f"import numpy as np\ndef f(n): return {SQUARES.format('n')}\n```\n:::\n::::",
        rf"5: .*With f\(2000\), {OVERFLOW}",
    ),
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    generators = (
        write_question(f":generate: {name}") for name in ("overflow", "package", "syntax")
    )
    files = {name: text for name, (text, _) in FAULTS.items()} | {
        "a.md": "".join([*generators, "```{demo} valid\n```\n", write_question(":goal: goal")]),
        # Round-off that differs between the platforms, and a star import that needs f2py.
        "demos/valid.py": write_demo(
            "sum(sin(arange(s.n) * 0.1) * exp(0.3))", "from numpy import *"
        ),
    }
    return get_errors(write_files(tmp_path_factory.mktemp("faults"), files))


def test_each_fault_is_reported_once_at_its_line(errors):
    errors_by_file = dict(error.split(":", 1) for error in errors)
    assert errors_by_file.keys() == FAULTS.keys()
    assert len(errors) == len(FAULTS)
    for name, (_, expected) in FAULTS.items():
        assert re.match(expected, errors_by_file[name]), errors_by_file[name]


def test_endless_loop_or_exit_ends_with_its_file_and_line(tmp_path):
    loop = "def loop():\n    while True: pass"
    files = {
        "site.toml": "timeout = 2",
        "a.md": "Text\n\n```{setup}\nx = 1\nwhile True: pass\n```",
        "b.md": "\n{eval}`sum(range(10**12))`\n" + write_question(":generate: loop"),
        "c.md": "\n\n{eval}`__import__('os')._exit(3)`",
        "demos/browser.py": write_demo("sys.maxsize < 2**32 and loop()", f"import sys\n{loop}"),
        "demos/loop.py": write_demo("s.n == 2000 and loop()", loop),
        "questions/loop.py": GENERATOR.format(loop, "loop()"),
    }
    expected = [
        "a.md:5: TimeoutError: This line was still running after 2 s",
        "b.md:2: TimeoutError",
        "c.md:3: The Python process crashed or exited",
        "demos/browser.py:5: This fails in the browser. TimeoutError",
        "demos/loop.py:4: TimeoutError: This line was still running after 2 s (with n=2000)",
        "questions/loop.py:4: TimeoutError",
    ]
    for error, start in zip(
        get_errors(write_files(tmp_path / "课程", files)), expected, strict=True
    ):
        assert error.startswith(start)


def test_cached_result_follows_the_files_that_the_code_read(course, tmp_path, monkeypatch):
    def evaluate(files):
        return build_site(course(files)).pages[1].description

    module = "from pathlib import Path\nDATA = Path(__file__).parent / 'data'\nOFFSET = {}"
    text = (
        "```{setup}\nfrom values import *\nfrom random import random\nprint('{\"value')\n```\n"
        "{eval}`sum(int(f.read_text()) for f in DATA.iterdir()) + OFFSET` {eval}`random()`"
    )
    first = evaluate({"a.md": text, "values.py": module.format(0), "data/a": "1"})
    assert first.startswith("1 ")
    assert evaluate({"a.md": f"# Moved down\n\n{text}"}) == first  # The random number is cached.
    assert evaluate({"data/a": "2"}).startswith("2 ")
    assert evaluate({"data/b": "3"}).startswith("5 ")
    assert evaluate({"values.py": module.format(5)}).startswith("10 ")
    clock = {"a.md": "```{setup}\nimport time\n```\n{eval}`time.time_ns()`"}
    assert evaluate(clock) != evaluate(clock)
    monkeypatch.chdir(tmp_path)
    for number in "12":
        (tmp_path / "outside").write_text(number)
        assert evaluate({"a.md": "{eval}`open('outside').read()`"}) == number


def test_figure_that_a_setup_block_writes_is_published(course, monkeypatch):
    source = course({"a.md": "```{setup}\nopen('a.svg', 'w').write('<svg/>')\n```\n![](a.svg)"})
    monkeypatch.chdir(source)
    assert build_site(source).files["a.svg"] == b"<svg/>"


def test_axis_without_a_span_fits_the_data(course):
    demo = LINE_DEMO.replace('"x": [0, 1]', '"x": [100, 500]')
    [page] = [p for p in build_site(course({"demos/line.py": demo})).pages if p.kind == "demo"]
    svg = page.document.demos[0].charts["line"]["svg"]
    assert {"100", "500"} <= set(re.findall(r">([\d.]+)</text>", svg))
    left, right = map(float, re.search(r'd="M([\d.]+),[\d.]+L([\d.]+),', svg).groups())
    assert 0 < left < 10 and 268 < right < 278  # The plot is 278 wide.


def test_nan_is_a_gap_in_a_list_and_undefined_in_a_readout():
    table = {"x": [Fraction(1, 2), None, float("nan"), 3]}
    frame = Frame("", {"t": table}, {"r": Readout("R", float("nan"))}).encode()
    assert json.loads(frame["tables"]["t"]) == {"x": [0.5, None, None, 3]}
    assert '["undefined"]' in frame["readouts"]
