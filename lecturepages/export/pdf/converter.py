"""Converts print HTML to calls of the functions in templates/pdf/handout.typ.

An element without a case of its own contributes its content. Besides HTML's elements there are
`print-demo` and `print-task` (a `header`, any `print-chart`s, a `div`, and a URL for the QR code),
`print-choice`, `print-hint`, `print-lines` (room to answer) and `print-title`.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lecturepages.export.pdf import dom, graphics
from lecturepages.export.pdf.context import ConversionContext
from lecturepages.export.pdf.print_html import SITE_SCHEME, PrintDocument, split_site_url
from lecturepages.export.pdf.tables import convert_table
from lecturepages.export.pdf.typst_code import (
    EMPTY,
    SPACE,
    format_array,
    format_call,
    format_colour,
    format_string,
    join_content,
)
from lecturepages.model.tree import BLOCK_TAGS
from lecturepages.support.diagnostics import SourceLocation
from pycore.translation import translate

_FUNCTIONS = {
    **dict.fromkeys(["b", "strong", "output"], "strong"),
    **dict.fromkeys(["i", "em", "cite", "var", "dfn"], "emph"),
    **dict.fromkeys(["s", "del", "strike"], "strike"),
    **dict.fromkeys(["u", "ins"], "underline"),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], "inline-code"),
    **dict.fromkeys(["summary", "dt", "legend", "print-title"], "box-title"),
    **dict.fromkeys(["figcaption", "caption"], "caption"),
    **dict.fromkeys(["sup", "rt"], "super"),
    **dict.fromkeys(["blockquote", "aside"], "quotation"),
    "sub": "sub",
    "mark": "highlight",
    "small": "small",
    "q": "quote",
    "dd": "indented",
    "center": "centered",
    "figure": "keep-together",
}
_CLASS_FUNCTIONS = {
    "title": "box-title",
    "instructor": "highlight",
    "tab": "box-title",
    "tab-panel": "quotation",
    "content-card": "panel",
    "placeholder": "placeholder",
    "field": "answer-field",
    "image": "illustration",
    "footnotes": "endnotes",
}
_PANEL_TONES = {
    **dict.fromkeys(["warning", "danger", "attention", "caution", "error"], "red"),
    **dict.fromkeys(["summary", "tip", "solution"], "green"),
    **dict.fromkeys(["important", "instructor"], "purple"),
}
_OTHER_BLOCK_TAGS = {"address", "article", "fieldset", "footer", "form", "header", "main", "nav"}
_MEDIA_TAGS = {"audio", "video", "iframe", "object", "embed", "canvas"}
_WHITESPACE = re.compile(r"[ \t\r\n\f]+")


class TypstConverter:
    def __init__(self, document: PrintDocument, context: ConversionContext) -> None:
        self._document, self._context = document, context
        context.location = SourceLocation(document.page.resolved.tree.file)
        self._ancestors = list[Element]()
        self._pending_labels = {
            anchor: label
            for (path, anchor), label in context.labels.items()
            if path == document.page.path
        }
        self._title = document.root.find(".//h1")

    def convert_document(self, has_contents: bool) -> str:
        page, root = self._document.page, self._document.root
        # One check of all the characters is faster than one for each text.
        self._context.compiler.find_missing_characters(dom.get_text(root))
        body = self._convert_element(root)
        # An id inside a picture or a listing has no content of its own.
        anchors = [self._create_anchor(anchor) for anchor in list(self._pending_labels)]
        language = re.match(r"[a-z]{2,3}\b", page.language.lower())
        return format_call(
            "chapter",
            join_content([body, *anchors]),
            language=format_string(language[0] if language else "en"),
            contents_title=format_string(translate("Contents")) if has_contents else None,
        )

    def _create_anchor(self, anchor: str) -> str:
        label = self._pending_labels.pop(anchor, None)
        return f"[#metadata(none)<{label}>]" if label else EMPTY

    def _convert_children(self, element: Element) -> str:
        parts = [*self._convert_text(element.text)]
        for child in element:
            parts += [self._convert_element(child), *self._convert_text(child.tail)]
        return join_content(parts)

    def _convert_text(self, text: str | None) -> Iterator[str]:
        text = _WHITESPACE.sub(" ", text or "")
        if text.startswith(" "):
            yield SPACE
        if words := text.strip(" "):
            yield f"[#{self._context.format_text(words)}]"
            yield SPACE if text.endswith(" ") else EMPTY

    def _convert_element(self, element: Element) -> str:
        if not isinstance(element.tag, str):  # A comment.
            context = self._context
            context.location = self._document.locations.get(element.text, context.location)
            return EMPTY
        anchor = self._create_anchor(element.get("id", ""))
        self._ancestors.append(element)
        content = self._convert_content(element)
        self._ancestors.pop()
        if fill := format_colour(
            element.get("data-tone") or dom.get_style(element, "color") or element.get("color", "")
        ):
            content = format_call("text", content, fill=fill)
        return join_content([anchor, content])

    def _convert_content(self, element: Element) -> str:
        if element in self._context.formulas:
            return graphics.convert_formula(element, self._context)
        classes = dom.get_classes(element)
        match element.tag:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                return self._convert_heading(element)
            case "br":
                return "linebreak()"
            case "hr":
                return EMPTY if classes & {"slide-break", "footnotes-sep"} else "rule"
            case "p" if (parent := self._ancestors[-2]).tag == "figcaption" and parent.find(
                "p"
            ) is element:
                return self._convert_children(element)  # It continues the figure's number.
            case "a":
                return self._convert_link(element)
            case "ul" | "ol":
                return self._convert_list(element)
            case "pre":
                return self._convert_code(element)
            case "table":
                caption = join_content(map(self._convert_element, element.iterfind("caption")))
                table = convert_table(element, self._convert_element)
                return format_call("captioned-table", caption, table)
            case "img" | dom.SVG_ROOT:
                return graphics.convert_image(element, self._context)
            case tag if tag in _MEDIA_TAGS:
                return self._convert_media(element)
            case "input" if element.get("type") in ("checkbox", "radio"):
                return _format_marker(element)
            case "input":
                value = self._context.format_text(element.get("value", ""))
                return format_call("blank", value, str(dom.get_integer(element, "size", 10)))
            case "print-demo" | "print-task":
                return self._convert_card(element)
            case "print-choice":
                marker = _format_marker(element) if element.get("type") else EMPTY
                label = format_string(element.get("label", ""))
                return format_call("choice", marker, label, self._convert_children(element))
            case "print-hint":
                title = format_string(element.get("title", ""))
                return format_call("hint", title, self._convert_children(element))
            case "print-lines":
                return format_call("answer-lines", str(dom.get_integer(element, "count", 1)))
            case "div" if "values" in classes or "grids" in classes:
                return format_call("flow", *map(self._convert_element, element))
            case "label" | "div" if "readout" in classes:
                return format_call("readout", *map(self._convert_element, element))
        return self._wrap_content(element, self._convert_children(element))

    def _wrap_content(self, element: Element, content: str) -> str:
        classes = dom.get_classes(element)
        if content == EMPTY:
            return EMPTY
        if element.tag == "details" or classes & {"admonition", "alert"}:
            tone = next((_PANEL_TONES[name] for name in _PANEL_TONES if name in classes), "grey")
            return format_call("panel", content, tone=format_colour(tone))
        if element.tag == "small" and self._ancestors[-2].tag in ("td", "th"):
            content = join_content(["linebreak()", content])
        functions = (_CLASS_FUNCTIONS[name] for name in _CLASS_FUNCTIONS if name in classes)
        if function := next(functions, _FUNCTIONS.get(element.tag)):
            return format_call(function, content)
        if "center" in (dom.get_style(element, "text-align"), element.get("align")):
            content = format_call("centered", content)
        is_block = element.tag in (BLOCK_TAGS | _OTHER_BLOCK_TAGS) - {"td", "th", "li"}
        return join_content(["parbreak()", content, "parbreak()"]) if is_block else content

    def _convert_heading(self, element: Element) -> str:
        content = self._convert_children(element)
        if element is self._title:
            return format_call("heading", content)
        is_boxed = any(a.tag in ("print-task", "details") for a in self._ancestors)
        level = max(2, int(element.tag[1]))
        return format_call("heading", content, level=str(level), outlined="false" * is_boxed)

    def _convert_list(self, element: Element) -> str:
        items, number = [], dom.get_integer(element, "start", 1)
        for child in element:
            content = self._convert_element(child)
            if child.tag == "li" or content != EMPTY:
                number = dom.get_integer(child, "value", number)
                items.append(f"enum.item({number}, {content})" if element.tag == "ol" else content)
                number += 1
        if not items:
            return EMPTY
        if element.tag == "ul":
            return format_call("list", *items)
        style = element.get("type", "1")
        pattern = format_string(f"{style if style in set('aAiI') else 1}.")
        return format_call("enum", *items, numbering=pattern)

    def _convert_code(self, element: Element) -> str:
        language = element.get("data-language")
        return format_call(
            "listing",
            self._context.format_text(dom.get_text(element).strip("\n")),
            language=language and format_string(language),
            emphasized_lines=format_array(re.findall("[0-9]+", element.get("data-lines", ""))),
            is_output="true" * (language is None),
        )

    def _convert_link(self, element: Element) -> str:
        content, url = self._convert_children(element), element.get("href", "")
        if url.startswith(SITE_SCHEME):
            path, anchor = split_site_url(url)
            labels = self._context.labels
            if label := labels.get((path, anchor)) or labels.get((path, "")):
                return format_call("link", f"<{label}>", content)
            site_url = self._context.site.settings.url
            url = site_url and site_url + url.removeprefix(SITE_SCHEME)
        elif re.match(r"https?://", url) and dom.get_text(element).strip() not in url:
            # Paper does not show a link's target. A heading is repeated in the contents.
            is_title = any(re.fullmatch(r"h\d", ancestor.tag) for ancestor in self._ancestors)
            note = format_call("footnote", self._context.format_text(url))
            content = content if is_title else join_content([content, note])
        if not re.match(r"https?://|mailto:", url) or content == EMPTY:
            return content
        return format_call("web-link", format_string(url), content)

    def _convert_media(self, element: Element) -> str:
        text = f"{translate('See the online page for this content.')} {element.get('title', '')}"
        content = format_call("placeholder", self._context.format_text(text.strip()))
        return join_content(["parbreak()", content, "parbreak()"])

    def _convert_card(self, element: Element) -> str:
        title, body = (
            join_content(map(self._convert_children, element.iterfind(tag)))
            for tag in ("header", "div")
        )
        charts = [
            format_call(
                "",
                title=self._convert_children(chart),
                path=graphics.add_svg(chart.get("svg", ""), self._context),
                alt=format_string(dom.get_text(chart)),
            )
            for chart in element.iterfind("print-chart")
        ]
        function, url = element.tag.removeprefix("print-"), element.get("href")
        qr_code = url and graphics.create_qr_code(url, self._context)
        return format_call(function, title, body, *charts, qr=qr_code)


def _format_marker(element: Element) -> str:
    return format_call(
        "choice-marker",
        is_round="true" * (element.get("type") == "radio"),
        is_checked="true" * ("checked" in element.attrib),
    )
