"""Attribute lists, `{#id .class key=value}`, as the attributes of an element."""

import re
from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_attribute
from lecturepages.readers.css import read_css
from lecturepages.readers.markdown.pandoc import Attributes

_COPIED_NAMES = ("title", "target", "rel", "lang", "download", "alt", "align")
_LENGTH = re.compile(r"[\d.]+(%|[a-z]*)")


def apply_attributes(element: n.Element, attributes: Attributes) -> n.Nodes:
    """`element`, after an anchor for its id. Other keys are settings of another tool's layout."""
    location, values = element.location, attributes.values
    texts = {name: values[name] for name in _COPIED_NAMES if name in values}
    texts |= {"alt": values["fig-alt"]} if "fig-alt" in values else {}
    texts |= {"class": " ".join(attributes.classes)} if attributes.classes else {}
    result = {attribute.name: attribute for attribute in element.attributes}
    result |= {name: create_attribute(location, name, text) for name, text in texts.items()}
    declarations = [
        f"{side}:{length[0]}{'' if length[1] else 'px'}"
        for side in ("width", "height")
        if (length := _LENGTH.fullmatch(values.get(side, "")))
    ]
    if style := ";".join(filter(None, [*declarations, values.get("style")])):
        result["style"] = n.Attribute(location, tuple(read_css(style, location)), "style")
    anchors = [n.Anchor(location, attributes.id, attributes.id)] if attributes.id else []
    return *anchors, replace(element, attributes=tuple(result.values()))
