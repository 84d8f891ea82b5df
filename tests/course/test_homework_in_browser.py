import pytest

from tests.support.demo_driver import DemoDriver


@pytest.mark.slow
def test_url_state_shows_the_answer_and_reset_hides_it(page, host):
    page.goto(f"{host.url}demos/homework.html#step=describe&case=1&shown=describe~1")
    homework = DemoDriver(page, "homework").wait_until_live()
    sentence = homework.root.locator(".sentence")
    assert "finds most of each class" in sentence.text_content()
    homework.click_button("Reset")
    assert "what is the model doing?" in sentence.text_content()
