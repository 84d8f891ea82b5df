"""The core user workflows, in each browser engine."""

import time

import pytest
from selenium.webdriver import Keys

from tests.e2e.accessibility.line_wrapping import FIND_WRAPPING_ERRORS, FORMULA_COURSE
from tests.e2e.browsers.engines import ENGINES
from tests.e2e.browsers.page_driver import PageDriver
from tests.support.demo_driver import ROC_PAGE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=list(ENGINES))
def page_driver(request):
    with ENGINES[request.param]() as driver:
        driver.set_window_size(1300, 1000)
        yield PageDriver(driver)


def assert_roc_demo_updates(page_driver):
    page_driver.wait_until_live("roc")
    drawing = page_driver.find_element("[data-demo=roc] .chart-graphic")
    initial_markup = drawing.get_property("innerHTML")
    if page_driver.driver.find_elements("css selector", "[data-step]"):
        page_driver.scroll_to_element("#demo-roc-step-6")
        page_driver.find_element("#demo-roc-step-6.active")
    page_driver.replace_text("[data-demo=roc] input[name=threshold]", "0.905")
    assert page_driver.get_readout("roc", "odds") == f"{0.905 / 0.095:.4g}"
    assert drawing.get_property("innerHTML") != initial_markup


def test_demo_state_survives_search_navigation_and_back(page_driver, host):
    page_driver.open_url(host.url + ROC_PAGE)
    assert_roc_demo_updates(page_driver)
    page_driver.wait_until(
        lambda: "roc.threshold=0.905" in page_driver.driver.current_url, "the link"
    )
    page_driver.run_script("window.isSameDocument = true")
    page_driver.click_element(".open-search")
    page_driver.replace_text("dialog.search input", "homework")
    page_driver.click_element("dialog.search a[href*='09-homework']")
    page_driver.wait_until_live("homework")
    page_driver.driver.back()
    page_driver.wait_until_live("roc")
    threshold = page_driver.find_element("[data-demo=roc] [name=threshold]")
    page_driver.wait_until(lambda: threshold.get_property("value") == "0.905", "the threshold")
    assert page_driver.run_script("return window.isSameDocument")


def test_repeat_visit_starts_from_snapshot(page_driver, host):
    def get_snapshot_checksum():
        return page_driver.driver.execute_async_script("""
            caches.open("lecturepages").then(async (store) => {
                const key = (await store.keys()).find((key) => key.url.includes("/snapshot/"));
                arguments[0](key && (await store.match(key)).headers.get("ETag"));
            })""")

    page_driver.open_url(host.url + "demos/roc.html")
    initial_checksum = page_driver.wait_until(get_snapshot_checksum, "the snapshot")
    page_driver.open_url(host.url + ROC_PAGE)
    assert_roc_demo_updates(page_driver)
    time.sleep(2)
    assert (
        get_snapshot_checksum() == initial_checksum
    )  # A cold start would have stored a new snapshot.


def test_point_moves_by_drag_and_arrow_key(page_driver, host):
    page_driver.open_url(host.url + "demos/dragged_line.html")
    page_driver.wait_until_live("dragged_line")
    handle, sentence = page_driver.find_element(".handle"), page_driver.get_text(".sentence")
    x = handle.rect["x"]
    page_driver.drag_element(".handle", 60, -30)
    page_driver.wait_until_live("dragged_line")
    assert handle.rect["x"] == pytest.approx(x + 60, abs=2)
    assert page_driver.get_text(".sentence") != sentence
    handle.send_keys(Keys.LEFT)
    assert handle.rect["x"] < x + 57


def test_answers_are_graded_and_persisted(page_driver, host):
    page_driver.open_url(host.url + ROC_PAGE)
    numeric_form, choice_form = "#count-pairs", "#meaning"
    page_driver.replace_text(f"{numeric_form} .blank input", "3/5" + Keys.ENTER)
    page_driver.wait_for_text(numeric_form, "counts pairs, not cases")
    page_driver.replace_text(f"{numeric_form} .blank input", "4/6" + Keys.ENTER)
    page_driver.wait_for_text(f"{numeric_form} .feedback", "Right")
    page_driver.click_element(f"{choice_form} [data-right]")
    page_driver.click_element(f"{choice_form} .primary")
    page_driver.wait_for_text(f"{choice_form} .feedback", "Right")
    page_driver.driver.refresh()
    for form in (numeric_form, choice_form):
        page_driver.find_element(f"{form} .completion-badge:not([hidden])")


def test_exercise_is_graded_and_escape_leaves_editor(page_driver, host):
    page_driver.open_url(host.url + ROC_PAGE)
    page_driver.click_element("#code-auc [name=edit]:enabled")
    pairs = "[(o > b) + (o == b) / 2 for o in orange for b in blue]"
    for result, is_correct in (("sum(wins)", False), ("sum(wins) / len(wins)", True)):
        lines = ["def auc(orange, blue):", f"wins = {pairs}", f"return {result}"]
        page_driver.replace_text("#code-auc .cm-content", Keys.ENTER.join(lines))
        page_driver.press_key(Keys.ESCAPE)
        assert not page_driver.run_script("return document.activeElement.closest('.cm-content')")
        page_driver.click_element("#code-auc [name=check]")
        page_driver.find_element(
            f"#code-auc .verdict[data-mark={'right' if is_correct else 'wrong'}]"
        )
        assert page_driver.find_element("#code-auc .completion-badge").is_displayed() == is_correct


def test_demo_slide_is_live_and_fits_viewport(page_driver, host):
    page_driver.open_url(f"{host.url}{ROC_PAGE}?view=slides")
    page_driver.wait_until_live("roc")
    chart = page_driver.find_element("[data-demo=roc] [data-chart=roc] .chart-graphic")
    page_driver.wait_until(
        lambda: chart.is_displayed() or page_driver.press_key(Keys.PAGE_DOWN), "the demo's slide"
    )
    width, height = page_driver.run_script("return [innerWidth, innerHeight]")
    bounds = page_driver.run_script("return arguments[0].getBoundingClientRect().toJSON()", chart)
    assert bounds["width"] > width / 5 and bounds["top"] >= 0 and bounds["bottom"] <= height
    page_driver.replace_text("[data-demo=roc] input[name=threshold]", "1")
    assert page_driver.get_readout("roc", "odds") == "∞"


@pytest.mark.parametrize("location", ["inside Moodle", "on another origin"])
def test_embed_becomes_live_and_fits_iframe(location, page_driver, dist, host, serve):
    moodle = serve(dist, moodle=True)
    site_host = moodle if location == "inside Moodle" else host
    page_driver.open_url(host.url + "demos/roc.html")
    page_driver.wait_until_live("roc")
    page_driver.click_element(".demo-toolbar .open-share")
    field = page_driver.find_element("[data-field=snippet]")
    snippet = page_driver.wait_until(lambda: field.get_property("value"), "the snippet")
    moodle.outer_html = "<!doctype html>" + snippet.replace(host.url, site_host.url)
    page_driver.open_url(f"{moodle.origin}/outer")
    # By index: WebKit's driver can fail to return a same-origin frame as an element.
    page_driver.driver.switch_to.frame(0)
    assert_roc_demo_updates(page_driver)
    assert page_driver.run_script("return location.origin") == site_host.origin
    fits_frame_script = "return Math.abs(document.body.offsetHeight - innerHeight) <= 1"
    page_driver.wait_until(lambda: page_driver.run_script(fits_frame_script), "the frame to fit")


def test_demo_runs_from_file_url(page_driver, dist):
    page_driver.open_url((dist / ROC_PAGE).as_uri())
    assert_roc_demo_updates(page_driver)


def test_check_page_passes(page_driver, host):
    page_driver.open_url(host.url + "check.html")
    page_driver.wait_for_text(".verdict", "The demos")
    assert page_driver.get_text(".verdict") == "The demos work in this browser."


def test_punctuation_wraps_with_adjacent_formula(page_driver, build):
    page_driver.open_url((build(FORMULA_COURSE) / "notes.html").as_uri())
    assert page_driver.run_script(f"return {FIND_WRAPPING_ERRORS}") == []
