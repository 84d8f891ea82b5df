"""Finds the links that open a popover, and the content that each one shows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from lecturepages.model import nodes as n
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import (
    create_element,
    get_attribute_text,
    get_children,
    has_class,
    transform,
)


def find_popover_url(tag: n.Tag) -> n.SiteUrl | None:
    """The target of `tag`, if it is a link that opens a popover or a footnote's `<sup>`."""
    if isinstance(tag, n.Element) and tag.name == "sup" and has_class(tag, "footnote-ref"):
        return next(filter(None, map(_get_target, tag.children)), None)
    url = _get_target(tag)
    return url if url and (url.is_equation or has_class(tag, "term", "citation")) else None


def format_popover_key(url: n.SiteUrl) -> str:
    """Pairs a link with the `<template>` that holds its content."""
    return f"{url.path}#{url.fragment}"


def get_popover_content(page: PageTree, anchor: str) -> n.Nodes:
    """The nodes that `anchor` names in `page`, in a form that another page can render."""
    target = _index_targets(page).get(anchor)
    return transform(_select_content(*target), _detach_node) if target else ()


def _get_target(link: n.Node) -> n.SiteUrl | None:
    href = link.get_attribute("href") if isinstance(link, n.Tag) else None
    url = href.children[0] if href and href.children else None
    return url if isinstance(url, n.SiteUrl) and url.fragment else None


class _Target(NamedTuple):
    siblings: list[n.Node]
    position: int


@lru_cache(maxsize=64)
def _index_targets(page: PageTree) -> dict[str, _Target]:
    def iter_targets(siblings: list[n.Node]) -> Iterator[tuple[str, _Target]]:
        for index, node in enumerate(siblings):
            if isinstance(node, n.Term):
                yield node.id, _Target(siblings, index)
            elif isinstance(node, n.Formula):
                yield from ((label, _Target(siblings, index)) for label in node.labels)
            elif isinstance(node, n.Element) and node.children and node.get_attribute("id"):
                yield get_attribute_text(node, "id"), _Target(siblings, index)
            if node.child_fields:
                yield from iter_targets(get_children(node))

    return dict(iter_targets(list(page.nodes)))


def _select_content(siblings: list[n.Node], index: int) -> Iterable[n.Node]:
    target, following = siblings[index], siblings[index + 1 :]
    if isinstance(target, n.Term):
        after_synonyms = dropwhile(lambda node: isinstance(node, n.Term), following)
        definitions = takewhile(lambda node: not isinstance(node, n.Term), after_synonyms)
        term = create_element(target.location, "dt", *target.children)
        return [create_element(target.location, "dl", term, *definitions)]
    return target.children if isinstance(target, n.Element) else [target]


def _detach_node(node: n.Node) -> Iterable[n.Node] | None:
    match node:
        case n.SiteUrl():
            return [replace(node, is_implicit=False)]
        case n.Attribute(name="id") | n.DemoNode() | n.TaskNode():
            return []
        case n.Element() if has_class(node, "footnote-backref"):
            return []
    return None
