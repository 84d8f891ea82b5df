"""A demo that loops forever at one value, and raises at another."""

import pytest
from playwright.sync_api import expect

from tests.support.demo_driver import DemoDriver, navigate_in_site
from tests.support.small_course import DEMO

LOOPING_VALUE, RAISING_VALUE = 3.14159, 2.71828
FAULTY_DEMO = DEMO.replace(
    "def frame(s):\n",
    f"""def frame(s):
    while s.slope == {LOOPING_VALUE}:
        pass
    if s.slope == {RAISING_VALUE}:
        raise RuntimeError("broken")
""",
)
COURSE = {
    "demos/faulty.py": FAULTY_DEMO,
    "demos/line.py": DEMO,
    "a.md": "```{demo} faulty\n```\n```{demo} line\n```",
}


@pytest.fixture
def host(build, serve, page):
    page.clock.install()
    return serve(build(COURSE))


def wait_until_blocked(page, demo):
    for _ in range(20):
        page.wait_for_timeout(100)
        page.clock.run_for(1000)
        if demo.root.get_by_role("button", name="Stop").is_visible():
            return
    pytest.fail("The Stop button did not appear within 20 simulated seconds.")


def open_data_dialog(page, demo):
    """Opens the data dialog of `demo`, and returns its status element."""
    demo.root.locator(".open-data").click()
    return page.locator("dialog.chart-data [role=status]")


@pytest.mark.slow
def test_stop_and_reset_interrupt_loop_and_data_table_marks_stale_values(host, page):
    page.goto(host.url + "a.html")
    faulty, line = (DemoDriver(page, name).wait_until_live() for name in ("faulty", "line"))
    faulty.set_controls(slope=2).fill_controls(slope=LOOPING_VALUE)
    line.fill_controls(slope=2.5)
    wait_until_blocked(page, faulty)
    expect(line.root.get_by_text("Python is live")).to_be_hidden()
    status = open_data_dialog(page, line)
    expect(status).to_contain_text("waiting for Python. This is the data of the earlier settings")
    faulty.root.locator(".stop").dispatch_event("click")  # The modal dialog covers it.
    expect(status).to_have_text("A line.")
    expect(page.locator(".chart-data tbody tr").last.locator("td").nth(1)).to_have_text("15")
    page.keyboard.press("Escape")
    assert faulty.wait_until_live().get_readout("end") == "12"
    expect(faulty.get_input("slope")).to_have_value("2")
    expect(faulty.root.locator(".notice")).to_contain_text("last working settings")
    page.wait_for_url("**faulty.slope=2*")

    faulty.fill_controls(slope=LOOPING_VALUE).click_button("Reset")
    assert faulty.wait_until_live().get_readout("end") == "6"
    expect(faulty.root.locator(".notice")).to_be_empty()

    for value in ["not a number", RAISING_VALUE]:
        faulty.fill_controls(slope=value)
        expect(open_data_dialog(page, faulty)).to_contain_text("no result. This is the data of the")
        page.keyboard.press("Escape")


@pytest.mark.slow
def test_timeout_and_navigation_interrupt_loop(host, page):
    page.goto(f"{host.url}a.html#faulty.slope={LOOPING_VALUE}")
    faulty = DemoDriver(page, "faulty")
    expect(faulty.root.get_by_role("button", name="Stop")).to_be_visible()
    page.clock.run_for(45_000)
    assert faulty.wait_until_live().get_readout("end") == "6"
    expect(faulty.root.locator(".notice")).to_contain_text("after 45 seconds")
    expect(faulty.get_input("slope")).to_have_value("1")

    wait_until_blocked(page, faulty.fill_controls(slope=LOOPING_VALUE))
    navigate_in_site(page, host.url + "demos/line.html#slope=2.5")
    assert DemoDriver(page, "line").wait_until_live().get_readout("end") == "15"
