"""A cell of a notebook: `{code-cell}`, and the chunks of Quarto and R Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence

from lecturepages.model import nodes as n
from lecturepages.model.notebooks import Output
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.includes import read_included_code
from lecturepages.readers.markdown.directive import Directive
from lecturepages.readers.notebook.context import fold_nodes
from lecturepages.readers.notebook.options import (
    CellOptions,
    read_directive_options,
    resolve_options,
    split_option_lines,
)
from pycore.translation import mark_message, translate

_KNITR_IMAGE = re.compile(r"""^(?:knitr::)?include_graphics\(\s*["']([^"']+)["']""", re.M)


def read_code_cell(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """On a page that is not a notebook, the code is shown and never run."""
    notebook, location = converter.page.notebook, directive.location
    language = directive.argument if directive.name == "code-cell" else directive.name
    language = language.lower().replace("ipython", "python").rstrip("23")
    language = language or notebook.language or "python"
    code, outputs, is_cell = directive.raw_body, tuple[Output, ...](), bool(notebook.language)
    metadata: Mapping[str, object] = read_directive_options(directive.argument, directive.options)
    if cell := notebook.find_cell(location):
        is_cell = cell.cell_type == "code"  # Otherwise it is an example in a Markdown cell.
        if cell.cell_type != "markdown":
            code, metadata, outputs = (
                n.SourceCode(cell.source, location),
                cell.metadata,
                cell.outputs,
            )
            language = language if is_cell else ""
    if path := directive.get_option("load"):
        code = read_included_code(path, {}, location, converter.page)
    line_options, code = split_option_lines(code)
    options = resolve_options(metadata := {**metadata, **line_options}, notebook.defaults)
    is_input_removed = options.input_visibility == "removed"
    text, is_private = notebook.withholder.release_code(code.text, metadata, is_input_removed)
    if is_input_removed or options.output_visibility == "removed" or text != code.text:
        yield n.Private(location, (), "removed cell")
    code = code._replace(text=text)
    if is_private or options.output_visibility == "removed":
        outputs = ()
    if is_private:
        options = options._replace(run_mode="skip")
    elif notebook.has_stored_outputs and options.run_mode != "skip":
        options = options._replace(run_mode="use_stored")
    output_options = options.outputs._replace(withheld_lines=notebook.withholder.withheld_lines)
    result = n.CellOutputs(code.location, outputs, output_options, options.run_mode)

    nodes: Sequence[n.Node]
    if not text.strip():
        nodes = [result] * bool(outputs)
    elif is_cell and language == "python":
        visibility = options.input_visibility, options.output_visibility
        nodes = [n.CellNode(code.location, (result,), text, *visibility, options.summary)]
    else:
        nodes = list(_create_listing(code, language, result, options))
        if is_cell and options.run_mode not in ("skip", "use_stored"):
            notebook.report_unsupported_language(language, location, converter.page.diagnostics)
    if options.is_removed or not (nodes or options.caption_kind):
        yield from nodes
        return
    nodes = _add_caption(nodes, options, is_cell, directive, converter)
    summary = options.summary or translate("Show the code")
    yield from [fold_nodes(location, summary, nodes)] if options.is_folded else nodes


def _create_listing(
    code: n.SourceCode, language: str, result: n.CellOutputs, options: CellOptions
) -> Iterator[n.Node]:
    location = code.location
    block = n.CodeBlock(location, f"{code.text}\n", language)
    if options.input_visibility == "folded":
        yield fold_nodes(location, options.summary or translate("Show the code"), [block])
    elif options.input_visibility == "visible":
        yield block
    if options.output_visibility != "removed" and not result.outputs and language == "r":
        alt = next(iter(options.outputs.alt_texts), "")
        for path in _KNITR_IMAGE.findall(code.text):  # It needs no R.
            source = n.Url(location, path, "resource")
            yield create_element(location, "img", src=source, alt=alt, class_="output-image")
    if result.outputs and options.output_visibility == "folded":
        yield fold_nodes(location, translate("Show the output"), [result])
    elif result.outputs:
        yield result


def _add_caption(
    nodes: Sequence[n.Node],
    options: CellOptions,
    is_cell: bool,
    directive: Directive,
    converter: Converter,
) -> Sequence[n.Node]:
    """The caption is outside the cell, so that it stays when a reader runs the cell."""
    location, label = directive.location, options.label
    kind = options.caption_kind or (mark_message("Figure") if is_cell else mark_message("Listing"))
    is_numbered = options.caption or options.caption_kind or "name" in directive.options
    caption: list[n.Node] = [n.Counter(location, kind, label)] if label and is_numbered else []
    caption += converter.convert_text(options.caption, directive.line_index)
    if not caption:
        return [n.Anchor(location, label, label), *nodes] if label and is_cell else nodes
    figcaption = create_element(location, "figcaption", *caption)
    children = (*nodes, figcaption) if kind == "Figure" else (figcaption, *nodes)
    return [
        create_element(location, "figure", *children, class_="cell-figure" if is_cell else None)
    ]
