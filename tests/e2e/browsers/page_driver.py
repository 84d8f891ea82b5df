"""Drives a page with Selenium."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


class PageDriver:
    def __init__(self, driver):
        self.driver, self.run_script = driver, driver.execute_script

    def open_url(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)

    def wait_until(self, condition, description):
        return WebDriverWait(self.driver, 60, 0.1).until(lambda _: condition(), description)

    def find_element(self, selector):
        return self.wait_until(
            lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector
        )

    def get_text(self, selector):
        return self.find_element(selector).get_property("textContent")

    def wait_for_text(self, selector, expected_text):
        self.wait_until(
            lambda: expected_text in self.find_element(selector).text,
            f"{expected_text!r} in {selector}",
        )

    def scroll_to_element(self, selector):
        element = self.find_element(selector)
        # Centring a sticky element would scroll to another step, which resets the demo.
        if not self.run_script("return !!arguments[0].closest('.stage, .site-header')", element):
            self.run_script("arguments[0].scrollIntoView({ block: 'center' })", element)
        return element

    def click_element(self, selector):
        self.scroll_to_element(selector).click()

    def replace_text(self, selector, text):
        # WebKit focuses a cross-origin frame only on a click.
        self.click_element(selector)
        actions = ActionChains(self.driver, duration=0)
        actions.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).send_keys(text).perform()

    def press_key(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def drag_element(self, selector, x, y):
        handle = self.scroll_to_element(selector)
        ActionChains(self.driver).click_and_hold(handle).move_by_offset(x, y).release().perform()

    def wait_until_live(self, name):
        root = f"[data-instance={name}]"
        self.find_element(f"{root}:is([data-state=live][aria-busy=false], [data-state=error])")
        failure = self.get_text(f"{root} .failure span")
        assert not failure, failure

    def get_readout(self, demo, name):
        self.wait_until_live(demo)
        return self.get_text(f"[data-demo={demo}] output[name={name}]")
