"""Converts the outputs of cells to nodes."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from html import escape, unescape
from itertools import groupby
lazy from importlib.metadata import version

import msgspec
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
lazy import vl_convert

from lecturepages.model import nodes as n
from lecturepages.model.notebooks import Output, OutputOptions
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import create_attribute, create_element, create_placeholder, transform
from lecturepages.readers.html import read_html
from lecturepages.readers.notebook import media
from lecturepages.readers.notebook.ansi import convert_ansi, strip_escapes
from lecturepages.readers.notebook.sanitizing import create_sandbox_document, sanitize_html
from lecturepages.readers.tex import split_formulas
from lecturepages.support.cache import compute_digest, get_cached_bytes
from lecturepages.support.config import Config
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from pycore.translation import translate

MAX_TEXT_LENGTH = 200_000
_WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
_GLUE_PREFIX = "application/papermill.record/"
_INVISIBLE_TYPES = ("application/javascript", _GLUE_PREFIX)
_VEGA_TYPE = re.compile(r"application/vnd\.vega(?P<lite>lite)?\.v\d+[+.]json")
_ALTAIR_SPEC = re.compile(r"\}\)\((\{.*\}), \{[^{}]*\"mode\": \"vega-lite\"", re.S)
_ACTIVE_HTML = re.compile(r"<script\b|<svg\b|<iframe\b", re.I)
_FRAME = re.compile(
    r"""\s*<iframe\b[^<>]*?\ssrc=["'](?P<url>https?:[^\s"']+|[^:"']+)["']"""
    r"""[^<>]*>\s*</iframe>\s*"""
)
_STATIC_HTML = re.compile(r"""class=["']?(dataframe|colab-df)""")
"""Tables whose scripts only add buttons."""
_DECORATED_REPR = re.compile(r"""class=["']?(sk-top-container|xr-wrap)""")
"""scikit-learn's and xarray's HTML, which says what their text says."""
_NEEDS_LIBRARY = re.compile(
    r"<(script|iframe)[^<>]*\ssrc=|&lt;script src=|\brequire(js)?\(\s*\[|\bBokeh\b|\bPlotly\b", re.I
)
_SCRIPT = re.compile(r"<(script|style)\b.*?</\1>", re.I | re.S)
_TRACEBACK_GUTTER = re.compile(r"^[\s>-]*\d+ ")


def convert_page_outputs(page: PageTree) -> PageTree:
    """Replaces each `CellOutputs`."""
    diagnostics = DiagnosticCollector(page.diagnostics)

    def visit(node: n.Node) -> Iterable[n.Node] | None:
        if not isinstance(node, n.CellOutputs):
            return None
        outputs = msgspec.convert(node.outputs, list[Output])
        converter = _OutputConverter(node.location, node.options, diagnostics)
        if node.options.glue_key:
            return converter.convert_glued(outputs)
        return [*converter.convert(output) for output in select_outputs(outputs, node.options)]

    nodes = transform(page.nodes, visit)
    return replace(page, nodes=nodes, diagnostics=diagnostics.get_diagnostics())


def select_outputs(outputs: Sequence[Output], options: OutputOptions) -> Iterator[Output]:
    """Joins the parts of each stream, and leaves out what `options` withhold."""

    def filter_lines(text: str) -> str:
        lines = ((line, strip_escapes(line)) for line in text.split("\n"))
        return "\n".join(
            line
            for line, plain in lines
            if options.withheld_lines.isdisjoint(
                [plain.strip(), _TRACEBACK_GUTTER.sub("", plain).strip()]
            )
        )

    if options.has_demo:  # Before ipywidgets 7, the outputs were the function's last result.
        has_view = any(_WIDGET_TYPE in output.data for output in outputs)
        outputs = [
            output
            for output in outputs
            if has_view
            and _WIDGET_TYPE not in output.data
            and output.output_type != "execute_result"
        ]
    for name, group in groupby(outputs, lambda o: o.output_type == "stream" and o.name):
        if name is False:
            yield from (
                msgspec.structs.replace(output, traceback=[*map(filter_lines, output.traceback)])
                for output in group
            )
        elif name not in options.hidden_streams:
            text = "".join(media.join_text(output.text) for output in group)
            yield Output("stream", str(name), filter_lines(text) if name == "stderr" else text)


class _OutputConverter:
    def __init__(
        self, location: SourceLocation, options: OutputOptions, diagnostics: DiagnosticCollector
    ) -> None:
        self._location, self._options, self._diagnostics = location, options, diagnostics
        self._alt_texts = list(options.alt_texts)

    def convert(self, output: Output) -> Iterable[n.Node]:
        if output.output_type == "error":
            text = "\n".join(output.traceback) or f"{output.ename}: {output.evalue}"
            return self._convert_text(text, "output-error")
        if output.name == "stdout" and self._options.is_markdown:
            return self._convert_html(_get_markdown_it().render(str(output.text)))
        if output.output_type == "stream":
            return self._convert_text(str(output.text), "output-stderr" * (output.name == "stderr"))
        try:
            return self._convert_bundle(output)
        except ValueError as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".:")
            self._diagnostics.add_warning(f"An output is left out. {cause}.", self._location)
            text = translate("This output can only be shown in Jupyter.")
            return [create_placeholder(self._location, text, is_block=True)]

    def convert_glued(self, outputs: Sequence[Output]) -> Iterable[n.Node]:
        by_key = {Config(o.metadata).get_text("scrapbook", "name"): o for o in outputs}
        key, specification = self._options.glue_key, ""
        if key not in by_key:
            key, _, specification = key.rpartition(":")
        if not (output := by_key.get(key)):
            message = "No output of this page is glued with this key."
            self._diagnostics.add_warning(message, self._location)
            return [create_placeholder(self._location, translate("Value unavailable"))]
        data = {name.removeprefix(_GLUE_PREFIX): value for name, value in output.data.items()}
        if not self._options.is_inline or data.keys() != {"text/plain"}:
            return self.convert(msgspec.structs.replace(output, data=data))
        text = re.sub(r"^np\.\w+\((.*)\)$", r"\1", media.join_text(data["text/plain"]))
        with suppress(ValueError, TypeError, SyntaxError):
            text = str(value := ast.literal_eval(text))
            text = format(
                float(text) if isinstance(value, str) and specification else value, specification
            )
        return [n.Text(self._location, text)]

    def _convert_bundle(self, output: Output) -> Iterable[n.Node]:
        """The richest representation that needs no script. Raises ValueError if there is none."""
        data, html = output.data, media.join_text(output.data.get("text/html", ""))
        if vega := next(filter(None, map(_VEGA_TYPE.fullmatch, data)), None):
            return self._convert_chart(json.dumps(data[vega[0]]), bool(vega["lite"]))
        if "vegaEmbed" in html and (spec := _ALTAIR_SPEC.search(html)):
            return self._convert_chart(spec[1], is_lite=True)
        html = "" if _DECORATED_REPR.search(html) and "text/plain" in data else html
        if frame := _FRAME.fullmatch(html):  # IFrame and YouTubeVideo.
            url = n.Url(self._location, unescape(frame["url"]), "resource")
            return [self._create_frame(url, sandbox="allow-scripts")]
        if html and (not _ACTIVE_HTML.search(html) or _STATIC_HTML.search(html)):
            return self._convert_html(html)
        if "text/markdown" in data:
            markdown = media.join_text(data["text/markdown"])
            return self._convert_html(_get_markdown_it().render(markdown))
        if "text/latex" in data:
            tex = n.RawText(self._location, escape(media.join_text(data["text/latex"])))
            if len(parts := list(split_formulas([tex]))) > 1:
                return [self._create_scroller(parts)]
        if mime_type := next((name for name in media.MEDIA_SUFFIXES if name in data), None):
            content = media.decode_media(mime_type, data[mime_type])
            return [self._convert_media(mime_type, content, output.metadata.get(mime_type))]
        if html:
            return self._convert_active_html(html)
        if "application/json" in data:
            return self._convert_text(json.dumps(data["application/json"], indent=2))
        if any(name.startswith(_INVISIBLE_TYPES) for name in data):
            return []
        if other_types := sorted(name for name in data if not name.startswith("text/")):
            raise ValueError(f"Only Jupyter can show {other_types[0]}")
        return self._convert_text(media.join_text(data.get("text/plain", "")))

    def _convert_text(self, text: str, class_name: str = "") -> list[n.Node]:
        if len(text) > MAX_TEXT_LENGTH:
            omitted = translate(
                "{count} characters are left out.", count=len(text) - MAX_TEXT_LENGTH
            )
            text = f"{text[: MAX_TEXT_LENGTH // 2]}\n[{omitted}]\n{text[-MAX_TEXT_LENGTH // 2 :]}"
        if not text.strip():
            return []
        html = n.RawText(self._location, convert_ansi(text.rstrip()), is_code=True)
        classes = f"output-text {class_name}".strip()
        return [create_element(self._location, "pre", html, class_=classes, tabindex="0")]

    def _convert_html(self, html: str) -> list[n.Node]:
        html = sanitize_html(html).strip()
        # A node for each tag of a long table is slow, and only formulas need that.
        has_formulas = re.search(r"\$|\\[(\[b]", html)
        nodes = split_formulas(read_html(html, self._location, only_urls=not has_formulas))

        def visit(node: n.Node) -> Iterable[n.Node] | None:
            if isinstance(node, n.Url):
                return [media.convert_data_url(node) or replace(node, location=self._location)]
            if isinstance(node, n.HtmlTag) and node.name == "img" and not node.get_attribute("alt"):
                alt = create_attribute(self._location, "alt", self._get_alt_text())
                return transform([replace(node, attributes=(*node.attributes, alt))], visit)
            return None

        return [self._create_scroller(transform(nodes, visit))] if html else []

    def _create_scroller(self, nodes: Iterable[n.Node]) -> n.Node:
        attributes = {"tabindex": "0", "role": "group", "aria_label": translate("Output")}
        return create_element(self._location, "div", *nodes, class_="output-html", **attributes)

    def _convert_active_html(self, html: str) -> list[n.Node]:
        location = self._location
        if re.fullmatch(r"\s*(<\?xml[^<>]*>\s*)?<svg\b.*</svg>\s*", html, re.S):
            return [self._convert_media(media.SVG, html.encode(), None)]
        if not _SCRIPT.sub("", html).strip():  # It only loads a library for later outputs.
            return []
        if _NEEDS_LIBRARY.search(html):
            raise ValueError("Its script needs a library from another site. Save it as an image")
        url = media.create_file_url(location, "html", create_sandbox_document(html).encode())
        return [self._create_frame(url)]

    def _create_frame(self, url: n.Url | n.SiteUrl, sandbox: str | None = None) -> n.Node:
        attributes = {"title": self._get_alt_text(), "loading": "lazy", "class_": "output-frame"}
        return create_element(self._location, "iframe", src=url, sandbox=sandbox, **attributes)

    def _convert_chart(self, spec: str, is_lite: bool) -> list[n.Node]:
        def render_svg() -> bytes:
            render = vl_convert.vegalite_to_svg if is_lite else vl_convert.vega_to_svg
            return render(spec, allowed_base_urls=[]).encode()

        if re.search(r'"url": "(?!data:)', spec):
            raise ValueError("Its chart reads data from a URL. Give the chart the data itself")
        svg = get_cached_bytes(
            "charts", compute_digest(version("vl-convert-python"), spec), render_svg
        )
        return [self._convert_media(media.SVG, svg, None)]

    def _convert_media(self, mime_type: str, data: bytes, metadata: object) -> n.Node:
        location, kind = self._location, mime_type.partition("/")[0]
        url = media.create_media_url(location, mime_type, data)
        if kind != "image":
            player = create_element(location, kind, src=url, controls="", preload="none")
            return create_element(location, "div", player, class_="output-html")
        width = height = None
        if size := media.measure_image(mime_type, data):
            # A high-resolution figure gives its display width.
            given = metadata.get("width") if isinstance(metadata, dict) else None
            scale = given / size[0] if isinstance(given, int | float) and given > 0 else 1
            width, height = (str(round(length * scale)) for length in size)
        return create_element(
            location,
            "img",
            class_="output-image",
            src=url,
            alt=self._get_alt_text(),
            width=width,
            height=height,
            style=(self._options.width and f"width:{self._options.width}") or None,
            loading="lazy",
        )

    def _get_alt_text(self) -> str:
        """Each image takes the next text, and the last text serves the remaining images."""
        texts = self._alt_texts or [translate("The output of the code")]
        return texts.pop(0) if len(texts) > 1 else texts[0]


@cache
def _get_markdown_it() -> MarkdownIt:
    """Jupyter's Markdown, with no directives. Formulas pass through, for `split_formulas`."""
    md = MarkdownIt("commonmark").enable(["table", "strikethrough"])

    def keep_formula(tex: str, options: dict[str, bool]) -> str:
        return escape(rf"\[ {tex} \]" if options["display_mode"] else rf"\({tex}\)")

    return md.use(dollarmath_plugin, allow_digits=False, double_inline=True, renderer=keep_formula)
