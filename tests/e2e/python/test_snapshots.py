"""A repeat visit starts from a snapshot of Python's memory, and must match a cold start."""

import json

import pytest

from tests.support.demo_driver import DemoDriver, navigate_in_site

pytestmark = pytest.mark.slow

USE_EXTENSION_MODULES = """
import json, numpy as np
bit_generators = [np.random.PCG64, np.random.MT19937, np.random.Philox, np.random.SFC64]
values = [np.random.Generator(bit_generator(3)).normal() for bit_generator in bit_generators]
values += [np.random.RandomState(3).gamma(2), np.random.default_rng(3).integers(10**6)]
values += [*np.linalg.eigvalsh([[2, 1], [1, 3]]), *np.sort(np.exp([3, 1, 2]))]
try:
    np.linalg.inv(np.zeros((2, 2)))
except np.linalg.LinAlgError:
    values.append(-1)
result = json.dumps([float(number) for number in values])
"""
DRAW_UNSEEDED_NUMBERS = (
    "import json, random, numpy; result = json.dumps([random.random(), numpy.random.random()])"
)
# Pyodide has one function fewer where the browser lacks WebAssembly's newer instructions.
SIMULATE_OLDER_BROWSER = b"""WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(target, bytes) {
        if (new Error().stack.includes("getPyEMTrampolinePtr")) throw new Error("Too old");
        return new target(...bytes);
    },
});"""


@pytest.fixture
def host(host):
    """Disables HTTP caching, and prepends `worker_prelude` to the worker script."""

    def rewrite_response(path, response):
        if "/worker-" in path:
            script = (
                host.worker_prelude + (host.directory / path.removeprefix(host.prefix)).read_bytes()
            )
            response = response._replace(body=script, headers={"Content-Type": "text/javascript"})
        return response._replace(headers=response.headers | {"Cache-Control": "no-store"})

    host.worker_prelude, host.intercept_response = b"", rewrite_response
    return host


def run_python(page, code):
    return json.loads(page.workers[0].evaluate("(c) => pyodide.runPython(c)", f"{code}\nresult"))


def reload_and_detect_snapshot(page):
    """Reloads `page`, and returns whether Python started from a snapshot."""
    page.wait_for_timeout(2000)  # Wait for the snapshot to be stored.
    page.reload()
    DemoDriver(page).wait_until_live()
    return page.workers[0].evaluate("!!pyodide._api.config._loadSnapshot")


def test_snapshot_start_downloads_no_bundles_and_gives_same_results(host, page):
    page.goto(host.url + "demos/roc.html")
    initial_markup = (
        DemoDriver(page).wait_until_live().set_controls(n1=54321, sigma2=1.9).get_view_markup()
    )
    draws = run_python(page, DRAW_UNSEEDED_NUMBERS)
    host.request_log.clear()
    assert reload_and_detect_snapshot(page)
    assert DemoDriver(page).get_view_markup() == initial_markup
    assert [path for path, *_ in host.request_log if path.endswith(".bin")] == []
    assert set(draws).isdisjoint(run_python(page, DRAW_UNSEEDED_NUMBERS))
    exec(USE_EXTENSION_MODULES, cpython_globals := {})
    assert run_python(page, USE_EXTENSION_MODULES) == pytest.approx(
        json.loads(cpython_globals["result"])
    )
    navigate_in_site(page, host.url + "demos/gaussians_2d.html")  # Loads another extension module.
    DemoDriver(page, "gaussians_2d").wait_until_live()


def test_snapshot_is_recreated_after_browser_update(host, page):
    host.worker_prelude = SIMULATE_OLDER_BROWSER
    page.goto(host.url + "demos/roc.html#n1=900")
    DemoDriver(page).wait_until_live()
    host.worker_prelude = b""
    assert not reload_and_detect_snapshot(page)
    assert DemoDriver(page).get_readout("true_accuracy") == "0.975"
    assert reload_and_detect_snapshot(page)
