"""Reads what a build withholds, so that links to it become text and its files stay private."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from lecturepages.model import nodes as n
from lecturepages.model.course import PAGE_SUFFIXES, WITHHELD_CATEGORIES, Course, PageSource
from lecturepages.model.pages import PageTargets, PageTree
from lecturepages.model.tree import find_nodes
from lecturepages.readers.file_scan import is_draft_directory
from lecturepages.readers.page import (
    get_demo_path,
    parse_linked_document,
    parse_page,
    parse_stylesheet,
)
from lecturepages.readers.page_sources import read_page_source
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import BuildError
from lecturepages.transforms.numbering import number_page
from lecturepages.transforms.references import get_target_path
from lecturepages.transforms.visibility import remove_private_nodes


class WithheldContent(NamedTuple):
    """No text in it may reach a built file."""

    targets: frozendict[str, PageTargets]
    """Of each page that is withheld in whole or in part, with its withheld parts."""
    linked_paths: frozenset[str]
    """The normalized paths that those pages link to or show."""


def read_withheld_content(
    course: Course, published: Iterable[PageTree], cache: StageCache
) -> WithheldContent:
    """No code runs, and an unfinished page's errors do not stop the build."""
    incomplete = {
        tree.path: tree
        for tree in published
        if any(exclusion.category in WITHHELD_CATEGORIES for exclusion in tree.exclusions)
    }
    # The published tree is in the key, as it is replaced when an included file changes.
    pages = [
        cache.get_or_compute(
            ("withheld", source, incomplete.get(source.path)), partial(_read_page, source, course)
        )
        for source in course.pages
        if source.path in incomplete or not course.is_released(source.file)
    ]
    drafts = [
        cache.get_or_compute(("withheld", source, None), partial(_read_page, source, course))
        for source in _iter_drafts(course)
    ]
    return WithheldContent(
        frozendict({**page.targets for page in pages}),
        _add_dependencies({*page.linked_paths for page in [*pages, *drafts]}, course),
    )


def _iter_drafts(course: Course) -> Iterator[PageSource]:
    """Only their files in `static/` matter, as a link to a draft is a fault."""
    if course.options.is_instructor:
        return
    yield from (page for page in course.pages if page.front_matter.is_draft)
    for path, file in course.private_files.items():
        if path.lower().endswith(PAGE_SUFFIXES) and any(map(is_draft_directory, path.split("/"))):
            with suppress(BuildError):
                yield read_page_source(file, course.directory)


def _add_dependencies(linked_paths: Iterable[str], course: Course) -> frozenset[str]:
    """Adds the files that the style sheets and documents among `linked_paths` load."""
    pending, paths = list(linked_paths), set[str]()
    for path in pending:
        if path in paths:
            continue
        paths.add(path)
        file = course.files.get(path)
        if file and (suffix := file.suffix.lower()) in (".css", ".html", ".htm", ".svg"):
            parse = parse_stylesheet if suffix == ".css" else parse_linked_document
            urls = find_nodes(parse(file, path).nodes, n.Url)
            pending += [get_target_path(url.value, path) for url in urls]
    return frozenset(paths)


def _read_page(source: PageSource, course: Course) -> WithheldContent:
    course = replace(
        course,
        options=course.options._replace(is_instructor=True),
        schedule=replace(course.schedule, releases_all=True),
    )
    tree = parse_page(source, course)
    tree = remove_private_nodes(tree, solutions=True, task_solutions=True, keeps_graded=True)
    demos = {get_demo_path(d.name): PageTargets("") for d in find_nodes(tree.nodes, n.DemoNode)}
    return WithheldContent(
        frozendict({**demos, tree.path: number_page(tree).targets}),
        frozenset(get_target_path(url.value, tree.path) for url in find_nodes(tree.nodes, n.Url)),
    )
