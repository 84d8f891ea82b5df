"""Saved work in a browser: across edits, courses, logins and devices."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.accessibility.axe import find_violations
from tests.e2e.practice.question_driver import QuestionDriver
from tests.support.sample_course import FILES, QUIZ

SMALL_COURSE = {"site.toml": 'title = "Sample"', "quiz.md": QUIZ.partition(":::{question} Sums")[0]}


def open_index(page, url):
    page.goto(url + "index.html")
    page.get_by_text("Your saved work").click()
    return page.locator(".progress-summary").first


def reset_progress(page, url):
    page.goto(url + "index.html")
    for name in ("Reset progress", "Erase"):
        page.get_by_role("button", name=name).click()


def test_answers_survive_edits_and_completion_is_regraded(page, build, serve, tmp_path):
    quiz_with_typos = (
        SMALL_COURSE["quiz.md"]
        .replace("Probably not", "Probalby not")
        .replace("Why?", "Wyh?")
        .replace("the recall?", "the recal?")
    )
    removed_question = ":::{question} Removed\n:answer: 4\nWhat is <2 + 2>?\n:::\n"
    fraction_question = ":::{question} Third\n:answer: 1/3\n:places: 2\nA third?\n:::\n"
    host = serve(
        build(SMALL_COURSE | {"quiz.md": quiz_with_typos + removed_question + fraction_question}),
        moodle=True,
    )
    page.goto(host.origin + "/outer")
    page.goto(host.url + "quiz.html")
    ill, recall, table, explain = (
        QuestionDriver(page, title) for title in ("Ill?", "Recall", "Table", "Explain")
    )
    ill.submit_choice("Probalby not")
    recall.submit_answer("0.83").to_have_text("Right.")
    table.submit_answer("5/6", "inf", "undefined").to_contain_text("All right.")
    explain.submit_answer("My essay.")
    QuestionDriver(page, "Removed").submit_answer("8/2")
    QuestionDriver(page, "Third").submit_answer("1/3")
    QuestionDriver(page, "Rates").submit_choice("Cost").to_contain_text("Not right")
    expect(open_index(page, host.url)).to_have_text("6 of 7 done")

    edited = (
        SMALL_COURSE["quiz.md"]
        .replace("| ill |", "| new | {answer}`7` | |\n| ill |")
        .replace(":answer: d.recall", ":answer: d.accuracy")
        .replace("} Explain\n", "} Explain\n:id: explain\n")
        .replace("[x] Recall\n- [ ] Cost", "[ ] Recall\n- [x] Cost")
        .replace("[x] Precision", "[ ] Precision")
    ) + fraction_question.replace(":places: 2", ":places: 4")
    shutil.rmtree(tmp_path / "course")
    build({"site.toml": 'title = "Retitled"', "week/moved.md": edited})
    host.prefix = host.prefix.replace("/7/", "/8/")  # Moodle's revision of the upload.
    url = host.origin + host.prefix
    # The index page regrades: Recall and Table become incomplete, and Rates complete.
    expect(open_index(page, url)).to_have_text("4 of 6 done")
    expect(page.locator(".orphan")).to_contain_text(["What is <2 + 2>?"])
    expect(page.locator(".orphan pre")).to_have_text("Your answer: 8/2")
    page.goto(url + "week/moved.html")
    expect(page.get_by_label("Probably not", exact=True)).to_be_checked()
    expect(explain.fields).to_have_value("My essay.")
    assert [field.input_value() for field in table.fields.all()] == ["", "5/6", "inf", "undefined"]
    expect(recall.fields).to_have_value("0.83")
    expect(recall.form).to_contain_text("This task has changed")
    done_titles = page.locator("[data-done] .task-title strong")
    expect(done_titles).to_have_text(["Ill?", "Rates", "Explain", "Third"])


@pytest.mark.parametrize(
    "solutions", ["false", pytest.param("true", marks=pytest.mark.slow)], ids=["built", "python"]
)
def test_saved_variant_is_regraded_by_corrected_generator(page, build, serve, solutions):
    generator = FILES["questions/sums.py"]
    files = {
        "site.toml": f"solutions = {solutions}",
        "quiz.md": ":::{question} Sums\n:generate: sums\n:::",
        "questions/sums.py": generator.replace("Answer(a + b", "Answer(a * b"),
    }
    page.goto(serve(build(files)).url + "quiz.html")
    sums = QuestionDriver(page, "Sums")
    sums.regenerate_numbers()
    a, b = sums.get_numbers()
    sums.submit_answer(a * b).to_have_text("Right.")

    # This tab keeps the faulty build, and must not overwrite the new grade.
    old_tab = page.context.new_page()
    old_tab.goto(page.url)
    expect(QuestionDriver(old_tab, "Sums").feedback).to_have_text("Right.")
    build({"questions/sums.py": generator})
    page.reload()
    expect(sums.feedback).to_contain_text("Not right")
    expect(sums.done_mark).to_be_hidden()
    expect(QuestionDriver(old_tab, "Sums").done_mark).to_be_hidden()
    assert sums.get_numbers() == [a, b]
    sums.submit_answer(a + b).to_have_text("Right.")

    # The same seed now generates different numbers, so the answer matches no rendered variant.
    build({"questions/sums.py": generator.replace("1000, 9999", "10000, 19999")})
    page.reload()
    expect(sums.fields).to_have_value("")
    expect(sums.form.locator(".version pre")).to_have_text(str(a + b))
    expect(sums.done_mark).to_be_visible()


def test_course_copies_without_id_are_isolated(page, build, serve, tmp_path):
    for name in "ab":
        shutil.copytree(build(SMALL_COURSE), tmp_path / "host" / name)
    host = serve(tmp_path / "host")
    first_url, second_url, explain = (
        host.url + "a/",
        host.url + "b/",
        QuestionDriver(page, "Explain"),
    )
    page.goto(first_url + "quiz.html")
    explain.submit_answer("First course.")
    page.goto(second_url + "quiz.html")
    expect(page.locator(".banner")).to_contain_text("1 answer from another copy of this course")
    expect(explain.fields).to_have_value("")
    page.get_by_role("button", name="Restore my work").click()
    expect(explain.fields).to_have_value("First course.")
    reset_progress(page, second_url)
    expect(page.locator(".progress-summary").first).to_have_text("0 of 5 done")
    page.goto(first_url + "quiz.html")
    expect(explain.fields).to_have_value("First course.")


@pytest.mark.slow
def test_work_is_restored_after_login_only_on_request(page, build, serve):
    url, explain = serve(build(SMALL_COURSE)).url, QuestionDriver(page, "Explain")
    restore_buttons = page.locator(".banner").get_by_role("button", name="Restore my work")

    def log_in():
        page.goto(url + "licences.txt")
        page.evaluate("localStorage.clear()")
        page.goto(url + "quiz.html")

    page.goto(url + "quiz.html")
    explain.submit_answer("Ann's essay.")
    log_in()
    page.get_by_role("button", name="No, leave it").click()
    expect(page.locator(".banner")).to_have_count(0)
    expect(explain.fields).to_have_value("")
    explain.submit_answer("Bo's essay.")

    log_in()
    expect(restore_buttons).to_have_count(2)
    restore_buttons.last.click()
    expect(explain.fields).to_have_value("Ann's essay.")
    assert "Bo's" not in page.content()
    assert find_violations(page) == []
    reset_progress(page, url)

    log_in()
    restore_buttons.click()  # Only Bo's backup remains.
    expect(explain.fields).to_have_value("Bo's essay.")


@pytest.mark.slow
def test_moodle_users_sharing_browser_are_isolated(page, build, serve):
    host = serve(build(SMALL_COURSE), moodle=True)

    def log_in(user_id):
        host.outer_html = f"""
            <script>localStorage.clear(); M = {{cfg: {{userId: {user_id}}}}}</script>
            <iframe src="{host.url}quiz.html" width="900" height="800"></iframe>"""
        page.goto(host.origin + "/outer")
        return QuestionDriver(page.frames[1], "Explain")

    log_in(7).submit_answer("Ann's essay.")
    explain = log_in(8)
    expect(explain.fields).to_have_value("")
    explain.submit_answer("Bo's essay.")
    expect(log_in(7).fields).to_have_value("Ann's essay.")
    expect(page.frames[1].locator(".banner, .versions")).to_have_count(0)
    page.goto(host.url + "quiz.html")  # Simulates a separate tab, outside Moodle's frame.
    expect(QuestionDriver(page, "Explain").fields).to_have_value("Ann's essay.")


def test_work_file_transfers_all_answers_and_is_validated_and_escaped(new_page, build, serve):
    url = serve(build(FILES | {"site.toml": 'title = "Sample"\nsolutions = false'})).url
    laptop, phone = new_page(), new_page()
    for device, essay in ((phone, "From the phone."), (laptop, "<b id=injected>From the laptop.")):
        device.goto(url + "quiz.html")
        QuestionDriver(device, "Explain").submit_answer(essay)
    sums = QuestionDriver(laptop, "Sums")
    sums.regenerate_numbers()
    numbers = sums.get_numbers()
    sums.submit_answer(sum(numbers))
    open_index(laptop, url)
    with laptop.expect_download() as download:
        laptop.get_by_role("button", name="Download my work").click()
    work = json.loads(Path(download.value.path()).read_text("utf-8"))

    def load_file(content):
        text = content if isinstance(content, str) else json.dumps(content)
        with phone.expect_file_chooser() as chooser:
            phone.get_by_role("button", name="Load my work", exact=True).click()
        file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
        chooser.value.set_files(file)
        return expect(phone.locator(".saved-work [role=status]"))

    progress_count = open_index(phone, url)
    load_file("[1,").to_contain_text("not a work file")
    load_file(" " * 5_000_001).to_contain_text("The limit is 5 MB.")
    load_file(work | {"version": 2}).to_contain_text("later version")
    load_file(work | {"tasks": {"00000000": {"done": True, "work": [1]}}}).to_contain_text(
        "corrupt"
    )
    load_file(work | {"title": "Other", "tasks": {}}).to_contain_text("another course")
    html = "<b id=injected>"
    cache = json.dumps(dict.fromkeys(["prompt", "expected", "help"], html))
    cache_build = laptop.evaluate("JSON.stringify(localStorage).match(/variants-\\w+.js/)[0]")
    for entry in work["tasks"].values():
        entry |= {"cache": cache, "cacheBuild": cache_build}
    fingerprint = entry["fingerprint"] | {"text": html, "kind": "other"}
    work["tasks"]["00000000"] = {"done": True, "work": {"0": html}, "fingerprint": fingerprint}
    work["tasks"]["00000000"]["at"] = 1
    load_file(work).to_contain_text("Loaded 3 answers.")
    expect(progress_count).to_have_text("2 of 7 done")
    expect(phone.locator(".orphan > p")).to_have_text(html)
    assert find_violations(phone) == []
    load_file(work).to_contain_text("already has everything")
    expect(phone.locator("#injected")).to_have_count(0)

    phone.goto(url + "quiz.html")
    expect(QuestionDriver(phone, "Sums").feedback).to_have_text("Right.")
    assert QuestionDriver(phone, "Sums").get_numbers() == numbers
    expect(QuestionDriver(phone, "Explain").fields).to_have_value("<b id=injected>From the laptop.")
    expect(phone.locator(".version pre")).to_have_text("From the phone.")
    expect(phone.locator("#injected")).to_have_count(0)
