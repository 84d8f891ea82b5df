"""Renders the nodes that need no template. A subclass adapts the output to a target."""

import posixpath
from collections.abc import Iterable
from urllib.parse import quote

from markupsafe import Markup, escape

from lecturepages.model import nodes as n
from lecturepages.model.tree import BLOCK_TAGS, VOID_TAGS
from lecturepages.rendering.highlight import highlight_code
from pycore.practice.markup import render_field


def escape_text(text: str) -> str:
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def format_url_suffix(url: n.SiteUrl) -> str:
    """The query and fragment. A demo's state in the fragment is encoded already."""
    fragment = url.fragment if "=" in url.fragment else quote(url.fragment, safe="/:")
    return (url.query and f"?{url.query}") + (fragment and f"#{fragment}")


class HtmlRenderer:
    def __init__(self, path: str) -> None:
        """`path` is that of the output file, to which URLs are relative."""
        self.path = path

    def render(self, nodes: Iterable[n.Node]) -> Markup:
        return Markup(self.render_nodes(tuple(nodes)))

    def render_nodes(self, nodes: n.Nodes) -> str:
        return "".join(map(self.render_node, nodes))

    def format_url(self, url: n.SiteUrl) -> str | None:
        """None removes the attribute that holds `url`."""
        if url.is_implicit:
            return format_url_suffix(url) or "#"
        relative_path = posixpath.relpath(f"/{url.path}", f"/{posixpath.dirname(self.path)}")
        return quote(relative_path) + format_url_suffix(url)

    def render_text(self, html: str) -> str:
        return html

    def render_node(self, node: n.Node) -> str:
        match node:
            case n.Text():
                return self.render_text(escape_text(node.text))
            case n.Element():
                return self._render_element(node)
            case n.Paragraph():
                content = self.render_nodes(node.children)
                return f"<p>{content}</p>\n" if content and not node.is_tight else content
            case n.Heading():
                tag, content = f"h{node.level}", self.render_nodes(node.children)
                return f'<{tag} id="{escape(node.id)}">{content}</{tag}>\n'
            case n.Term():
                return f'<dt id="{escape(node.id)}">{self.render_nodes(node.children)}</dt>\n'
            case n.CodeBlock():
                return str(highlight_code(node.code, node.language, node.emphasized_lines))
            case n.HtmlTag():
                return self._render_html_tag(node)
            case n.RawText():
                return (
                    node.text if node.is_code else self.render_text(node.text.replace("<", "&lt;"))
                )
            case n.SiteUrl():  # Within a style sheet.
                return self.format_url(node) or ""
            case n.AnswerField():
                return render_field(node.index, node.label) if node.is_in_prompt else ""
            case n.Container():
                return self.render_nodes(node.children)
            case n.FootnoteReference():  # Its definition is in private content.
                return ""
        raise TypeError(f"{type(self).__name__} cannot render a {type(node).__name__}.")

    def render_attributes(self, tag: n.Tag) -> str:
        html = ""
        for attribute in tag.attributes:
            parts = [
                self.format_url(part) if isinstance(part, n.SiteUrl) else getattr(part, "text", "")
                for part in attribute.children
            ]
            if None not in parts:
                value = escape_text("".join(filter(None, parts)))
                html += f' {attribute.name}="{value}"' if parts else f" {attribute.name}"
        return html

    def _render_element(self, element: n.Element) -> str:
        name, opening = element.name, f"<{element.name}{self.render_attributes(element)}>"
        line_break = "\n" * (name in BLOCK_TAGS or name == "br")
        if name in VOID_TAGS:
            return opening + line_break
        # A list may directly follow the text of a tight item.
        separator = "\n" * (name in ("ul", "ol"))
        return f"{separator}{opening}{self.render_nodes(element.children)}</{name}>{line_break}"

    def _render_html_tag(self, tag: n.HtmlTag) -> str:
        if tag.is_end:
            return f"</{tag.name}>" if tag.name == "br" or tag.name not in VOID_TAGS else ""
        # HTML ignores the slash in <a id="x"/>, and would leave the element open.
        closing = f"</{tag.name}>" if tag.is_self_closing and tag.name not in VOID_TAGS else ""
        return f"<{tag.name}{self.render_attributes(tag)}>{closing}"
