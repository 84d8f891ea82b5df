"""Gives each demo whose code is in a page a page of its own, which links and embeds use."""

import posixpath
import re
from dataclasses import replace
from functools import partial

from lecturepages.model import nodes as n
from lecturepages.model.course import Course
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import find_nodes, transform
from lecturepages.readers.page import parse_demo_page
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import Diagnostic
from lecturepages.support.virtual_files import VirtualFile
from lecturepages.transforms.visibility import remove_private_nodes


def add_inline_demo_pages(
    pages: list[PageTree], course: Course, cache: StageCache
) -> list[PageTree]:
    """`pages` have no private nodes, so a hidden demo gets no page."""
    demos: dict[str, n.DemoNode] = {}
    demo_pages: dict[str, PageTree] = {}
    for page in pages:
        for demo in cache.get_or_compute(("inline demos", page), partial(_find_inline_demos, page)):
            first = demos.setdefault(key := demo.name.casefold(), demo)
            if first is demo:
                create_page = partial(_create_page, demo, page, course)
                demo_pages[key] = cache.get_or_compute(("inline demo", demo), create_page)
            elif first.file != demo.file:
                message = f"The demo at {first.location} has the name {first.name} too. Rename one."
                diagnostics = *demo_pages[key].diagnostics, Diagnostic(message, demo.location)
                demo_pages[key] = replace(demo_pages[key], diagnostics=diagnostics)
    return [*pages, *demo_pages.values()]


def _find_inline_demos(page: PageTree) -> list[n.DemoNode]:
    demos = find_nodes(page.nodes, n.DemoNode)
    return [demo for demo in demos if isinstance(demo.file, VirtualFile)]


def _create_page(demo: n.DemoNode, source_page: PageTree, course: Course) -> PageTree:
    def rebase_url(node: n.Node) -> list[n.Node] | None:
        """The caption's relative URLs start from `source_page`."""
        if not isinstance(node, n.Url) or node.kind in ("label", "number", "term"):
            return None
        if node.value.startswith(("#", "?")):
            return [replace(node, value=f"/{source_page.path}{node.value}")]
        if re.match(r"[/\\]|[\w+.-]+:", node.value):
            return None
        return [replace(node, value=posixpath.join("/", source_page.path, "..", node.value))]

    tree = parse_demo_page(demo.name, course, demo.file)
    tree = remove_private_nodes(tree, solutions=False, task_solutions=False)
    return replace(tree, nodes=transform(tree.nodes, rebase_url), language=source_page.language)
