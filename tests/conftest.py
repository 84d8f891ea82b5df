import os
from contextlib import ExitStack
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from benchmarks.chromium import find_chromium
from benchmarks.hosts import Host
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.demo_driver import SITE_SRC

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)
# No test depends on Pyodide's distribution: this mirror is empty, unless a test names another.
os.environ["PYODIDE_MIRROR"] = (Path(__file__).parent / "empty-mirror").as_uri()


@pytest.fixture(scope="session")
def site():
    """The Site built from site_src, in memory."""
    return build_site(SITE_SRC)


@pytest.fixture(scope="session")
def dist(site, tmp_path_factory):
    """The output directory of site_src. Its name contains characters that URLs must escape."""
    output_directory = tmp_path_factory.mktemp("dist") / "我的 课程 #1"
    write_site(site.files, output_directory, SITE_SRC)
    return output_directory


@pytest.fixture
def course(tmp_path):
    """A function that writes {path: content} to a source directory and returns the directory."""

    def write_files(files):
        for name, content in files.items():
            file = tmp_path / "course" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return tmp_path / "course"

    return write_files


@pytest.fixture
def build(course, tmp_path):
    """Like `course`, but the function also builds the site and returns the output directory."""

    def build_course(files) -> Path:
        source = course(files)
        write_site(build_site(source).files, tmp_path / "out", source)
        return tmp_path / "out"

    return build_course


@pytest.fixture
def serve():
    """A function that starts a `Host`, which stops when the test ends."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Host(*arguments, **options))


@pytest.fixture
def host(serve, dist):
    """Serves `dist` under a path prefix, as GitHub Pages does."""
    return serve(dist, "/course/")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture
def new_page(browser):
    """A function that opens a page in a new context. Uncaught errors and remote requests fail."""
    contexts, errors = [], []
    local_prefixes = ("http://127.0.0.1:", "http://localhost:", "file:", "data:", "blob:")

    def open_page(**options):
        context = browser.new_context(**({"viewport": {"width": 1280, "height": 900}} | options))
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on(
            "request",
            lambda request: request.url.startswith(local_prefixes) or errors.append(request.url),
        )
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
