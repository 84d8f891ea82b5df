"""What the build publishes for cells, and which cells it says cannot run."""

import ast
import base64
import json
import zlib

import pytest
from bs4 import BeautifulSoup

from lecturepages.execution import cells
from lecturepages.execution.runtime_imports import find_runtime_imports
from lecturepages.site.build import build_site
from lecturepages.site.summary import format_summary
from tests.support.courses import get_errors, write_files

FRONT_MATTER = "---\nkernelspec:\n  name: python3\n  language: python\n---\n# Cells\n\n"
REMOVED_CELL = """\
```{code-cell}
:tags: [remove-cell]
import os.path
import os, statistics, colorsys as PRIVATE_ALIAS  # PRIVATE_COMMENT
from answers import grade
answer, PRIVATE_NAME = "PRIVATE_VALUE", open("data/key.csv")
```
"""
UNPUBLISHED = "it needs code that is not published."
OBSTACLES = {
    "statistics.mean([1, 2]), os.sep": "",
    "print(answer)": UNPUBLISHED,
    "grade(1)": UNPUBLISHED,
    "import torch\nimport numpy as np": "it needs torch.",
    "np.ones(2)": "",
    "model = torch.load('data/model.bin')": "it needs torch.",
    "print(model)": "it needs torch.",
    "try:\n    import numba\nexcept ImportError:\n    pass": "",
    "import plotting": "it needs matplotlib.",
    "import tkinter": "it needs tkinter.",
    "from IPython.display import YouTubeVideo": "it needs IPython.display.YouTubeVideo.",
    "%%sql\nSELECT 1": "it needs %%sql.",
    "!pip install torch\n%matplotlib inline": "",
    "url = 'https://example.invalid/' + 'data/remote.csv'\nprint(url)": "",
    "np.loadtxt(url)": "it needs data from another site.",
    "open('data/large.csv')": "week/data/large.csv is larger than 0.001 MB.",
    "from pathlib import Path\nnp.loadtxt(Path('data') / 'joined.csv')": "",
    "[np.loadtxt(f'data/run_{index}.csv') for index in (1, 2)]": "",
    "np.loadtxt('../shared.csv')": "",
    "import sys\nsys.path.append('lib')\nimport loading": "",
    "np.savetxt('data/marks.csv', [1])\nopen('data/marks.csv', 'w')": "",
    "open('a.md')": "",
}
PUBLIC_FILES = {
    "shared.csv": "1",
    "week/data/joined.csv": "2",
    "week/data/run_1.csv": "3",
    "week/data/run_2.csv": "4",
    "week/data/indirect.csv": "5",
    "week/lib/loading.py": "TEXT = open('data/indirect.csv').read()",
}
PRIVATE_FILES = {
    "week/answers.py": "def grade(_): return 'PRIVATE_MODULE'",
    "week/plotting.py": "import matplotlib  # PRIVATE_UNUSED",
    "week/data/large.csv": "PRIVATE_DATA" * 100,
    **{f"week/data/{name}": "PRIVATE_DATA" for name in ("key.csv", "marks.csv", "model.bin")},
    "other/joined.csv": "PRIVATE_DATA",
}


@pytest.fixture(scope="module")
def cell_site(tmp_path_factory):
    text = "".join(f"```{{code-cell}}\n{code}\n```\n" for code in OBSTACLES)
    files = {"site.toml": "execute = false", "week/a.md": FRONT_MATTER + REMOVED_CELL + text}
    source = write_files(tmp_path_factory.mktemp("cells"), files | PUBLIC_FILES | PRIVATE_FILES)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(cells, "MAX_FILE_MEGABYTES", 0.001)
        return build_site(source)


def find_cells(site):
    return BeautifulSoup(site.files["week/a.html"], "html.parser").select("[data-cell]")


def test_each_cell_that_cannot_run_says_why(cell_site):
    reasons = {
        cell.code.text.strip(): cell.select_one(".cell-status").text.partition(": ")[2]
        for cell in find_cells(cell_site)
    }
    assert reasons == OBSTACLES


def test_only_files_that_runnable_cells_read_are_published(cell_site):
    assets = {**json.loads(cell["data-config"])["files"] for cell in find_cells(cell_site)}
    payloads = {
        path: json.loads(cell_site.files[f"assets/{name}"].partition(b"=")[2])
        for path, name in assets.items()
    }
    texts = {path: zlib.decompress(base64.b64decode(p)).decode() for path, p in payloads.items()}
    assert texts == PUBLIC_FILES
    assert sum(path.startswith("assets/file-") for path in cell_site.files) == len(PUBLIC_FILES)
    assert not cell_site.dependencies.modules | cell_site.dependencies.data_files
    readable = format_summary(cell_site).partition("Withheld")[0]
    assert all(path in readable for path in PUBLIC_FILES)


def test_removed_cell_gives_only_the_library_imports_that_are_used(cell_site):
    assert [path for path, data in cell_site.files.items() if b"PRIVATE_" in data] == []
    assert json.loads(find_cells(cell_site)[0]["data-config"])["preamble"].split("\n") == [
        *("import os.path", "import os", "import statistics"),
        *("del __removed_cell__, grade", "del __removed_cell__, answer"),
    ]


def test_cell_in_another_language_is_an_error(course):
    assert get_errors(course({"a.md": "\n```{cell} r\n1\n```"})) == [
        "a.md:2: A {cell} runs only Python, not 'r'. Put its code below."
    ]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import a.b\nfrom c import d\nfrom . import e", {"a.b", "c.d"}),
        ("def load():\n import a\ndef frame(s): load()", {"a"}),
        ("def load():\n import a\ndef charts():\n import b\n load()", set()),
        ("@interact\ndef draw():\n import a, altair", {"a"}),
        ("if TYPE_CHECKING:\n import a\nif __name__ == '__main__':\n import b", set()),
        ("try:\n import a\nexcept (OSError, ImportError):\n pass", set()),
        ("try:\n import a\nexcept OSError:\n pass", {"a"}),
    ],
)
def test_runtime_imports(code, expected):
    assert find_runtime_imports([ast.parse(code)]) == expected
