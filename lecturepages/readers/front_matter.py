"""A page's YAML front matter. A marker that withholds content is never ignored."""

import re
from pathlib import Path
from textwrap import dedent

import yaml

from lecturepages.model.course import FrontMatter, MacroSource
from lecturepages.support.config import BOOLEANS, parse_config
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.schedule import parse_release

_FENCED_BLOCK = re.compile(
    r"\A(?P<leading>\s*)(?P<fence>-{3,}|\+{3})[^\S\n]*\n(?P<body>.*?\n)"
    r"(?:-{3,}|\+{3}|\.{3})[^\S\n]*(?:\n|\Z)",
    re.S,
)
_PUBLISH_KEYS = "publish(?:[-_ ]?(?:date|at|on))?"
"""With Hugo's publishDate and its like, as an ignored key would publish the page early."""
_KEYS = f"title|description|math|drafts?|published|{_PUBLISH_KEYS}|solutions?"
_ENTRY = re.compile(rf"^(?P<indent>[^\S\n]*)(?P<key>{_KEYS})[^\S\n]*[:：=][^\S\n]*", re.I | re.M)
_COMMON_KEY = re.compile(r"^(layout|author|date|format|jupytext|kernelspec|tags):", re.M)
_DRAFT_VALUES = {"draft": True, "drafts": True, "published": False}
_LANGUAGE_TAG = re.compile(r"[a-z]{2}([-_][A-Za-z0-9]{2,8})*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
MISPLACED_MARKER = re.compile(
    r"^[^\w`\n]{0,4}(draft\s*[:：=]\s*\W?(true|yes)"
    r"|(publish|published|solutions)\s*[:：=]\s*\W?(false|no)"
    r"|publish\s*[:：=].{0,16}\b\d{4}.{0,22}|(?-i:solutions)\s*[:：=].{0,16}\b2\d{3}\b.{0,22})\W?$",
    re.I | re.M,
)
"""A marker in the text of a page, where malformed front matter leaves it."""


def split_front_matter(text: str, file: Path) -> tuple[FrontMatter, str]:
    """The front matter, and `text` with blank lines in its place."""
    if not (block := _FENCED_BLOCK.match(text)):
        return FrontMatter(), text
    body = block["body"]
    is_standard = (
        not block["leading"] and block["fence"] == "---" and body.partition("\n")[0].strip()
    )
    # Otherwise it may be prose between two rules, such as "Title: a sentence".
    has_known_key = _COMMON_KEY.search(body) or any(
        entry["key"].islower() or _is_marker(entry["key"].lower())
        for entry in _ENTRY.finditer(body)
    )
    if not is_standard and not has_known_key:
        return FrontMatter(), text
    start = SourceLocation(file, text.count("\n", 0, block.start("body")) + 1)
    if block["fence"] == "+++":  # Hugo's TOML, of which only the known keys matter.
        body = "\n".join(line * bool(_ENTRY.match(line)) for line in body.split("\n"))
    root = _compose_yaml(body := _normalize_entries(dedent(body), start), start)
    if not isinstance(root, yaml.MappingNode):
        return FrontMatter(), text
    front_matter = _read_entries(root, start)._replace(metadata=parse_config(body, start))
    return front_matter, "\n" * block[0].count("\n") + text[block.end() :]


def _is_marker(key: str) -> bool:
    return key in _DRAFT_VALUES or bool(re.fullmatch(f"{_PUBLISH_KEYS}|solutions?", key))


def _normalize_entries(body: str, start: SourceLocation) -> str:
    """`Draft：true` and `draft:true` become `draft: true`."""

    def normalize_entry(entry: re.Match[str]) -> str:
        if not entry["indent"]:
            return f"{entry['key'].lower()}: "
        line = body[entry.start("key") :].partition("\n")[0].strip()
        if MISPLACED_MARKER.match(line):  # YAML would nest it, or fold it into the value above.
            location = start.shift(body.count("\n", 0, entry.start()))
            raise BuildError(f"Remove the indentation before {line!r}.", location)
        return entry[0]

    return _ENTRY.sub(normalize_entry, body)


def _compose_yaml(body: str, start: SourceLocation) -> yaml.Node | None:
    """Composing leaves scalars as text, so `1.10`, `10:30` and `No` keep their spelling."""
    try:
        root: yaml.Node | None = yaml.compose(body, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        message = f"The front matter cannot be read: {cause}. Try quotes around the value."
        raise BuildError(message, start.shift(mark.line if mark else 0)) from None
    return root


def _read_entries(root: yaml.MappingNode, start: SourceLocation) -> FrontMatter:
    result = FrontMatter()
    for key_node, value_node in root.value:
        key, location = str(key_node.value).lower(), start.shift(key_node.start_mark.line)
        is_text = isinstance(value_node, yaml.ScalarNode) and not value_node.tag.startswith("!")
        value = value_node.value.strip() if is_text else ""
        if key in ("title", "description"):
            if not isinstance(value_node, yaml.ScalarNode):
                raise BuildError(f"{key} must be text. Put quotes around it.", location)
            result = result._replace(**{key: value})  # type: ignore[arg-type]
        elif key in ("language", "lang") and _LANGUAGE_TAG.fullmatch(value):
            result = result._replace(language=value.replace("_", "-"))
        elif key == "math" and isinstance(value_node, yaml.MappingNode):
            macros = (
                MacroSource(str(name.value), str(tex.value), start.shift(name.start_mark.line))
                for name, tex in value_node.value
            )
            result = result._replace(macros=tuple(macros))
        elif _is_marker(key):
            result = _apply_marker(result, key, value, location)
    return result


def _apply_marker(
    front: FrontMatter, key: str, value: str, location: SourceLocation
) -> FrontMatter:
    if key == "published" and _DATE.match(value):  # Jekyll's and Quarto's date of publication.
        return front
    if key not in _DRAFT_VALUES:
        release = parse_release(value, key, location)
        if key.startswith("solution"):
            return front._replace(solutions=(*front.solutions, release))
        if isinstance(release, bool):
            return front._replace(is_draft=front.is_draft or not release)
        return front._replace(publish=(*front.publish, release))
    if (flag := BOOLEANS.get(value.lower())) is None:
        raise BuildError(f"{key} must be true or false, not {value!r}.", location)
    return front._replace(is_draft=front.is_draft or flag == _DRAFT_VALUES[key])
