"""The order in which cells run, their magics and their outputs, on CPython."""

import base64
import contextlib
import io
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pycore._cells.magics import split_magics
from pycore._cells.session import Session
from pycore.plot._matplotlib import use_backend


def run_cell(session, codes, target):
    """The outputs of each cell that ran and shows output, by index."""
    outputs = {}
    for cell in session.plan_run(codes, target):
        result = session.run_step(cell)
        if result["outputs"] is not None:
            outputs[cell] = result["outputs"]
        if result["status"] == "failed":
            break
    return outputs


def get_text(outputs):
    return "".join(output["text"] for output in outputs)


@pytest.mark.parametrize(
    ("codes", "expected_cells", "expected_text"),
    [
        (["a = 1", "b = 1 / 0", "a + 1"], [0, 2], "2"),
        (["a = 1", "a = 2", "a"], [1, 2], "2"),
        (["a = 1", "a += 2", "a"], [0, 1, 2], "3"),
        (["a = []", "a.append(1)", "print(a)", "a"], [0, 1, 3], "[1]"),
        (["a = {}", "a['k'] = 1", "a"], [0, 1, 2], "{'k': 1}"),
        (["a = [2, 1]", "import heapq\nheapq.heapify(a)", "a"], [0, 1, 2], "[1, 2]"),
        (["def f(): return a", "a = 4", "f()"], [0, 1, 2], "4"),
        (["class A:\n def f(self): return b", "a = A()", "b = 5", "a.f()"], [0, 1, 2, 3], "5"),
        (["a = []\ndef f(): a.append(1)", "f()", "a"], [0, 1, 2], "[1]"),
        (["def f():\n global a\n a = 6", "f()", "a"], [0, 1, 2], "6"),
        (["a = 1", "if False: a = 2", "a"], [0, 1, 2], "1"),
        (["i = 1 / 0", "for i in [7]: print(i)"], [1], "7\n"),
        (["x = 1 / 0", "f = lambda x: x\n[f(x) for x in [8]]"], [1], "[8]"),
        (["from math import *", "floor(2.5)"], [1], "2"),
        (["import absent\nimport math", "math.floor(2.5)"], [1], "2"),
        (["import absent\na = 9", "a"], [0, 1], "9"),
        (["import xml.dom", "import xml.sax", "xml.dom.Node.TEXT_NODE"], [2], "3"),
        (["import random", "random.seed(1)", "random.randrange(100)"], [1, 2], "17"),
        (["a = 'x'", "a.absent()", "a"], [0, 2], "'x'"),
    ],
)
def test_only_the_needed_cells_run_first(codes, expected_cells, expected_text):
    outputs = run_cell(Session(), codes, len(codes) - 1)
    assert list(outputs) == expected_cells
    assert get_text(outputs[len(codes) - 1]) == expected_text


def test_cell_reruns_only_after_it_or_its_input_changes():
    session, codes = Session(), ["a = 1", "b = 2 * a", "log = []", "log.append(b)\nlog"]
    assert list(run_cell(session, codes, 3)) == [0, 1, 2, 3]
    assert run_cell(session, codes, 3) == {3: [{"kind": "value", "text": "[2, 2]"}]}
    codes[0] = "a = 5"
    outputs = run_cell(session, codes, 3)
    assert list(outputs) == [0, 1, 3]
    assert get_text(outputs[3]) == "[2, 2, 10]"


NAMES = st.sampled_from("abc")
ASSIGNMENTS = st.builds("{} = {} + {}".format, NAMES, NAMES | st.just("0"), st.integers(1, 99))


@given(st.lists(ASSIGNMENTS, max_size=8), st.data())
def test_any_order_of_runs_gives_the_results_of_running_from_the_top(assignments, data):
    codes = ["a = b = c = 0"]
    for assignment in assignments:
        codes += [assignment, f"print({data.draw(NAMES)}, {data.draw(NAMES)})"]
    session = Session()
    for target in data.draw(st.permutations(range(2, len(codes), 2))):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec("\n".join(codes[: target + 1]), {})
        expected = printed.getvalue().splitlines(keepends=True)[-1]
        assert get_text(run_cell(session, codes, target)[target]) == expected


def test_cell_that_a_download_interrupts_does_not_change_its_input_twice():
    class BundleRequired(BaseException):
        pass

    session, codes = Session(), ["a = [1]", "a[0] *= 2\nimport_lazily()\na"]
    session.module.import_lazily = Mock(side_effect=[BundleRequired, None])
    with pytest.raises(BundleRequired):
        run_cell(session, codes, 1)
    assert session.run_step(1)["status"] == "outdated"
    assert get_text(run_cell(session, codes, 1)[1]) == "[2]"


def test_failure_of_a_needed_cell_ends_the_run():
    outputs = run_cell(Session(), ["def f():\n    return 1 / 0", "a = f()", "print(a)"], 2)
    assert list(outputs) == [0, 1]
    assert get_text(outputs[1]) == (
        "Line 1\n    a = f()\nLine 2 of another cell, f()\n    return 1 / 0\n"
        "ZeroDivisionError: division by zero"
    )


@pytest.mark.parametrize(
    ("code", "expected_code", "expected_skipped"),
    [
        ("%matplotlib inline\nx = 1", "\nx = 1", []),
        ("%%time\nx = 1", "\nx = 1", []),
        ("%timeit -n 3 -r1 f()", "f()", []),
        ("if a:\n    !wget b\nc", "if a:\n    pass\nc", ["!wget b"]),
        ("!pip install \\\n  a\nb", "\n\nb", ["!pip install \\"]),
        ("files = !ls\nnp.sum?", "\n", ["files = !ls", "np.sum?"]),
        ("%%sql\nSELECT 1", "\n", []),
        ("a = (7\n%b)", "a = (7\n%b)", []),
        ('a = """\n!b\n"""', 'a = """\n!b\n"""', []),
        ("a = b \\\n%c", "a = b \\\n%c", []),
        (" a = 1\n b = 2", "a = 1\nb = 2", []),
        ("a != b", "a != b", []),
    ],
)
def test_magics_become_python_with_the_same_lines(code, expected_code, expected_skipped):
    assert split_magics(code) == (expected_code, expected_skipped)


@pytest.mark.parametrize(
    ("code", "expected_kinds", "expected_text"),
    [
        ("print('é'); 1;  # Hidden", ["stdout"], "é\n"),
        ("import sys\nprint(1, file=sys.stderr)\ndisplay(2)", ["stderr", "value"], "1\n2"),
        ("import pandas\npandas.DataFrame({'a': [1]})", ["html"], "   a\n0  1"),
        ("!ls", ["note"], "Skipped in the browser: !ls"),
        ("%%bash\nls", ["error"], "%%bash does not work in a browser"),
        ("x = 1\nprint（x）", ["error", "note"], "Switch your keyboard"),
        ("import os\nimport absent", ["error", "note"], "Line 2\n    import absent\n"),
        ("input()", ["error", "note"], "input() does not work"),
        ("raise SystemExit(3)", ["error"], "SystemExit: 3"),
        ("while True: print('a' * 99)", ["stdout", "error"], "(the rest is cut)"),
        ("import pickle\nclass A: pass\nlen([pickle.loads(pickle.dumps(A()))])", ["value"], "1"),
    ],
)
def test_outputs(code, expected_kinds, expected_text):
    outputs = run_cell(Session(), [code], 0)[0]
    assert [output["kind"] for output in outputs] == expected_kinds
    assert expected_text in get_text(outputs)


def test_each_figure_is_shown_once_and_in_order(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")  # So that it is restored.
    use_backend()
    codes = [
        "import matplotlib.pyplot as plt\nplt.figure(figsize=(1, 1))\nplt.title('First')\n"
        "plt.show()\nprint('Between')\n"
        "figure, axes = plt.subplots(figsize=(2, 1), facecolor='red')\naxes.set_title('Second')",
        "figure",
        "other = plt.figure(figsize=(1, 1))\nplt.title('Third')\nother",
    ]
    session = Session()
    first, second, third = (run_cell(session, codes, index)[index] for index in range(3))
    assert [(output["kind"], output["text"].rstrip(".")) for output in first + second + third] == [
        *(("image", "First"), ("stdout", "Between\n"), ("image", "Second")),
        *(("image", "Second"), ("image", "Third")),
    ]
    image = Image.open(io.BytesIO(base64.b64decode(second[0]["data"].partition(",")[2])))
    assert image.convert("RGB").getpixel((0, 0)) == (255, 0, 0)
