"""Text from a project's configuration, and the other shortcodes of Quarto and MkDocs."""

import re
from collections.abc import Iterable, Iterator

lazy from pymdownx import keymap_db, twemoji_db

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter, PageContext
from lecturepages.readers.directives.includes import convert_included_text
from lecturepages.support.config import Config, read_config
from lecturepages.support.diagnostics import BuildWarning

_DECORATIVE_SHORTCODES = {"pagebreak", "fa", "bi", "iconify", "ai", "lipsum", "placeholder"}


def _get_metadata(page: PageContext) -> Config:
    return page.source.front_matter.metadata if page.source else Config()


def _convert_value(text: str, source: n.SourceCode, page: PageContext) -> n.Nodes:
    nodes = convert_included_text(text, source.location, source.text, source.location, page)
    return nodes[0].children if len(nodes) == 1 and isinstance(nodes[0], n.Paragraph) else nodes


def read_substitution(source: n.SourceCode, line_index: int, converter: Converter) -> n.Nodes:
    """`{{ name }}`. An undefined name stays as it is written."""
    page, keys = converter.page, source.text.strip("{} ").split(".")
    metadata, config = _get_metadata(page), page.course.project.config
    scopes: tuple[Config, ...] = (
        metadata.select("myst", "substitutions"),
        metadata.select("substitutions"),
        config.select("parse", "myst_substitutions"),
        config.select("sphinx", "config", "myst_substitutions"),
    )
    if page.dialect == "mkdocs":  # `extra` is only read into pages by the macros plugin.
        plugins = config.get_list("plugins")
        has_macros = any("macros" in (p.get_text(), *p.get_items()) for p in plugins)
        scopes = (metadata, config.select("extra")) if has_macros else ()
    if text := next(filter(None, (scope.get_text(*keys) for scope in scopes)), ""):
        return _convert_value(text, source, page)
    return (n.Text(source.location, source.text),)


def read_shortcode(source: n.SourceCode, line_index: int, converter: Converter) -> Iterable[n.Node]:
    """Quarto's `{{< name argument >}}`."""
    page, (name, _, argument) = converter.page, source.text.partition(" ")
    keys = argument.strip().split(".")
    if name in _DECORATIVE_SHORTCODES:
        return ()
    if name == "kbd":
        shortcut = re.search(r"\b(?:win|linux)=(\S+)", argument)
        text = shortcut[1] if shortcut else argument.strip()
        return [create_element(source.location, "kbd", n.Text(source.location, text))]
    if name == "var":
        text = read_config(page.course.directory / "_variables.yml").get_text(*keys)
    elif name == "meta":
        text = _get_metadata(page).get_text(*keys) or page.course.project.config.get_text(*keys)
    else:
        raise BuildWarning(f"The shortcode {name!r} is not read.", source.location)
    if not text:
        raise BuildWarning(f"There is no {name} {argument.strip()!r}.", source.location)
    return _convert_value(text, source, page)


def read_keys(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    """`ctrl+alt+del`."""
    for index, key in enumerate(re.findall(r'"[^"]+"|[^+]+', source.text)):
        name = keymap_db.aliases.get(key.lower(), key.lower())
        text = keymap_db.keymap.get(name, key.strip('"'))
        yield n.Text(source.location, "+" * bool(index))
        yield create_element(source.location, "kbd", n.Text(source.location, text))


def read_emoji(source: n.SourceCode, line_index: int, converter: Converter) -> Iterator[n.Node]:
    """An icon of the project's own theme is dropped, like those of Material's sets."""
    root, config = converter.page.course.project
    icons = root / config.get_text("theme", "custom_dir") / ".icons"
    icon_paths = (file.relative_to(icons).with_suffix("") for file in icons.rglob("*.svg"))
    if any("-".join(path.parts) == source.text for path in icon_paths):
        return
    shortcode = f":{source.text}:"
    entry = twemoji_db.emoji.get(twemoji_db.aliases.get(shortcode, shortcode), {})
    code_points = entry.get("unicode_alt") or entry.get("unicode")
    text = (
        "".join(chr(int(point, 16)) for point in code_points.split("-"))
        if code_points
        else shortcode
    )
    yield n.Text(source.location, text)
