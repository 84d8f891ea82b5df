"""Jupyter Book 1: `_toc.yml` and `_config.yml`."""

from collections.abc import Iterator
from pathlib import Path

from lecturepages.readers.contents.macros import read_macro_table
from lecturepages.readers.contents.structure import Entry, Structure, convert_glob, read_timeout
from lecturepages.support.config import Config, read_config

_CHILD_KEYS = ("parts", "subtrees", "chapters", "sections", "entries")


def read_jupyter_book(file: Path) -> Structure:
    directory, config = file.parent, read_config(file.with_name("_config.yml"))
    sphinx = config.select("sphinx", "config")
    macros = read_macro_table(sphinx.select("mathjax_config", "TeX", "Macros"))
    for key in ("mathjax3_config", "mathjax4_config"):
        macros |= read_macro_table(sphinx.select(key, "tex", "macros"))
    return Structure(
        directory,
        "myst",
        config,
        settings={
            "title": config.get_text("title"),
            "description": config.get_text("description"),
            "language": sphinx.get_text("language").replace("_", "-"),
            "macros": macros,
            "execute": config.get_flag("execute", "execute_notebooks"),
            "timeout": read_timeout(config.select("execute", "timeout")),
        },
        entries=tuple(_read_table(read_config(file))),
        excluded_pages=tuple(map(convert_glob, config.get_texts("exclude_patterns"))),
        publishes_unlisted=not config.get_flag("only_build_toc_files"),
        bibliography=tuple(
            directory / name
            for table in (config, sphinx)
            for name in table.get_texts("bibtex_bibfiles")
        ),
    )


def _read_table(table: Config) -> Iterator[Entry]:
    """Before version 0.11 the table was a list. The root's chapters are not nested under it."""
    for index, item in enumerate(table.get_list()):
        entry = _read_entry(item)
        yield from (entry._replace(children=()), *entry.children) if index == 0 else (entry,)


def _read_entry(item: Config) -> Entry:
    target = item.get_text("root") or item.get_text("file") or item.get_text("glob")
    title = item.get_text("title") or item.get_text("caption") or item.get_text("part")
    children = tuple(_read_entry(child) for key in _CHILD_KEYS for child in item.get_list(key))
    return Entry(target, title, children, item.locate(f" {target}"))
