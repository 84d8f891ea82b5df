"""The stages from a course to its resolved pages, which every output starts from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lecturepages.execution.executor import Executor
from lecturepages.execution.notebooks import execute_notebook
from lecturepages.execution.packages import add_imported_packages
from lecturepages.execution.page import execute_page
from lecturepages.execution.widgets import add_widget_demos
from lecturepages.model.course import Course
from lecturepages.model.pages import NumberedPage, PageTargets, PageTree, ResolvedPage
from lecturepages.readers.file_scan import scan_course
from lecturepages.readers.notebook.outputs import convert_page_outputs
from lecturepages.readers.page import parse_credit, parse_linked_document, parse_stylesheet
from lecturepages.site.downloads import read_published_file
from lecturepages.site.inline_demos import add_inline_demo_pages
from lecturepages.site.selection import get_notebook_pages, select_code_pages, select_pages
from lecturepages.site.stage_cache import StageCache
from lecturepages.site.withheld import read_withheld_content
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from lecturepages.support.files import normalize_name
from lecturepages.support.progress import report_progress
from lecturepages.transforms.numbering import number_page
from lecturepages.transforms.references import SiteIndex, resolve_page
from lecturepages.transforms.visibility import remove_private_nodes
from pycore.translation import mark_message

HELP_PAGES = frozendict(
    {"check.html": mark_message("Check this browser"), "404.html": mark_message("Page not found")}
)
COURSE_STYLESHEET = "style.css"


class ResolvedCourse(NamedTuple):
    pages: list[ResolvedPage]
    credit: ResolvedPage | None
    stylesheet: ResolvedPage | None
    linked_files: dict[str, Path]
    """What those refer to, also through linked style sheets and documents, by output path."""
    withheld_paths: frozenset[str]
    """The normalized paths that withheld content refers to. Published content may, too."""


def resolve_course(
    executor: Executor,
    cache: StageCache,
    diagnostics: DiagnosticCollector,
    for_question_bank: bool = False,
) -> ResolvedCourse:
    course = executor.course
    trees = select_pages(course, cache, for_question_bank)
    withheld = read_withheld_content(course, trees, cache)
    add_imported_packages(executor, trees)
    trees = [
        cache.get_or_compute(("widgets", tree), partial(add_widget_demos, tree, executor))
        for tree in report_progress(trees, len(trees), "Making demos of widgets")
    ]
    trees = add_inline_demo_pages(trees, course, cache)
    trees += select_code_pages(course, trees, cache, diagnostics)
    _check_path_collisions(course, trees, diagnostics)
    pages = _execute_pages(trees, executor, cache)

    targets = {path: PageTargets(title) for path, title in HELP_PAGES.items()}
    targets |= {page.tree.path: page.targets for page in pages}
    # Scanned again, as a {setup} block may have written a figure.
    files = scan_course(
        course.directory, DiagnosticCollector(), course.options.is_instructor
    ).public
    files = frozendict({p: file for p, file in files.items() if p not in course.private_files})
    notebook_pages = {k: path for k, path in get_notebook_pages(course).items() if path in targets}
    read_file = partial(read_published_file, course)
    index = SiteIndex(course.directory, targets, files, notebook_pages, read_file)
    unreleased = frozendict(
        {path: file for path, file in course.private_files.items() if not course.is_released(file)}
    )
    index = replace(index, withheld=replace(index, pages=withheld.targets, files=unreleased))
    # One object for equal indexes, so that a page's key need not hash the whole index.
    index_key = "index", frozendict(targets), files, withheld.targets, unreleased
    version = cache.get_or_compute(index_key, object)
    resolved = [
        cache.get_or_compute((page, version), partial(resolve_page, page.tree, index))
        for page in pages
    ]

    credit = stylesheet = None
    if course.settings.credit:
        tree = remove_private_nodes(parse_credit(course), solutions=False, task_solutions=False)
        credit = resolve_page(number_page(execute_page(tree, executor)).tree, index)
    if file := files.get(COURSE_STYLESHEET):
        stylesheet = resolve_page(parse_stylesheet(file, None), index)
    documents = [*resolved, *filter(None, [credit, stylesheet])]
    linked_files: dict[str, Path] = {}
    for document in documents:
        diagnostics.extend(document.tree.diagnostics)
        for path, file in document.linked_files.items():
            if path not in linked_files and file.suffix.lower() == ".css":
                documents.append(resolve_page(parse_stylesheet(file, path), index))
            elif path not in linked_files and file.suffix.lower() in (".html", ".htm", ".svg"):
                documents.append(_resolve_linked_document(file, path, index))
            linked_files[path] = file
    return ResolvedCourse(resolved, credit, stylesheet, linked_files, withheld.linked_paths)


def _resolve_linked_document(file: Path, path: str, index: SiteIndex) -> ResolvedPage:
    """Another tool has usually written such a file, so its faults are only warnings."""
    document = resolve_page(parse_linked_document(file, path), index)
    warnings = tuple(d._replace(severity="warning") for d in document.tree.diagnostics)
    return replace(document, tree=replace(document.tree, diagnostics=warnings))


def _execute_pages(
    trees: list[PageTree], executor: Executor, cache: StageCache
) -> list[NumberedPage]:
    def execute(tree: PageTree) -> NumberedPage:
        with use_language(tree.language):
            executed = execute_page(execute_notebook(tree, executor), executor)
            return number_page(convert_page_outputs(executed))

    # With two threads, CPython runs one page's code while Pyodide checks another's.
    with ThreadPoolExecutor(2) as pool:
        try:
            pages = pool.map(lambda tree: cache.get_or_compute(tree, partial(execute, tree)), trees)
            return list(report_progress(pages, len(trees), "Running pages"))
        except BaseException:
            executor.cancellation.set()
            raise


def _check_path_collisions(
    course: Course, trees: list[PageTree], diagnostics: DiagnosticCollector
) -> None:
    """Paths that differ only in letter case are one file on Windows and macOS."""
    generated = [*HELP_PAGES, *(tree.path for tree in trees if tree.kind in ("demo", "code"))]
    taken = {normalize_name(path).casefold() for path in generated}
    selected = {tree.path for tree in trees}
    sources = [page for page in course.pages if course.is_published(page)]
    for path, file in [(page.path, page.file) for page in sources if page.path in selected]:
        if (key := normalize_name(path).casefold()) in taken:
            diagnostics.add_error(
                f"Another page is {path}. Rename this file.", SourceLocation(file)
            )
        taken.add(key)
