"""Additional packages, from a local index and a local mirror of Pyodide's distribution."""

import hashlib
import json

import pytest

from lecturepages.export.single_file import create_single_file
from lecturepages.runtime import distribution, packages
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.support.demo_driver import DemoDriver
from tests.support.wheels import HOST_PLATFORM, WASM_TAG, cache_runtime_wheels, write_wheel

pytestmark = pytest.mark.slow

DEMO_TEMPLATE = '''
    """Uses {0}"""
    {1}
    from pycore.demo import *

    class Settings(State):
        n = IntSlider("n", 0, 1000, 1, step=1)

    def frame(s):
        return Frame("A sum.", {{}}, {{"value": Readout("Value", str({2}))}})
'''


@pytest.fixture
def index_directory(tmp_path, monkeypatch):
    """An empty package index."""
    cache_runtime_wheels()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    (tmp_path / "index").mkdir()
    return tmp_path / "index"


def test_packages_are_locked_and_loaded_only_by_pages_that_import_them(
    index_directory, tmp_path, monkeypatch, build, serve, page
):
    write_wheel(
        index_directory,
        "doubling",
        "from compiled import ONE\nTWO = 2 * ONE",
        dependencies=["compiled", "wasm_own"],
    )
    write_wheel(index_directory, "wasm_own", "", WASM_TAG)
    write_wheel(index_directory, "wasm_own", "", f"py3-none-{HOST_PLATFORM}")
    write_wheel(index_directory, "compiled", "ONE = 1", f"py3-none-{HOST_PLATFORM}")
    wasm_wheel = write_wheel(tmp_path / "mirror", "compiled", "ONE = 1", WASM_TAG)
    entry = {"version": "1.0", "depends": [], "imports": [], "file_name": wasm_wheel.name}
    entry["sha256"] = hashlib.sha256(wasm_wheel.read_bytes()).hexdigest()
    monkeypatch.setattr(distribution, "get_pyodide_packages", lambda: {"compiled": entry})
    monkeypatch.setenv("PYODIDE_MIRROR", serve(tmp_path / "mirror").url)
    files = {
        "site.toml": 'packages = ["doubling"]',
        "demos/twice.py": DEMO_TEMPLATE.format("it", "import doubling", "doubling.TWO * s.n"),
        "demos/plain.py": DEMO_TEMPLATE.format("nothing", "", "s.n"),
        "demos/late.py": DEMO_TEMPLATE.format("it later", "def later(): import doubling", "s.n"),
    }
    host = serve(build(files))
    lock = (tmp_path / "course/packages.lock").read_text()
    locked_files = {
        package["name"]: package["pyodide_file"] for package in json.loads(lock)["pins"]
    }
    assert locked_files == {"compiled": wasm_wheel.name, "doubling": "", "wasm-own": ""}
    assert "://" not in lock
    assert "The licence of compiled" in (host.directory / "licences.txt").read_text()

    site = build_site(tmp_path / "course")
    assert b"asset:doubling" in create_single_file(site, "late")
    assert b"asset:doubling" not in create_single_file(site, "plain")

    def list_fetched_bundles():
        return {
            path.split("/")[-1].split("-")[0] for path, *_ in host.request_log if ".bin" in path
        }

    page.goto(host.url + "demos/plain.html#n=21")
    assert DemoDriver(page, "plain").wait_until_live().get_readout("value") == "21"
    base_bundles = list_fetched_bundles()
    page.goto(host.url + "demos/twice.html#n=21")
    assert DemoDriver(page, "twice").wait_until_live().get_readout("value") == "42"
    assert list_fetched_bundles() - base_bundles == {"doubling", "compiled", "wasm"}

    write_wheel(index_directory, "doubling", "TWO = 3", version="2.0")
    build(files)
    assert (tmp_path / "course/packages.lock").read_text() == lock


def test_incompatible_package_fails_build_with_its_name(index_directory, course):
    write_wheel(index_directory, "native", "", f"py3-none-{HOST_PLATFORM}")
    write_wheel(index_directory, "wrapper", "", dependencies=["native"])
    write_wheel(index_directory, "terminal", "import curses")
    for name, message in [
        ("wrapper", "native, which wrapper needs, cannot run in the browser"),
        ("terminal", "terminal cannot run in the browser. ModuleNotFoundError"),
        ("--pre", "is not a package"),
    ]:
        with pytest.raises(BuildError, match=f"site.toml:2: .*{message}"):
            build_site(course({"index.md": "# Hello", "site.toml": f'\npackages = ["{name}"]'}))


def test_scipy_wheel_is_verified_against_pyodide_lock_hash(
    index_directory, tmp_path, monkeypatch, course, serve
):
    numpy_wheel = next(
        wheel
        for wheel in packages.download_wheels(packages.read_requirements("shipped.txt"))
        if "numpy" in wheel.name
    )
    (index_directory / numpy_wheel.name).write_bytes(numpy_wheel.read_bytes())
    entry = distribution.get_pyodide_packages()["scipy"]
    write_wheel(tmp_path / "mirror", "scipy", "", WASM_TAG, entry["version"])
    monkeypatch.setenv("PYODIDE_MIRROR", serve(tmp_path / "mirror").url)
    source = course({"index.md": "# Hello", "site.toml": 'packages = ["scipy"]'})
    with pytest.raises(BuildError, match="is not the scipy that Pyodide's lock file names"):
        build_site(source)
    assert entry["sha256"] in (source / "packages.lock").read_text()
