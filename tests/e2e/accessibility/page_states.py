"""Puts a page in the states that the accessibility tests check."""

from playwright.sync_api import expect

from tests.support.demo_driver import DEMOS, SITE_SRC

LECTURE_PAGES = sorted(
    file.relative_to(SITE_SRC).with_suffix(".html").as_posix() for file in SITE_SRC.rglob("*.md")
)
DEMO_PAGES = [f"demos/{name}.html" for name in DEMOS]


def wait_until_page_ready(page):
    page.locator(":root[data-script=running]").wait_for(state="attached")
    pending_demos = "[data-demo]:not([data-state=live][aria-busy=false])"
    expect(page.locator(pending_demos)).to_have_count(0, timeout=90_000)


def answer_and_expand_tasks(page):
    """Submits an arbitrary answer to each question, and opens every hint, solution and editor."""
    page.evaluate(
        """() => {
            for (const form of document.querySelectorAll("form[data-question]")) {
                form.querySelector(".choice input")?.click();
                for (const field of form.querySelectorAll(".blank input")) field.value = "0.8";
                form.querySelector(".primary").click();
            }
            for (const details of document.querySelectorAll("main details")) details.open = true;
            for (const button of document.querySelectorAll(".exercise [name=edit]")) button.click();
        }"""
    )
    expect(page.locator(".exercise .cm-editor")).to_have_count(page.locator(".exercise").count())
