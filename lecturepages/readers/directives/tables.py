"""Directives that make a table from a list or from CSV."""

import csv
from collections.abc import Sequence

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter, create_scroller
from lecturepages.readers.directives.figures import add_caption
from lecturepages.readers.directives.includes import read_included_code
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildWarning
from pycore.translation import mark_message

_DELIMITERS = {"tab": "\t", "space": " ", "": ","}


def read_list_table(directive: Directive, converter: Converter) -> n.Nodes:
    def get_items(blocks: Sequence[SyntaxTreeNode]) -> list[SyntaxTreeNode]:
        lists = [block for block in blocks if not block.content.startswith("<!--")]
        if [block.type for block in lists] != ["bullet_list"]:
            message = "Write {list-table} as a list of rows, each of which is a list of cells."
            raise BuildWarning(message, converter.locate(lists[0]) if lists else directive.location)
        return lists[0].children

    rows = [
        [converter.convert(cell.children) for cell in get_items(row.children)]
        for row in get_items(directive.body)
    ]
    return _create_table(directive, converter, rows, _get_count(directive, "header-rows"))


def read_csv_table(directive: Directive, converter: Converter) -> n.Nodes:
    text, header, location = (
        directive.raw_body.text,
        directive.get_option("header"),
        directive.location,
    )
    if path := directive.get_option("file"):
        text = read_included_code(path, {}, location, converter.page).text
    delimiter = _DELIMITERS.get(name := directive.get_option("delim"), name[:1])
    try:
        records = [*csv.reader([header], skipinitialspace=True)]
        records += csv.reader(
            text.strip().splitlines(True), delimiter=delimiter, skipinitialspace=True
        )
    except (csv.Error, ValueError) as error:
        raise BuildWarning(f"This is not CSV: {error}.", location) from None
    rows = [
        [converter.convert_text(cell, directive.line_index) for cell in record]
        for record in records
        if record
    ]
    return _create_table(
        directive, converter, rows, bool(header) + _get_count(directive, "header-rows")
    )


def _get_count(directive: Directive, name: str) -> int:
    return int(text) if (text := directive.get_option(name)).isdecimal() else 0


def _create_table(
    directive: Directive, converter: Converter, rows: list[list[n.Nodes]], header_count: int
) -> n.Nodes:
    location, stub_count = directive.location, _get_count(directive, "stub-columns")

    def create_row(index: int) -> n.Element:
        cells = (
            create_element(
                location, "th" if index < header_count or column < stub_count else "td", *cell
            )
            for column, cell in enumerate(rows[index])
        )
        return create_element(location, "tr", *cells)

    elements = list(map(create_row, range(len(rows))))
    sections = {"thead": elements[:header_count], "tbody": elements[header_count:]}
    table = create_element(
        location, "table", *(create_element(location, k, *v) for k, v in sections.items() if v)
    )
    caption = converter.convert_text(directive.argument, directive.line_index)
    return add_caption(directive, mark_message("Table"), caption, (create_scroller(table),))
