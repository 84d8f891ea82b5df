"""Decides which pages are published, and parses them."""

from collections.abc import Iterator
from functools import partial

from lecturepages.model import nodes as n
from lecturepages.model.course import INDEX, PAGE_SUFFIXES, Course, FrontMatter, PageSource
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import walk
from lecturepages.readers.page import (
    create_code_page,
    find_demo_references,
    find_listed_imports,
    get_demo_path,
    parse_demo_page,
    parse_page,
)
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import DiagnosticCollector
from lecturepages.support.files import get_modification_time, normalize_name
from lecturepages.support.progress import report_progress
from lecturepages.transforms.references import find_page_path, get_target_path
from lecturepages.transforms.visibility import remove_private_nodes


def select_pages(course: Course, cache: StageCache, for_question_bank: bool) -> list[PageTree]:
    """The published lecture and demo pages in order, without their private nodes.

    A demo is published if a published page needs it, or if no Markdown file refers to it.
    """
    sources = {page.path: page for page in course.pages if course.is_published(page)}
    if INDEX not in sources:
        front_matter = FrontMatter(title=course.settings.title or course.directory.name)
        sources = {
            INDEX: PageSource(course.directory / "index.md", INDEX, "", front_matter)
        } | sources
    demo_names = {get_demo_path(name): name for name in course.demos}
    page_paths = {normalize_name(path): path for path in (*sources, *demo_names)}
    notebook_pages = get_notebook_pages(course)
    trees: dict[str, PageTree] = {}

    def parse(path: str) -> tuple[PageTree, frozenset[str]]:
        source = sources.get(path)
        tree = parse_page(source, course) if source else parse_demo_page(demo_names[path], course)
        site_release, is_due = course.settings.solutions, course.schedule.is_due
        page_releases = source.front_matter.solutions if source else ()
        solutions = task_solutions = is_due(site_release, *page_releases)
        if for_question_bank and site_release is False:  # Moodle decides when to show them.
            task_solutions = is_due(*page_releases)
        tree = remove_private_nodes(tree, solutions, task_solutions, for_question_bank)
        return tree, frozenset(_find_needed_paths(tree))

    def add_pages(paths: list[str]) -> None:
        for path in report_progress(paths, len(paths), "Reading pages"):
            if path not in trees:
                key = "parse", sources.get(path) or path
                if key in cache and _has_stale_includes(
                    cache.get_or_compute(key, partial(parse, path))[0]
                ):
                    cache.discard(key)
                trees[path], needed = cache.get_or_compute(key, partial(parse, path))
                linked = (notebook_pages.get(x) or find_page_path(x, page_paths) for x in needed)
                paths += [path for path in linked if path and path not in paths]

    add_pages([path for path in sources if path not in course.on_demand_paths])
    if unused := [path for path in demo_names if path not in trees]:
        files = (course.files | course.private_files).values()
        markdown_files = {file for file in files if file.suffix.lower() in PAGE_SUFFIXES}
        markdown_files |= {page.file for page in course.pages}
        referenced = {*find_demo_references(file, course) for file in markdown_files}
        add_pages([path for path in unused if demo_names[path] not in referenced])
    return [trees[path] for path in dict.fromkeys([*sources, *demo_names]) if path in trees]


def get_notebook_pages(course: Course) -> dict[str, str]:
    """The output path of each notebook that may be published, by its normalized source path."""
    return {
        normalize_name(course.get_relative_path(page.file)): page.path
        for page in course.pages
        if page.notebook and course.is_published(page)
    }


def _has_stale_includes(page: PageTree) -> bool:
    return any(get_modification_time(file) != time for file, time in page.included_files.items())


def _find_needed_paths(page: PageTree) -> Iterator[str]:
    for node in walk(page.nodes):
        if isinstance(node, n.Url) and node.kind in ("link", "resource"):
            yield get_target_path(node.value, page.path)
        elif isinstance(node, n.DemoNode):
            yield get_demo_path(node.name)


def select_code_pages(
    course: Course, pages: list[PageTree], cache: StageCache, diagnostics: DiagnosticCollector
) -> list[PageTree]:
    """A listing of each module that the demos among `pages` import, directly or indirectly."""
    files = [page.file for page in pages if page.kind == "demo" and page.nodes]
    code_pages: dict[object, PageTree] = {}
    for file in files:
        with diagnostics.catch_errors():
            modules = cache.get_or_compute(
                ("imports", file), partial(find_listed_imports, file, course)
            )
            for module in modules:
                if module not in code_pages:
                    create_page = partial(create_code_page, module, course)
                    code_pages[module] = cache.get_or_compute(("code", module), create_page)
                    files.append(module)
    return list(code_pages.values())
