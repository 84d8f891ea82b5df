"""Drives a demo with Playwright, through its public DOM attributes."""

import re
from pathlib import Path

from playwright.sync_api import expect

SITE_SRC = Path(__file__).parents[2] / "site_src"
DEMOS = sorted(file.stem for file in SITE_SRC.glob("demos/[!_]*.py"))
ROC_PAGE = "classification-2/06-roc-and-auc.html"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


class DemoDriver:
    def __init__(self, page_or_frame, name="roc"):
        self.root = page_or_frame.locator(f'[data-demo="{name}"]').first

    def wait_for_state(self, state):
        expect(self.root).to_have_attribute("data-state", state, timeout=45_000)
        return self

    def wait_until_live(self):
        return self.wait_for_state("live").wait_until_idle()

    def wait_until_idle(self):
        expect(self.root).to_have_attribute("aria-busy", "false")
        return self

    def scroll_to_last_step(self):
        step = self.root.locator("xpath=ancestor::*[@data-story]//*[@data-step]").last
        step.evaluate("step => step.scrollIntoView()")
        expect(step).to_have_class(re.compile("active"))
        return self.wait_until_idle()

    def reveal_control(self, control):
        """Expands the group that contains `control` if it is collapsed, and returns `control`."""
        if not control.is_visible():
            control.locator("xpath=ancestor::*[@class='group']/preceding-sibling::*[1]").click()
        return control

    def get_input(self, name):
        return self.root.locator(f'input[name="{name}"]')

    def get_slider(self, name):
        return self.root.locator(f'[data-control="{name}"] [type=range]')

    def fill_controls(self, **values):
        """Fills inputs by name, without waiting for the frame."""
        for name, value in values.items():
            self.reveal_control(self.get_input(name)).fill(str(value))
        return self

    def set_controls(self, **values):
        """Fills inputs by name, and waits for the frame."""
        return self.fill_controls(**values).wait_until_idle()

    def click_button(self, label):
        self.reveal_control(
            self.root.get_by_role("button", name=label, exact=True, include_hidden=True)
        ).click()
        return self.wait_until_idle()

    def get_readout(self, name):
        return self.root.locator(f'output[name="{name}"]').text_content()

    def get_error(self, name):
        return self.root.locator(f'[data-control="{name}"] .error')

    def get_view_markup(self):
        """Returns the HTML of the visible charts, the sentence and the read-outs."""
        self.root.scroll_into_view_if_needed()
        expect(self.root.locator(".chart:not([hidden]) .chart-graphic > svg")).to_have_count(0)
        views = self.root.locator(".chart:not([hidden]), .sentence, .readouts")
        markup = views.evaluate_all("parts => parts.map((part) => part.outerHTML).join('')")
        return re.sub(r"clip\d+", "clip", markup)


def navigate_in_site(page, url):
    """Navigates to `url` on the client side, so that the Python worker keeps running."""
    page.evaluate(
        """(href) => {
            const oldPage = document.querySelector("#page");
            oldPage.dataset.left = "";
            oldPage.appendChild(Object.assign(document.createElement("a"), { href })).click();
        }""",
        url,
    )
    page.locator("#page:not([data-left])").wait_for()


def reset_connection(*_):
    """A `Host.intercept_response` hook that closes the connection without a response."""
    raise ConnectionResetError
