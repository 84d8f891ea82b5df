"""Compatibility with released storage formats. Never regenerate version_1.json, a recording."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.export.scorm_player import SCORE, ScormPlayer
from tests.e2e.practice.question_driver import QuestionDriver
from tests.support.sample_course import EXERCISE, FILES

RECORDED_STORAGE = json.loads(Path(__file__).with_name("version_1.json").read_text("utf-8"))
COURSE = FILES | {"code.md": EXERCISE}


def assert_work_is_restored(frame, url):
    frame.goto(url + "code.html")
    mean = QuestionDriver(frame, "The mean").form
    expect(mean.locator(".source")).to_have_text("second = 2")
    mean.get_by_role("button", name="Bring back my code").click()
    expect(mean.locator(".source")).to_have_text("first = 1")
    frame.goto(url + "index.html")
    expect(frame.locator(".progress-summary").first).to_have_text("5 of 8 done")
    frame.goto(url + "quiz.html")
    expect(frame.get_by_label("Probably not", exact=True)).to_be_checked()
    expect(QuestionDriver(frame, "Rates").feedback).to_contain_text("more to choose")
    expect(QuestionDriver(frame, "Recall").fields).to_have_value("10/12")
    expect(QuestionDriver(frame, "Recall").feedback).to_have_text("Right.")
    expect(QuestionDriver(frame, "Table").fields.nth(1)).to_have_value("inf")
    expect(QuestionDriver(frame, "Table").feedback).to_be_empty()
    expect(QuestionDriver(frame, "Explain").fields).to_have_value('因为 a="b"\n😀')


def write_local_storage(page, url, entries):
    page.goto(url + "licences.txt")
    page.evaluate("(entries) => void Object.assign(localStorage, entries)", entries)


def test_version_1_local_storage_is_restored(build, serve, page):
    url = serve(build(COURSE), "/course/").url
    write_local_storage(
        page,
        url,
        {
            key.replace('"ann"', '""'): value
            for key, value in RECORDED_STORAGE["localStorage"].items()
        },
    )
    assert_work_is_restored(page, url)
    expect(QuestionDriver(page, "Sums").feedback).to_have_text("Right.")

    # Entries saved without a backup have now been backed up.
    page.evaluate("localStorage.clear()")
    page.reload()
    page.get_by_role("button", name="Restore my work").first.click()
    expect(QuestionDriver(page, "Sums").feedback).to_have_text("Right.")


@pytest.mark.parametrize("same_browser", [True, False])
def test_version_1_scorm_record_is_restored(course, serve, tmp_path, page, same_browser):
    player = ScormPlayer(serve(tmp_path / "package", moodle=True))
    player.upload_package(course(COURSE))
    write_local_storage(
        page, player.host.url, RECORDED_STORAGE["localStorage"] if same_browser else {}
    )
    lms_record = {
        name: value for name, value in RECORDED_STORAGE["lms"].items() if "session_time" not in name
    }
    player.start_session(page, "ann", lms_record)
    assert player.site_frame.url == player.host.url + "code.html"
    assert_work_is_restored(player.site_frame, player.host.url)
    expect(QuestionDriver(player.site_frame, "Sums").feedback).to_have_text(
        "Right." if same_browser else ""
    )
    assert player.end_session()[SCORE] == "62.5"
