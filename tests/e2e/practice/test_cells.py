"""Cells in a browser."""

import pytest
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.courses import write_files

TABLE = """\
from IPython.display import HTML, SVG, Audio, Math, display
display(Math("x^2"), Audio([0, 1], rate=8000))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" width="9" onload="window.hasRun = 1"/>'))
HTML('''<table id="top" onclick="window.hasRun = 1"><tr><td>Safe</td></tr></table>
<script>window.hasRun = 1</script><img src="x" onerror="window.hasRun = 1">
<img src="https://example.invalid/a.png"><a href="javascript:window.hasRun = 1">Link</a>
<iframe srcdoc="<script>parent.hasRun = 1</script>"></iframe><style>* { color: red }</style>''')"""
CODES = [
    "import numpy as np\nfrom scaling import double\nvalues = np.loadtxt('data/values.csv')",
    "while True:\n    pass",
    "print('Total', double(values.sum()))",
    TABLE,
    "import torch\ntorch.ones(2)",
    "open('data/other.csv').read()",
]


def format_page(codes):
    return "# Cells\n\n" + "".join(f"```{{cell}}\n{code}\n```\n\n" for code in codes)


@pytest.fixture(scope="module")
def cell_site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cells")
    files = {
        "week/a.md": format_page(CODES),
        "week/b.md": format_page(["'values' in dir()"]),
        "week/scaling.py": "def double(value):\n    return 2 * value\n",
        "week/data/values.csv": "1\n2\n4\n",
        "week/data/other.csv": "Other",
    }
    site = build_site(source := write_files(directory / "course", files))
    write_site(site.files, directory / "out", source)
    return site, directory / "out"


class CellDriver:
    def __init__(self, page, index):
        self.root = page.locator("[data-cell]").nth(index)
        self.output = self.root.locator("[data-cell-output]")
        self.status = self.root.locator(".cell-status")

    def get_button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def run(self):
        self.get_button("Run").click()
        return self

    def replace_code(self, code):
        self.root.locator(".source").click()
        self.root.get_by_role("textbox").press("ControlOrMeta+a")
        self.root.page.keyboard.insert_text(code)
        return self


def test_run_fetches_python_and_runs_the_needed_cells(cell_site, serve, page):
    host = serve(cell_site[1])
    page.goto(host.url + "week/a.html")
    total, table, blocked = (CellDriver(page, index) for index in (2, 3, 4))
    expect(blocked.run().status).to_have_text("This cannot run in a browser: it needs torch.")
    assert not [path for path, *_ in host.request_log if ".bin" in path or "worker" in path]

    expect(total.run().output).to_have_text("Total 14.0")
    assert len([path for path, *_ in host.request_log if "/file-" in path]) == 2

    expect(table.run().output.get_by_role("cell")).to_have_text("Safe")
    expect(table.output.locator(".katex")).to_be_visible()
    assert table.output.locator("audio").get_attribute("src").startswith("data:audio/wav")
    expect(table.output.locator(".output-image")).to_have_js_property("naturalWidth", 9)
    table.output.get_by_role("cell").click()
    table.output.get_by_text("Link").click()
    assert page.evaluate("window.hasRun") is None
    assert not table.output.locator(
        ".output-html :is(script, iframe, style, [id], img[src], [href])"
    ).count()


@pytest.mark.slow
def test_stop_reset_and_saved_edits(cell_site, serve, page):
    page.goto(serve(cell_site[1]).url + "week/a.html")
    first, loop, total = (CellDriver(page, index) for index in range(3))
    expect(loop.run().status).to_have_text("Running…")
    expect(total.run().status).to_have_text("Waiting…")
    loop.get_button("Stop").click()
    expect(total.status).to_have_text("Stopped. Your code is still here.")

    first.replace_code("from scaling import double\nimport numpy\nvalues = numpy.ones(2)")
    page.reload()
    expect(total.run().output).to_have_text("Total 4.0")
    total.replace_code("import urllib.request as r\nr.urlopen('http://127.0.0.1/')")
    page.keyboard.press("Control+Enter")
    expect(total.output).to_contain_text("cannot download")
    total.get_button("Reset").click()
    expect(total.output).to_be_empty()
    first.get_button("Reset").click()
    expect(total.run().output).to_have_text("Total 14.0")
    first.get_button("Bring back my code").click()
    expect(first.root).to_contain_text("numpy.ones(2)")

    page.locator("a[href$='b.html']:visible").last.click()
    expect(page.locator("[data-cell]")).to_have_count(1)
    expect(CellDriver(page, 0).run().output).to_have_text("False")


@pytest.mark.slow
def test_single_file_runs_cells_from_disk(cell_site, tmp_path, page):
    (file := tmp_path / "a.html").write_bytes(create_single_file(cell_site[0], "week/a"))
    page.goto(file.as_uri())
    expect(CellDriver(page, 2).run().output).to_have_text("Total 14.0")
    expect(CellDriver(page, 3).run().output.get_by_role("cell")).to_have_text("Safe")


@pytest.mark.slow
def test_edits_survive_the_authors_changes(build, serve, page):
    original = "rate = 0.05  # The share of the population that is ill\nprint(100 * rate)"
    question = "```{question} Sum\nOne and one make {answer}`2`.\n```\n"
    url = serve(build({"a.md": format_page([original, "print('Second')"]) + question})).url
    page.goto(url + "a.html")
    CellDriver(page, 0).replace_code("first_edit = 1")
    CellDriver(page, 1).replace_code("second_edit = 2")
    build({"a.md": format_page(["x = 1", original.replace("share", "fraction")]) + question})
    page.reload()
    expect(CellDriver(page, 1).root).to_contain_text("first_edit = 1")
    expect(CellDriver(page, 0).root).to_contain_text("x = 1")
    page.goto(url + "index.html")
    expect(page.locator(".orphan")).to_have_count(1)
    expect(page.locator(".orphan")).to_contain_text("second_edit = 2")
