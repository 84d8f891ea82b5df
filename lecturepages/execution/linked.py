"""Checks that the keys of a page's linked terms occur in its demos."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lecturepages.model import nodes as n
from lecturepages.model.demos import Demo
from lecturepages.model.tree import extract_raw_text, find_nodes, get_attribute_text, walk
from lecturepages.support.diagnostics import DiagnosticCollector, format_suggestion

_TEX_KEYS = re.compile(r"\\linked\s*\{([^{}#]*)\}")
_FRAME_KEYS = re.compile(r'"linked":(\[[^\]]*\])|"data-linked":("[^"]*")')


def check_linked_keys(nodes: n.Nodes, diagnostics: DiagnosticCollector) -> None:
    """A warning, as a key may occur only at settings that the build does not compute."""
    terms = [(key, node) for node in walk(nodes) for key in _list_term_keys(node)]
    demos = [node.result for node in find_nodes(nodes, n.DemoNode)]
    if not terms or None in demos:
        return
    known = {key for demo in demos if demo for key in _iter_demo_keys(demo)}
    for key, node in terms:
        if key not in known:
            message = f"No demo of this page has the linked key {key!r}."
            diagnostics.add_warning(message + format_suggestion(key, known), node.location)


def _list_term_keys(node: n.Node) -> list[str]:
    if isinstance(node, n.Math):
        return " ".join(_TEX_KEYS.findall(extract_raw_text(node))).split()
    return get_attribute_text(node, "data-linked").split() if isinstance(node, n.Element) else []


def _iter_demo_keys(demo: Demo) -> Iterator[str]:
    lead: Any = demo.lead
    frames = [demo.frame, *(state["frame"] for state in demo.states)]
    texts = [*lead["texts"], *(*[f["readouts"], *f["tables"].values()] for f in frames)]
    for column, attribute in {*_FRAME_KEYS.findall(text) for text in texts}:
        yield from " ".join(map(str, json.loads(column or f"[{attribute}]"))).split()
