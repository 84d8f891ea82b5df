"""Renders a question's nodes as HTML that stands alone in Moodle."""

import base64
import mimetypes
import posixpath
import re
from html import unescape
from urllib.parse import quote

from lecturepages.export.moodle.mathjax import render_for_mathjax
from lecturepages.model import nodes as n
from lecturepages.model.course import Settings
from lecturepages.readers.html import read_html
from lecturepages.rendering.html import HtmlRenderer, format_url_suffix
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import SourceLocation
from pycore._math_text import FORMULA_ELEMENT

ATTACHMENT_PREFIX = "@@PLUGINFILE@@/"
_MATHS_DELIMITER = re.compile(r"\\(?=[(\[])|\$(?=\$)")


class MoodleRenderer(HtmlRenderer):
    def __init__(self, path: str, settings: Settings) -> None:
        super().__init__(path)
        self._settings, self._attachments = settings, dict[str, bytes]()

    def render_node(self, node: n.Node) -> str:
        match node:
            case n.Formula():
                return render_for_mathjax(node, self._settings.macros)
            case n.CodeBlock():
                return self.render_text(super().render_node(node))
            case n.Solution() | n.Contents():
                return ""
        return super().render_node(node)

    def render_text(self, html: str) -> str:
        # MathJax finds no delimiter that an element splits.
        return _MATHS_DELIMITER.sub(r"<span>\g<0></span>", html)

    def render_attributes(self, tag: n.Tag) -> str:
        if tag.name == "table" and not tag.attributes:
            return ' class="table table-bordered w-auto"'
        return super().render_attributes(tag)

    def render_generated(self, html: str, location: SourceLocation) -> str:
        """A generated variant's HTML. The markup of its answer fields stays as it is."""
        nodes: list[n.Node] = []
        for index, part in enumerate(re.split(FORMULA_ELEMENT, html)):
            if index % 2:
                nodes.append(n.Formula(location, unescape(part), False, ""))
            else:
                nodes += read_html(part, location)
        return "".join(
            node.source
            if isinstance(node, n.HtmlTag) and node.name != "table"
            else self.render_node(node)
            for node in nodes
        )

    def format_url(self, url: n.SiteUrl) -> str | None:
        """A file is attached to the question. A link to a page needs the published site."""
        if (data := url.data or (url.file.read_bytes() if url.file else None)) is not None:
            safe_name = re.sub(r"[^A-Za-z0-9.-]+", "_", posixpath.basename(url.path))
            self._attachments[name := f"{compute_digest(data)[:8]}-{safe_name}"] = data
            return ATTACHMENT_PREFIX + name
        site_url = self._settings.url
        is_link = site_url and not url.is_resource
        return site_url + quote(url.path) + format_url_suffix(url) if is_link else None

    def get_attachments(self, html: str) -> dict[str, str]:
        """The files that rendered `html` refers to, in base64."""
        return {
            name: base64.b64encode(data).decode()
            for name, data in self._attachments.items()
            if ATTACHMENT_PREFIX + name in html
        }

    def inline_attachments(self, html: str) -> str:
        """For a text to which Moodle attaches no files."""
        for name, data in self.get_attachments(html).items():
            mime_type = mimetypes.guess_file_type(name)[0] or "application/octet-stream"
            html = html.replace(ATTACHMENT_PREFIX + name, f"data:{mime_type};base64,{data}")
        return html
