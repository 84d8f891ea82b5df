"""Traversal and construction of page trees."""

import html
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from lecturepages.model.nodes import (
    Attribute,
    ChoiceNode,
    CodeBlock,
    Element,
    Formula,
    Heading,
    HtmlTag,
    Node,
    Nodes,
    Paragraph,
    RawText,
    SiteUrl,
    Solution,
    Tag,
    Term,
    Text,
    Url,
)
from lecturepages.support.diagnostics import SourceLocation

type Visitor = Callable[[Node], Iterable[Node] | None]
"""Returns a node's replacements, or None to keep the node and visit its children."""

VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
    | {"track", "wbr", "param"}
)
BLOCK_TAGS = frozenset(
    {"blockquote", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "hr", "li", "ol"}
    | {"p", "pre", "section", "summary", "table", "tbody", "td", "th", "thead", "tr", "ul"}
    | {f"h{level}" for level in range(1, 7)}
)
_FOLDED_TAGS = frozenset({"details", "footer", "form", "svg", "template"})


def get_children(node: Node) -> list[Node]:
    return [*getattr(node, name) for name in node.child_fields]


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """`nodes` and their descendants, in document order."""
    stack = list(nodes)[::-1]
    while stack:
        yield (node := stack.pop())
        for name in reversed(node.child_fields):
            stack += getattr(node, name)[::-1]


def find_nodes[T: Node](nodes: Iterable[Node], node_type: type[T]) -> list[T]:
    return [node for node in walk(nodes) if isinstance(node, node_type)]


def transform(nodes: Iterable[Node], visit: Visitor) -> Nodes:
    result: list[Node] = []
    for node in nodes:
        if (replacements := visit(node)) is not None:
            result += replacements
        else:
            result.append(transform_children(node, visit) if node.child_fields else node)
    return tuple(result)


def transform_children[T: Node](node: T, visit: Visitor) -> T:
    changes = {
        name: transformed
        for name in node.child_fields
        if (children := getattr(node, name))
        and (transformed := transform(children, visit)) != children
    }
    return replace(node, **changes) if changes else node  # type: ignore[arg-type]


def iter_unfolded(siblings: Iterable[Node]) -> Iterator[Node]:
    """`siblings` without solutions and folded text, which excerpts must not give away."""
    depth = 0
    for node in siblings:
        if isinstance(node, HtmlTag) and node.name in _FOLDED_TAGS and not node.is_self_closing:
            depth = max(0, depth + (-1 if node.is_end else 1))
        elif isinstance(node, Element) and node.name in _FOLDED_TAGS:
            continue
        elif not depth and not isinstance(node, Solution):
            yield node


def extract_text(nodes: Iterable[Node]) -> str:
    """Plain text with normalized whitespace. A formula reads as its TeX."""
    return " ".join("".join(map(extract_raw_text, nodes)).split())


def extract_raw_text(node: Node) -> str:
    match node:
        case Text():
            return node.text
        case RawText():
            return "" if node.is_code else html.unescape(node.text)
        case Formula():
            return f" {node.tex} " if node.is_display else node.tex
        case CodeBlock():
            return f" {node.code} "
        case Attribute():
            return ""
    text = "".join(map(extract_raw_text, get_children(node)))
    return f" {text} " if separates_words(node) else text


def iter_text_and_formulas(nodes: Iterable[Node]) -> Iterator[str | Formula]:
    """Like `extract_raw_text`, but it keeps inline formulas and omits footnote marks."""
    for node in nodes:
        if isinstance(node, Formula):
            yield " … " if node.is_display else node
        elif isinstance(node, Attribute) or not node.child_fields:
            yield extract_raw_text(node)
        elif not is_footnote_link(node):
            separator = " " * separates_words(node)
            yield from (separator, *iter_text_and_formulas(get_children(node)), separator)


def is_footnote_link(node: Node) -> bool:
    return isinstance(node, Element) and has_class(node, "footnote-ref", "footnote-backref")


def has_class(tag: Tag, *names: str) -> bool:
    return any(name in names for name in get_attribute_text(tag, "class").split())


def separates_words(node: Node) -> bool:
    if isinstance(node, Element | HtmlTag):
        return node.name in BLOCK_TAGS or node.name == "br"
    return isinstance(node, Paragraph | Heading | Term | ChoiceNode)


def get_attribute_text(tag: Tag, name: str) -> str:
    attribute = tag.get_attribute(name)
    return extract_text(attribute.children) if attribute else ""


def create_attribute(location: SourceLocation, name: str, value: str | Url | SiteUrl) -> Attribute:
    return Attribute(location, (Text(location, value) if isinstance(value, str) else value,), name)


def create_element(
    location: SourceLocation,
    name: str,
    /,
    *children: Node,
    **attributes: str | Url | SiteUrl | None,
) -> Element:
    """An attribute with the value None is omitted. `class_` is `class`, and `a_b` is `a-b`."""
    present = (
        create_attribute(location, key.rstrip("_").replace("_", "-"), value)
        for key, value in attributes.items()
        if value is not None
    )
    return Element(location, name, tuple(present), children)


def create_placeholder(location: SourceLocation, text: str, is_block: bool = False) -> Element:
    """Marks content that a warning has kept out of the page."""
    return create_element(
        location, "p" if is_block else "span", Text(location, text), class_="placeholder"
    )
