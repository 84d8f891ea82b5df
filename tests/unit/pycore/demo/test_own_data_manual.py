"""The demo in docs/own-data.md runs as it is written."""

import re
from pathlib import Path
from types import ModuleType

from pycore.demo.files import discard_upload, store_upload
from pycore.demo.respond import respond

MANUAL = Path(__file__).parents[4] / "docs" / "own-data.md"


def test_example_reads_upload_until_it_is_discarded():
    demo = ModuleType("example")
    exec(re.search(r"```python[^\n]*\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1], vars(demo))
    assert respond(demo, {})["frame"]["sentence"] == "The highest is 182."

    store_upload("example.file", "90:12", b"a,b\n1,7\n2,5\n")
    values = {"file": "90:12", "column": "1"}
    assert respond(demo, values)["frame"]["sentence"] == "The highest is 7."

    upload = demo.Settings.file.parse("90:12")
    discard_upload("example.file")
    assert upload.data == b""
    assert "Choose it again" in respond(demo, values)["errors"]["file"]
