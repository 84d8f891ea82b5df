"""The worker retries a call only if an import needed a bundle that was not installed."""

import pytest
from playwright.sync_api import expect

from tests.support.demo_driver import DemoDriver

pytestmark = pytest.mark.slow

# No `case` value is a slider step, so build-time tracing records none of these imports.
DEMO = '''
    """Imports"""
    from pycore import DataError
    from pycore.demo import Frame, Slider, State

    calls = []

    class Settings(State):
        case = Slider("Case", 0, 1, 0, step=1)

    def frame(s):
        calls.append(s.case)
        if s.case == 0.1:
            raise RuntimeError(f"call {calls.count(s.case)}")
        if s.case == 0.2:
            try:
                import colorsys
            except ImportError:
                raise DataError("No colours.") from None
            return Frame(str(colorsys.rgb_to_hsv(1, 0, 0)[2]))
        if s.case == 0.3:
            return Frame(b"\\xc1".decode("koi8-r"))
        if s.case == 0.4:
            from numpy import polynomial
            return Frame(str(polynomial.Polynomial([1, 2])(3)))
        return Frame("Ready")
'''


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        pytest.param(0.2, "1", id="wrapped ImportError"),
        pytest.param(0.3, "\N{CYRILLIC SMALL LETTER A}", id="codec"),
        pytest.param(0.4, "7.0", id="submodule"),
    ],
)
def test_only_missing_import_retries_call(build, serve, page, case, expected):
    host = serve(build({"demos/imports.py": DEMO}))
    page.goto(host.url + "demos/imports.html#case=0.1")
    demo = DemoDriver(page, "imports").wait_for_state("error")
    expect(demo.root.get_by_role("alert")).to_contain_text("RuntimeError: call 1")
    assert not [path for path, *_ in host.request_log if "/rest-" in path]
    expect(demo.fill_controls(case=case).wait_until_live().root.locator(".sentence")).to_have_text(
        expected
    )
    assert [path for path, *_ in host.request_log if "/rest-" in path]


EXERCISE = """
    ::::{exercise} Names
    Return the name.

    ```python
    def get_name():
        return ...
    ```

    ```{cases}
    get_name()
    ```

    :::{solution}
    ```python
    def get_name():
        return "contourpy"
    ```
    :::
    ::::
"""


def test_exercise_code_can_import_a_package_from_another_bundle(build, serve, page):
    page.goto(serve(build({"a.md": EXERCISE})).url + "a.html")
    form = page.get_by_role("form", name="Names")
    form.locator(".source").click()
    for module, feedback in [("contourpy", "pass"), ("absent", "No module named 'absent'")]:
        form.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.insert_text(f"import {module}\nget_name = lambda: {module}.__name__")
        form.get_by_role("button", name="Check", exact=True).click()
        expect(form.locator(".feedback")).to_contain_text(feedback)
