"""pycore computes the same results in Pyodide, where NumPy's default integer has 32 bits."""

import json
from pathlib import Path

import pytest

from tests.support.demo_driver import DemoDriver
from tests.unit.pycore.large_cases import compute_large_results

pytestmark = pytest.mark.slow

CHECKS_DIRECTORY = Path(__file__).parents[2] / "unit/pycore"
# The checks are data files, so that the build does not follow their imports.
DEMO = '''
    """Self-check"""
    import json, sys
    from pathlib import Path
    import numpy as np
    from pycore.demo import Frame, IntSlider, State

    class Settings(State):
        go = IntSlider("Go", 0, 2, 0, step=2)

    def frame(s):
        if s.go != 1:  # It is not a stop, so the build never tries it.
            return Frame("Ready")
        data, names = Path(__file__).parent.parent / "data", {}
        exec((data / "worked.txt").read_text(), names)
        examples = json.loads((data / "examples.json").read_text())
        for example in examples:
            names["CHECKS"][example["id"]](example["inputs"], example["expected"])
        exec((data / "large.txt").read_text(), names)
        platform_info = [sys.platform, np.dtype(int).itemsize, sys.flags.optimize]
        return Frame(json.dumps([platform_info, len(examples), names["compute_large_results"]()]))
'''


def test_worked_examples_and_large_inputs_match_cpython(build, serve, page):
    source_names = {
        "data/worked.txt": "worked_example_checks.py",
        "data/large.txt": "large_cases.py",
        "data/examples.json": "worked_examples.json",
    }
    data_files = {
        path: (CHECKS_DIRECTORY / name).read_bytes() for path, name in source_names.items()
    }
    page.goto(serve(build(data_files | {"demos/check.py": DEMO})).url + "demos/check.html#go=1")
    sentence = DemoDriver(page, "check").wait_until_live().root.locator(".sentence").text_content()
    platform_info, example_count, actual = json.loads(sentence)
    assert platform_info == ["emscripten", 4, 0]
    assert example_count == 26
    for name, expected in compute_large_results().items():
        assert actual[name] == pytest.approx(expected, rel=1e-9), name
