"""Points, animations, formulas in text and precomputed demos, in the browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import Host
from lecturepages.export.moodle.bank import create_question_bank
from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.summary import format_summary
from lecturepages.site.writer import write_site
from tests.e2e.accessibility.axe import find_violations
from tests.support.courses import write_files
from tests.support.demo_driver import PHONE, DemoDriver
from tests.support.geometry import get_center
from tests.support.player_course import FILES

pytestmark = pytest.mark.slow

RECORD_PAINTED_SENTENCES = """(sentence) => {
    window.painted = [];
    (function record() {
        if (painted.at(-1) !== sentence.textContent) painted.push(sentence.textContent);
        requestAnimationFrame(record);
    })();
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(write_files(tmp_path_factory.mktemp("course"), FILES))


@pytest.fixture(scope="module")
def output_directory(site, tmp_path_factory):
    directory = tmp_path_factory.mktemp("site") / "out"
    write_site(site.files, directory, site.course.directory)
    return directory


@pytest.fixture(scope="module")
def url(output_directory):
    with Host(output_directory) as host:
        yield host.url


def record_requests(page):
    urls = []
    page.context.on("request", lambda request: urls.append(request.url))
    return urls


def get_rows(demo):
    return json.loads(demo.wait_until_idle().get_readout("rows"))


def locate_on_plane(page, x, y):
    box = page.locator(".point-set").bounding_box()
    return box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10)


def test_points_are_edited_by_touch_mouse_and_keyboard(url, new_page):
    page = new_page(**PHONE)
    page.goto(url + "demos/points.html")
    demo, handles = DemoDriver(page, "points").wait_until_live(), page.locator(".point-handle")
    assert get_center(handles.first) == pytest.approx(locate_on_plane(page, 2, 2), abs=1)
    assert handles.first.evaluate("e => getComputedStyle(e, '::before').width") == "10px"

    page.get_by_role("radio", name="Well").check()
    page.touchscreen.tap(*locate_on_plane(page, 5, 8))
    expect(handles).to_have_count(3)
    assert get_rows(demo)[2] == pytest.approx([5, 8, 1], abs=0.1)
    page.touchscreen.tap(*get_center(handles.first))
    page.touchscreen.tap(*locate_on_plane(page, 1, 5))
    assert get_rows(demo)[0] == pytest.approx([1, 5, 0], abs=0.1)

    page.mouse.move(*get_center(handles.nth(1)))
    page.mouse.down()
    page.mouse.move(*locate_on_plane(page, 10.3, 3), steps=4)
    page.mouse.up()
    assert get_rows(demo)[1] == pytest.approx([10, 3, 1], abs=0.1)
    handles.nth(1).dblclick()
    assert len(get_rows(demo)) == 2
    page.mouse.dblclick(*locate_on_plane(page, 7, 1))
    assert len(get_rows(demo)) == 3

    page.get_by_role("button", name="Clear").click()
    expect(demo.get_error("data")).to_have_text("Add points: this needs at least 1.")
    page.get_by_role("button", name="Add").press("Enter")
    for key in ["ArrowRight", "Shift+ArrowUp", "2"]:
        page.keyboard.press(key)
    assert get_rows(demo) == [[5.2, 6, 1]]
    page.get_by_role("button", name="Add").press("Enter")
    page.keyboard.press("p")
    expect(page.locator(":focus")).to_have_accessible_name("Point 1 of 2, at 5.2, 6 Well")
    assert find_violations(page) == []
    page.keyboard.press("Delete")
    [row] = get_rows(demo)
    assert row[:2] != [5.2, 6]

    assert demo.set_controls(note="<b>a&b</b>").get_readout("note") == "<b>a&b</b>"
    page.wait_for_url(re.compile(r"#data=\w{5}&note=%3Cb"))
    page.reload()
    assert get_rows(demo.wait_until_live()) == [row]
    demo.set_controls(note="a" * 13)
    expect(demo.get_error("note")).to_have_text("Use at most 12 characters.")


def test_animation_plays_every_frame_and_resumes(url, page):
    page.goto(url + "demos/counting.html")
    demo = DemoDriver(page, "counting").wait_until_live()
    sentence, play = page.locator(".sentence"), page.locator(".play")
    demo.set_controls(length=20, delay=0.04)  # Slower than the 60 frames a second that it asks for.
    sentence.evaluate(RECORD_PAINTED_SENTENCES)
    play.click()
    expect(sentence).to_have_text(re.compile("^[3-9] of"))
    page.get_by_role("button", name="Pause").click()
    demo.wait_until_idle()
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".last-index")).to_have_text("/ 19")
    expect(play).to_have_text("Play")
    assert page.evaluate("painted") == [f"{index} of 20" for index in range(20)]

    demo.click_button("Step back")
    expect(sentence).to_have_text("18 of 20")
    demo.get_slider("index").fill("4")
    demo.click_button("Step forward")
    expect(sentence).to_have_text("5 of 20")
    page.wait_for_url("**#index=5&*")

    # A distant frame is reached in several requests, and a change of settings ends the wait.
    demo.fill_controls(length=5000, index=4000)
    expect(page.locator(".partial-index")).to_contain_text("→")
    demo.set_controls(delay=0)
    expect(sentence).to_have_text("4000 of 5000")

    page.get_by_label("Speed").select_option("0.25")
    start_time = page.evaluate("painted.length = 0, performance.now()")
    play.click()
    page.wait_for_function("painted.length > 10")
    assert page.evaluate("performance.now()") - start_time > 9 * 1000 / 15
    demo.fill_controls(length=4999)
    page.wait_for_function("painted.includes('0 of 4999') && painted.includes('1 of 4999')")
    demo.click_button("Reset")
    expect(play).to_have_text("Play")
    expect(sentence).to_have_text("0 of 12")
    assert find_violations(page) == []


def test_sweep_paints_every_stop_and_resumes(url, page):
    page.goto(url + "demos/sweep.html")
    demo, sweep = DemoDriver(page, "sweep").wait_until_live(), page.locator(".sweep")
    page.locator(".sentence").evaluate(RECORD_PAINTED_SENTENCES)
    for count in (15, 30):
        sweep.click()
        page.wait_for_function(f"painted.length > {count}")
        sweep.click()
        demo.wait_until_idle()
    painted = page.evaluate("painted")
    assert painted == ["1500", *map(str, range(len(painted) - 1))]


def test_formulas_are_typeset_and_katex_loads_when_needed(url, page):
    requests = record_requests(page)
    page.goto(url + "maths.html")
    demo = DemoDriver(page, "maths").wait_until_live()
    for selector in ["label", ".chart-title", ".sentence", ".readout"]:
        expect(demo.root.locator(f"{selector} .katex").first).to_be_visible()
    expect(demo.root.locator(".chart-graphic")).to_contain_text("Mean μ₁")
    expect(demo.root.locator(".chart-graphic")).to_contain_text("Cost ($)")
    expect(page.get_by_role("slider", name="Spread σ")).to_be_visible()
    expect(page.locator("[data-control=price] label")).to_have_text("Price ($), from $1 to $9")
    assert demo.set_controls(price=7).get_readout("price") == "$7 or $8"
    expect(demo.root.locator(".readout .katex")).to_have_count(1)
    assert not any("/katex-" in request for request in requests)

    demo.set_controls(sigma=3)
    expect(demo.root.locator(".sentence annotation")).to_have_text(r"\sigma^2 = 9 \in \Real")
    expect(demo.root.locator(".sentence .mathbb")).to_have_text("R")

    formula = page.locator("[data-part=prompt] p annotation")
    first_tex = formula.text_content()
    page.get_by_role("button", name="New numbers").click()
    expect(formula).not_to_have_text(first_tex)
    expect(page.locator("[data-part=prompt] p")).to_contain_text("at $5 each.")
    page.get_by_role("textbox", name="μ", exact=True).fill(formula.text_content().split()[-1])
    page.get_by_role("textbox", name="Cost in $").fill("5")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator(".completion-badge")).to_be_visible()


def test_single_file_carries_katex_only_if_it_has_formulas(site, page, tmp_path):
    assert b"asset:katex-" not in create_single_file(site, "marks")
    (tmp_path / "maths.html").write_bytes(create_single_file(site, "demos/maths"))
    page.goto((tmp_path / "maths.html").as_uri() + "#sigma=2")
    expect(page.locator(".sentence annotation")).to_have_text(r"\sigma^2 = 4 \in \Real")


def test_question_bank_has_formulas_for_mathjax(site):
    bank = create_question_bank(site).decode()
    assert re.search(r"Let \\\(\\mu = \d+\\\), at \$5 each", bank)
    assert r"\(\mu\) {" in bank and "data-tex" not in bank


@pytest.mark.parametrize("route", ["served", "disk", "single"])
def test_precomputed_demo_starts_no_python(route, site, url, output_directory, page, tmp_path):
    requests = record_requests(page)
    if route == "single":
        (tmp_path / "grid.html").write_bytes(create_single_file(site, "grid"))
    addresses = {
        "served": url + "demos/grid.html",
        "disk": (output_directory / "demos/grid.html").as_uri(),
        "single": (tmp_path / "grid.html").as_uri(),
    }
    page.goto(addresses[route])
    demo, sentence = (
        DemoDriver(page, "grid").wait_for_state("precomputed"),
        page.locator(".sentence"),
    )
    assert not any("/frames-" in request for request in requests)
    expect(demo.get_input("note")).to_be_disabled()

    page.get_by_label("Minus").check()
    demo.get_slider("a").press("End")
    expect(sentence).to_have_text("-9")
    demo.set_controls(b=21)
    expect(sentence).to_have_text("-19")
    expect(page.locator(".notice")).to_have_text("The nearest precomputed picture has B = 20.")
    demo.set_controls(a=0)
    expect(demo.get_input("b")).to_have_value("20")
    demo.set_controls(b=100)
    expect(page.locator(".notice")).to_have_text("Too large.")
    demo.set_controls(b=101)
    expect(demo.get_error("b")).to_have_text("Use a number from 0 to 100.")
    assert not page.workers and not any(re.search(r"/worker-|\.bin$", r) for r in requests)


def test_precomputed_animation_and_altair_chart(url, page):
    page.goto(url + "demos/film.html#length=5")
    demo = DemoDriver(page, "film").wait_for_state("precomputed").click_button("New sample")
    page.locator(".sentence").evaluate(RECORD_PAINTED_SENTENCES)
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".last-index")).to_have_text("/ 4")
    page.wait_for_function("painted.length == 5")
    assert page.evaluate("painted") == [f"{index} of 5 with 2" for index in range(5)]

    page.goto(url + "demos/marks.html")
    demo, marks = DemoDriver(page, "marks"), page.locator(".mark-symbol path")
    for count in (3, 1, 2):
        demo.wait_for_state("precomputed").set_controls(count=count)
        expect(marks).to_have_count(count)
        expect(page.locator(".chart-title")).to_have_text(f"{count} marks")
        expect(page.locator(".chart-graphic svg")).to_have_attribute("viewBox", "0 0 340 240")


def test_goal_on_precomputed_demo_starts_no_python(url, page):
    page.goto(url + "goal.html")
    demo = DemoDriver(page, "grid").wait_for_state("precomputed")
    expect(page.locator(".sentence")).to_have_text("10.2")
    page.get_by_label("Minus").check()
    page.get_by_role("button", name="Check the demo").click()
    expect(page.locator(".feedback")).to_have_text("Not yet.A is 0.2.")
    demo.set_controls(a=1)
    page.get_by_role("button", name="Check the demo").click()
    expect(page.locator(".verdict")).to_have_text("Goal reached.")
    assert not page.workers


def test_summary_names_precomputed_demos_and_their_code_is_not_bundled(site):
    summary = format_summary(site)
    assert "grid needs hypothesis: a (21) × b (21) × sign (2), 882 frames" in summary
    assert "; fixed: note" in summary
    assert "film needs hypothesis: length (3) × seed (5) × index (5), 60 frames" in summary
    assert "demos/grid.py" in summary.partition("Students can read:")[2].partition("Withheld")[0]
    assert "marks needs altair: count (3), 3 frames" in summary
    assert not {"grid", "film", "marks"} & {module.stem for module in site.dependencies.modules}
