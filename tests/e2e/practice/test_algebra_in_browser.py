import json

from playwright.sync_api import expect

from tests.e2e.practice.question_driver import QuestionDriver
from tests.support.demo_driver import PHONE
from tests.support.marking_course import FILES

REFUSE_PERSISTENCE = "navigator.storage.persist = async () => !(window.wasAsked = true)"


def test_follow_through_formula_and_download_offer(build, serve, new_page):
    page, workers = new_page(**PHONE), []
    page.on("worker", lambda worker: workers.append(worker))
    page.add_init_script(REFUSE_PERSISTENCE)
    page.goto(serve(build(FILES), "/course/").url + "quiz.html")
    matrix, recall, formula = (QuestionDriver(page, t) for t in ("Matrix", "Recall", "Formula"))

    recall.submit_answer("0.71").to_contain_text("Not right")
    matrix.submit_answer("10", "4").to_contain_text("1 of 2 right")
    assert page.evaluate("wasAsked")
    assert not workers
    recall.submit_answer("0.71").to_contain_text("Your method is right")
    expect(recall.done_mark).to_be_hidden()
    recall.submit_answer("0.67").to_contain_text("That is the precision.")
    recall.submit_answer("10/12").to_contain_text("Right.")

    formula.fields.fill("2TP/(tp+fn")
    expect(formula.form.locator(".expression-preview")).to_have_text("A bracket is not closed.")
    formula.fields.fill("tp/(fp+tp)")
    expect(formula.form.locator(".expression-preview .katex mfrac")).to_have_count(1)
    formula.submit_answer().to_contain_text("That formula is the precision.")
    formula.submit_answer("1 - fn/(tp+fn)").to_have_text("Right.")
    expect(formula.done_mark).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    entries = json.loads(download.value.path().read_bytes())["tasks"].values()
    assert sorted(entry["first"]["work"]["0"] for entry in entries) == ["0.71", "10", "tp/(fp+tp)"]

    workers.clear()
    page.reload()
    expect(formula.fields).to_have_value("1 - fn/(tp+fn)")
    expect(formula.done_mark).to_be_visible()
    assert not workers
