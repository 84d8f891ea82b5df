"""The content of a course's file as it is published."""

from collections.abc import Callable
from pathlib import Path

from lecturepages.model.course import WITHHELD_CATEGORIES, Course, Exclusion, PageSource
from lecturepages.readers.notebook.context import read_default_options
from lecturepages.readers.notebook.download import create_download
from lecturepages.readers.notebook.files import is_percent_script
from lecturepages.readers.notebook.withholding import remove_solutions
from lecturepages.readers.page import parse_page
from lecturepages.readers.page_sources import read_page_source
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.notebook_lines import find_cell_line
from lecturepages.transforms.visibility import remove_private_nodes


def read_published_file(course: Course, file: Path) -> bytes:
    """A notebook loses what its page would withhold, and is refused where that is not possible."""
    if file.suffix.lower() == ".py":
        if is_percent_script(file):
            _check_exclusions(_read_source(course, file), course, _is_allowed_in_script)
        text = file.read_bytes().decode(errors="surrogateescape")
        return remove_solutions(text, {}, is_code=True).encode(errors="surrogateescape")
    if file.suffix.lower() != ".ipynb":
        return file.read_bytes()
    _check_exclusions(source := _read_source(course, file), course, _is_removed_from_download)
    assert source.notebook
    return create_download(source.notebook, file, read_default_options(source, course))


def _read_source(course: Course, file: Path) -> PageSource:
    source = next((page for page in course.pages if page.file == file), None)
    return source or read_page_source(file, course.directory)


def _check_exclusions(
    source: PageSource, course: Course, is_allowed: Callable[[Exclusion], bool]
) -> None:
    """The `solutions` of a paired page, such as `a.md` beside `a.ipynb`, apply too."""
    if not course.schedule.is_due(*source.front_matter.publish):
        message = "This notebook is not due, and only a page can wait for its date. Make it a page."
        raise BuildError(message, SourceLocation(source.file))
    sources = [source, *(page for page in course.pages if page.path == source.path)]
    releases = [*page.front_matter.solutions for page in sources]
    solutions = course.schedule.is_due(course.settings.solutions, *releases)
    page = remove_private_nodes(parse_page(source, course), solutions, solutions)
    if private := next((e for e in page.exclusions if not is_allowed(e)), None):
        remedy = "Move it to a cell with the tag remove-cell, or link to the notebook's page."
        if source.file.suffix.lower() == ".py":
            remedy = "Link to a copy without it, or list the script as a page."
        cause = f"This {private.category} is private, so the notebook cannot be published as a file"
        raise BuildError(f"{cause}. {remedy}", private.location)


def _is_allowed_in_script(exclusion: Exclusion) -> bool:
    """A script keeps all its cells and its comments, but loses nbgrader's marked regions."""
    return exclusion.category not in ("removed cell", *WITHHELD_CATEGORIES)


def _is_removed_from_download(exclusion: Exclusion) -> bool:
    line = find_cell_line(*exclusion.location)
    is_html_comment = exclusion.category == "comment" and line and "<!--" in line.text
    return exclusion.category in ("removed cell", "unreleased include") or bool(is_html_comment)
