"""Visits every page of the course, with one Python worker."""

import pytest
from playwright.sync_api import expect

from tests.support.demo_driver import PHONE, DemoDriver, navigate_in_site


def change_control(demo, control):
    """Changes `control` through the UI. Returns False if it has no value that can be changed."""
    kind = control.get_attribute("data-kind")
    if kind in ("action", "pins", "file"):
        return False
    demo.reveal_control(control)
    if kind == "slider":
        slider = control.locator("[type=range]")
        position, max_position = int(slider.input_value()), int(slider.get_attribute("max"))
        slider.fill(str(max_position if position < max_position / 2 else 0))
    elif kind == "point":
        handle = demo.root.locator(f'.handle[data-point="{control.get_attribute("data-control")}"]')
        initial_value = control.locator("input").input_value()
        for key in ["Shift+ArrowRight", "Shift+ArrowUp", "Shift+ArrowLeft", "Shift+ArrowDown"]:
            if control.locator("input").input_value() == initial_value:
                handle.press(key)
    elif kind == "counts":
        cell = control.locator("td input").first
        cell.fill(str(int(cell.input_value()) + 7))
    elif control.locator("select").count():
        options = control.locator("option:not(:checked)")
        if not options.count():
            return False
        control.locator("select").select_option(options.first.get_attribute("value"))
    else:
        control.locator("button, [type=checkbox], [type=radio]:not(:checked)").last.click()
    return True


@pytest.mark.slow
def test_every_control_changes_rendered_output(site, host, page):
    page.goto(host.url + "index.html")
    ineffective_controls = []
    for name in site.course.demos:
        navigate_in_site(page, f"{host.url}demos/{name}.html")
        demo = DemoDriver(page, name).wait_until_live()
        for control in demo.root.locator("[data-control]").all():
            initial_markup = demo.get_view_markup()
            if change_control(demo, control):
                if (
                    demo.wait_until_live().get_view_markup() == initial_markup
                    and not demo.root.locator(".notice").inner_text()
                ):
                    ineffective_controls.append(f"{name}.{control.get_attribute('data-control')}")
                demo.click_button("Reset")
        for button in demo.root.locator("[data-kind=action] button").all():
            demo.reveal_control(button).click()
            demo.wait_until_live()
        expect(demo.root.locator("[aria-invalid=true]")).to_have_count(0)
    assert ineffective_controls == []
    assert not [path for path, *_ in host.request_log if "/rest-" in path]


def test_every_page_fits_phone_width_and_its_demos_become_live(site, host, new_page):
    page = new_page(**PHONE)
    page.goto(host.url + "check.html")
    for site_page in [
        candidate for candidate in site.pages if candidate.kind in ("index", "lecture")
    ]:
        navigate_in_site(page, host.url + site_page.path)
        for demo in site_page.document.demos:
            DemoDriver(page, demo.name).wait_until_live()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, site_page.path


def test_search_and_glossary_work_from_file_url(dist, page):
    page.goto((dist / "index.html").as_uri())
    page.get_by_role("button", name="Search").click()
    page.get_by_label("Search for").fill("harmonik mean")
    page.locator("dialog").get_by_role("link", name="F1, F1 score").click()
    expect(page.locator("dt:target")).to_have_text("F1, F1 score")
    assert page.locator("main dt").count() == page.locator("main dd [lang=zh-Hans]").count()
    page.keyboard.press("/")
    page.get_by_label("Search for").fill("召回率")
    expect(page.locator(".search li a").first).to_contain_text("recall")


def test_index_opens_on_a_figure_that_answers_before_python_loads(host, page):
    page.route("**/interpreter-*", lambda route: None)  # The download never ends.
    page.goto(host.url + "index.html")
    demo = DemoDriver(page, "two_mistakes").wait_for_state("loading")
    for element in (demo.root, page.locator(".resume-link")):
        expect(element).to_be_in_viewport(ratio=1)
    demo.fill_controls(threshold=0)
    # One standard deviation from each mean leaves 15.9% of a normal distribution.
    expect(demo.root.locator(".sentence")).to_contain_text("16% of the ill, and alarm 16%")


def test_theme_follows_system_until_toggled(host, new_page):
    page = new_page(color_scheme="dark")
    page.goto(host.url + "index.html")
    line = page.locator('.card path[stroke="#b84f00"]').first
    expect(line).to_have_css("stroke", "rgb(255, 160, 87)")
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(line).to_have_css("stroke", "rgb(184, 79, 0)")
