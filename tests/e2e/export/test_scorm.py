import json
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from lecturepages.cli import main
from lecturepages.export.scorm import create_scorm_package
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.e2e.export.scorm_player import LOCATION, SCORE, STATUS, SUSPEND_DATA, ScormPlayer
from tests.support.sample_course import EXERCISE

SECOND_PAGE = "第 2 课/two.html"


def format_numeric_question(name, answer):
    return f":::{{question}}\n:id: {name}\n:answer: {answer}\nWhat is {name}?\n:::\n\n"


def format_essay_question(name):
    return f"::::{{question}}\n:id: {name}\nWhy?\n:::{{solution}}\nSo.\n:::\n::::\n\n"


FILES = {
    "site.toml": "title = 'A <b> & \"c\"'\nid = 'marks'",
    "one.md": "# One\n\n"
    + format_numeric_question("a", 1)
    + format_numeric_question("b", 2)
    + format_essay_question("why"),
    "第 2 课/two.md": "# Two\n\n" + format_numeric_question("c", 3),
}
# Records every value assigned to an input, including transient ones.
RECORD_INPUT_VALUES = """
const { set, get } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
Object.defineProperty(HTMLInputElement.prototype, "value", {
    get, set(value) { if (value) (top.assignedValues ??= []).push(value); set.call(this, value); },
});
"""


@pytest.fixture
def player(serve, course, tmp_path):
    player = ScormPlayer(serve(tmp_path / "package", moodle=True))
    player.upload_package(course(FILES))
    return player


def test_session_spans_page_loads_and_resumes_on_another_device_after_reupload(
    player, new_page, course
):
    laptop = new_page()
    player.start_session(laptop)
    assert laptop.evaluate("lms.stored")[STATUS] == "incomplete"
    player.open_page("one.html")
    player.submit_answer("a", "2/2")
    player.wait_for_value(SCORE, "25")
    player.submit_answer("b", "7")
    essay_text = "很长 " * 2000
    player.submit_answer("why", essay_text)
    with player.site_frame.expect_navigation():
        player.site_frame.evaluate("location.reload()")
    expect(player.get_field("b")).to_have_value("7")
    with player.launcher_frame.expect_navigation():
        player.launcher_frame.evaluate("location.reload()")
    player.site_frame = laptop.frames[-1]
    expect(player.get_field("b")).to_have_value("7")
    player.site_frame.locator("a[rel=next]").click()
    player.get_field("c").fill('<img src=x> "=😀')  # Unload before any timer fires.
    stored = player.end_session()
    assert (stored[SCORE], stored[STATUS]) == ("50", "incomplete")
    assert (stored[LOCATION], stored["cmi.core.exit"]) == (SECOND_PAGE, "suspend")

    # Remove one completed task, add three tasks, and reorder them.
    edited_page = (
        "# One\n\n"
        + "".join(format_numeric_question(n, 5) for n in "xyz")
        + format_essay_question("why")
        + format_numeric_question("b", 2)
    )
    player.upload_package(course({"one.md": edited_page}))
    player.start_session(new_page(), stored=stored)
    expect(player.get_field("c")).to_have_value('<img src=x> "=😀')
    player.open_page("one.html")
    assert player.list_completed_tasks() == ["why"]
    expect(player.get_field("why")).to_have_value("")
    expect(player.site_frame.locator("#why .unsaved")).to_contain_text("on another device")
    player.site_frame.locator("#why button.primary").click()  # Only reveals the solution.
    expect(player.get_field("b")).to_have_value("7")
    player.submit_answer("b", "2")
    stored = player.end_session()
    assert stored[SCORE] == "50"  # Not 2 of 6.

    # The laptop loads the newer answer, and keeps the essay that exceeded suspend_data.
    laptop.context.new_cdp_session(laptop).send("Network.clearBrowserCache")
    player.start_session(laptop, stored=stored)
    expect(player.get_field("b")).to_have_value("2")
    expect(player.get_field("why")).to_have_value(essay_text)
    for name in "xyz":
        player.submit_answer(name, "5")
    player.open_page(SECOND_PAGE)
    player.submit_answer("c", "3")
    stored = player.end_session()
    assert (stored[SCORE], stored[STATUS]) == ("100", "completed")


@pytest.mark.slow
def test_exercise_result_and_code_resume_on_another_device(player, new_page, course):
    player.upload_package(course({"code.md": EXERCISE}))
    player.start_session(laptop := new_page(), stored={LOCATION: "code.html"})
    code = "def mean(xs): return sum(xs) / len(xs) if xs != [] else None  # 平均"
    player.site_frame.get_by_role("button", name="Edit the code").click()
    player.site_frame.locator("#mean").get_by_role("textbox").press("ControlOrMeta+a")
    laptop.keyboard.insert_text(code)
    player.site_frame.locator("#mean button.primary").click()
    expect(player.site_frame.locator("#mean .feedback")).to_have_text("All 2 tests pass.")
    stored = player.end_session()
    assert stored[SCORE] == "20"

    player.start_session(new_page(), stored=stored)
    assert player.list_completed_tasks() == ["mean"]
    expect(player.site_frame.locator("#mean .source")).to_have_text(code)
    assert player.end_session()[SCORE] == "20"


@pytest.mark.slow
def test_students_sharing_browser_are_isolated_and_only_reset_erases_work(player, new_page):
    page = new_page()
    page.context.add_init_script(RECORD_INPUT_VALUES)
    player.start_session(page, "ann")
    player.open_page("one.html")
    player.submit_answer("a", "1.0")
    ann_record = player.end_session()

    player.start_session(page, "bo", {LOCATION: "one.html"})
    assert (player.list_completed_tasks(), page.evaluate("window.assignedValues")) == ([], None)
    player.submit_answer("b", "2")
    page.evaluate("localStorage.clear()")  # Moodle clears localStorage periodically.
    player.submit_answer("a", "1")
    bo_record = player.end_session()
    assert bo_record[SCORE] == "50"

    player.start_session(page, "ann", ann_record)
    assert (player.list_completed_tasks(), page.evaluate("window.assignedValues")) == (
        ["a"],
        ["1.0"],
    )
    player.start_session(new_page(), "ann", ann_record)
    player.open_page("index.html")
    for button in ("Reset progress", "Erase"):
        player.site_frame.get_by_role("button", name=button).click()
    ann_record = player.end_session()
    assert ann_record[SCORE] == "25"
    player.start_session(page, "ann", ann_record)
    player.open_page("one.html")
    assert (player.list_completed_tasks(), page.evaluate("window.assignedValues")) == ([], None)


@pytest.mark.slow
def test_long_answer_survives_login_after_earlier_reset(player, page):
    player.start_session(page)
    for button in ("Reset progress", "Erase"):
        player.site_frame.get_by_role("button", name=button).click()
    player.open_page("one.html")
    player.submit_answer("why", essay_text := "Too long for the LMS. " * 200)
    stored = player.end_session()
    assert "Too long" not in stored[SUSPEND_DATA]
    page.evaluate("localStorage.clear()")  # Moodle clears localStorage at each login.
    player.start_session(page, stored=stored)
    expect(player.get_field("why")).to_have_value(essay_text)


@pytest.mark.slow
def test_long_essay_survives_second_device_with_outdated_version(player, new_page):
    laptop, phone = new_page(), new_page()
    player.start_session(phone, stored={LOCATION: "one.html"})
    player.submit_answer("why", "A start.")
    player.start_session(laptop, stored=player.end_session())
    player.submit_answer("why", essay_text := "Too long for the LMS. " * 200)

    player.start_session(phone, stored=player.end_session())
    expect(player.site_frame.locator("#why .unsaved")).to_contain_text("on another device")
    player.site_frame.locator("#why button.primary").click()
    player.start_session(laptop, stored=player.end_session())
    expect(player.get_field("why")).to_have_value(essay_text)
    expect(player.site_frame.locator("#why .unsaved")).to_be_empty()

    player.start_session(phone, stored=player.end_session())
    player.submit_answer("why", "Another start.")
    player.start_session(laptop, stored=player.end_session())
    expect(player.get_field("why")).to_have_value("Another start.")
    player.site_frame.get_by_text("Other versions of your answer (1)").click()
    player.site_frame.get_by_role("button", name="Use this version").click()
    expect(player.get_field("why")).to_have_value(essay_text)
    expect(player.site_frame.locator("#why .version pre")).to_have_text(["Another start."])


@pytest.mark.slow
def test_larger_suspend_data_transfers_essay_to_new_device_across_edits(player, new_page, course):
    player.start_session(new_page(), stored={LOCATION: "one.html"}, capacity=64_000)
    player.submit_answer("why", essay_text := "很长 long " * 1000)
    stored = player.end_session()
    source = course({"site.toml": "title = 'New'\nid = 'marks'", "moved.md": FILES["one.md"]})
    (source / "one.md").unlink()
    player.upload_package(source)
    player.start_session(new_page(), stored=stored | {LOCATION: "moved.html"}, capacity=64_000)
    expect(player.get_field("why")).to_have_value(essay_text)
    assert player.list_completed_tasks() == ["why"]
    assert player.end_session()[SUSPEND_DATA].count(essay_text) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "beacon",
        "offline",
        "silent",
    ],
)
def test_unconfirmed_commit_shows_warning_and_is_retried(player, page, fault):
    player.start_session(page, stored={LOCATION: "one.html"})
    player.submit_answer("a", "1")
    player.wait_for_value(SCORE, "25")
    if fault == "offline":
        page.context.set_offline(True)
    elif fault == "beacon":
        page.evaluate("lms.unreachable = true")
    else:  # A player that posts in the background, on a network that drops requests.
        page.evaluate("lms.unreachable = true, navigator.sendBeacon = () => true")
        page.evaluate("mod_scorm_useBeaconAPI = true")
        page.route("**/scorm-launch.html", lambda route: route.abort())
    player.submit_answer("b", "2")
    expect(player.launcher_frame.get_by_role("alert")).to_contain_text("marks are not being sent")
    assert page.evaluate("lms.stored")[SCORE] == "25"
    page.context.set_offline(False)
    page.evaluate("lms.unreachable = false")
    stored = player.end_session()
    assert stored[SCORE] == "50"
    assert stored["cmi.objectives.1.status"] in ("completed", "passed")


@pytest.mark.slow
def test_progress_from_concurrent_devices_is_merged(player, new_page):
    laptop, phone = ScormPlayer(player.host), ScormPlayer(player.host)
    laptop.start_session(new_page(), stored={LOCATION: "one.html"})
    server_record = laptop.page.evaluate("lms.stored")
    phone.start_session(new_page(), stored=server_record)
    for device, name, answer in ((laptop, "a", "1"), (phone, "b", "2")):
        device.submit_answer(name, answer)
        device.end_session()
        server_record |= device.posted

    player.start_session(new_page(), stored=server_record)
    assert player.list_completed_tasks() == ["a", "b"]
    player.wait_for_value(SCORE, "50")

    # A player that reads from its server exposes another device's write during the session.
    key = player.site_frame.locator("#why").get_attribute("data-task")
    update = json.dumps([1, 99, 0, key, [f"{key}zz", "text=From the phone", ""]])
    player.page.evaluate(
        "([name, data]) => scormApi.LMSSetValue(name, data)", [SUSPEND_DATA, update]
    )
    player.open_page(SECOND_PAGE)
    player.submit_answer("c", "3")
    player.wait_for_value(SCORE, "100")
    assert "From the phone" in player.end_session()[SUSPEND_DATA]


@pytest.mark.slow
@pytest.mark.parametrize("user_id", [7, None])
def test_work_from_failed_launch_is_restored_in_next_session(player, page, user_id):
    initial_record = {LOCATION: "one.html"}
    player.start_session(page, failingMethod="LMSInitialize", userId=user_id)
    player.open_page("one.html")
    player.submit_answer("a", "1")
    player.start_session(page, "bo", initial_record, userId=8)
    assert player.list_completed_tasks() == []
    assert player.end_session()[SCORE] == "0"

    player.start_session(page, "ann", initial_record, userId=user_id)
    if not user_id:
        player.site_frame.get_by_role("button", name="Restore my work").click()
    expect(player.get_field("a")).to_have_value("1")
    assert player.end_session()[SCORE] == "25"


@pytest.mark.slow
def test_page_works_and_shows_warning_when_lms_fails(player, page):
    page.context.add_init_script(RECORD_INPUT_VALUES)
    initial_record = {LOCATION: "one.html", SUSPEND_DATA: "old"}
    for fault in [
        {"has_api": False},
        {"failingMethod": "LMSInitialize"},
        {"failingMethod": "LMSGetValue"},
    ]:
        player.start_session(page, stored=dict(initial_record), **fault)
        expect(player.launcher_frame.get_by_role("alert")).to_contain_text(
            "marks are not being sent"
        )
        player.open_page("one.html")
        assert page.evaluate("window.assignedValues") is None
        player.submit_answer("a", "1")
        assert player.list_completed_tasks() == ["a"]
        assert page.evaluate("window.lms?.stored") in (None, initial_record)

    player.start_session(page, path="one.html")  # Simulates opening the page in a separate tab.
    expect(player.site_frame.get_by_role("alert")).to_contain_text("marks are not being sent")
    assert (player.list_completed_tasks(), page.evaluate("lms.calls")) == ([], [])

    player.start_session(page, stored=initial_record)
    page.evaluate("lms.down = true")
    player.submit_answer("a", "1")
    expect(player.launcher_frame.get_by_role("alert")).to_contain_text("marks are not being sent")
    page.evaluate("lms.down = false")
    player.launcher_frame.evaluate("dispatchEvent(new Event('online'))")
    expect(player.launcher_frame.locator("[role=alert]")).to_be_empty()
    assert player.end_session()[SCORE] == "25"


@pytest.mark.slow
def test_lms_data_is_treated_as_text_and_local_storage_is_optional(player, page):
    page.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('No.') } })"
    )
    player.start_session(page, stored={LOCATION: "../other.html", SUSPEND_DATA: "[1,"})
    assert player.site_frame.url == player.host.url + "index.html"
    player.open_page("one.html")
    player.submit_answer("a", "1")
    player.open_page("one.html")
    assert player.list_completed_tasks() == ["a"]
    key = player.site_frame.locator("#b").get_attribute("data-task")
    stored = player.end_session()
    rows = [None, [], [7], [f"{key}zz", "0=<b id=bold>", "cache=<b id=bold>", "__proto__=1", ""]]
    player.start_session(
        page, stored=stored | {SUSPEND_DATA: json.dumps(json.loads(stored[SUSPEND_DATA]) + rows)}
    )
    expect(player.get_field("b")).to_have_value("<b id=bold>")
    assert (player.list_completed_tasks(), player.site_frame.locator("#bold").count()) == (["a"], 0)


def test_non_scorm_site_never_calls_lms(serve, build, page):
    output_directory = build(FILES)
    assert not [
        file for file in output_directory.rglob("*.*") if b"LMSInitialize" in file.read_bytes()
    ]
    player = ScormPlayer(serve(output_directory, moodle=True))
    player.start_session(page, path="one.html")
    player.submit_answer("a", "1")
    assert (player.list_completed_tasks(), page.evaluate("lms.calls")) == (["a"], [])


def test_manifest_is_at_root_and_lists_every_file(course, tmp_path):
    output_directory = tmp_path / "a.zip"
    assert (
        main(["export", "scorm", "--source", str(course(FILES)), "--out", str(output_directory)])
        == 0
    )
    package = ZipFile(output_directory)
    text = package.read("imsmanifest.xml").decode()
    assert 'adlcp:scormtype="sco"' in text
    assert "masteryscore" not in text
    manifest = ElementTree.fromstring(text)
    assert manifest.findtext(".//{*}item/{*}title") == 'A <b> & "c"'
    listed_files = {unquote(file.get("href")) for file in manifest.iterfind(".//{*}file")}
    assert listed_files == set(package.namelist()) - {"imsmanifest.xml"}
    assert {SECOND_PAGE, manifest.find(".//{*}resource").get("href")} <= listed_files


@pytest.mark.slow
def test_course_at_task_limit_fits_and_larger_course_is_rejected(player, course, page):
    large_page = "# Many\n\n" + "".join(format_numeric_question(f"n{n}", 1) for n in range(496))
    player.upload_package(source := course({"many.md": large_page}))
    keys = [task.key for site_page in build_site(source).pages for task in site_page.document.tasks]
    player.start_session(page, stored={SUSPEND_DATA: json.dumps([1, 10**9, 0, "".join(keys)])})
    player.open_page("one.html")
    for name in "ab":
        player.submit_answer(name, "1" * 30)
    stored = player.end_session()
    assert (stored[SCORE], stored[STATUS]) == ("100", "completed")
    assert json.loads(stored[SUSPEND_DATA])[3] == "".join(keys)
    with pytest.raises(BuildError, match=r"500 questions and exercises.*has 501"):
        create_scorm_package(build_site(course({"more.md": format_numeric_question("m", 1)})))
