"""A notebook as a file for students, without anything that its page would withhold."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from lecturepages.model.nodes import SourceCode
from lecturepages.model.notebooks import Cell, Notebook
from lecturepages.readers.notebook.markdown import is_removed_text
from lecturepages.readers.notebook.options import resolve_options, split_option_lines
from lecturepages.readers.notebook.outputs import select_outputs
from lecturepages.readers.notebook.withholding import CodeWithholder, remove_solutions
from lecturepages.support.diagnostics import SourceLocation

_COMMENT = re.compile(r"(?P<code>(?P<ticks>`+).*?(?P=ticks))|<!--.*?-->", re.S)
_REQUIRED_FIELDS: dict[str, dict[str, object]] = {
    "stream": {"text": ""},
    "error": {"ename": "", "evalue": "", "traceback": []},
    "display_data": {"data": {}, "metadata": {}},
    "execute_result": {"data": {}, "metadata": {}, "execution_count": None},
}


def create_download(notebook: Notebook, file: Path, defaults: Mapping[str, object]) -> bytes:
    """The state of widgets is dropped too, as it holds copies of outputs."""
    metadata = {name: value for name, value in notebook.metadata.items() if name != "widgets"}
    cells = [
        {"id": f"cell-{index}", **cell}
        for index, cell in enumerate(_release_cells(notebook, file, defaults))
    ]
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1).encode()


def _release_cells(
    notebook: Notebook, file: Path, defaults: Mapping[str, object]
) -> Iterator[dict[str, object]]:
    withholder = CodeWithholder()
    for cell in notebook.cells:
        fields: dict[str, object] = {"cell_type": cell.cell_type, "metadata": cell.metadata}
        if cell.cell_type == "code":
            if code_fields := _release_code(cell, file, defaults, withholder):
                yield fields | code_fields
        elif not is_removed_text(cell):
            text = remove_solutions(cell.source, cell.metadata, is_code=False)
            text = _COMMENT.sub(r"\g<code>", text)
            names = (name for name in cell.attachments if name.partition(" ")[0] in text)
            attachments = {name: cell.attachments[name] for name in names}
            yield fields | {"source": text} | ({"attachments": attachments} if attachments else {})


def _release_code(
    cell: Cell, file: Path, defaults: Mapping[str, object], withholder: CodeWithholder
) -> dict[str, object] | None:
    line_options, _ = split_option_lines(SourceCode(cell.source, SourceLocation(file, cell.line)))
    options = resolve_options(metadata := cell.metadata | line_options, defaults)
    is_input_removed = options.input_visibility == "removed"
    code, is_private = withholder.release_code(cell.source, metadata, is_input_removed)
    if options.is_removed:
        return None
    outputs = () if is_private or options.output_visibility == "removed" else cell.outputs
    output_options = options.outputs._replace(withheld_lines=withholder.withheld_lines)
    return {
        "source": "" if is_input_removed else code,
        "execution_count": None,
        "outputs": [
            _REQUIRED_FIELDS.get(output.output_type, {}) | msgspec.to_builtins(output)
            for output in select_outputs(outputs, output_options)
        ],
    }
