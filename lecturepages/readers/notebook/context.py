"""What the cells of one page share while it is parsed."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.model.course import Course, Exclusion, PageSource
from lecturepages.model.notebooks import Cell
from lecturepages.model.tree import create_element, transform
from lecturepages.readers.markdown.directive import get_directive_name
from lecturepages.readers.notebook import media
from lecturepages.readers.notebook.markdown import is_removed_text
from lecturepages.readers.notebook.options import merge_tables, read_tags
from lecturepages.readers.notebook.withholding import CodeWithholder
from lecturepages.support.config import Config, read_config
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from pycore.translation import translate

_OPTION_TABLES = (("execute",), ("format", "html"), ("mystnb",), ("sphinx", "config"), ())
_ATTACHMENT_SCHEME = "attachment:"


class NotebookContext:
    """A page that is not a notebook has one too, as its code may have options."""

    def __init__(self, source: PageSource | None = None, course: Course | None = None) -> None:
        self.withholder = CodeWithholder()
        self._file = source and source.file
        self._cells = source.notebook.cells if source and source.notebook else ()
        self._first_lines = [cell.line for cell in self._cells]
        self.language = _get_kernel_language(source) if source else ""
        """The kernel's, in lower case, or "" if the page is not a notebook."""
        self.defaults = read_default_options(source, course) if source and course else {}
        self.has_stored_outputs = any(cell.outputs for cell in self._cells)
        outputs = (*cell.outputs for cell in self._cells)
        self.glued_outputs = tuple(output for output in outputs if "scrapbook" in output.metadata)
        self._has_inline_code = bool(self.language and source and "`{python} " in source.text)
        self._expects_outputs = bool(course and course.settings.execute)

    def report_unsupported_language(
        self, language: str, location: SourceLocation, diagnostics: DiagnosticCollector
    ) -> None:
        """Once for a page."""
        if self._expects_outputs:
            message = f"The build runs only Python, so {language} is published without outputs."
            diagnostics.add_warning(message, location)
        self._expects_outputs = False

    def find_cell(self, location: SourceLocation) -> Cell | None:
        index = bisect_right(self._first_lines, location.line) - 1
        return self._cells[index] if index >= 0 and location.file == self._file else None

    def list_exclusions(self) -> list[Exclusion]:
        return [
            Exclusion("removed cell", SourceLocation(self._file, cell.line))
            for cell in self._cells
            if self._file and cell.cell_type != "code" and is_removed_text(cell)
        ]

    def apply_text_cells(self, nodes: Sequence[n.Node]) -> n.Nodes:
        """Resolves the attachments and inline code of Markdown cells, and folds tagged cells."""
        if any(cell.attachments for cell in self._cells):
            nodes = transform(nodes, self._resolve_attachment)
        if self._has_inline_code:
            nodes = transform(nodes, _read_inline_code)
        result: list[n.Node] = []
        for cell, group in groupby(nodes, lambda node: self.find_cell(node.location)):
            children = list(group)
            is_text = cell and cell.cell_type == "markdown"
            if cell and is_text and read_tags(Config(cell.metadata)) & {"hide-cell", "hide-input"}:
                children = [fold_nodes(children[0].location, translate("More"), children)]
            result += children
        return tuple(result)

    def _resolve_attachment(self, node: n.Node) -> Iterable[n.Node] | None:
        if isinstance(node, n.Url) and node.value.startswith(_ATTACHMENT_SCHEME):
            cell, name = self.find_cell(node.location), node.value.removeprefix(_ATTACHMENT_SCHEME)
            attachments = cell.attachments if cell else {}
            for mime_type, value in attachments.get(
                name, attachments.get(unquote(name), {})
            ).items():
                with suppress(ValueError):
                    data = media.decode_media(mime_type, value)
                    return [media.create_media_url(node.location, mime_type, data)]
            return [n.Url(node.location, name, node.kind)]  # Resolution reports it as missing.
        return None


def _read_inline_code(node: n.Node) -> Iterable[n.Node] | None:
    """Quarto's `{python} EXPRESSION` in backticks."""
    match node:
        case n.Element(name="code", children=(n.Text(text=text),)) if text.startswith("{python} "):
            return [n.Eval(node.location, text.removeprefix("{python} ").strip())]
    return None


def fold_nodes(location: SourceLocation, summary: str, nodes: Iterable[n.Node]) -> n.Element:
    title = create_element(location, "summary", n.Text(location, summary))
    return create_element(location, "details", title, *nodes, class_="dropdown")


def remove_text_cells(blocks: Sequence[SyntaxTreeNode]) -> Iterator[SyntaxTreeNode]:
    """In MyST, `+++ {"tags": […]}` starts a cell, which ends at the next `+++` or code cell."""
    is_removed = False
    for block in blocks:
        if block.type == "myst_block_break":
            metadata = Config()
            with suppress(ValueError):
                metadata = Config(json.loads(block.content))
            is_solution = metadata.get_flag("nbgrader", "solution")
            is_removed = bool(is_solution) or "remove-cell" in block.content.replace("_", "-")
        elif get_directive_name(block) == "code-cell":
            is_removed = False
        if not is_removed:
            yield block


def _get_kernel_language(source: PageSource) -> str:
    metadata = Config(source.notebook.metadata) if source.notebook else source.front_matter.metadata
    name = metadata.get_text("kernelspec", "name").lower()
    language = metadata.get_text("kernelspec", "language") or metadata.get_text(
        "language_info", "name"
    )
    if language or name:
        return language.lower() or {"ir": "r"}.get(name, "julia" if "julia" in name else "python")
    is_notebook = source.notebook or source.file.suffix.lower() == ".qmd"
    return "python" if is_notebook or metadata.select("kernelspec") else ""


def read_default_options(source: PageSource, course: Course) -> dict[str, object]:
    """The options of cells that set none. The page's take precedence over the project's."""
    documents = [source.front_matter.metadata]
    documents += [Config(source.notebook.metadata)] if source.notebook else []
    if source.dialect == "quarto":
        directories: Iterable[Path] = source.file.parents
        directories = (d for d in directories if d.is_relative_to(course.directory))
        documents += [read_config(directory / "_metadata.yml") for directory in directories]
    documents.append(course.project.config)
    return merge_tables([table.select(*keys) for table in documents for keys in _OPTION_TABLES])
