"""MyST and Jupyter Book 2: `myst.yml`."""

from pathlib import Path

from lecturepages.readers.contents.jupyter_book import read_jupyter_book
from lecturepages.readers.contents.macros import read_macro_table
from lecturepages.readers.contents.structure import Entry, Structure, convert_glob
from lecturepages.support.config import Config, read_config


def read_myst(file: Path) -> Structure:
    directory, config = file.parent, read_config(file)
    extended = (directory / name for name in config.get_texts("extends"))
    projects = [table.select("project") for table in (config, *map(read_config, extended))]

    def select_key(key: str) -> Config:
        return next(filter(None, (project.select(key) for project in projects)), Config())

    entries = tuple(map(_read_entry, select_key("toc").get_list()))
    if not entries and (directory / "_toc.yml").is_file():
        entries = read_jupyter_book(directory / "_toc.yml").entries
    bibliography = [directory / name for name in select_key("bibliography").get_texts()]
    return Structure(
        directory,
        "myst",
        config,
        settings={
            "title": select_key("title").get_text() or config.get_text("site", "title"),
            "description": select_key("description").get_text(),
            "macros": {**read_macro_table(project.select("math")) for project in projects[::-1]},
        },
        entries=entries,
        excluded_pages=tuple(map(convert_glob, select_key("exclude").get_texts())),
        publishes_unlisted=not entries,
        bibliography=tuple(bibliography or sorted(directory.glob("*.bib"))),
    )


def _read_entry(item: Config) -> Entry:
    target = item.get_text("file") or item.get_text("pattern")
    children = tuple(map(_read_entry, item.get_list("children")))
    is_hidden = bool(item.get_flag("hidden"))
    return Entry(target, item.get_text("title"), children, item.locate(f" {target}"), is_hidden)
