"""Text that an XML file can hold."""

import re
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PLAIN_TOKEN = re.compile(r"[A-Za-z0-9+/=._-]*")


def encode_xml(xml: str) -> bytes:
    """XML has no way to write most control characters, so each becomes a space."""
    return _FORBIDDEN.sub(" ", xml).encode()


def serialize_for_moodle(root: Element) -> bytes:
    """The document, with its texts as CDATA. An element holds either text or children.

    Moodle's parser drops every chunk of character data that is only whitespace. Escaped text is
    split into chunks at each entity, so the space in `&gt; &lt;` would be lost.
    """
    return encode_xml('<?xml version="1.0" encoding="UTF-8"?>\n' + _serialize_element(root, ""))


def _serialize_element(element: Element, indent: str) -> str:
    attributes = "".join(f" {name}={quoteattr(value)}" for name, value in element.items())
    if len(element):
        children = "".join(_serialize_element(child, indent + "  ") for child in element)
        content = f"\n{children}{indent}"
    else:
        content = element.text or ""
        if not _PLAIN_TOKEN.fullmatch(content):
            content = f"<![CDATA[{content.replace(']]>', ']]]]><![CDATA[>')}]]>"
    return f"{indent}<{element.tag}{attributes}>{content}</{element.tag}>\n"
