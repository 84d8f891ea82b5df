"""Directives for tabs, grids, cards and buttons."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import dedent

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_attribute, create_element, get_attribute_text
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.blocks import create_anchors
from lecturepages.readers.markdown.directive import Directive, get_directive_name
from lecturepages.support.diagnostics import SourceLocation

_MAX_COLUMN_COUNT = 4


def create_tab(location: SourceLocation, title: n.Nodes, body: n.Nodes) -> n.Nodes:
    """A button and its panel. In this order they also read well in print and without a script."""
    button = create_element(location, "button", *title, class_="tab", type="button")
    return button, create_element(location, "div", *body, class_="tab-panel")


def create_tab_set(
    location: SourceLocation, nodes: Iterable[n.Node], selected_index: int = 0
) -> n.Element:
    nodes = list(nodes)
    indices = [
        i
        for i, node in enumerate(nodes)
        if isinstance(node, n.Element) and get_attribute_text(node, "class") == "tab"
    ]
    for index in indices:
        button = nodes[index]
        assert isinstance(button, n.Element)
        is_selected = index == indices[min(selected_index, len(indices) - 1)]
        state = create_attribute(location, "aria-expanded", str(is_selected).lower())
        nodes[index] = replace(button, attributes=(*button.attributes, state))
    return create_element(location, "div", *nodes, class_="tab-set")


def read_tab_set(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    nodes, selected_index = list[n.Node](), 0
    for index, block in enumerate(directive.body):
        if directive.name == "tab-set-code" and get_directive_name(block) != "tab-item":
            language = block.meta["fence"].argument if block.type == "directive" else block.info
            title = (n.Text(directive.location, language.upper()),)
            nodes += create_tab(directive.location, title, converter.convert([block]))
        elif get_directive_name(block):
            tab = converter.create_directive(block)
            selected_index = index if "selected" in tab.options else selected_index
            nodes += converter.convert_directive(tab)
        else:
            nodes += converter.convert([block])
    yield create_tab_set(directive.location, nodes, selected_index)


def read_tab(directive: Directive, converter: Converter) -> n.Nodes:
    location, title = directive.location, directive.argument
    if directive.name == "code-tab":
        language, _, title = title.partition(" ")
        body: n.Nodes = (n.CodeBlock(location, directive.raw_body.text, language),)
        title = title or language.title()
    else:
        body = converter.convert(directive.body)
    nodes = converter.convert_text(title, directive.line_index)
    return create_tab(location, nodes, (*create_anchors(directive, title), *body))


def create_grid(location: SourceLocation, nodes: n.Nodes, column_count: int) -> n.Element:
    style = f"--column-count:{max(1, min(column_count, _MAX_COLUMN_COUNT))}"
    return create_element(location, "div", *nodes, class_="block-grid", style=style)


def read_grid(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """The argument has the number of columns for each width of screen, ending with the widest."""
    counts = re.findall(r"\d{1,2}", directive.argument) or [len(directive.body)]
    yield create_grid(directive.location, converter.convert(directive.body), int(counts[-1]))


def read_card(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """`^^^` ends its header, and `+++` starts its footer."""
    location, options = directive.location, directive.options
    title = converter.convert_text(directive.argument, directive.line_index)
    if link := options.get("link") or options.get("url"):
        is_label = directive.get_option("link-type") == "ref"
        url = n.Url(link.location, link.text, "label" if is_label else "link")
        title = (create_element(location, "a", *title, href=url),)
    top, bottom = (
        [
            create_element(
                location,
                "img",
                src=n.Url(image.location, image.text, "resource"),
                alt=directive.get_option("img-alt"),
            )
        ]
        if (image := options.get(name))
        else []
        for name in ("img-top", "img-bottom")
    )
    header, footer = (
        converter.convert_text(directive.get_option(name), directive.line_index)
        for name in ("header", "footer")
    )
    heading = [create_element(location, "p", *title, class_="title")] if title else []
    body = _remove_header_rule(converter.convert(directive.body))
    parts = (
        *top,
        n.Paragraph(location, header),
        *heading,
        *body,
        n.Paragraph(location, footer),
        *bottom,
    )
    is_plain = directive.name == "grid-item"
    yield create_element(
        location,
        "div",
        *create_anchors(directive, directive.argument),
        *parts,
        class_=None if is_plain else "content-card",
    )


def _remove_header_rule(nodes: n.Nodes) -> Iterator[n.Node]:
    for node in nodes:
        children = node.children if isinstance(node, n.Paragraph) else ()
        rules = [
            i
            for i, child in enumerate(children)
            if isinstance(child, n.Text) and re.fullmatch(r"\^{3,}", child.text)
        ]
        if not rules:
            yield node
            continue
        yield n.Paragraph(node.location, children[: rules[0]])
        yield create_element(node.location, "hr")
        yield n.Paragraph(node.location, children[rules[0] + 1 :])


def read_button(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    location, text = directive.location, dedent(directive.raw_body.text).strip()
    is_label = directive.name == "button-ref" and directive.get_option("ref-type") in ("ref", "")
    url = n.Url(location, directive.argument, "label" if is_label else "link")
    label = converter.convert_text(text, directive.line_index)
    yield n.Paragraph(
        location, (create_element(location, "a", *label, class_="md-button", href=url),)
    )
