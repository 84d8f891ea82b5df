"""Checks that axe lacks: focus, drag, announcements, zoom, motion, forced colours and print."""

import pytest
from playwright.sync_api import expect

from tests.e2e.accessibility.line_wrapping import FIND_WRAPPING_ERRORS, FORMULA_COURSE
from tests.e2e.accessibility.page_states import (
    DEMO_PAGES,
    LECTURE_PAGES,
    answer_and_expand_tasks,
    wait_until_page_ready,
)
from tests.support.demo_driver import PHONE, ROC_PAGE, DemoDriver, navigate_in_site
from tests.support.geometry import get_center

pytestmark = pytest.mark.slow

GET_FOCUS_ERROR = """() => {
    const focused = document.activeElement;
    if (focused === document.body) return "";
    focused.dataset.visited = "";
    const visibleElement = focused.matches("[type=file]") ? focused.labels[0] : focused;
    const style = getComputedStyle(visibleElement.closest(".exercise .source") ?? visibleElement);
    const name = focused.outerHTML.slice(0, 120);
    if (style.outlineStyle === "none") return `No focus outline: ${name}`;
    const { left, right, top, bottom } = visibleElement.getClientRects()[0];
    const getMidpoint = (low, high, limit) => (Math.max(low, 0) + Math.min(high, limit)) / 2;
    const topElement = document.elementFromPoint(
        getMidpoint(left, right, innerWidth), getMidpoint(top, bottom, innerHeight));
    const isCovered =
        !topElement || topElement.closest(".controls") !== visibleElement.closest(".controls");
    return isCovered ? `Hidden: ${name}` : "";
}"""
# A figure beside steps has other controls at the last step than it had when Tab passed it.
LIST_UNVISITED_ELEMENTS = """[...document.querySelectorAll(
    ":is(a[href], button, input:not([type=radio]), select, textarea, summary):not([data-visited])"
)].filter((element) => element.checkVisibility() && !element.disabled)
    .filter((element) => !element.closest(".stage"))
    .map((element) => element.outerHTML)"""
IS_LAST_LINK_FOCUSED = (
    "document.activeElement === [...document.querySelectorAll('.site-footer a')].at(-1)"
)
GET_HORIZONTAL_OVERFLOW = (
    "document.documentElement.scrollWidth - document.documentElement.clientWidth"
)
RECORD_ANNOUNCEMENTS = """(target) => {
    const announcements = window.announcements = [];
    new MutationObserver(() => announcements.push(target.ariaValueText ?? target.textContent))
        .observe(target, { childList: true, attributeFilter: ["aria-valuetext"] });
}"""


def find_focus_errors(page):
    """Tabs from the skip link to the last link, and returns the focus errors."""
    errors = []
    page.locator(".skip").evaluate("link => (link.focus(), link.dataset.visited = '')")
    for _ in range(500):
        # Tab indents in the editor. Escape moves focus to Check, skipping three touch buttons.
        is_editing = page.evaluate("document.activeElement.isContentEditable")
        for key in ["Escape", *["Shift+Tab"] * 3] if is_editing else ["Tab"]:
            page.keyboard.press(key)
        errors.append(page.evaluate(GET_FOCUS_ERROR))
        if page.evaluate(IS_LAST_LINK_FOCUSED):
            return [*filter(None, errors), *page.evaluate(LIST_UNVISITED_ELEMENTS)]
    return ["The focus is trapped."]


def test_point_moves_by_key_or_tap_on_phone_and_focus_stays_visible(host, new_page):
    page = new_page(**PHONE)
    page.goto(host.url + "demos/dragged_line.html")
    demo = DemoDriver(page, "dragged_line").wait_until_live()
    assert find_focus_errors(page) == []

    handle, plane = page.locator(".handle").first, page.locator(".handle-layer").first
    page.evaluate("scrollTo(0, 0)")
    initial_value = demo.get_input("a").input_value()
    handle.tap()
    expect(page.locator(".drop-hint")).to_be_visible()
    assert demo.get_input("a").input_value() == initial_value
    x, y = get_center(plane)
    page.touchscreen.tap(x - 40, y - 30)
    expect(demo.get_input("a")).not_to_have_value(initial_value)
    page.touchscreen.tap(x + 40, y)  # The handle is deselected, so this tap does not move it.
    assert get_center(handle) == pytest.approx((x - 40, y - 30), abs=2)

    page.set_viewport_size({"width": 360, "height": 500})
    for _ in range(10):
        handle.press("Shift+ArrowDown")
        assert page.evaluate(GET_FOCUS_ERROR) == ""


def test_tap_immediately_after_fast_drag_is_handled(host, new_page):
    page = new_page(**PHONE)
    page.goto(host.url + ROC_PAGE)
    handle = DemoDriver(page, "dragged_line").wait_until_live().root.locator(".handle").first
    session = page.context.new_cdp_session(page)

    def swipe(target, step_count):
        target.evaluate("target => target.scrollIntoView({ block: 'center' })")
        x, y = get_center(target)
        for step in range(step_count + 1):
            event_type, points = (
                "touchMove" if step else "touchStart",
                [{"x": x + 14 * step, "y": y}],
            )
            session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(handle, 6)
    swipe(page.locator("#best-line .primary"), 0)
    expect(page.locator("#best-line .feedback")).to_contain_text("Not yet.")


def test_demo_supports_screen_readers_reduced_motion_zoom_forced_colors_and_print(host, new_page):
    page = new_page(reduced_motion="reduce")
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_until_live()
    slider, sweep = demo.get_slider("threshold"), page.locator(".sweep")

    page.locator(".announcer").evaluate(RECORD_ANNOUNCEMENTS)
    slider.evaluate(
        """async (range) => {
            for (let i = 0; i < 8; i++) {
                range.stepUp();
                range.dispatchEvent(new Event("input"));
                await new Promise(requestAnimationFrame);
            }
        }"""
    )
    sentence = demo.wait_until_idle().root.locator(".sentence").text_content()
    expect(page.locator(".announcer")).to_have_text(sentence)
    assert page.evaluate("announcements") == [sentence]
    expect(page.locator("output:not([aria-live=off])")).to_have_count(0)

    page.emulate_media(forced_colors="active", color_scheme="dark")
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    expect(page.locator(".canvas").first).to_have_css("background-color", "rgb(255, 255, 254)")
    slider.evaluate(RECORD_ANNOUNCEMENTS)
    sweep.press("Enter")
    expect(sweep).to_have_css("text-decoration-line", "underline")
    expect(sweep).to_have_attribute("aria-pressed", "false")
    assert {"0", "1"} < set(page.evaluate("announcements")) <= {"0", "0.25", "0.5", "0.75", "1"}

    chart = page.locator(".canvas").first
    # A phone in landscape, then a laptop at 200% and 400% zoom.
    for width, height in [(740, 340), (640, 400), (320, 200)]:
        page.set_viewport_size({"width": width, "height": height})
        chart.evaluate("chart => chart.scrollIntoView()")
        chart_bounds, controls_bounds = (
            chart.bounding_box(),
            page.locator(".controls").bounding_box(),
        )
        assert (
            controls_bounds["x"] >= chart_bounds["x"] + chart_bounds["width"]
            or controls_bounds["y"] >= chart_bounds["y"] + chart_bounds["height"]
        )
        assert page.evaluate(GET_HORIZONTAL_OVERFLOW) == 0
        if width > 600:
            expect(slider).to_be_in_viewport(ratio=1)
            expect(chart).to_be_in_viewport(ratio=0.99)

    page.emulate_media(media="print", forced_colors="none")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(page.locator("body")).to_have_css("color", "rgb(28, 33, 40)")
    expect(slider).to_be_hidden()
    for name in ("mu1", "n2", "threshold"):
        expect(demo.get_input(name)).to_be_visible()


def test_undefined_readout_does_not_wrap_at_phone_widths(dist, new_page):
    page = new_page(java_script_enabled=False)
    page.goto((dist / "demos/roc.html").as_uri())
    output = page.locator(".readout output").first
    line_height = output.bounding_box()["height"]
    output.evaluate("output => output.textContent = 'undefined'")
    for width in range(320, 440, 5):
        page.set_viewport_size({"width": width, "height": 700})
        assert output.bounding_box()["height"] == pytest.approx(line_height, abs=1), width


def test_header_has_one_row_and_labeled_buttons_at_narrow_widths(dist, page):
    page.goto((dist / "index.html").as_uri())
    header = page.locator(".site-header")
    for width in range(320, 620, 10):
        page.set_viewport_size({"width": width, "height": 700})
        assert header.bounding_box()["height"] < 56, width
        assert page.evaluate(GET_HORIZONTAL_OVERFLOW) == 0
        for name in ("Search", "Share", "Present"):
            expect(header.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)


def test_punctuation_wraps_with_adjacent_formula(build, page):
    page.goto((build(FORMULA_COURSE) / "notes.html").as_uri())
    assert page.evaluate(FIND_WRAPPING_ERRORS) == []


@pytest.mark.parametrize("size", [(360, 640), (740, 340), (320, 256)], ids=str)
def test_pages_reflow_and_show_focus_at_every_tab_stop(size, host, new_page):
    page, errors_by_path = new_page(viewport={"width": size[0], "height": size[1]}), {}
    page.goto(host.url + "check.html")
    for path in DEMO_PAGES + LECTURE_PAGES:
        navigate_in_site(page, host.url + path)
        wait_until_page_ready(page)
        answer_and_expand_tasks(page)
        wait_until_page_ready(page)
        errors_by_path[path] = find_focus_errors(page) + ["Horizontal overflow"] * bool(
            page.evaluate(GET_HORIZONTAL_OVERFLOW)
        )
    assert {path: errors for path, errors in errors_by_path.items() if errors} == {}
