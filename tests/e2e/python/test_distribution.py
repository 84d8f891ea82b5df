"""Imports of packages in Pyodide's distribution, with a compiled package on a local mirror."""

import hashlib
import json
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lecturepages.readers.course import load_course
from lecturepages.runtime import distribution, imported
from lecturepages.site.build import build_site
from tests.support.demo_driver import DemoDriver
from tests.support.wheels import (
    HOST_PLATFORM,
    WASM_TAG,
    cache_runtime_wheels,
    write_wheel,
    write_zip,
)

COMPILED = Path(__file__).parents[2] / "support/compiled_package"
# Each line is something that the scientific stack does when it is imported.
PACKAGE = """\
import importlib.metadata, os, pathlib, numpy
assert importlib.metadata.version("numpy") == numpy.__version__
assert os.environ["MPLBACKEND"] == "agg" or "module://" in os.environ["MPLBACKEND"]
assert pathlib.Path(__file__).with_suffix(".pyi").read_text() == "Stub"
try:
    import absent_accelerator
except ImportError:
    from tripling._native import triple
"""
DEMO = '''
    """Triples"""
    import tripling
    from pycore.demo import Frame, Slider, State

    class Settings(State):
        n = Slider("n", 0, 10, 1, step=1)

    def frame(s):
        if s.n == 0.5:
            raise RuntimeError("Uncaught")
        return Frame(f"{tripling.triple(int(s.n))} in all")
'''
PAGE = """
    ```{cell}
    import tripling
    tripling.triple(5)
    ```

    ```{cell}
    import unrelated
    ```

    ::::{exercise} Nine
    ```python
    value = 0
    ```

    ```{cases}
    value
    ```

    :::{solution}
    ```python
    from tripling import triple
    value = triple(3)
    ```
    :::
    ::::
"""


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The mirror's directory. The package index has the same package for CPython."""
    cache_runtime_wheels()
    directory, index = tmp_path / "mirror", tmp_path / "index"
    files = {"__init__.pyi": "Stub", "_native.so": (COMPILED / "native.wasm").read_bytes()}
    library = {"libtriple.so": (COMPILED / "triple.wasm").read_bytes()}
    archives = {
        "tripling": write_wheel(directory, "tripling", PACKAGE, WASM_TAG, files=files),
        "libtriple": write_zip(directory / "libtriple-1.0.zip", library),
        "unrelated": write_wheel(directory, "unrelated", "", WASM_TAG),
    }
    entries = {
        name: {
            "version": "1.0",
            "file_name": file.name,
            "sha256": hashlib.sha256(file.read_bytes()).hexdigest(),
            "depends": ["numpy", "libtriple"] if name == "tripling" else [],
            "imports": [] if name == "libtriple" else [name],
        }
        for name, file in archives.items()
    }
    write_wheel(index, "tripling", "triple = lambda n: 3 * n", f"py3-none-{HOST_PLATFORM}")
    monkeypatch.setattr(distribution, "get_pyodide_packages", lambda: entries)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    return directory


def list_fetched_bundles(host):
    return {path.split("/")[-1].split("-")[0] for path, *_ in host.request_log if ".bin" in path}


@pytest.mark.slow
def test_compiled_package_needs_no_packages_line(mirror, monkeypatch, tmp_path, build, serve, page):
    monkeypatch.setenv("PYODIDE_MIRROR", serve(mirror).url)
    host = serve(build({"demos/triples.py": DEMO, "a.md": PAGE}))
    lock = json.loads((tmp_path / "course/packages.lock").read_text())
    locked = {name: [pin["name"] for pin in pins] for name, pins in lock["imports"].items()}
    assert locked == {"tripling": ["tripling", "libtriple"], "unrelated": ["unrelated"]}

    # The first call imports the package, which probes for a missing module, and then raises.
    page.goto(host.url + "demos/triples.html#n=0.5")
    demo = DemoDriver(page, "triples").wait_for_state("error")
    expect(demo.root.get_by_role("alert")).to_contain_text("RuntimeError: Uncaught")
    sentence = demo.fill_controls(n=7).wait_until_live().root.locator(".sentence")
    expect(sentence).to_have_text("21 in all")

    page.goto(host.url + "a.html")
    page.get_by_role("button", name="Run").first.click()
    expect(page.locator("[data-cell-output]").first).to_have_text("15")
    form = page.get_by_role("form", name="Nine")
    form.locator(".source").click()
    for module, feedback in [("misspelt", "No module named"), ("tripling", "The test passes")]:
        form.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.insert_text(f"import {module}\nvalue = {module}.triple(3)")
        form.get_by_role("button", name="Check", exact=True).click()
        expect(form.locator(".feedback")).to_contain_text(feedback)
    assert not list_fetched_bundles(host) & {"unrelated", "contourpy", "chardet"}


def test_silent_mirror_is_asked_once_and_the_build_goes_on(monkeypatch, course, caplog):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("PYODIDE_MIRROR", f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setattr(imported, "_TIMEOUT_SECONDS", 0.1)
        source = course({"a.md": "```{cell}\nimport cv2, xgboost\n```"})
        html = build_site(source).files["a.html"].decode()
        server.setblocking(False)
        server.accept()[0].close()
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "This cannot run in a browser: it needs cv2." in html
    assert "The browser will not have opencv-python, xgboost" in caplog.text
    pins = json.loads((source / "packages.lock").read_text())["imports"]["opencv-python"]
    assert pins[0]["sha256"] == distribution.get_pyodide_packages()["opencv-python"]["sha256"]


def test_released_lock_file_keeps_its_pins(mirror, monkeypatch, course):
    monkeypatch.setenv("PYODIDE_MIRROR", mirror.as_uri())
    entry = distribution.get_pyodide_packages()["unrelated"]
    pin = {"name": "unrelated", "version": "1.0", "sha256": entry["sha256"]}
    released = {
        "for": {"asked": ["unrelated"], "pyodide": distribution.get_pyodide_version()},
        "pins": [pin | {"pyodide_file": entry["file_name"]}],
    }
    files = {"site.toml": 'packages = ["unrelated"]', "packages.lock": json.dumps(released)}
    source = course(files | {"a.md": "# A"})
    assert [package.name for package in load_course(source).locked_packages] == ["unrelated"]
    assert (source / "packages.lock").read_text() == files["packages.lock"]
    pins = imported.fetch_imported_packages(load_course(source), ["tripling"])
    assert {package.name for package in pins} == {"tripling", "libtriple"}
    assert released.items() <= json.loads((source / "packages.lock").read_text()).items()


@pytest.mark.slow
def test_pure_package_comes_from_the_index_and_keeps_its_version(mirror, tmp_path, course):
    entry = {"version": "1.0", "file_name": "plain-1.0-py3-none-any.whl", "imports": ["plain"]}
    distribution.get_pyodide_packages()["plain"] = entry
    source = course({"a.md": "# A"})
    for version in ("1.0", "2.0"):
        write_wheel(tmp_path / "index", "plain", "", version=version)
        [pin] = imported.fetch_imported_packages(load_course(source), ["plain"])
        assert (pin.name, pin.version, pin.pyodide_file) == ("plain", "1.0", "")
