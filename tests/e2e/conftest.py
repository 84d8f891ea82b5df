from pathlib import Path
from typing import NamedTuple

import pytest

from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.small_course import PUBLISHED_URL, write_course


class BuiltCourse(NamedTuple):
    source_directory: Path
    output_directory: Path


@pytest.fixture(scope="session")
def published_course(tmp_path_factory):
    """The small course, built with `url` set in site.toml."""
    directory = tmp_path_factory.mktemp("published")
    source = write_course(directory / "course", PUBLISHED_URL)
    write_site(build_site(source).files, directory / "out", source)
    return BuiltCourse(source, directory / "out")
