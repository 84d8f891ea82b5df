"""A notebook as one Markdown text, so that a directive or a footnote may span its cells."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from lecturepages.model.course import FrontMatter
from lecturepages.model.notebooks import Cell, Notebook
from lecturepages.readers.front_matter import split_front_matter
from lecturepages.readers.notebook.options import read_tags
from lecturepages.readers.notebook.withholding import remove_solutions
from lecturepages.support.config import Config

_CODE_PLACEHOLDER = "```{code-cell}\n```"
"""The directive finds its cell by its line."""
_MARKDOWN_FORMATS = ("text/html", "html", "text/markdown", "markdown")
_CONTAINER_TAG = re.compile(
    r"<(/?)(div|center|font|span|details|blockquote|table|small|strong|em|[biu]|h[1-6])"
    r"(?:\s[^<>]*)?(?<!/)>",
    re.I,
)


def compose_markdown(notebook: Notebook, file: Path) -> tuple[FrontMatter, str]:
    """Each cell starts at its `line`. The first cell may hold front matter, as in Quarto."""
    front_matter, lines = FrontMatter(), list[str]()
    for index, cell in enumerate(notebook.cells):
        text = cell.source
        if index == 0 and cell.cell_type != "code":
            front_matter, text = split_front_matter(text, file)
        if cell.cell_type == "code":
            text = _CODE_PLACEHOLDER
        elif is_removed_text(cell) or not text.strip():
            continue
        elif cell.cell_type == "raw" and not _get_raw_format(cell):
            text = _CODE_PLACEHOLDER
        else:
            text = remove_solutions(text, cell.metadata, is_code=False)
            text = _close_blocks(text, may_insert_lines=file.suffix.lower() == ".ipynb")
        lines += [""] * (cell.line - 1 - len(lines)) + text.split("\n")
    title = front_matter.title or Config(notebook.metadata).get_text("title")
    return front_matter._replace(title=title), "\n".join(lines)


def is_removed_text(cell: Cell) -> bool:
    """Whether a Markdown or raw cell is removed, or meant for another format than HTML."""
    is_foreign = cell.cell_type == "raw" and _get_raw_format(cell) not in ("", *_MARKDOWN_FORMATS)
    return is_foreign or bool(read_tags(Config(cell.metadata)) & {"remove-cell", "remove-input"})


def _get_raw_format(cell: Cell) -> str:
    metadata = Config(cell.metadata)
    return (metadata.get_text("raw_mimetype") or metadata.get_text("format")).lower()


def _close_blocks(text: str, may_insert_lines: bool) -> str:
    """Jupyter renders each cell alone, so an open fence or HTML tag ends with its cell."""
    if not may_insert_lines or not re.search(r"```|~~~|<[/A-Za-z]", text):
        return text
    tokens = _get_commonmark().parse(text + "\n")
    html = [t.content for block in tokens for t in block.children or [block] if "html" in t.type]
    open_tags, stray_tags = list[str](), Counter[str]()
    for slash, name in _CONTAINER_TAG.findall(re.sub(r"(?s)<!--.*?-->", "", "".join(html)).lower()):
        if not slash:
            open_tags.insert(0, name)
        elif name in open_tags:
            open_tags.remove(name)
        else:
            stray_tags[name] += 1
    for name in stray_tags.elements():
        text = re.sub(rf"(?is)(.*)</{name}>", r"\1", text, count=1)
    last = tokens[-1] if tokens else None
    if last and last.type == "fence" and last.map:
        is_open = last.map[1] - last.map[0] <= last.content.count("\n") + 1
        text += f"\n{last.markup}" * is_open
    # In an HTML block, an end tag also matches a start tag within a paragraph.
    return text + ("\n\n<!---->" + "".join(f"</{name}>" for name in open_tags)) * bool(open_tags)


@cache
def _get_commonmark() -> MarkdownIt:
    return MarkdownIt("commonmark")
