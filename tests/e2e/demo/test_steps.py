"""Steps, subsets, docks and pointing at charts, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import Host
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.e2e.accessibility.axe import find_violations
from tests.support.courses import write_files
from tests.support.demo_driver import navigate_in_site
from tests.support.steps_course import FILES

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
RULE = "[data-chart=line] .mark-rule.role-mark line"
RECORD_RULE_POSITIONS = f"""() => {{
    window.positions = new Set();
    const getRule = () => document.querySelector("{RULE}");
    new MutationObserver(() => positions.add(getRule().getAttribute("transform")))
        .observe(getRule().parentNode, {{ attributes: true, childList: true, subtree: true }});
}}"""


@pytest.fixture(scope="module")
def site_url(tmp_path_factory):
    source = write_files(tmp_path_factory.mktemp("steps"), FILES)
    output_directory = tmp_path_factory.mktemp("out") / "site"
    write_site(build_site(source).files, output_directory, source)
    with Host(output_directory, "/") as host:
        yield host.url


def open_without_python(page, url):
    """Python's download never completes, so that only precomputed frames can answer."""
    page.context.route("**/*.bin", lambda route: None)
    page.goto(url)
    return page.locator("[data-demo]").first


def scroll_to_step(page, number):
    step = page.locator(f'[data-step="{number}"]')
    step.evaluate("step => step.scrollIntoView()")
    expect(step).to_have_class(re.compile("active"))
    expect(page.locator("[data-demo]").first).to_have_attribute("aria-busy", "false")
    return step


def get_visible_parts(demo):
    return demo.locator("[data-chart], [data-control], [data-readout], output").evaluate_all(
        """parts => parts.filter((part) => part.checkVisibility()).map(({ dataset, name }) =>
            dataset.chart ?? dataset.control ?? dataset.readout ?? name)"""
    )


def get_centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_steps_set_values_and_parts_before_python_loads(site_url, page):
    demo = open_without_python(page, site_url + "story.html")
    expect(page.locator(RULE)).to_have_css("visibility", "hidden")
    assert get_visible_parts(demo) == ["line"]
    expect(page.locator(".step-picture").first).to_be_hidden()

    step = scroll_to_step(page, 2)
    expect(page.locator(RULE)).to_have_css("visibility", "visible")
    assert get_visible_parts(demo) == ["line", "below", "cut"]
    step.get_by_role("link").click()
    expect(demo.locator("[name=cut]")).to_have_value("6")
    expect(step.locator(".live-readout")).to_have_text("5")
    expect(page.locator('[data-step="1"] .live-readout')).to_have_text("2")
    demo.get_by_role("button", name="Reset").click()
    expect(step.locator(".live-readout")).to_have_text("2")

    page.evaluate(RECORD_RULE_POSITIONS)
    step = scroll_to_step(page, 3)
    assert get_visible_parts(demo) == ["line", "area", "counts", "cut"]
    expect(demo.locator("[data-readout=counts] tbody td")).to_have_text(["8", "1"])
    page.wait_for_function("positions.size > 2")
    expect(demo).to_be_in_viewport(ratio=1)
    assert demo.bounding_box()["x"] > step.bounding_box()["x"] + step.bounding_box()["width"]
    assert find_violations(page) == []

    scroll_to_step(page, 4)
    expect(demo.locator(".sentence")).to_have_text("0 dots are below 9.5.")
    scroll_to_step(page, 2)
    expect(demo.locator(".sentence")).to_have_text("2 dots are below 2.5.")
    expect(demo).to_have_attribute("data-state", "loading")


@pytest.mark.slow
def test_phone_keeps_figure_above_steps_and_honours_reduced_motion(site_url, new_page):
    page = new_page(**PHONE, reduced_motion="reduce")
    demo = open_without_python(page, site_url + "story.html")
    scroll_to_step(page, 2)
    page.wait_for_selector(RULE, state="attached")
    page.evaluate(RECORD_RULE_POSITIONS)
    for number in (3, 4):
        text = scroll_to_step(page, number).locator(".step-text").bounding_box()
        figure = demo.bounding_box()
        assert figure["y"] >= 0 and figure["height"] <= 844 / 2
        assert figure["y"] + figure["height"] <= text["y"] < 844
    page.wait_for_timeout(300)
    assert page.evaluate("positions.size") == 2
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    scroll_to_step(page, 2)
    x, y = get_centre(demo.get_by_role("slider", name="Cut, on the chart").first)
    session = page.context.new_cdp_session(page)
    for kind, offset in [("touchStart", 0), ("touchMove", 30), ("touchMove", 80), ("touchEnd", 80)]:
        points = [] if kind == "touchEnd" else [{"x": x + offset, "y": y}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(demo.locator("[name=cut]")).to_have_value("5")


def test_each_step_has_a_picture_without_javascript_and_in_print(site_url, new_page):
    without_script, printed = new_page(java_script_enabled=False), new_page()
    without_script.goto(site_url + "story.html")
    open_without_python(printed, site_url + "story.html")
    printed.emulate_media(media="print")
    for page in (without_script, printed):
        counts = [step.locator("svg:visible").count() for step in page.locator(".step").all()]
        assert counts == [1, 1, 2, 2]
        expect(page.locator(".stage")).to_be_hidden()


def test_each_step_is_a_slide(site_url, page):
    demo = open_without_python(page, site_url + "story.html?view=slides&slide=2")
    for number, cut in enumerate(["2.5", "2.5", "8", "9.5"], 1):
        expect(page.locator("[data-step]:visible")).to_have_attribute("data-step", str(number))
        expect(demo.locator("[name=cut]")).to_have_value(cut)
        expect(demo).to_be_in_viewport(ratio=1)
        page.keyboard.press("PageDown")
    expect(demo).to_be_hidden()


def test_marks_are_dragged_described_and_highlighted(site_url, page):
    demo = open_without_python(page, site_url + "demos/dots.html")
    value, dots = demo.locator("[name=cut]"), demo.locator("[data-chart=line] .mark-symbol path")
    rule, point = (demo.get_by_role("slider", name="Cut, on the chart").nth(i) for i in (0, 1))
    expect(point).to_be_visible()
    rule.hover()
    page.mouse.down()
    page.mouse.move(*get_centre(dots.nth(6)), steps=3)
    page.mouse.up()
    expect(value).to_have_value("7")
    expect(rule).to_have_attribute("aria-valuenow", "7")
    start = get_centre(point)
    for key, expected in [("ArrowLeft", "6.5"), ("Shift+ArrowDown", "4"), ("ArrowUp", "4.5")]:
        point.press(key)
        expect(point).to_have_attribute("aria-valuenow", expected)
    point.hover()
    page.mouse.down()
    page.mouse.move(start[0] + 4, start[1] + 4, steps=3)  # Beside the curve.
    page.mouse.up()
    expect(value).to_have_value("7")

    page.mouse.move(*get_centre(dots.nth(1)))
    expect(page.get_by_role("tooltip").locator("div")).to_have_text(["position: 2", "height: 0.2"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)

    highlighted = demo.locator("svg [data-highlighted]")
    demo.locator("td[data-linked=low]").hover()
    expect(highlighted).to_have_count(6)
    expect(dots.last).to_have_css("fill-opacity", "0.15")
    demo.locator(".sentence").hover()
    expect(highlighted).to_have_count(0)
    page.keyboard.press("Shift")
    demo.locator("td[data-linked=high]").focus()
    expect(highlighted).to_have_count(3)


def test_formula_terms_highlight_marks_and_cells(site_url, page):
    demo = open_without_python(page, site_url + "story.html")
    step = scroll_to_step(page, 3)
    expect(demo.locator("svg [data-linked=low]")).to_have_count(8)
    marks, cells = demo.locator("svg [data-highlighted]"), demo.locator("td[data-highlighted]")
    for keys, mark_count, texts in [("low", 8, ["8"]), ("low high", 9, ["8", "1"])]:
        step.locator(f'[data-linked="{keys}"]').hover()
        expect(marks).to_have_count(mark_count)
        expect(cells).to_have_text(texts)
    step.get_by_text("the rest").hover()
    expect(cells).to_have_text(["1"])
    counts = set()
    for _ in range(2):
        step.locator(".katex").press("ArrowRight")
        counts.add(marks.count())
    assert counts == {8, 9}


@pytest.mark.slow
def test_instances_keep_separate_state_and_links_restore_it(site_url, page):
    page.goto(site_url + "story.html#dots.cut=7&dots.shift=1")
    first, second = (page.locator("[data-demo=dots]").nth(index) for index in (0, 1))
    expect(first).to_have_attribute("data-state", "live")
    expect(first.locator(".sentence")).to_have_text(re.compile("below 7"))
    expect(first).to_be_in_viewport(ratio=1)
    assert get_visible_parts(second) == ["area", "square", "cut"]
    expect(second.locator("[name=cut]")).to_have_value("1")

    readout = page.locator("main > p .live-readout")
    page.get_by_role("link", name="the button").click()
    expect(readout).to_have_text("90.25")
    second.locator("[name=cut]").fill("1.5")
    expect(readout).to_have_text("2.25")
    page.wait_for_url("**dots-2.cut=1.5*")

    scroll_to_step(page, 2)
    first.locator("[name=cut]").fill("3.3")
    page.wait_for_url("**#demo-dots-step-2&*dots.cut=3.3*")
    url = page.url
    navigate_in_site(page, "questions.html")
    navigate_in_site(page, url)
    expect(page.locator('[data-step="2"]')).to_have_class(re.compile("active"))
    expect(first.locator(".sentence")).to_have_text("3 dots are below 3.3.")
    expect(readout).to_have_text("2.25")


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_demo_is_in_view_while_its_questions_are_answered(site_url, new_page, options):
    page = new_page(**options)
    page.goto(site_url + "questions.html")
    demo, (goal, question) = page.locator("[data-demo]"), page.locator(".question").all()
    expect(demo).to_have_attribute("data-state", "live")
    height = page.evaluate("document.documentElement.scrollHeight")
    for form in (question, goal):
        form.evaluate("form => form.scrollIntoView()")
        expect(demo.locator("[data-chart=line]")).to_be_in_viewport(ratio=0.99)
        expect(form).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollHeight") == pytest.approx(height, abs=1)
    demo.locator("[name=cut]").fill("7")
    goal.get_by_role("button").click()
    expect(goal).to_contain_text("Goal reached.")
    assert find_violations(page) == []
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("main > [data-demo] [name=cut]")).to_have_value("7")

    page.goto(site_url + "questions.html?view=slides&slide=last")
    page.keyboard.press("PageUp")
    while not question.is_visible():
        page.keyboard.press("PageUp")
    expect(page.locator(".dock [data-demo]")).to_be_visible()
    page.keyboard.press("Home")
    expect(demo).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(page.locator("main > [data-demo]")).to_be_visible()
