"""Queries on parsed HTML."""

import re
from copy import deepcopy
from xml.etree.ElementTree import Element, tostring

SVG_ROOT = "{http://www.w3.org/2000/svg}svg"
MATHML_ROOT = "{http://www.w3.org/1998/Math/MathML}math"
_INVISIBLE_TAGS = {"script", "style", "template", "rp", "datalist", "dialog", "colgroup"}
_INVISIBLE_CLASSES = {"footnote-backref", "visually-hidden"}


def get_classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def get_style(element: Element, name: str) -> str:
    """The value of a property in the `style` attribute, or ""."""
    values = re.findall(rf"(?:^|;)\s*{name}\s*:([^;!]*)", element.get("style", "").lower())
    return values[-1].strip() if values else ""


def get_integer(element: Element, name: str, default: int) -> int:
    value = element.get(name, "").strip()
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else default


def get_text(element: Element) -> str:
    if not isinstance(element.tag, str):  # A comment.
        return ""
    descendants = (get_text(child) + (child.tail or "") for child in element)
    return "\n" if element.tag == "br" else (element.text or "") + "".join(descendants)


def is_invisible(element: Element) -> bool:
    return (
        element.tag in _INVISIBLE_TAGS
        or "hidden" in element.attrib
        or (element.tag, element.get("type")) == ("input", "hidden")
        or get_style(element, "display") == "none"
        or get_style(element, "visibility") == "hidden"
        or not _INVISIBLE_CLASSES.isdisjoint(get_classes(element))
    )


def clear_element(element: Element) -> None:
    """Make `element` an empty `span`, and keep the text that follows it."""
    tail = element.tail
    element.clear()
    element.tag, element.tail = "span", tail


def serialize_xml(element: Element) -> str:
    """An `svg` or `math` element as a document of its own."""
    namespace, root = element.tag[: element.tag.index("}") + 1], deepcopy(element)
    for descendant in root.iter():
        if isinstance(descendant.tag, str):
            descendant.tag = descendant.tag.removeprefix(namespace)
            descendant.attrib = {k: v for k, v in descendant.items() if "/xmlns/" not in k}
    root.attrib["xmlns"], root.tail = namespace[1:-1], None
    return tostring(root, "unicode")
