"""Numbers a page's footnotes, and lists them at its end."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, transform
from lecturepages.support.diagnostics import SourceLocation


def number_footnotes(nodes: n.Nodes) -> n.Nodes:
    footnotes = [node for node in nodes if isinstance(node, n.Footnote)]
    if not footnotes:
        return nodes
    numbers = {footnote.key: number for number, footnote in enumerate(footnotes, 1)}
    reference_counts: Counter[str] = Counter()

    def visit(node: n.Node) -> Iterable[n.Node] | None:
        if not isinstance(node, n.FootnoteReference) or node.key not in numbers:
            return None
        number = numbers[node.key]
        anchor = _format_reference_id(number, reference_counts[node.key])
        reference_counts[node.key] += 1
        link = _create_link(node.location, f"[{number}]", f"fn{number}", id=anchor)
        return [create_element(node.location, "sup", link, class_="footnote-ref")]

    nodes, location = transform(nodes, visit), footnotes[0].location
    items = (
        _create_item(node, numbers[node.key], reference_counts[node.key])
        for node in nodes
        if isinstance(node, n.Footnote)
    )
    item_list = create_element(location, "ol", *items, class_="footnotes-list")
    return (
        *(node for node in nodes if not isinstance(node, n.Footnote)),
        create_element(location, "hr", class_="footnotes-sep"),
        create_element(location, "section", item_list, class_="footnotes"),
    )


def _create_item(footnote: n.Footnote, number: int, reference_count: int) -> n.Element:
    location, body = footnote.location, footnote.children
    links: list[n.Node] = []
    for index in range(reference_count):
        anchor = _format_reference_id(number, index)
        link = _create_link(location, "↩\ufe0e", anchor, class_="footnote-backref")
        links += [n.Text(location, " "), link]
    if body and isinstance(last := body[-1], n.Paragraph):
        body, links = (*body[:-1], replace(last, children=(*last.children, *links))), []
    return create_element(location, "li", *body, *links, id=f"fn{number}", class_="footnote-item")


def _format_reference_id(number: int, index: int) -> str:
    return f"fnref{number}:{index}" if index else f"fnref{number}"


def _create_link(location: SourceLocation, text: str, anchor: str, **attributes: str) -> n.Element:
    url = n.Url(location, f"#{anchor}")
    return create_element(location, "a", n.Text(location, text), href=url, **attributes)
