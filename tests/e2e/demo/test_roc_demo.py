"""The ROC demo, in a browser."""

import threading
from contextlib import contextmanager
from itertools import combinations

import pytest
from playwright.sync_api import expect
from scipy.special import expit
from scipy.stats import norm

from tests.support.demo_driver import PHONE, ROC_PAGE, DemoDriver

PLANES = ("roc", "simple")


@contextmanager
def block_python_download(host):
    release_event = threading.Event()
    host.intercept_response = lambda path, response: (
        path.endswith(".bin") and release_event.wait(60),
        response,
    )[1]
    try:
        yield
    finally:
        release_event.set()


def test_text_math_and_chart_render_without_javascript(host, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(host.url + ROC_PAGE)
    expect(page.locator("#demo-roc-step-6 svg:visible").last).to_contain_text("AUC 0.802")
    expect(page.locator("main > .katex-display").first).to_be_visible()
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_for_state("static")
    assert demo.get_readout("true_auc") == "0.991"
    expect(demo.root.locator("[data-chart=roc] svg")).to_contain_text("population")
    expect(demo.get_input("threshold")).to_be_disabled()


def test_threshold_uses_precomputed_frames_and_other_input_waits_for_python(host, page):
    with block_python_download(host):
        page.goto(host.url + "demos/roc.html")
        demo = DemoDriver(page).wait_for_state("loading")
        initial_bounds = demo.root.locator(".sentence").bounding_box()
        demo.get_slider("threshold").fill("91")
        precomputed_readouts = demo.wait_until_idle().root.locator(".readouts").inner_text()
        assert demo.get_readout("true_accuracy") == "0.913"
        demo.fill_controls(n1=900)
        expect(demo.root).to_have_attribute("aria-busy", "true")
        expect(demo.root.locator(".busy-message")).to_be_visible()
        demo.root.get_by_role("button", name="Pin this curve").click()
        for size in ({"width": 360, "height": 740}, {"width": 1280, "height": 900}):
            page.set_viewport_size(size)
        demo.fill_controls(threshold=0.5)
    assert demo.wait_until_live().get_readout("true_accuracy") == "0.975"
    expect(demo.get_input("pins")).to_have_value("-1~0.6~1~0.6")
    assert (
        demo.set_controls(n1=100, threshold=0.91).root.locator(".readouts").inner_text()
        == precomputed_readouts
    )
    assert demo.root.locator(".sentence").bounding_box() == initial_bounds


@pytest.mark.slow
def test_url_restores_identical_view(host, page, new_page):
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_until_live()
    demo.click_button("Usual").click_button("Pin this curve").set_controls(n2="1,000", sigma1=0.537)
    demo.click_button("New sample").click_button("Best with 70% on class 2")
    page.wait_for_url(f"**#threshold={demo.get_input('threshold').input_value()}&*")
    other_page = new_page()
    other_page.goto(page.url)
    other_demo = DemoDriver(other_page).wait_until_live()
    assert other_demo.get_view_markup() == demo.get_view_markup()
    expect(other_demo.root).to_be_in_viewport()
    assert "&seed=2" in page.url
    demo.click_button("Reset")
    assert demo.get_readout("true_auc") == "0.991"
    expect(demo.root.locator("[data-chart=roc]")).to_contain_text("0.802")


@pytest.mark.slow
def test_invalid_value_shows_error_and_keeps_last_frame(host, page):
    page.goto(host.url + "demos/roc.html#n1=900&sigma2=<img src=x onerror=alert(1)>&other=1")
    demo = DemoDriver(page).wait_until_live()
    expect(demo.get_error("sigma2")).to_contain_text(
        "“<img src=x onerror=alert(1)>” is not a number"
    )
    valid_markup = demo.set_controls(sigma2="０，６").get_view_markup()
    assert demo.get_readout("true_accuracy") == "0.975"
    for text, message in [("0", "from 1 to 1,000,000"), ("", "Type a number"), ("2.5", "whole")]:
        expect(demo.set_controls(n2=text).get_error("n2")).to_contain_text(message)
        expect(demo.get_input("n2")).to_have_attribute("aria-invalid", "true")
        assert demo.get_view_markup() == valid_markup
    expect(demo.root.locator(".views")).to_have_css("opacity", "0.4")
    page.evaluate("location.hash = 'n1=1000000&n2=1000000'")
    expect(demo.get_error("n2")).to_be_empty()
    assert demo.wait_until_idle().get_readout("auc") == "0.991"
    expect(demo.root.locator(".views")).to_have_css("opacity", "1")


@pytest.mark.slow
def test_views_are_not_dimmed_while_frames_arrive_during_drag(host, page):
    page.clock.install()
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_until_live()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    # Queue a new input as each request is sent, and delay each request by 100 ms.
    page.evaluate("""() => {
        const postMessage = Worker.prototype.postMessage;
        const input = document.querySelector("[name=n1]");
        window.release = undefined;
        window.changeInput = () => (input.value++, input.dispatchEvent(new Event("input")));
        Worker.prototype.postMessage = function (message) {
            const copy = structuredClone(message);
            window.release = () => (window.release = undefined, postMessage.call(this, copy));
            changeInput();
        };
        changeInput();
    }""")
    for _ in range(8):
        while not page.evaluate("!!window.release"):
            page.wait_for_timeout(10)
        page.clock.run_for(100)
        assert demo.root.get_attribute("aria-busy") == "true"
        assert demo.root.locator(".views").evaluate("e => getComputedStyle(e).opacity") == "1"
        page.evaluate("release()")
    page.wait_for_timeout(500)
    page.clock.run_for(500)
    expect(demo.root.locator(".views")).to_have_css("opacity", "0.4")


@pytest.mark.slow
def test_demo_handles_keyboard_sweep_resize_and_input_burst(host, page):
    page.goto(host.url + "demos/roc.html")
    demo = DemoDriver(page).wait_until_live()
    demo.get_slider("threshold").press("ArrowRight")
    demo.get_input("threshold").press("ArrowUp")
    expect(demo.get_input("threshold")).to_have_value("0.52")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(demo.get_input("threshold")).to_have_value("1")
    assert demo.wait_until_idle().get_readout("odds") == "∞"
    expect(demo.root.locator(".announcer")).to_contain_text("nowhere")

    demo.get_input("n1").evaluate("""async (input) => {
        for (let n = 1; n <= 900; n++) {
            input.value = n;
            input.dispatchEvent(new Event("input"));
            if (n % 30 === 0) await new Promise((resolve) => setTimeout(resolve));
        }
    }""")
    page.set_viewport_size({"width": 700, "height": 400})
    assert demo.set_controls(threshold=0.5).get_readout("true_accuracy") == "0.975"


def test_released_link_opens_on_a_phone_with_both_charts_and_the_slider(host, new_page):
    page = new_page(**PHONE)
    state = "roc.threshold=0.5&roc.mu1=-1&roc.sigma1=0.6&roc.mu2=1&roc.sigma2=0.6"
    page.goto(f"{host.url}{ROC_PAGE}#{state}")
    demo = DemoDriver(page).wait_until_live()
    expect(demo.root.locator("[data-chart=roc]")).to_contain_text("AUC 0.991")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    slider = demo.get_slider("threshold")
    for part in (slider, *demo.root.locator("[data-chart]").all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    slider.tap(position={"x": 12, "y": 14})
    assert float(demo.wait_until_idle().get_readout("true_accuracy")) < 0.94


def test_marks_are_dragged_on_square_planes_whose_labels_do_not_overlap(host, page):
    pins = "|".join(f"-0.{60 + index}~1~0.6~1" for index in range(8))
    page.goto(f"{host.url}demos/roc.html#mu1=-0.6&sigma1=1&mu2=0.6&sigma2=1&pins={pins}")
    demo = DemoDriver(page).wait_until_live()

    def drag_handle(chart, name, fraction_x, fraction_y):
        layer = demo.root.locator(f"[data-chart={chart}] [data-slider={name}]")
        layer.get_by_role("slider").hover()
        box = layer.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + fraction_x * box["width"], box["y"] + fraction_y * box["height"])
        page.mouse.up()
        return float(demo.wait_until_idle().get_input(name).input_value())

    # The log odds are -1.2 x, and the axis runs from -4 to 4.
    assert drag_handle("classes", "threshold", 5 / 8, 0.5) == pytest.approx(expit(-1.2), abs=0.011)
    fpr, tpr = norm.cdf(-1 - 0.6), norm.cdf(-1 + 0.6)
    threshold = drag_handle("roc", "threshold", (fpr + 0.05) / 1.1, (1.05 - tpr) / 1.1)
    assert threshold == pytest.approx(expit(1.2), abs=0.011)
    assert drag_handle("classes", "mu2", 5.4 / 8, 0.3) == 1.4

    planes = [demo.root.locator(f"[data-chart={n}] .handle-layer").bounding_box() for n in PLANES]
    sides = [plane[side] for plane in planes for side in ("width", "height")]
    assert sides == pytest.approx([sides[0]] * 4, abs=1)
    boxes = demo.root.locator(".chart svg text").evaluate_all(
        "texts => texts.map((text) => text.getBoundingClientRect().toJSON())"
    )
    for first, second in combinations(boxes, 2):
        width = min(first["right"], second["right"]) - max(first["left"], second["left"])
        height = min(first["bottom"], second["bottom"]) - max(first["top"], second["top"])
        assert min(width, height) <= 1, (first, second)
