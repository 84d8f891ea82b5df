"""Pandoc's divs, to which Quarto gives a meaning by their class or by the prefix of their id."""

from collections.abc import Iterable, Iterator

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, find_nodes
from lecturepages.readers.attributes import apply_attributes
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives import blocks, layout
from lecturepages.readers.directives.figures import create_counter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.readers.markdown.pandoc import Attributes
from pycore.translation import mark_message

_FLOAT_KINDS = {
    "fig": mark_message("Figure"),
    "tbl": mark_message("Table"),
    "lst": mark_message("Listing"),
}
_BOX_CLASSES = {
    "callout": "note",
    **{f"callout-{name}": name for name in ("note", "tip", "important", "warning", "caution")},
    **{name: name for name in ("proof", "remark", "solution")},
}


def read_div(directive: Directive, converter: Converter) -> Iterable[n.Node]:
    attributes, location = directive.attributes, directive.location
    classes, values = attributes.classes, attributes.values
    prefix = attributes.id.rpartition("-")[0].partition("-")[0]
    box = next((_BOX_CLASSES[name] for name in classes if name in _BOX_CLASSES), "")
    if name := blocks.STATEMENT_PREFIXES.get(prefix):
        return blocks.read_admonition(directive._replace(name=name, argument=""), converter)
    if box and (converter.page.dialect == "quarto" or classes[0].startswith("callout")):
        return blocks.read_admonition(directive._replace(name=box, argument=""), converter)
    if attributes.id == "refs":
        return [n.Bibliography(location)]
    body = converter.convert(directive.body)
    if "panel-tabset" in classes:
        return [layout.create_tab_set(location, _split_tabs(body))]
    if prefix in _FLOAT_KINDS or "figure" in classes:
        return [_create_float(directive, _FLOAT_KINDS.get(prefix, _FLOAT_KINDS["fig"]), body)]
    if "column" in classes:  # A width is a share of the row, and columns wrap on a phone.
        share = values.get("width", "").removesuffix("%")
        style = f"--share:{share};" * share.replace(".", "", 1).isdecimal() + values.get(
            "style", ""
        )
        attributes = attributes._replace(values=frozendict(style=style))
    kept = Attributes(
        attributes.id or directive.label, tuple(dict.fromkeys(classes)), attributes.values
    )
    return apply_attributes(create_element(location, "div", *_apply_layout(directive, body)), kept)


def read_class_div(directive: Directive, converter: Converter) -> Iterable[n.Node]:
    """`::: columns`, where the name is the class."""
    attributes = directive.attributes._replace(
        classes=(directive.name, *directive.attributes.classes)
    )
    return read_div(directive._replace(attributes=attributes), converter)


def _split_tabs(nodes: n.Nodes) -> Iterator[n.Node]:
    """Each heading of the first one's level starts a tab."""
    headings = [(index, node) for index, node in enumerate(nodes) if isinstance(node, n.Heading)]
    tabs = [(index, node) for index, node in headings if node.level <= headings[0][1].level]
    starts = [*(index for index, _ in tabs), len(nodes)]
    yield from nodes[: starts[0]]
    for (start, heading), end in zip(tabs, starts[1:], strict=True):
        anchors = [n.Anchor(heading.location, heading.id)] if heading.id else []
        title = (*anchors, n.Title(heading.location, heading.children))
        yield from layout.create_tab(heading.location, title, nodes[start + 1 : end])


def _apply_layout(directive: Directive, nodes: n.Nodes) -> n.Nodes:
    values = directive.attributes.values
    if not any(name.startswith("layout") for name in values):
        return nodes
    first_row = values.get("layout", "").partition("]")[0]
    count = values.get("layout-ncol", "")
    column_count = int(count) if count.isdecimal() else first_row.count(",") + 1 if first_row else 2
    return (layout.create_grid(directive.location, nodes, column_count),)


def _create_float(directive: Directive, kind: str, body: n.Nodes) -> n.Element:
    """Its last paragraph is the caption."""
    location, last = directive.location, body[-1] if body else None
    text: n.Nodes = ()
    if isinstance(last, n.Paragraph) and not any(
        tag.name == "img" for tag in find_nodes([last], n.Tag)
    ):
        body, text = body[:-1], last.children
    caption = *create_counter(directive, kind, text), *text
    captions = [create_element(location, "figcaption", *caption)] if caption else []
    content = _apply_layout(directive, body)
    if kind != _FLOAT_KINDS["fig"]:
        return create_element(location, "figure", *captions, *content)
    return create_element(location, "figure", *content, *captions, class_="image")
