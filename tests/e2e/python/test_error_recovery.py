"""Each injected fault shows an error message, recovers on retry, and preserves the input."""

import threading

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import LOGIN_PAGE, Response
from tests.support.demo_driver import DemoDriver

FAULTS = {
    "missing": lambda response: Response(404, b"", {}),
    "truncated": lambda response: response._replace(body=response.body[: len(response.body) // 2]),
    "dropped": lambda response: Response(
        200, response.body[:2000], response.headers | {"Content-Length": str(len(response.body))}
    ),
    "login page": lambda response: Response(
        200, LOGIN_PAGE, {"Content-Type": "text/html", "Cache-Control": "max-age=600"}
    ),
    "one wrong byte": lambda response: response._replace(
        body=response.body[:-9] + bytes([response.body[-9] ^ 1]) + response.body[-8:]
    ),
}
ASSETS = ["worker", "decoder", "interpreter", "stdlib", "numpy", "course", "vega", "demo"]
SCRIPT_ASSETS = {"worker", "vega", "demo"}
DEFAULT_CASES = {
    ("worker", "missing"),
    ("interpreter", "login page"),
    ("numpy", "one wrong byte"),
    ("stdlib", "dropped"),
    ("vega", "login page"),
}


def assert_error_then_recovery(demo, clear_fault, expected_message=""):
    demo.fill_controls(n1=900).wait_for_state("error")
    alert = demo.root.get_by_role("alert")
    expect(alert.locator("span")).to_contain_text(expected_message or ".")
    expect(alert).not_to_contain_text("Traceback")
    expect(alert.get_by_role("link")).to_have_attribute("href", "../check.html")
    expect(alert.get_by_role("button", name="Try again")).to_be_visible()
    clear_fault()
    # Not click(), which would wait for the button if the automatic retry has just hidden it.
    demo.root.locator(".retry").dispatch_event("click")
    assert demo.wait_until_live().get_readout("true_accuracy") == "0.975"
    expect(alert).to_be_hidden()


@pytest.fixture
def page(browser):
    """Overrides `page` to allow uncaught errors, which a corrupt script raises."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asset", "fault"),
    [
        pytest.param(
            asset, fault, marks=[] if (asset, fault) in DEFAULT_CASES else pytest.mark.slow
        )
        for asset in ASSETS
        for fault in FAULTS
        if not (asset in SCRIPT_ASSETS and fault == "one wrong byte")
    ],
)
def test_retry_recovers_from_failed_download(host, page, asset, fault):
    failing_assets = {asset}

    def inject_fault(path, response):
        if path.rpartition("/")[2].partition("-")[0] not in failing_assets:
            return response
        headers = {"Content-Type": response.headers["Content-Type"], "Cache-Control": "max-age=600"}
        body = (host.directory / path.removeprefix(host.prefix)).read_bytes()
        return FAULTS[fault](Response(200, body, headers))

    host.intercept_response = inject_fault
    page.goto(host.url + "demos/roc.html")
    assert_error_then_recovery(DemoDriver(page), failing_assets.clear)


@pytest.mark.slow
@pytest.mark.parametrize(
    "asset",
    [pytest.param(asset, marks=[] if asset == "numpy" else pytest.mark.slow) for asset in ASSETS],
)
def test_retry_recovers_from_download_timeout(host, page, asset):
    request_event, release_event = threading.Event(), threading.Event()

    def stall_response(path, response):
        # The automatic retry starts once the server sends the worker's script again.
        is_probe = request_event.is_set() and "/worker-" in path
        if f"/{asset}-" in path or is_probe:
            request_event.set()
            release_event.wait(90)
        return response

    host.intercept_response = stall_response
    page.clock.install()
    page.goto(host.url + "demos/roc.html", wait_until="domcontentloaded")
    demo = DemoDriver(page)
    for _ in range(100):
        page.wait_for_timeout(200)
        if demo.root.get_attribute("data-state") == "error":
            break
        if request_event.is_set():
            page.clock.run_for(30_000)
    assert_error_then_recovery(demo, release_event.set, "seconds")


@pytest.mark.slow
def test_retry_recovers_from_worker_termination(host, page):
    page.clock.install()
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_until_live()
    page.workers[0].evaluate("setTimeout(close)")
    page.wait_for_timeout(300)
    demo.fill_controls(n1=900)
    page.clock.run_for(60_000)
    assert_error_then_recovery(demo, lambda: None, "Python could not go on")


@pytest.mark.slow
def test_demo_recovers_when_network_reconnects(host, page):
    page.goto(host.url + "glossary.html")
    host.intercept_response = lambda path, response: (
        FAULTS["dropped"](response) if ".bin" in path else response
    )
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).fill_controls(n1=900).wait_for_state("error")
    page.context.set_offline(True)
    host.intercept_response = lambda _, response: response
    page.context.set_offline(False)
    assert demo.wait_until_live().get_readout("true_accuracy") == "0.975"


@pytest.mark.slow
@pytest.mark.parametrize(
    "bundle",
    [
        "snapshot",
        "interpreter",
        "course",
    ],
)
def test_demo_recovers_from_corrupt_cached_bundle(host, page, bundle):
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_until_live()
    page.wait_for_timeout(1000)
    corrupted_size = page.evaluate(
        """async (bundle) => {
            const store = await caches.open("lecturepages");
            const key = (await store.keys()).find((key) => key.url.includes(`/${bundle}/`));
            const stored = await store.match(key);
            const bytes = new Uint8Array(await stored.arrayBuffer());
            await store.put(key, new Response(bytes.fill(7, bytes.length >> 1), stored));
            return bytes.length;
        }""",
        bundle,
    )
    assert corrupted_size > 1000
    page.reload()
    assert demo.fill_controls(n1=900).wait_until_live().get_readout("true_accuracy") == "0.975"


@pytest.mark.slow
def test_demo_runs_when_storage_quota_is_exceeded(host, page):
    quota = {"origin": host.origin, "quotaSize": 1000}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    for _ in range(2):
        page.goto(host.url + "demos/roc.html")
        assert (
            DemoDriver(page).fill_controls(n1=900).wait_until_live().get_readout("true_accuracy")
            == "0.975"
        )
    assert page.evaluate("caches.open('lecturepages').then((c) => c.keys(), () => [])") == []


def test_browser_without_webassembly_shows_error_and_precomputed_frames(host, page):
    page.add_init_script("delete window.WebAssembly")
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_for_state("error")
    expect(demo.root.get_by_role("alert")).to_contain_text("WebAssembly")
    assert demo.set_controls(threshold=0.91).get_readout("true_accuracy") == "0.913"
