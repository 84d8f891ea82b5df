"""Runs the steps of docs/tutorial.md, with the code extracted from it."""

import re
from ast import literal_eval
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error

from lecturepages.cli import main
from tests.support.courses import PROJECT
from tests.support.demo_driver import DemoDriver

pytestmark = pytest.mark.slow

TUTORIAL = PROJECT / "docs" / "tutorial.md"
FILE_BLOCK_PATTERN = re.compile(
    r"^(?:Add to )?`(site_src/\S+)`:\n\n(`{3,})\w[^\n]*\n(.*?)^\2$", re.S | re.M
)


def compute_reference_rmse(degree, penalty):
    x, y, x_test, y_test = map(
        literal_eval, re.findall(r"^[XY]\w* = (.*)", TUTORIAL.read_text(encoding="utf-8"), re.M)
    )
    model = Ridge(penalty, fit_intercept=False, solver="svd").fit(np.vander(x, degree + 1), y)
    return root_mean_squared_error(y_test, model.predict(np.vander(x_test, degree + 1)))


def test_tutorial_produces_working_lecture(tmp_path, monkeypatch, serve, page):
    assert main(["new", str(tmp_path / "my-course")]) == 0
    monkeypatch.chdir(tmp_path / "my-course")
    for match in FILE_BLOCK_PATTERN.finditer(TUTORIAL.read_text(encoding="utf-8")):
        file = Path(match[1])
        file.parent.mkdir(exist_ok=True)
        existing_text = (
            file.read_text(encoding="utf-8") + "\n" if match[0].startswith("Add") else ""
        )
        file.write_text(existing_text + match[3], encoding="utf-8")
    assert main([]) == 0

    page.goto(serve(Path("dist").resolve(), "/my-course/").url)
    page.locator(".card", has_text="Overfitting").click()
    expect(page.get_by_role("link", name="(1)")).to_be_visible()
    demo = DemoDriver(page, "polynomial").wait_until_live()
    for degree, penalty in [(9, 0), (9, 0.01), (3, 0)]:
        demo.set_controls(degree=degree, penalty=penalty)
        assert demo.get_readout("test_error") == f"{compute_reference_rmse(degree, penalty):.3f}"
    best_degree = min(range(10), key=lambda degree: compute_reference_rmse(degree, 0))
    assert 0 < best_degree < 9
    assert f"Degree {best_degree}. Degree 9" in page.locator("main").text_content()

    page.get_by_role("link", name="Previous").click()
    assert (
        DemoDriver(page, "wave").wait_until_live().set_controls(frequency=4).get_readout("period")
        == "0.25"
    )
