"""Quarto's books and websites: `_quarto.yml`."""

import re
from collections.abc import Iterator
from pathlib import Path

from lecturepages.readers.contents.macros import find_macros
from lecturepages.readers.contents.structure import Entry, Structure, convert_glob, read_timeout
from lecturepages.support.config import Config, read_config
from lecturepages.support.files import read_text

_INCLUDE_KEYS = ("include-in-header", "include-before-body", "header-includes")
_NEVER_RENDERED = ("README.md", "README.qmd")
_PAGE_TARGET = re.compile(r"[^:#]*(\.(q?md|rmd|ipynb|py|html)|/[^./]*)|[^.:#]+", re.I)


def read_quarto(file: Path) -> Structure:
    directory, config = file.parent, read_config(file)
    site = config.select("book") or config.select("website")
    items = [*site.get_list("chapters"), *_iter_navigation(site)]
    appendices = tuple(map(_read_entry, site.get_list("appendices")))
    caption = config.get_text("language", "section-title-appendices") or "Appendices"
    entries = [*map(_read_entry, items), *[Entry("", caption, appendices)] * bool(appendices)]
    drafts = map(convert_glob, site.get_texts("drafts"))
    output_directories = [*config.get_texts("project", "output-dir"), "_site", "_book", "_freeze"]
    return Structure(
        directory,
        "quarto",
        config,
        settings={
            "title": site.get_text("title") or config.get_text("project", "title"),
            "description": site.get_text("description"),
            "language": config.get_text("lang"),
            "macros": find_included_macros(config, directory),
            "timeout": read_timeout(config.select("execute", "timeout")),
        },
        entries=tuple(entries),
        excluded_pages=(*_iter_exclusions(config), *_NEVER_RENDERED, *drafts),
        excluded_files=tuple(convert_glob(name) for name in output_directories if name.strip("./")),
        publishes_unlisted=not config.select("book"),
        bibliography=tuple(directory / name for name in config.get_texts("bibliography")),
    )


def find_included_macros(config: Config, directory: Path) -> dict[str, str]:
    """The macros in what a project or a page includes in its HTML."""
    macros: dict[str, str] = {}
    for table in (config, config.select("format", "html")):
        for item in (item for key in _INCLUDE_KEYS for item in table.get_list(key)):
            text = item.get_text("text") or item.get_text("file") or item.get_text()
            is_file = re.fullmatch(r"[^\\\n<]{1,200}", text) and (directory / text).is_file()
            macros |= find_macros(read_text(directory / text) if is_file else text)
    return macros


def _iter_exclusions(config: Config) -> Iterator[str]:
    """`project.render` lists what is rendered, and with `!` what is not."""
    patterns = config.get_texts("project", "render")
    if any(not pattern.startswith("!") for pattern in patterns):
        yield "*.*"
    for pattern in sorted(patterns, key=lambda pattern: pattern.startswith("!")):
        name = pattern.removeprefix("!")
        name = convert_glob(name) if "/" in name.rstrip("/") or "*" not in name else name
        if pattern.startswith("!"):
            yield name
        else:
            yield from (f"!{name}", f"!{name.rstrip('/')}/**")


def _iter_navigation(site: Config) -> Iterator[Config]:
    sidebars = site.get_list("sidebar")
    for sidebar in sidebars:
        yield from [sidebar] if len(sidebars) > 1 else sidebar.get_list("contents")
    for side in ("left", "right"):
        yield from site.get_list("navbar", side)


def _read_entry(item: Config) -> Entry:
    target = item.get_text() or item.get_text("href") or item.get_text("file")
    caption = item.get_text("part") or item.get_text("section")
    if re.search(r"\.(q?md|ipynb)$", caption):
        target, caption = caption, ""
    if "auto" in (target, *item.get_items()):
        target = "**" if target or item.get_flag("auto") else item.get_text("auto")
    keys = ("chapters", "contents", "menu")
    children = [_read_entry(child) for key in keys for child in item.get_list(key)]
    is_page = "*" in target or (_PAGE_TARGET.fullmatch(target) and target.strip("-"))
    title = caption or item.get_text("text") or item.get_text("title")
    if is_page and not re.search(r"\*|\.\w+$", target):  # A directory stands for its pages.
        target = f"{target.rstrip('/')}/**"
    return Entry(target if is_page else "", title, tuple(children), item.locate(target))
