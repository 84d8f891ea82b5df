"""Converts a Markdown syntax tree to nodes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.model.course import Course, Exclusion, PageSource
from lecturepages.model.tree import (
    create_attribute,
    create_element,
    create_placeholder,
    transform,
    transform_children,
)
from lecturepages.readers.attributes import apply_attributes
from lecturepages.readers.front_matter import MISPLACED_MARKER
from lecturepages.readers.html import RAW_TEXT_TAGS, find_invalid_tags, is_known_tag, read_html
from lecturepages.readers.markdown.directive import (
    Directive,
    create_code_directive,
    create_directive,
    create_unclosed_error,
    get_directive_name,
    get_line_index,
)
from lecturepages.readers.markdown.pandoc import (
    ATTRIBUTE_LIST,
    INSTRUCTOR_CLASSES,
    Attributes,
    parse_attributes,
)
from lecturepages.readers.markdown.parser import MarkdownDocument
from lecturepages.readers.markdown.unread_markup import find_unread_markup
from lecturepages.readers.notebook.context import NotebookContext
from lecturepages.readers.tex import read_tex, split_formulas
from lecturepages.support.config import BOOLEANS
from lecturepages.support.diagnostics import (
    BuildError,
    BuildWarning,
    DiagnosticCollector,
    SourceLocation,
    format_suggestion,
)
from pycore.translation import translate

_HEADING_ATTRIBUTES = re.compile(
    rf"\s*(?:\{{(?:#[\w:.-]+|\.[\w-]+|-|visibility=\S*?)(?: [^{{}}]*)?\}}"
    rf"|{ATTRIBUTE_LIST.pattern})\s*$"
)
_MALFORMED_FENCE = re.compile(r"^[^\S\n]*(?:[:：]{2,}[^\S\n]*[{｛]|[:：]{3,}|[｀·]{3,}[{｛])", re.M)
_STRAY_ATTRIBUTES = re.compile(
    r"\{[^{}]*(?<![\w-])\.(hidden|content-hidden|content-visible|instructor)\b"
)
_GATED_DIRECTIVES = ("exercise", "solution")
_STANDALONE_TABS = ("tab", "tabbed")
_CHECKBOX = re.compile(r"\[([ xX])\] ")


class DirectiveSpec(NamedTuple):
    read: Callable[[Directive, Converter], Iterable[n.Node]]
    options: tuple[str, ...] | None = ()
    """None leaves their validation to `read`."""
    has_raw_body: bool = False
    is_numbered: bool = False
    """Whether a `(name)=` target above it is its label."""
    has_strict_options: bool = False
    """Whether an unknown option is an error, as ignoring it could change marks or leak."""


type Role = Callable[[n.SourceCode, int, Converter], Iterable[n.Node]]
"""Receives the role's text and its line index."""


@dataclass
class PageContext:
    """What the converters of one page share. A demo's caption has a converter of its own."""

    directives: Mapping[str, DirectiveSpec]
    roles: Mapping[str, Role]
    read_example: Callable[[SyntaxTreeNode, Converter], n.Nodes]
    path: str
    directory: Path
    """The course's."""
    demos: Mapping[str, Path]
    questions: Mapping[str, Path]
    course: Course
    source: PageSource | None = None
    diagnostics: DiagnosticCollector = field(default_factory=DiagnosticCollector)
    footnotes: list[n.Node] = field(default_factory=list)
    task_locations: dict[str, SourceLocation] = field(default_factory=dict)
    demo_names: list[str] = field(default_factory=list)
    inline_demos: dict[str, Path] = field(default_factory=dict)
    is_in_prompt: bool = False
    notebook: NotebookContext = field(default_factory=NotebookContext)
    open_includes: list[object] = field(default_factory=list)
    include_count: int = 0
    included_files: dict[Path, int] = field(default_factory=dict)
    exclusions: list[Exclusion] = field(default_factory=list)

    @property
    def dialect(self) -> str:
        return self.source.dialect if self.source else ""


def create_scroller(table: n.Element) -> n.Element:
    """The keyboard must be able to reach whatever scrolls."""
    attributes = {"class_": "scroll-container", "tabindex": "0", "role": "group"}
    return create_element(table.location, "div", table, **attributes, aria_label=translate("Table"))


class Converter:
    def __init__(self, text: str, start: SourceLocation, page: PageContext) -> None:
        raw_names = frozenset(name for name, spec in page.directives.items() if spec.has_raw_body)
        self.page, self.file = page, start.file
        self.document = MarkdownDocument(text, start, raw_names, page.diagnostics, page.dialect)
        self._tags: list[tuple[n.HtmlTag, int]] = []
        self._paragraph_numbers, self._paragraph_number = count(1), 0

    def locate(self, node: SyntaxTreeNode) -> SourceLocation:
        return self.document.source.locate(get_line_index(node))

    def create_directive(self, node: SyntaxTreeNode) -> Directive:
        directive = create_directive(node, self.document.source)
        if node.meta["fence"].is_closed_implicitly:
            message = f"{{{directive.name}}} is not closed, so it ends with its parent or the page."
            self.page.diagnostics.add_warning(message, directive.location)
        return directive

    def convert_text(self, text: str, line_index: int) -> n.Nodes:
        """One line of Markdown, such as a title."""
        return self.convert(self.document.parse_inline(text, line_index)) if text else ()

    def convert(self, syntax: Sequence[SyntaxTreeNode]) -> n.Nodes:
        """An HTML tag in `syntax` must be closed within it."""
        enclosing = self._tags, self._paragraph_number
        self._tags, self._paragraph_number = [], next(self._paragraph_numbers)
        try:
            return self._replace_invalid_tags(self._convert_siblings(syntax))
        finally:
            self._tags, self._paragraph_number = enclosing

    def _replace_invalid_tags(self, nodes: n.Nodes) -> n.Nodes:
        if not (invalid := find_invalid_tags(self._tags)):
            return nodes
        # Other tools leave such a tag to the browser, which shows nothing of it.
        dropped = {
            tag
            for tag in invalid
            if self.page.dialect and is_known_tag(tag.name) and tag.name not in RAW_TEXT_TAGS
        }
        for tag, paragraph_number in self._tags:
            has_value = any(attribute.children for attribute in tag.attributes)
            if tag in invalid and tag not in dropped and (has_value or not paragraph_number):
                cause = "has no matching tag" if is_known_tag(tag.name) else "is not an HTML tag"
                message = f"<{'/' * tag.is_end}{tag.name}> {cause}, so it is shown as text."
                self.page.diagnostics.add_warning(message, tag.location)
        texts = {
            tag: [] if tag in dropped else [n.Text(tag.location, tag.source)] for tag in invalid
        }
        return transform(nodes, texts.get)  # type: ignore[arg-type]

    def _convert_siblings(self, syntax: Sequence[SyntaxTreeNode]) -> n.Nodes:
        nodes: list[n.Node] = []
        index = 0
        while index < len(syntax):
            node, index = syntax[index], index + 1
            with self.page.diagnostics.catch_errors():
                if node.type == "myst_target":
                    nodes += self._convert_target(node, syntax, index)
                elif node.type == "heading":
                    attributes, start = _pop_heading_attributes(node), index
                    if attributes.is_hidden or attributes.is_solution:
                        index = _find_section_end(node, syntax, index)
                    nodes += self._convert_section(node, attributes, syntax[start:index])
                elif node.type == "directive":
                    directive = self.create_directive(node)
                    if directive.name in (f"{name}-start" for name in _GATED_DIRECTIVES):
                        directive, index = _extend_to_end_gate(directive, syntax, index)
                    elif directive.name in _STANDALONE_TABS:
                        directive, index = _collect_tabs(directive, syntax, index)
                    nodes += self.convert_directive(directive)
                else:
                    nodes += self._convert_node(node)
        return tuple(nodes)

    def _apply_visibility(
        self,
        attributes: Attributes,
        location: SourceLocation,
        syntax: Sequence[SyntaxTreeNode],
        convert: Callable[[], Iterable[n.Node]],
        is_inline: bool = False,
    ) -> Iterable[n.Node]:
        if attributes.is_instructor_note and self.page.course.options.is_instructor:
            return [_create_instructor_note(location, convert(), is_inline)]
        if attributes.is_instructor_note:
            return [replace(self.create_private_node(location, syntax), category="instructor note")]
        if attributes.is_hidden:
            return [self.create_private_node(location, syntax)]
        return [n.Solution(location, tuple(convert()))] if attributes.is_solution else convert()

    def create_private_node(
        self, location: SourceLocation, syntax: Sequence[SyntaxTreeNode]
    ) -> n.Private:
        """Only definitions are converted, so another tool's markup in `syntax` is no error."""
        definitions: list[n.Node] = []
        for node in (descendant for block in syntax for descendant in block.walk()):
            # An unclosed inner fence means that the private block has ended too early.
            if node.type == "fence" and not node.meta["is_closed"]:
                raise create_unclosed_error(node.info.strip() or "code", self.locate(node))
            if node.type == "maths":
                definitions.append(read_tex(node.content, self.locate(node)))
            elif node.type == "directive":
                directive = self.create_directive(node)
                if node.meta["fence"].is_closed_implicitly:
                    raise create_unclosed_error(directive.name, directive.location)
                if directive.name in ("setup", "math", "code-cell", "python"):
                    definitions += self.convert_directive(directive)
        return n.Private(location, tuple(definitions), "hidden block")

    def convert_directive(self, directive: Directive) -> Iterable[n.Node]:
        def read_directive() -> n.Nodes:
            try:
                spec = self._get_spec(directive)
                if spec.options is not None:
                    diagnostics = None if spec.has_strict_options else self.page.diagnostics
                    directive.validate_options(spec.options, diagnostics)
                return tuple(spec.read(directive, self))
            except BuildWarning as warning:  # The directive may have been meant to hide its body.
                placeholder = self._report_warning(warning, location, is_block=True)
                return self.create_private_node(location, directive.body), placeholder

        location, attributes = directive.location, directive.attributes
        # The box around an instructor note has these classes, so its content must not.
        classes = tuple(c for c in attributes.classes if c.lower() not in INSTRUCTOR_CLASSES)
        directive = directive._replace(attributes=attributes._replace(classes=classes))
        return self._apply_visibility(attributes, location, directive.body, read_directive)

    def _get_spec(self, directive: Directive) -> DirectiveSpec:
        if spec := self.page.directives.get(name := directive.name):
            return spec
        hint = format_suggestion(name.strip("{}｛｝ "), self.page.directives)
        is_gate = re.search(r"[-_](start|end)$", name)  # Its content is outside its fences.
        error_type = BuildError if is_gate else BuildWarning
        raise error_type(f"There is no directive {{{name}}}.{hint}", directive.location)

    def _report_warning(
        self, warning: BuildWarning, location: SourceLocation, is_block: bool
    ) -> n.Node:
        self.page.diagnostics.extend(warning.diagnostics)
        return create_placeholder(location, translate("Content unavailable"), is_block)

    def _convert_target(
        self, node: SyntaxTreeNode, siblings: Sequence[SyntaxTreeNode], next_index: int
    ) -> Iterator[n.Node]:
        """`(name)=` labels the block that follows it."""
        name = text = node.content
        following = (siblings[index] for index in range(next_index, len(siblings)))
        block = next((sibling for sibling in following if sibling.type != "myst_target"), None)
        if block and block.type == "heading":
            text = ""
        elif block and block.type == "directive":
            fence = block.meta["fence"]
            spec = self.page.directives.get(fence.name)
            if name in (fence.options.get(key, ("",))[0] for key in ("name", "label")):
                return
            if spec and spec.is_numbered and not fence.options.keys() & {"name", "label"}:
                options = fence.options | {"label": (name, get_line_index(node))}
                block.meta["fence"] = fence._replace(options=options)
                return
            attributes = self.create_directive(block).attributes
            is_graded = BOOLEANS.get(fence.options.get("graded", ("no",))[0].lower(), True)
            is_withheld = is_graded or attributes.is_instructor_note
            if is_withheld and not self.page.course.options.is_instructor:
                return
            is_hidden = not spec or attributes.is_hidden
            text = name if is_hidden else fence.argument or fence.name.title()
        yield n.Anchor(self.locate(node), name, text)

    def _convert_section(
        self, heading: SyntaxTreeNode, attributes: Attributes, body: Sequence[SyntaxTreeNode]
    ) -> Iterable[n.Node]:
        location = self.locate(heading)

        def convert_section() -> n.Nodes:
            title = self._convert_siblings(heading.children)
            node = n.Heading(location, title, int(heading.tag[1]), attributes.id)
            return node, *self.convert(body)

        return self._apply_visibility(attributes, location, body, convert_section)

    def _convert_node(self, node: SyntaxTreeNode) -> Iterable[n.Node]:
        location = self.locate(node)
        match node.type:
            case "text" | "text_special":
                if "{" in node.content and _STRAY_ATTRIBUTES.search(node.content):
                    message = "This hides nothing here. Put the content in ::: {.hidden} … :::."
                    raise BuildError(message, location)
                return [n.Text(location, node.content)]
            case "softbreak":
                return [n.Text(location, "\n")]
            case "inline":
                self._check_inline_source(node)
                is_html = node.meta.get("is_html")
                self._paragraph_number = 0 if is_html else next(self._paragraph_numbers)
                return self._convert_siblings(node.children)
            case "paragraph":
                return [n.Paragraph(location, self._convert_siblings(node.children), node.hidden)]
            case "code_inline":
                return [create_element(location, "code", n.Text(location, node.content))]
            case "code_block":
                return [n.CodeBlock(location, node.content)]
            case "fence" if node.info.split()[1:2] == ["live"]:
                return self.page.read_example(node, self)
            case "fence":
                return self.convert_directive(create_code_directive(node, self.document.source))
            case "list_item" if self.page.dialect:
                _replace_checkbox(node)
            case "span":
                attributes, children = node.meta["attributes"], node.children
                return self._apply_visibility(
                    attributes, location, children, lambda: self._convert_span(node), True
                )
            case "maths":
                return [read_tex(node.content, location, node.meta["display"])]
            case "myst_role":
                return self._convert_role(node)
            case "myst_block_break":
                return [create_element(location, "hr", class_="slide-break")]
            case "html_block" | "html_inline":
                return self.convert_html(node.content, location, node.type == "html_inline")
            case "footnote_reference":
                key, body = f"{self.file}:{node.meta['label']}", self.convert(node.children)
                self.page.footnotes.append(n.Footnote(location, body, key))
                return []
            case "footnote_ref":
                return [self._convert_footnote_reference(node)]
            case "table":
                return [create_scroller(self._convert_element(node))]
        element = self._convert_element(node)
        return (
            apply_attributes(element, node.meta["attributes"])
            if "attributes" in node.meta
            else [element]
        )

    def _convert_span(self, node: SyntaxTreeNode) -> n.Nodes:
        attributes, children = node.meta["attributes"], self.convert(node.children)
        is_conditional = any(name.startswith("content-") for name in attributes.classes)
        if is_conditional or attributes.is_solution or attributes.is_instructor_note:
            return children
        return apply_attributes(create_element(self.locate(node), "span", *children), attributes)

    def _convert_element(self, node: SyntaxTreeNode) -> n.Element:
        location, attributes = self.locate(node), []
        for name, value in node.attrs.items():
            url = self._create_url(node, str(value)) if name in ("href", "src") else None
            attributes.append(create_attribute(location, name, url or str(value)))
        children = () if node.type == "image" else self._convert_siblings(node.children)
        return n.Element(location, node.tag, tuple(attributes), children)

    def _create_url(self, node: SyntaxTreeNode, value: str) -> n.Url:
        """Its location is where the destination is written, which follows the link's text."""
        if label := node.meta.get("label"):
            line_index = self.document.env["references"][label]["line_index"]
        elif node.nester_tokens:
            line_index = (node.nester_tokens.closing.map or [0])[0]
        else:
            line_index = get_line_index(node) + node.content.count("\n")
        kind = "link" if node.type == "link" else "resource"
        if self.page.dialect == "mkdocs" and self._is_relative_to_served_url(value):
            value = value.removeprefix("../")
        return n.Url(self.document.source.locate(line_index), value, kind)  # type: ignore[arg-type]

    def _is_relative_to_served_url(self, value: str) -> bool:
        """MkDocs keeps a URL that names no source file, so `../c` in `a/b.md` leads to `a/c/`."""
        page, path = self.page.directory / self.page.path, unquote(re.split("[?#]", value)[0])
        if not path.startswith("../") or page.stem in ("index", "README"):
            return False
        target = page.parent / path.removeprefix("../")
        has_target = target.exists() or Path(f"{target}.md").is_file()
        return has_target and not (page.parent / path).is_file()

    def convert_html(self, html: str, start: SourceLocation, is_inline: bool = False) -> n.Nodes:
        nodes = tuple(map(self._adapt_tag, split_formulas(read_html(html, start))))
        paragraph_number = self._paragraph_number if is_inline else 0
        self._tags += [(tag, paragraph_number) for tag in nodes if isinstance(tag, n.HtmlTag)]
        return nodes

    def _adapt_tag(self, node: n.Node) -> n.Node:
        if not isinstance(node, n.HtmlTag) or not node.attributes:
            return node
        node = replace(node, attributes=tuple(a for a in node.attributes if a.name != "markdown"))
        return transform_children(node, self._rebase_url) if self.page.dialect == "mkdocs" else node

    def _rebase_url(self, url: n.Node) -> n.Nodes | None:
        """MkDocs serves `a/b.md` as `a/b/`, and does not rewrite the URLs in HTML."""
        path = Path(self.page.path)
        if (
            not isinstance(url, n.Url)
            or not url.value.startswith("../")
            or path.stem in ("index", "README")
        ):
            return None
        has_target = (self.page.directory / path.parent / unquote(url.value)).is_file()
        return None if has_target else (replace(url, value=url.value.removeprefix("../") or "."),)

    def _convert_role(self, node: SyntaxTreeNode) -> Iterable[n.Node]:
        """`family*` in the registry stands for the roles named `family-…` or `family:…`."""
        name, location, roles = node.meta["name"].lower(), self.locate(node), self.page.roles
        try:
            if not (role := roles.get(name) or roles.get(re.split("[-:]", name)[0] + "*")):
                # Without a misspelt {answer}, a question's marks would be wrong.
                error_type = BuildError if self.page.is_in_prompt else BuildWarning
                raise error_type(
                    f"There is no role {{{name}}}.{format_suggestion(name, roles)}", location
                )
            return [*role(n.SourceCode(node.content.strip(), location), get_line_index(node), self)]
        except BuildWarning as warning:
            return [self._report_warning(warning, location, is_block=False)]

    def _convert_footnote_reference(self, node: SyntaxTreeNode) -> n.Node:
        location = self.locate(node)
        if "label" in node.meta:
            return n.FootnoteReference(location, f"{self.file}:{node.meta['label']}")
        key = f"{self.file}: {node.meta['id']}"  # No label contains a space.
        tokens = self.document.env["footnotes"]["list"][node.meta["id"]]["tokens"]
        text = self.convert(self.document.create_tree(tokens, get_line_index(node)))
        self.page.footnotes.append(n.Footnote(location, (n.Paragraph(location, text),), key))
        return n.FootnoteReference(location, key)

    def _check_inline_source(self, node: SyntaxTreeNode) -> None:
        """Mistyped markup that would otherwise publish what it was meant to withhold."""
        for warning, line_count in find_unread_markup(node):
            location = self.document.source.locate(get_line_index(node) + line_count)
            self.page.diagnostics.add_warning(warning, location)
        if match := _MALFORMED_FENCE.search(node.content):
            message = "This fence cannot be read. Start the line with three ASCII colons: :::{name}"
        elif node.level <= 1 and (match := MISPLACED_MARKER.search(node.content)):
            message = "This belongs in front matter: at the top of the file, between two --- lines."
        else:
            return
        line_index = get_line_index(node) + node.content.count("\n", 0, match.start())
        raise BuildError(message, self.document.source.locate(line_index))


def _create_instructor_note(
    location: SourceLocation, body: Iterable[n.Node], is_inline: bool
) -> n.Element:
    """The class `notes` keeps it off the slides."""
    if is_inline:
        return create_element(location, "span", *body, class_="instructor notes")
    text = n.Text(location, translate("Instructor note"))
    title = create_element(location, "p", text, class_="title")
    return create_element(location, "div", title, *body, class_="admonition instructor notes")


def _pop_heading_attributes(heading: SyntaxTreeNode) -> Attributes:
    words = [word.token for word in heading.children[0].children if word.type != "html_inline"]
    last = next((word for word in reversed(words) if not word or word.content.strip()), None)
    if not last or last.type != "text" or not (match := _HEADING_ATTRIBUTES.search(last.content)):
        return Attributes()
    last.content = last.content[: match.start()]
    return parse_attributes(match[0])


def _find_section_end(
    heading: SyntaxTreeNode, siblings: Sequence[SyntaxTreeNode], start: int
) -> int:
    for index in range(start, len(siblings)):
        if siblings[index].type == "heading" and siblings[index].tag <= heading.tag:
            return index - (siblings[index - 1].type == "myst_target" and index > start)
    return len(siblings)


def _replace_checkbox(item: SyntaxTreeNode) -> None:
    first = next((node.token for node in item.walk() if node.token and not node.children), None)
    if first and first.type == "text" and (checkbox := _CHECKBOX.match(first.content)):
        first.content = f"{'☐' if checkbox[1] == ' ' else '☑'} {first.content[checkbox.end() :]}"


def _collect_tabs(
    directive: Directive, siblings: Sequence[SyntaxTreeNode], start: int
) -> tuple[Directive, int]:
    """Consecutive tabs are one set. Also returns the index after its last."""
    end = start
    while end < len(siblings) and get_directive_name(siblings[end]) == directive.name:
        if siblings[end].meta["fence"].options.keys() & {"new-set", "new-group"}:
            break
        end += 1
    empty = directive._replace(argument="", options=frozendict(), attributes=Attributes())
    return empty._replace(name="tab-set", body=siblings[start - 1 : end]), end


def _extend_to_end_gate(
    directive: Directive, siblings: Sequence[SyntaxTreeNode], start: int
) -> tuple[Directive, int]:
    """`{NAME-start}` takes the blocks up to `{NAME-end}`. Also returns the index after that."""
    name, depth = directive.name.removesuffix("-start"), 1
    for index in range(start, len(siblings)):
        sibling_name = get_directive_name(siblings[index])
        depth += (sibling_name == directive.name) - (sibling_name == f"{name}-end")
        if not depth:
            body = [*directive.body, *siblings[start:index]]
            return directive._replace(name=name, body=body), index + 1
    raise create_unclosed_error(name, directive.location)
