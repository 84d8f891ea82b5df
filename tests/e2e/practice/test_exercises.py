import pytest
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from tests.support.demo_driver import PHONE, DemoDriver
from tests.support.sample_course import EXERCISE, FILES

COURSE = {
    "site.toml": "solutions = false",
    "code.md": EXERCISE + "\n```{demo} dial\n```\n",
    "plain.md": "# Plain",
    "demos/dial.py": FILES["demos/dial.py"],
}
STARTER_CODE = "def mean(xs):\n    return ..."
# No demo's bundle contains these modules.
CORRECT_CODE = """import wave, numpy.polynomial
from fractions import Fraction
def mean(xs): return Fraction(sum(xs), len(xs)) if xs else None"""


class ExerciseDriver:
    def __init__(self, page):
        self.page, self.form = page, page.get_by_role("form", name="The mean")
        self.feedback, self.source = self.form.locator(".feedback"), self.form.locator(".source")
        self.editor = self.form.get_by_role("textbox")

    def get_button(self, name):
        return self.form.get_by_role("button", name=name, exact=True)

    def replace_code(self, code):
        self.editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def submit_code(self, code):
        """Returns Playwright's assertions on the feedback."""
        self.replace_code(code)
        self.get_button("Check").click()
        return expect(self.feedback)

    def get_code(self):
        return "\n".join(self.form.locator(".cm-line").all_text_contents())


def test_exercise_reports_failures_stops_loops_passes_and_restores_code(build, serve, page):
    requested_urls = []
    page.context.on("request", lambda request: requested_urls.append(request.url))
    page.goto(serve(build(COURSE), "/course/").url + "code.html#mean.code=print(1)")
    demo, exercise = DemoDriver(page, "dial").wait_until_live(), ExerciseDriver(page)
    expect(exercise.source).to_have_text(STARTER_CODE)
    assert not [url for url in requested_urls if "/editor" in url or "/rest" in url]

    exercise.get_button("Edit the code").press("Enter")
    expect(exercise.editor).to_be_focused()
    expect(exercise.editor).to_have_accessible_description(
        "Tab indents. Esc leaves the editor. Ctrl+Enter checks."
    )
    page.keyboard.press("Tab")
    assert exercise.get_code() == "def mean(xs):\n        return ..."
    page.keyboard.press("Escape")
    expect(exercise.get_button("Check")).to_be_focused()
    assert len(page.workers) == 1

    exercise.submit_code(
        "def mean(xs):\n  print('<b>hi')\n  return sum(xs) / len(xs)"
    ).to_contain_text("Test 2 of 2 fails.")
    assert exercise.feedback.locator("dd").all_text_contents() == [
        "mean([])",
        "None",
        "Line 3, in mean\n    return sum(xs) / len(xs)\nZeroDivisionError: division by zero",
        "<b>hi\n",
    ]
    expect(exercise.feedback).to_contain_text("Nothing has <no> mean.")
    exercise.submit_code("def mean(xs): return 7").to_contain_text("Expected1.5Your result7")
    exercise.submit_code("def mean(xs): return mean(xs)").to_contain_text("RecursionError")
    exercise.submit_code("while True: print('again')").to_contain_text("prints too much")

    exercise.submit_code("while True: pass").to_have_text("Running…")
    expect(demo.set_controls(level=5).root).to_contain_text("It is 5")
    exercise.get_button("Stop").click()
    expect(exercise.feedback).to_contain_text("Stopped.")
    expect(exercise.form.locator(".check-link")).to_be_hidden()
    assert exercise.get_code() == "while True: pass"
    expect(demo.set_controls(level=6).root).to_contain_text("It is 6")
    exercise.replace_code(CORRECT_CODE)
    page.keyboard.press("Control+Enter")
    expect(exercise.feedback).to_have_text("All 2 tests pass.")

    # A reset in another tab also removes the verdict on the erased code.
    index_page = page.context.new_page()
    index_page.goto(page.url.partition("code.html")[0])
    for name in ("Reset progress", "Erase"):
        index_page.get_by_role("button", name=name).click()
    expect(exercise.source).to_contain_text("return ...")
    expect(exercise.feedback).to_be_empty()
    index_page.close()
    exercise.submit_code(CORRECT_CODE).to_have_text("All 2 tests pass.")

    # Two consecutive resets and a reload preserve every version of the code.
    exercise.get_button("Start again").click()
    assert exercise.get_code() == STARTER_CODE
    exercise.replace_code("oops")
    exercise.get_button("Start again").click()
    exercise.replace_code("# half a thought")
    page.reload()
    expect(exercise.source).to_have_text("# half a thought")
    expect(exercise.form.locator(".completion-badge")).to_be_visible()
    for previous_code in ("oops", CORRECT_CODE, "# half a thought"):
        exercise.get_button("Bring back my code").click()
        expect(exercise.source).to_have_text(previous_code)


@pytest.mark.slow
def test_single_file_exercise_works_offline_on_phone_and_renders_without_javascript(
    course, tmp_path, new_page
):
    site, file = build_site(course(COURSE | {"code.md": EXERCISE})), tmp_path / "one.html"
    assert (
        f"asset:{site.config['scripts']['editor']}"
        not in create_single_file(site, "plain").decode()
    )
    file.write_bytes(create_single_file(site, "code"))
    exercise = ExerciseDriver(new_page(offline=True, **PHONE))
    exercise.page.goto(file.as_uri())
    expect(exercise.get_button("Check")).to_be_enabled()
    exercise.source.tap()
    exercise.replace_code("pass")
    exercise.get_button("Indent").tap()
    assert exercise.get_code() == "    pass"
    expect(exercise.editor).to_be_focused()
    exercise.submit_code(CORRECT_CODE).to_have_text("All 2 tests pass.")
    assert exercise.page.evaluate("document.documentElement.scrollWidth") == 360

    exercise = ExerciseDriver(new_page(java_script_enabled=False))
    exercise.page.goto(file.as_uri())
    assert exercise.source.inner_text().strip() == STARTER_CODE
    expect(exercise.get_button("Check")).to_be_hidden()
