"""Python that works in the build works for students too."""

import pytest
from playwright.sync_api import expect

DEMO = """
    from numpy import *
    from pycore.demo import Frame, Readout, Slider, State

    class Settings(State):
        x = Slider("x", 0, 9, 1, step=1)

    def frame(s):
        try:
            assert s.x != 2.5
            text = str(sqrt(s.x))
        except AssertionError:
            text = "asserted"
        return Frame("", {}, {"root": Readout("Root", text)})
"""
PAGE = """
    ```{demo} root
    ```
    ::::{exercise}
    ```python
    from numpy import *
    def f():
        assert pi < 3, "The student's assert"
        return 1
    ```
    ```{cases}
    f()
    ```
    :::{solution}
    ```python
    def f(): return 1
    ```
    :::
    ::::
"""


@pytest.mark.slow
def test_assert_and_numpys_star_import_work_in_a_demo_and_an_exercise(build, serve, page):
    page.goto(serve(build({"demos/root.py": DEMO, "a.md": PAGE})).url + "a.html")
    for value, expected in [("6.25", "2.5"), ("2.5", "asserted")]:
        page.locator('input[name="x"]').fill(value)
        expect(page.locator('output[name="root"]')).to_have_text(expected)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator("[data-exercise]")).to_contain_text("AssertionError: The student's assert")
