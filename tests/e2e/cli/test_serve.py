import re
import socket
import subprocess
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from lecturepages.cli import main
from lecturepages.site.build import build_site
from tests.support.courses import BUILD_COMMAND, LINE_DEMO
from tests.support.demo_driver import DemoDriver

PAGE = "# A\n\n" + "Filler.\n\n" * 40 + "```{demo} line\n```\n\n" + "More.\n\n" * 40
LOCAL_URL = r"http://127\.0\.0\.1:\d+/"


@pytest.fixture
def start_server(course):
    """Serves a course's files, and returns a function that waits for a pattern in its log."""
    with ExitStack() as stack:

        def start(files):
            command = [
                *BUILD_COMMAND,
                "serve",
                "--source",
                course(files),
                "--port",
                "0",
                "--strict",
            ]
            server = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
            stack.callback(stack.enter_context(server).terminate)

            def wait_for_log(pattern):
                return next(filter(None, (re.search(pattern, line) for line in server.stderr)))[0]

            return wait_for_log

        yield start


@pytest.mark.slow
def test_save_reloads_the_page_in_place_and_shows_errors(start_server, course, page):
    settings = 'url = "https://example.org/my%20course/"'
    files = {"site.toml": settings, "第 1.md": "{evl}`1`", "demos/line.py": LINE_DEMO}
    wait_for_log = start_server(files)
    wait_for_log(r"第 1\.md:1: There is no role")
    url = wait_for_log(LOCAL_URL)
    page.goto(url)
    expect(page.locator("#build-errors")).to_contain_text("Did you mean 'eval'?")
    course({"第 1.md": PAGE + "First."})
    page.locator(".card").click()
    expect(page).to_have_url(f"{url}my%20course/%E7%AC%AC%201.html")
    page.locator("[data-demo]").scroll_into_view_if_needed()
    demo = DemoDriver(page, "line").wait_until_live().set_controls(slope=1.75)
    page.wait_for_url("**slope=1.75")
    scroll_position = page.evaluate("scrollY")

    course({"第 1.md": PAGE + "$\\fraq$ {<b>}`x`"})
    expect(page.locator("#build-errors")).to_contain_text("第 1.md:166: Bad TeX")
    wait_for_log(r"第 1\.md:166: Bad TeX")
    source = course({"第 1.md": PAGE + "Second."})
    expect(page.locator("main")).to_contain_text("Second.")
    expect(page.locator("#build-errors")).to_be_hidden()
    assert demo.wait_until_live().get_readout("end") == "1.75"
    assert page.evaluate("scrollY") == pytest.approx(scroll_position, abs=2)
    assert scroll_position > 500

    course({"demos/line.py": LINE_DEMO.replace("str(s.slope)", "str(2 * s.slope)")})
    expect(demo.root.locator('output[name="end"]')).to_have_text("3.5")

    assert page.request.get(url, headers={"Host": "example.org"}).status == 403
    assert page.request.get(f"{url}my course/site.toml").status == 404
    assert page.request.get(f"{url}index.html").status == 404
    files = build_site(source).files
    assert [name for name in files if re.search(rb"\.preview/|build-errors", files[name])] == []


def test_preview_recovers_from_an_endless_loop_and_follows_the_url(start_server, course, page):
    wait_for_log = start_server({"site.toml": "timeout = 3600", "第 1.md": "First."})
    url = wait_for_log(LOCAL_URL)
    page.goto(f"{url}第 1.html#top")
    course({"第 1.md": "```{setup}\nprint('Looping', flush=True)\nwhile True: pass\n```"})
    wait_for_log("Looping")
    course({"第 1.md": "Second."})
    expect(page.locator("main")).to_contain_text("Second.")
    course({"site.toml": 'url = "https://example.org/new%20name/"'})
    expect(page).to_have_url(f"{url}new%20name/%E7%AC%AC%201.html#top")
    expect(page.locator("main")).to_contain_text("Second.")


def test_error_names_a_port_that_is_in_use(course, capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        assert main(["serve", "--source", str(course({"a.md": ""})), "--port", port]) == 1
    assert f"Cannot use port {port}" in capsys.readouterr().err


@pytest.mark.slow
def test_preview_releases_a_solution_at_its_time_without_a_save(start_server, course):
    wait_for_log = start_server({"a.md": "A"})
    url = wait_for_log(LOCAL_URL)
    release = datetime.now(UTC) + timedelta(seconds=5)
    course({"a.md": f"::::{{question}}\n:solutions: {release}\n:::{{solution}}\nLATE\n:::\n::::"})
    wait_for_log("Next release")
    wait_for_log("Withheld: nothing")
    wait_for_log("Built")
    deadline = time.monotonic() + 10
    while b"LATE" not in urlopen(f"{url}a.html").read():
        assert time.monotonic() < deadline
    assert datetime.now(UTC) >= release
