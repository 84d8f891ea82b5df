"""Removes private nodes, before any code runs and before any renderer sees the tree."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from lecturepages.model import nodes as n
from lecturepages.model.course import Exclusion
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import (
    extract_raw_text,
    find_nodes,
    get_attribute_text,
    transform,
    transform_children,
    walk,
)
from lecturepages.support.diagnostics import DiagnosticCollector
from lecturepages.support.macros import split_definitions


def remove_private_nodes(
    page: PageTree, solutions: bool, task_solutions: bool, keeps_graded: bool = False
) -> PageTree:
    """`solutions` keeps those that stand apart, and `task_solutions` those inside tasks."""
    exclusions, diagnostics = list(page.exclusions), DiagnosticCollector(page.diagnostics)

    def visit(node: n.Node, solutions: bool = solutions) -> Iterable[n.Node] | None:
        if isinstance(node, n.Private) or (isinstance(node, n.Solution) and not solutions):
            category = node.category if isinstance(node, n.Private) else "solution"
            exclusions.append(Exclusion(category, node.location))
            return list(_extract_definitions(node.children))
        if _is_graded(node) and not keeps_graded:
            exclusions.append(Exclusion("graded question", node.location))
            return list(_extract_definitions((node,)))
        if isinstance(node, n.TaskNode) and not (task_solutions and node.shows_solution):
            if node.solution or (isinstance(node, n.QuestionNode) and node.kind == "generated"):
                exclusions.append(Exclusion("solution", node.location))
            task = replace(node, solution=(), shows_solution=False)
            task = transform_children(task, partial(visit, solutions=False))
            return [task, *_extract_definitions(node.solution)]
        if isinstance(node, n.HtmlTag):
            private_classes = {
                "content-hidden",
                "content-visible",
                "instructor",
                *["solution"] * (not solutions),
            }
            for name in set(get_attribute_text(node, "class").split()) & private_classes:
                message = f"HTML cannot be withheld by its class. Write this as ::: {{.{name}}}."
                diagnostics.add_error(message, node.location)
        return None

    nodes = _withhold_removed_code(_remove_unused_footnotes(transform(page.nodes, visit)))
    return replace(
        page, nodes=nodes, exclusions=tuple(exclusions), diagnostics=diagnostics.get_diagnostics()
    )


def _is_graded(node: n.Node) -> bool:
    """Also true of the step that a question among a demo's steps has to itself."""
    if isinstance(node, n.Step) and node.assignments is None:
        return any(map(_is_graded, node.children))
    return isinstance(node, n.QuestionNode) and node.is_graded


def _extract_definitions(nodes: n.Nodes) -> Iterator[n.Node]:
    """The rest of the page may use a name or macro that private content defines."""
    for node in walk(nodes):
        if isinstance(node, n.Setup):
            yield node
        elif isinstance(node, n.CellNode):
            results = (replace(x, outputs=()) for x in find_nodes(node.children, n.CellOutputs))
            yield n.CellNode(node.location, tuple(results), node.code, "removed", "removed")
        elif isinstance(node, n.Math) and split_definitions(extract_raw_text(node))[0]:
            yield replace(node, is_hidden=True)


def _withhold_removed_code(nodes: n.Nodes) -> n.Nodes:
    """A private cell still runs, so another cell's traceback or warning could quote its lines."""
    cells = [cell for cell in find_nodes(nodes, n.CellNode) if cell.input_visibility == "removed"]
    lines = frozenset({*map(str.strip, cell.code.split("\n")) for cell in cells}) - {""}

    def visit(node: n.Node) -> n.Nodes | None:
        if not isinstance(node, n.CellOutputs):
            return None
        options = node.options._replace(withheld_lines=node.options.withheld_lines | lines)
        return (replace(node, options=options),)

    return transform(nodes, visit) if lines else nodes


def _remove_unused_footnotes(nodes: n.Nodes) -> n.Nodes:
    """Also sorts the footnotes by their first reference."""
    footnotes = {node.key: node for node in nodes if isinstance(node, n.Footnote)}
    if not footnotes:
        return nodes
    result = [node for node in nodes if not isinstance(node, n.Footnote)]
    for node in result:
        for reference in find_nodes([node], n.FootnoteReference):
            if reference.key in footnotes:
                result.append(footnotes.pop(reference.key))
    return tuple(result)
