import pytest
from playwright.sync_api import expect

from tests.e2e.practice.question_driver import QuestionDriver
from tests.support.demo_driver import PHONE, DemoDriver
from tests.support.sample_course import EXERCISE, FILES, QUIZ


def list_entry_keys(page):
    return sorted(key for key in page.evaluate("Object.keys(localStorage)") if ":progress:" in key)


@pytest.fixture
def output_directory(build):
    return build(FILES)


@pytest.fixture
def url(output_directory, serve):
    return serve(output_directory, "/course/").url


def test_static_question_types_work_on_phone_without_python(new_page, url, build):
    page, workers = new_page(**PHONE), []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto(url + "quiz.html")
    titles = ("Ill?", "Rates", "Recall", "Table", "Explain")
    ill, rates, recall, table, explain = (QuestionDriver(page, title) for title in titles)

    ill.submit_answer().to_have_text("Choose an answer first.")
    ill.submit_choice("Very likely").to_contain_text("Not right")
    expect(ill.form.locator(".choice-feedback:visible")).to_contain_text(["You swapped"])
    for expected_summaries in (["Hint"], ["Hint", "Another hint"]):
        expect(ill.form.locator("summary:visible")).to_have_text(expected_summaries)
        ill.form.locator("summary:visible").last.click()
    expect(ill.form.locator("summary:visible").last).to_have_text("Answer")
    expect(ill.done_mark).to_be_hidden()
    ill.submit_choice("Probably not").to_have_text("Right.")
    expect(ill.form.get_by_role("link")).to_have_attribute("href", "https://poll.example/a?b=1&c=2")

    rates.submit_choice("Recall").to_contain_text("more to choose")
    rates.submit_choice("Cost").to_contain_text("Not right")
    rates.submit_choice("Precision").to_contain_text("Not right")
    rates.submit_choice("Cost").to_have_text("Right.")

    recall.submit_answer("67%").to_contain_text("That is the precision.")
    recall.submit_answer("0.8").to_contain_text("at least 2 decimal places")
    recall.submit_answer("<b>1").to_contain_text("“<b>1” is not a number.")
    recall.fields.fill("１０／１２")
    recall.fields.press("Enter")
    expect(recall.feedback).to_have_text("Right.")

    table.submit_answer("1/6", "inf").to_contain_text(
        "1 of 3 right so far.ill, RecallThose are the misses"
    )
    table.submit_answer(".83", "∞", "0").to_contain_text("All right.none, RecallBy convention.")

    explain.submit_answer().to_contain_text("Write your own answer first.")
    expect(explain.form.get_by_text("SECRET model")).to_be_hidden()
    explain.submit_answer("因为 <this>")
    expect(explain.form.get_by_text("SECRET model")).to_be_visible()
    QuestionDriver(page, "Sums").fields.fill("12")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    # The lecturer edits the text, and swaps two choices.
    edited = QUIZ.replace("Some text.", "Other\n\ntext.").replace("- [x] Recall\n", "")
    build(FILES | {"quiz.md": edited.replace("[x] Precision\n", "[x] Precision\n- [x] Recall\n")})
    page.reload()
    expect(rates.form.locator("label")).to_have_text(["Cost", "Precision", "Recall"])
    expect(rates.feedback).to_have_text("Right.")
    expect(recall.fields).to_have_value("１０／１２")
    expect(explain.fields).to_have_value("因为 <this>")
    expect(QuestionDriver(page, "Sums").fields).to_have_value("12")

    page.locator(".site-title").click()
    expect(page.locator(".progress-summary")).to_have_text(
        ["5 of 7 done", "0 of 1 done", "5 of 6 done"]
    )
    for button, done_count in (("Keep", 5), ("Erase", 0)):
        page.get_by_role("button", name="Reset progress").click()
        page.get_by_role("button", name=button).click()
        expect(page.locator(".progress-summary").first).to_have_text(f"{done_count} of 7 done")
    page.go_back()
    expect(recall.fields).to_have_value("")
    assert not workers


def test_regeneration_and_goals_run_python(page, url):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto(url + "quiz.html")
    sums = QuestionDriver(page, "Sums")
    initial_numbers = sums.get_numbers()
    sums.submit_answer(sum(initial_numbers)).to_have_text("Right.")
    assert not workers
    sums.regenerate_numbers()
    a, b = sums.get_numbers()
    assert [a, b] != initial_numbers
    expect(sums.fields).to_have_value("")
    expect(sums.form).to_contain_text("Is a <b?")
    expect(sums.form.locator(".solution")).to_contain_text(f"SECRET {a + b}")
    sums.submit_answer(a - b).to_contain_text("You <subtracted>.")

    page.locator("a[rel=prev]").click()
    goal, dial = QuestionDriver(page, "Goal"), DemoDriver(page, "dial").wait_until_live()
    goal.submit_answer().to_have_text("Not yet.The level is 2.")
    dial.set_controls(level=99)
    goal.submit_answer().to_contain_text("Fix the demo's settings first.")
    expect(goal.done_mark).to_be_hidden()
    # Click both in one task, before Python responds to the action button.
    page.evaluate("""() => [...document.querySelectorAll("button")]
        .filter((b) => /Most|Check the demo/.test(b.textContent)).forEach((b) => b.click())""")
    expect(goal.feedback).to_have_text("Goal reached.The level is 10.")
    expect(goal.done_mark).to_be_visible()

    page.goto(url + "quiz.html")
    expect(sums.feedback).to_contain_text("You <subtracted>.")
    sums.submit_answer(a + b).to_have_text("Right.")
    assert len(workers) == 1


@pytest.mark.slow
def test_python_failure_links_to_check_page_until_next_result(page, build, serve):
    url = serve(build(FILES | {"week/both.md": QUIZ + EXERCISE}), "/course/").url
    page.add_init_script("delete window.DecompressionStream")  # Simulates an old browser.
    page.goto(url + "week/both.html")
    sums, mean = QuestionDriver(page, "Sums"), QuestionDriver(page, "The mean")
    for task, button in ((sums, "New numbers"), (mean, "Check")):
        link = task.form.locator("a.check-link")
        expect(link).to_be_hidden()
        task.form.get_by_role("button", name=button).click()
        expect(task.feedback).to_contain_text("Python could not start.")
        expect(link).to_be_visible()
        assert link.evaluate("link => link.href") == url + "check.html"
    sums.submit_answer(sum(sums.get_numbers())).to_have_text("Right.")
    expect(sums.form.locator("a.check-link")).to_be_hidden()


def test_questions_are_graded_from_file_url_with_solutions_disabled(page, build):
    page.goto((build(FILES | {"site.toml": "solutions = false"}) / "quiz.html").as_uri())
    sums = QuestionDriver(page, "Sums")
    initial_numbers = sums.get_numbers()
    sums.regenerate_numbers()
    assert sums.get_numbers() != initial_numbers
    sums.submit_answer(sum(sums.get_numbers())).to_have_text("Right.")
    QuestionDriver(page, "Explain").submit_answer("So.").to_have_text("Written. It is not marked.")
    assert "SECRET" not in page.content()
    assert not page.workers


@pytest.mark.slow
def test_tabs_synchronize_answers_and_courses_are_isolated(page, url, build):
    other_tab = page.context.new_page()
    for tab in (page, other_tab):
        tab.goto(url + "quiz.html")
    QuestionDriver(page, "Recall").submit_answer("0.83")
    QuestionDriver(other_tab, "Ill?").submit_choice("Probably not")
    QuestionDriver(page, "Table").fields.nth(0).fill("5/6")
    expect(QuestionDriver(other_tab, "Table").fields.nth(0)).to_have_value("5/6")
    QuestionDriver(other_tab, "Table").fields.nth(1).fill("inf")
    QuestionDriver(other_tab, "Recall").submit_answer("0.1")
    page.reload()
    expect(page.locator(".completion-badge:visible")).to_have_count(2)
    assert [field.input_value() for field in QuestionDriver(page, "Table").fields.all()] == [
        "5/6",
        "inf",
        "",
    ]
    keys = list_entry_keys(page)
    assert len(keys) == 3

    build(FILES | {"site.toml": 'title = "Sample"\nid = "next-year"'})
    page.goto(url + "index.html")
    expect(page.locator(".progress-summary").first).to_have_text("0 of 7 done")
    page.get_by_role("button", name="Reset progress").click()
    page.get_by_role("button", name="Erase").click()
    assert list_entry_keys(page) == keys


DENY_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('No') }})"
FILL_STORAGE = """for (let size = 1 << 22, n = 0; size; n++)
    try { localStorage.setItem(n, "x".repeat(size)) } catch { size >>= 1 }"""


@pytest.mark.parametrize("init_script", [DENY_STORAGE, FILL_STORAGE], ids=["refused", "full"])
def test_questions_work_and_warn_when_storage_is_unavailable(page, url, init_script):
    page.add_init_script(init_script)
    page.goto(url + "quiz.html")
    recall = QuestionDriver(page, "Recall")
    recall.submit_answer("0.83").to_have_text("Right.")
    expect(recall.form).to_contain_text("answers are not being saved")
    page.locator(".site-title").click()
    expect(page.locator(".progress-summary").first).to_have_text("1 of 7 done")
    expect(page.locator(".course-progress")).to_contain_text("answers are not being saved")


def test_corrupt_entry_affects_only_its_own_answer(page, url):
    page.goto(url + "quiz.html")
    recall, ill = QuestionDriver(page, "Recall"), QuestionDriver(page, "Ill?")
    recall.submit_answer("0.83")
    [key] = list_entry_keys(page)
    ill.submit_choice("Probably not")
    for corrupt_entry in ('{"done": tr', "null", '{"done": true, "work": {"0": 5}}'):
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, corrupt_entry])
        page.reload()
        expect(recall.form).to_contain_text("not saved properly")
        expect(ill.done_mark).to_be_visible()
    recall.submit_answer("0.83").to_have_text("Right.")
    expect(recall.form.locator(".unsaved")).to_be_empty()


def test_saved_answer_is_regraded_after_question_is_corrected(page, build):
    output_directory = build(
        FILES | {"quiz.md": QUIZ.replace(":answer: d.recall", ":answer: d.accuracy")}
    )
    page.goto((output_directory / "quiz.html").as_uri())
    recall = QuestionDriver(page, "Recall")
    recall.submit_answer("0.83").to_contain_text("Not right")
    build(FILES)
    page.reload()
    expect(recall.feedback).to_have_text("Right.")
    expect(recall.done_mark).to_be_visible()


def test_input_before_script_loads_is_merged_with_saved_answer(page, url):
    page.goto(url + "quiz.html")
    explain, pending_routes = QuestionDriver(page, "Explain"), []
    explain.submit_answer("Last week's essay.")
    page.route("**/assets/page-*.js", lambda route: pending_routes.append(route))
    page.goto(url + "quiz.html", wait_until="commit")
    recall = QuestionDriver(page, "Recall")
    recall.fields.fill("5/6")
    explain.fields.fill("So")
    pending_routes[0].continue_()
    recall.submit_answer().to_have_text("Right.")
    expect(explain.fields).to_have_value("Last week's essay.\nSo")
    expect(explain.done_mark).to_be_visible()


def test_solutions_are_collapsed_without_javascript_and_hidden_in_print(new_page, url):
    page = new_page(java_script_enabled=False)
    page.goto(url + "quiz.html")
    text = page.locator("main").inner_text()
    assert "Very likely" in text
    assert not any(word in text for word in ("SECRET", "swapped", "That is the", "Check", "Done"))
    recall = QuestionDriver(page, "Recall").form
    recall.get_by_text("Answer", exact=True).click()
    expect(recall.locator(".solution strong")).to_have_text("0.833")
    page.emulate_media(media="print")
    expect(QuestionDriver(page, "Ill?").form.locator("details:visible")).to_have_count(0)
