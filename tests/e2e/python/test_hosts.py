"""One built site, with Pyodide, on every type of host."""

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import LOGIN_PAGE, Response
from tests.support.demo_driver import ROC_PAGE, DemoDriver


@pytest.mark.parametrize("host_type", ["root", "sub-path", "moodle", "disk"])
def test_demo_runs_on_each_host_type(host_type, dist, serve, page):
    frame = page
    if host_type == "disk":
        page.goto((dist / ROC_PAGE).as_uri())
    else:
        host = serve(dist, "/" if host_type == "root" else "/repo/", moodle=host_type == "moodle")
        host.outer_html = (
            f'<iframe width=1200 height=880 src="{host.url}{ROC_PAGE}?embed=1"></iframe>'
        )
        page.goto(f"{host.origin}/outer" if host.moodle else host.url + ROC_PAGE)
        frame = page.frame_locator("iframe") if host.moodle else page
    demo = DemoDriver(frame)
    demo.root.scroll_into_view_if_needed()
    demo.wait_until_live().scroll_to_last_step().set_controls(threshold=0.905)
    assert demo.get_readout("true_accuracy") == "0.547"
    demo.root.get_by_role("link", name="See the Python").click()
    expect(frame.locator("#code")).to_contain_text("def frame(")
    expect(frame.locator("#code")).to_be_visible()
    demo.root.scroll_into_view_if_needed()
    assert demo.wait_until_live().get_readout("true_auc") == "0.991"
    if host_type != "disk":
        assert [
            path for path, status, _ in host.request_log if status != 200 and "favicon" not in path
        ] == []


def test_pages_share_one_worker_and_back_restores_state(host, page):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto(host.url + ROC_PAGE)
    demo = DemoDriver(page).wait_until_live().scroll_to_last_step()
    assert demo.set_controls(threshold=0.905).get_readout("true_accuracy") == "0.547"
    page.locator(".site-title").click()
    page.wait_for_url("**/index.html")
    page.locator(f'.card[href="{ROC_PAGE}"]').click()
    assert DemoDriver(page).wait_until_live().get_readout("true_accuracy") == "0.726"
    page.go_back()
    expect(page.locator(".card").first).to_be_visible()
    page.go_back()
    expect(demo.root.locator("output[name=true_accuracy]")).to_have_text("0.547")
    assert len(workers) == 1


@pytest.mark.slow
@pytest.mark.parametrize("prefetch_fails", [False, True])
def test_next_page_is_prefetched_at_end_of_page(host, page, prefetch_fails):
    page.goto(host.url + "classification-2/05-costs.html")
    DemoDriver(page, "cost_lines").wait_until_live()
    assert not [path for path, *_ in host.request_log if path.endswith(ROC_PAGE)]
    if prefetch_fails:
        host.intercept_response = lambda _, response: Response(
            200, LOGIN_PAGE, {"Content-Type": "text/html"}
        )
    with page.expect_response(f"**/{ROC_PAGE}"):
        page.locator("a[rel=next]").scroll_into_view_if_needed()
    page.wait_for_timeout(1000)
    host.intercept_response = lambda _, response: response
    host.request_log.clear()
    page.locator("a[rel=next]").click()
    assert DemoDriver(page).wait_until_live().get_readout("true_auc") == "0.802"
    if not prefetch_fails:
        assert [path for path, *_ in host.request_log if not path.endswith(".woff2")] == []


def test_site_includes_licences_and_no_extensions_with_unreliable_mime_types(site):
    assert not [name for name in site.files if name.endswith((".mjs", ".whl", ".wasm"))]
    text = site.files["licences.txt"].decode()
    for licence_text in [
        "Mozilla Public License",
        "Python Software Foundation",
        "NumPy Developers",
        "vega",
    ]:
        assert licence_text in text
