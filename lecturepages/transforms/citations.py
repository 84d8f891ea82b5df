"""Lists the works that a page cites, so that a citation needs no other page."""

from collections.abc import Iterable, Iterator

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, find_nodes
from lecturepages.support.diagnostics import SourceLocation
from pycore.translation import translate


def find_references(nodes: n.Nodes) -> tuple[n.Reference, ...]:
    citations = find_nodes(nodes, n.Citation)
    return tuple(dict.fromkeys(citation.reference for citation in citations if citation.reference))


def add_bibliography(nodes: n.Nodes) -> n.Nodes:
    """At the end of a page that cites works, unless its author has placed it."""
    if not find_references(nodes) or find_nodes(nodes, n.Bibliography):
        return nodes
    last = next(node for node in reversed(nodes) if not isinstance(node, n.Footnote))
    heading = n.Heading(last.location, (n.Text(last.location, translate("References")),), 2)
    headings = [] if isinstance(last, n.Heading) else [heading]
    return *nodes, *headings, n.Bibliography(last.location)


def create_reference_list(location: SourceLocation, references: Iterable[n.Reference]) -> n.Element:
    unique = {reference.key: reference for reference in references}.values()
    items = (
        create_element(location, "li", *_format_reference(location, reference), id=reference.anchor)
        for reference in sorted(unique, key=lambda r: (r.short_authors.casefold(), r.year))
    )
    return create_element(location, "ul", *items, class_="bibliography")


def _format_reference(location: SourceLocation, reference: n.Reference) -> Iterator[n.Node]:
    """The title of the whole work, such as a book or a journal, is in italics."""

    def end_sentence(text: str) -> str:
        return text + ("" if text.endswith((".", "?", "!")) else ".") + " " if text else ""

    yield n.Text(location, f"{reference.authors} ({reference.year}). ".lstrip())
    if reference.container:
        yield n.Text(location, end_sentence(reference.title))
    work = reference.container or reference.title
    yield create_element(location, "cite", n.Text(location, work))
    yield n.Text(location, end_sentence(f", {reference.details}") if reference.details else ". ")
    if reference.url:
        yield create_element(location, "a", n.Text(location, reference.url), href=reference.url)
