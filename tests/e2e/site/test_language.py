import pytest
from playwright.sync_api import expect

from tests.e2e.practice.question_driver import QuestionDriver
from tests.support.courses import LINE_DEMO

PAGE = "# Page\n\n```{demo} line\n```\n\n:::{question} Sum\n:answer: 2\n1 + 1\n:::\n"


@pytest.mark.slow
def test_scripts_and_python_use_the_language_of_each_page(build, serve, page):
    files = {"demos/line.py": LINE_DEMO, "a.md": "---\nlanguage: zh-CN\n---\n" + PAGE, "b.md": PAGE}
    page.goto(serve(build(files), "/course/").url + "a.html")
    for verdict, error in [
        ("不正确，请再试一次。", "请输入 0 到 2 之间的数。"),
        ("Not right. Try again.", "Use a number from 0 to 2."),
    ]:
        page.locator("[data-demo][data-state=live]").wait_for()
        page.locator("input[name=slope]").fill("7")
        expect(page.locator("[data-control=slope] .error")).to_have_text(error)
        QuestionDriver(page, "Sum").submit_answer("3").to_have_text(verdict)
        if page.url.partition("#")[0].endswith("a.html"):
            page.locator("a[rel=next]").click()
            expect(page.locator("html")).to_have_attribute("lang", "en")
