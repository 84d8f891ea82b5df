"""Replaces a document's references to the site's files with `data:` URLs."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from lecturepages.model import nodes as n
from lecturepages.model.tree import transform
from lecturepages.readers.css import read_css
from lecturepages.readers.html import read_html
from lecturepages.rendering.html import HtmlRenderer, escape_text, format_url_suffix
from lecturepages.site.assembly import Site
from lecturepages.support.assets import ASSET_DIRECTORY
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from lecturepages.support.files import normalize_name
from lecturepages.transforms.references import get_target_path

MAX_DOWNLOAD_BYTES = 300_000
"""A linked file up to this size is carried. A resource is carried whatever its size."""
# Python's own table, since Windows' registry may give .js or .css a type that browsers refuse.
_MIME_TYPES = mimetypes.MimeTypes()


def format_data_url(name: str, data: bytes) -> str:
    mime_type = _MIME_TYPES.guess_file_type(name)[0] or "application/octet-stream"
    return f"data:{mime_type};charset=utf-8;base64,{base64.b64encode(data).decode()}"


class FileInliner(HtmlRenderer):
    """It reads finished HTML, since a course's own templates may refer to any file."""

    def __init__(
        self, path: str, site: Site, files: Mapping[str, bytes], parents: tuple[str, ...] = ()
    ) -> None:
        """`files` replaces the site's. `parents` are the style sheets that import `path`."""
        super().__init__(path)
        self._site, self._parents, self.diagnostics = site, parents, DiagnosticCollector()
        self._files = {normalize_name(name): data for name, data in files.items()}
        self._page_paths = {normalize_name(page.path) for page in site.pages}

    def inline_html(self, html: str) -> str:
        return self._inline(read_html(html, SourceLocation(Path(self.path)), only_urls=True))

    def _inline(self, nodes: Iterable[n.Node]) -> str:
        return self.render_nodes(transform(nodes, self._resolve_url))

    def _resolve_url(self, node: n.Node) -> Iterable[n.Node] | None:
        if not isinstance(node, n.Url):
            return None
        if re.match(r"[A-Za-z][\w+.-]*:|//|[#?]|$", node.value):
            return [n.RawText(node.location, node.value, is_code=True)]
        parts, path = urlsplit(node.value), get_target_path(node.value, self.path)
        fragment = parts.fragment if "=" in parts.fragment else unquote(parts.fragment)
        return [
            n.SiteUrl(node.location, path, parts.query, fragment, None, node.kind == "resource")
        ]

    def _is_carried(self, url: n.SiteUrl) -> bool:
        data = self._files.get(url.path)
        # An HTML file needs its neighbours, unless the build has generated it.
        is_generated = url.path.startswith(f"{ASSET_DIRECTORY}/output-")
        if data is None or (url.path.endswith(".html") and not is_generated):
            return False
        return url.is_resource or len(data) <= MAX_DOWNLOAD_BYTES

    def render_attributes(self, tag: n.Tag) -> str:
        href = tag.get_attribute("href")
        url = href.children[0] if href and href.children else None
        download = ""
        if isinstance(url, n.SiteUrl) and not url.is_resource and self._is_carried(url):
            download = f' download="{escape_text(posixpath.basename(url.path))}"'
        return download + super().render_attributes(tag)

    def format_url(self, url: n.SiteUrl) -> str | None:
        if url.path == normalize_name(self.path) and not url.is_resource:
            return f"#{quote(url.fragment, safe='/:=&%') or 'top'}"
        if url.path in (self.path, *self._parents):  # A cyclic @import, which browsers ignore.
            return "data:text/css,"
        if self._is_carried(url):
            data = self._files[url.path]
            if url.is_resource and url.path.lower().endswith(".css"):
                inliner = FileInliner(
                    url.path, self._site, self._files, (*self._parents, self.path)
                )
                css = read_css(data.decode("utf-8-sig", "replace"), url.location)
                data = inliner._inline(css).encode()
                self.diagnostics.extend(inliner.diagnostics.get_diagnostics())
            return format_data_url(url.path, data) + (url.fragment and f"#{quote(url.fragment)}")
        site_url = self._site.settings.url
        is_linked = bool(site_url) and not url.is_resource
        if url.is_resource or url.path in map(normalize_name, self._site.copied_files):
            outcome = "links to the published site" if is_linked else "leaves it out"
            message = f"The single file cannot carry {url.path}, so it {outcome}."
            self.diagnostics.add_warning(message, None)
        return site_url + quote(url.path) + format_url_suffix(url) if is_linked else None
