"""MkDocs: `mkdocs.yml`, or `zensical.toml`, which has the same keys under `[project]`."""

import re
import tomllib
from pathlib import Path

from lecturepages.readers.contents.macros import find_macros
from lecturepages.readers.contents.structure import Entry, Structure
from lecturepages.support.config import Config, read_config
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import read_text

MKDOCS_FILE_NAMES = ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")


def get_docs_directory(file: Path) -> Path:
    return (file.parent / (_read_project(file).get_text("docs_dir") or "docs")).resolve()


def read_mkdocs(file: Path) -> Structure:
    config, directory = _read_project(file), get_docs_directory(file)
    if not directory.is_dir():
        raise BuildError(f"docs_dir does not exist: {directory}", config.locate("docs_dir"))
    plugins = {**item.get_items() for item in config.get_list("plugins")}
    plugins |= dict.fromkeys(config.get_texts("plugins"), Config())
    entries = [*map(_read_entry, config.get_list("nav") or config.get_list("pages"))]
    if entries and "blog" in plugins:
        blog = plugins["blog"].get_text("blog_dir") or "blog"
        entries = [_add_posts(entry, blog) for entry in entries]
    scripts = [
        directory / (item.get_text() or item.get_text("path"))
        for item in config.get_list("extra_javascript")
    ]
    return Structure(
        directory,
        "mkdocs",
        config,
        settings={
            "title": config.get_text("site_name"),
            "description": config.get_text("site_description"),
            "language": config.get_text("theme", "language"),
            "macros": {**find_macros(read_text(js)) for js in scripts if _is_math_config(js)},
            "execute": bool(plugins.get("mkdocs-jupyter", Config()).get_flag("execute")),
        },
        entries=tuple(entries),
        excluded_files=(
            *config.get_text("exclude_docs").splitlines(),
            *config.get_text("draft_docs").splitlines(),
            *plugins.get("exclude", Config()).get_texts("glob"),
        ),
    )


def _read_project(file: Path) -> Config:
    if file.suffix != ".toml":
        return read_config(file)
    text, start = read_text(file), SourceLocation(file)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        message = f"This TOML cannot be read: {error.msg}."
        raise BuildError(message, start.shift(error.lineno - 1)) from None
    return Config(document.get("project"), start, text)


def _is_math_config(script: Path) -> bool:
    """A longer script is a library."""
    return script.is_file() and script.stat().st_size < 50_000


def _read_entry(item: Config) -> Entry:
    title, value = next(iter(item.get_items().items()), ("", item))
    if not (target := value.get_text()):
        return Entry("", title, tuple(map(_read_entry, value.get_list())))
    is_url = re.match(r"[\w+.-]+:|/", target)
    return Entry("" if is_url else target, title, (), item.locate(target))


def _add_posts(entry: Entry, blog_directory: str) -> Entry:
    if entry.target == f"{blog_directory}/index.md":
        return entry._replace(children=(Entry(f"{blog_directory}/posts/**"),))
    return entry._replace(children=tuple(_add_posts(e, blog_directory) for e in entry.children))
