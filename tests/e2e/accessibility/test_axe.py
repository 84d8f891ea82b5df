import pytest
from playwright.sync_api import expect

from tests.e2e.accessibility.axe import find_violations
from tests.e2e.accessibility.page_states import (
    DEMO_PAGES,
    LECTURE_PAGES,
    answer_and_expand_tasks,
    wait_until_page_ready,
)
from tests.support.demo_driver import PHONE, navigate_in_site
from tests.support.sample_course import FILES

SCREENS = {"light desktop": {}, "dark phone": PHONE | {"color_scheme": "dark"}}


def test_all_question_types_pass_and_axe_detects_low_contrast(build, page):
    page.goto((build(FILES) / "quiz.html").as_uri())
    answer_and_expand_tasks(page)
    expect(page.locator(".verdict[data-mark=wrong]").first).to_be_visible()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert find_violations(page) == []
    page.locator("h1").evaluate("h => h.style.color = '#333'")
    assert [violation.split(":")[0] for violation in find_violations(page)] == ["color-contrast"]


@pytest.mark.slow
@pytest.mark.parametrize("screen", ["light desktop", "dark phone"])
def test_live_demo_and_dialogs_have_no_violations(screen, host, new_page):
    page = new_page(**SCREENS[screen])
    page.goto(host.url + "demos/dragged_line.html")
    wait_until_page_ready(page)
    assert find_violations(page) == []
    for button_selector in (".open-data", ".open-share", ".open-search"):
        page.locator(button_selector).first.click()
        if button_selector == ".open-search":
            page.keyboard.type("threshold")
            page.locator("dialog[open] li").first.wait_for()
        assert find_violations(page) == [], button_selector
        page.get_by_role("button", name="Close", exact=True).click()
    page.locator(".present").click()
    expect(page.locator(".slide-toolbar")).to_be_visible()
    assert find_violations(page) == []


@pytest.mark.slow
@pytest.mark.parametrize("screen", SCREENS)
def test_expanded_pages_have_no_violations_in_either_theme(screen, site, host, new_page):
    page, violations_by_state = new_page(**SCREENS[screen]), {}
    page.goto(host.url + "check.html")
    expect(page.locator(".verdict")).not_to_be_empty()
    page.get_by_text("Contents", exact=True).click()
    violations_by_state["check.html"] = find_violations(page)
    for path in {site_page.path for site_page in site.pages} - {"check.html", "404.html"}:
        navigate_in_site(page, host.url + path)
        wait_until_page_ready(page)
        answer_and_expand_tasks(page)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            violations_by_state[path, scheme] = find_violations(page)
    page.goto(host.url + "missing.html")
    violations_by_state["404.html"] = find_violations(page)
    assert {
        state: violations for state, violations in violations_by_state.items() if violations
    } == {}


@pytest.mark.slow
@pytest.mark.parametrize("path", LECTURE_PAGES + DEMO_PAGES)
def test_embedded_page_has_no_violations(path, host, page):
    page.goto(f"{host.url}{path}?view=embed")
    wait_until_page_ready(page)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert find_violations(page) == []


@pytest.mark.slow
@pytest.mark.parametrize("path", LECTURE_PAGES)
def test_slides_have_no_violations(path, host, page):
    page.goto(f"{host.url}{path}?view=slides")
    wait_until_page_ready(page)
    answer_and_expand_tasks(page)
    slide_number, violations_by_state = page.locator(".slide-number"), {}
    while True:
        current_number = slide_number.text_content()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            violations_by_state[current_number, scheme] = find_violations(page)
        if len(set(current_number.split(" / "))) == 1:
            break
        while slide_number.text_content() == current_number:
            page.keyboard.press("PageDown")
    page.locator("main").press("?")
    expect(page.locator("dialog.slide-help")).to_be_visible()
    violations_by_state["help"] = find_violations(page)
    assert {
        state: violations for state, violations in violations_by_state.items() if violations
    } == {}
