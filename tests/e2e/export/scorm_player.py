"""Runs a SCORM package against the mock LMS in lms.js."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

from lecturepages.export.scorm import create_scorm_package
from lecturepages.site.build import build_site
from lecturepages.support.toolchain import get_node_modules

TEST_DIRECTORY = Path(__file__).resolve().parent
SCORE, STATUS, SUSPEND_DATA = "cmi.core.score.raw", "cmi.core.lesson_status", "cmi.suspend_data"
LOCATION = "cmi.core.lesson_location"


class ScormPlayer:
    """A mock of Moodle's SCORM player, for one uploaded package."""

    def __init__(self, host):
        self.host = host

    def upload_package(self, source):
        ZipFile(io.BytesIO(create_scorm_package(build_site(source)))).extractall(
            self.host.directory
        )

    def start_session(self, page, student="s1", stored=None, *, has_api=True, path=None, **options):
        """`options` are `failingMethod`, `capacity` (of suspend_data) and Moodle's `userId`."""
        config = json.dumps(
            {"student": student, "stored": stored or {}, "capacity": 4096} | options
        )
        library_path = (
            get_node_modules(TEST_DIRECTORY.parents[1]) / "scorm-again/dist/scorm12.min.js"
        )
        scripts = [
            library_path.read_text("utf-8"),
            f"window.lmsConfig = {config.replace('<', chr(92) + 'x3c')}",
        ]
        scripts.append((TEST_DIRECTORY / "lms.js").read_text("utf-8"))
        self.host.outer_html = "".join(f"<script>{code}</script>" for code in scripts if has_api)
        url = self.host.url + (path or "scorm-launch.html")
        self.host.outer_html += f'<iframe src="{url}" width="900" height="800"></iframe>'
        page.goto(self.host.origin + "/outer")
        self.page, self.launcher_frame = page, page.frames[1]
        self.site_frame = page.frames[-1]
        self.wait_until_ready()

    def wait_until_ready(self):
        self.site_frame.locator("html[data-script=running]").wait_for()

    def open_page(self, path):
        self.site_frame.goto(self.host.url + path)
        self.wait_until_ready()

    def get_field(self, name):
        return self.site_frame.locator(f"#{name} :is(input, textarea)")

    def submit_answer(self, name, text):
        self.get_field(name).fill(text)
        self.site_frame.locator(f"#{name} button.primary").click()

    def list_completed_tasks(self):
        return self.site_frame.locator("[data-done]").evaluate_all(
            "tasks => tasks.map(task => task.id)"
        )

    def wait_for_value(self, name, value):
        self.page.wait_for_function("([n, v]) => lms.stored[n] === v", arg=[name, value])

    def end_session(self):
        """Unloads the player, asserts that the API calls were valid, and returns the LMS record."""
        self.page.goto(self.host.url + "licences.txt")
        lms = json.loads(self.page.evaluate("sessionStorage.lms"))
        self.posted = lms["posted"]
        assert lms["errors"] == []
        assert lms["calls"].count("LMSInitialize") == lms["calls"].count("LMSFinish") == 1
        assert lms["calls"][-1] == "LMSFinish"
        return lms["stored"]
