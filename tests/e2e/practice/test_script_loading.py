"""The practice script is loaded only by pages that have tasks or tallies."""

import pytest
from playwright.sync_api import expect

PAGES = {
    "a.md": "# Text\n\n[Open the quiz](c.md)\n",
    "b.md": "# More text\n",
    "c.md": "# Quiz\n\n:::{question}\n:answer: 2\nWhat is 1 + 1?\n:::\n",
}


@pytest.fixture
def site_url(build, serve):
    return serve(build(PAGES), "/course/").url


def test_the_practice_script_is_loaded_on_navigation_to_a_question(page, site_url):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto(f"{site_url}a.html")
    expect(page.locator("html")).to_have_attribute("data-script", "running")
    assert not any("/practice-" in url for url in urls)
    page.get_by_role("link", name="Open the quiz").click()
    page.get_by_role("textbox").fill("2")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Right.", exact=True)).to_be_visible()
    assert sum("/practice-" in url for url in urls) == 1


def test_a_failed_download_of_the_practice_script_is_reported(page, site_url):
    page.route("**/assets/practice-*", lambda route: route.abort())
    page.goto(f"{site_url}c.html")
    expect(page.get_by_text("The interactive parts did not start.")).to_be_visible()
    page.unroute("**/assets/practice-*")
    page.get_by_role("button", name="Reload the page").click()
    expect(page.get_by_role("button", name="Check")).to_be_enabled()
