"""`--public-source`: refuses a course whose sources would give away what its site withholds."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from lecturepages.model.course import WITHHELD_CATEGORIES, Exclusion
from lecturepages.readers.file_scan import is_draft_directory
from lecturepages.readers.notebook.withholding import remove_solutions
from lecturepages.site.assembly import Site
from lecturepages.support.diagnostics import BuildError, Diagnostic, SourceLocation

_ADVICE = (
    "Make the source repository private, and publish the built site to a second, public one. "
    "The top of .github/workflows/pages.yml says how."
)


def check_public_source(site: Site) -> None:
    errors = [
        Diagnostic(f"This {category} is withheld, but anyone can read its source.", location)
        for category, location in _find_withheld_material(site)
    ]
    if errors:
        raise BuildError([*errors, Diagnostic(_ADVICE)])


def _find_withheld_material(site: Site) -> Iterator[Exclusion]:
    course = site.course
    for path, file in course.private_files.items():
        if any(map(is_draft_directory, PurePosixPath(path).parts[:-1])):
            yield Exclusion("draft", SourceLocation(file))
    for source in course.pages:
        if not course.is_published(source):
            category = "draft" if source.front_matter.is_draft else "unreleased page"
            yield Exclusion(category, SourceLocation(source.file))
        for cell in source.notebook.cells if source.notebook else ():
            if remove_solutions(cell.source, cell.metadata, is_code=True) != cell.source:
                yield Exclusion("solution", SourceLocation(source.file, cell.line))
    for page in site.pages:
        yield from (e for e in page.resolved.tree.exclusions if e.category in WITHHELD_CATEGORIES)
