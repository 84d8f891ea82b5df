import pytest

from lecturepages.execution.process import WORKERS
from lecturepages.site.build import build_site
from tests.support.courses import LINE_DEMO


@pytest.mark.slow
def test_worker_is_reused_after_a_demo_imports_compiled_modules(course, tmp_path, monkeypatch):
    build_site(course({"demos/a.py": f"{LINE_DEMO}# {tmp_path}"}))  # The path defeats the cache.
    starts = []
    monkeypatch.setattr(WORKERS["pyodide"], "_start", starts.append)
    imports = f"# {tmp_path}\nimport contourpy, numpy.fft\nassert numpy.fft.fft([1, 1])[0] == 2\n"
    site = build_site(course({f"demos/{name}.py": LINE_DEMO + imports for name in "bc"}))
    assert not starts
    assert site.config["packages"] == {"a": [], "b": ["contourpy"], "c": ["contourpy"]}
