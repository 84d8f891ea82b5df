"""Sphinx: `{toctree}` directives, and the literal assignments in `conf.py`, which is never run."""

import ast
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lecturepages.readers.contents.macros import read_macro_table
from lecturepages.readers.contents.structure import Entry, Structure, convert_glob
from lecturepages.readers.markdown.directive import create_directive, get_directive_name
from lecturepages.readers.markdown.parser import MarkdownDocument
from lecturepages.support.config import Config
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, SourceLocation
from lecturepages.support.files import read_text

_RST_TOCTREE = re.compile(r"^\.\. toctree::.*\n((?:[ \t]+.*\n|\n)*)", re.M)
_TITLED_TARGET = re.compile(r"(.*?)\s*<([^<>]+)>")
type _Toctree = tuple[str, str, SourceLocation]
"""Its caption, its lines, and the location of the first."""


def read_sphinx(directory: Path) -> Structure | None:
    """None unless the root document in `directory` has a toctree."""
    config = _read_assignments(directory / "conf.py")
    root = config.get_text("root_doc") or config.get_text("master_doc") or "index"
    if not (entries := tuple(_read_toctrees(directory, root, {root}))):
        return None
    modes = ("nb_execution_mode", "jupyter_execute_notebooks", "nbsphinx_execute")
    return Structure(
        directory,
        "myst",
        config,
        settings={
            "title": config.get_text("project"),
            "language": config.get_text("language").replace("_", "-"),
            "macros": read_macro_table(config.select("mathjax3_config", "tex", "macros")),
            "execute": not any(config.get_text(mode) in ("off", "never") for mode in modes),
        },
        entries=(Entry(root * (directory / f"{root}.md").is_file()), *entries),
        excluded_pages=tuple(map(convert_glob, config.get_texts("exclude_patterns"))),
        bibliography=tuple(directory / name for name in config.get_texts("bibtex_bibfiles")),
    )


def _read_assignments(file: Path) -> Config:
    if not file.is_file():
        return Config()
    text, values = read_text(file), {}
    with suppress(SyntaxError):
        for statement in ast.parse(text).body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    with suppress(ValueError, TypeError):
                        values[name] = ast.literal_eval(value)
    return Config(values, SourceLocation(file), text)


def _read_toctrees(directory: Path, document: str, visited: set[str]) -> Iterator[Entry]:
    """`document` is a path from `directory`, without its suffix."""
    for caption, body, start in _find_toctrees(directory, document):
        entries = []
        for index, line in enumerate(map(str.strip, body.split("\n"))):
            title, target = m.groups() if (m := _TITLED_TARGET.fullmatch(line)) else ("", line)
            if not target or target == "self" or re.match(r":|<!--|[\w+.-]+://", target):
                continue
            target = posixpath.join(posixpath.dirname(document), target)
            target = posixpath.normpath(target).lstrip("/")
            children: tuple[Entry, ...] = ()
            if (child := re.sub(r"\.(md|rst)$", "", target)) not in visited:
                visited.add(child)
                children = tuple(_read_toctrees(directory, child, visited))
            entries.append(Entry(target, title, children, start.shift(index)))
        yield Entry("", caption, tuple(entries))


def _find_toctrees(directory: Path, document: str) -> Iterator[_Toctree]:
    markdown, rst = directory / f"{document}.md", directory / f"{document}.rst"
    with suppress(BuildError):  # Parsing the page reports it.
        if markdown.is_file() and "{toctree}" in (text := read_text(markdown)):
            raw_names, start = frozenset({"toctree"}), SourceLocation(markdown)
            parsed = MarkdownDocument(text, start, raw_names, DiagnosticCollector())
            for node in (node for block in parsed.blocks for node in block.walk()):
                if get_directive_name(node) == "toctree":
                    directive = create_directive(node, parsed.source)
                    yield directive.get_option("caption"), *directive.raw_body
        elif rst.is_file():
            for match in _RST_TOCTREE.finditer(text := read_text(rst) + "\n"):
                caption = "".join(re.findall(r":caption: *(.*)", match[1]))
                line = text.count("\n", 0, match.start(1)) + 1
                yield caption, match[1], SourceLocation(rst, line)
