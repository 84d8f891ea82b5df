import csv

import pytest
from playwright.sync_api import expect

from lecturepages.cli import main
from tests.e2e.export.scorm_player import SCORE, ScormPlayer
from tests.support.marking_course import FILES


def get_name(index, field):
    return f"cmi.interactions.{index}.{field}"


@pytest.mark.slow
def test_first_answers_reach_the_lms_and_then_the_report(serve, course, tmp_path, new_page):
    player = ScormPlayer(serve(tmp_path / "package", moodle=True))
    player.upload_package(source := course(FILES))
    player.start_session(laptop := new_page())
    player.open_page("quiz.html")
    player.site_frame.get_by_label("A | quarter").click()
    player.site_frame.locator("#choice button.primary").click()
    player.wait_for_value(get_name(0, "result"), "wrong")

    laptop.evaluate("lms.down = true")
    player.submit_answer("recall", "2/3")
    expect(player.launcher_frame.get_by_role("alert")).to_contain_text("not being sent")
    laptop.evaluate("lms.down = false")
    player.submit_answer("recall", "5/6")
    player.wait_for_value(get_name(2, "student_response"), "[0] = 2/3")
    assert not player.site_frame.locator(".download-offer").count()
    stored = player.end_session()
    assert stored[get_name(2, "result")] == "wrong"

    # The phone has no first answer of its own, and must not replace the laptop's.
    player.start_session(new_page(), stored=stored)
    player.submit_answer("recall", "0.83")
    player.submit_answer("why", "It is | so")
    player.wait_for_value(SCORE, "33.33")
    stored = player.end_session()
    assert [stored.get(get_name(i, "result")) for i in (2, 3, 5)] == ["wrong", None, "neutral"]

    responses = [stored.get(get_name(index, "student_response"), "") for index in range(6)]
    rows = [["Name", *(f"Response {index}" for index in range(6))], ["s1", *responses]]
    (download := tmp_path / "a.txt").write_text("\n".join(map("\t".join, rows)), encoding="utf-8")
    command = ["report", download, "--source", source, "--out", tmp_path / "report.html"]
    assert main(list(map(str, command))) == 0
    [row] = csv.DictReader((tmp_path / "report.csv").read_text("utf-8-sig").splitlines())
    answers = [row[f"Q{name} (first answer)"] for name in ("1. Choice", "3. Recall", "6. Why")]
    assert answers == ["A | quarter [sic]", "'2/3", "It is | so"]
