"""`site.toml`, parsed and validated."""

import copy
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, get_args

import msgspec

from lecturepages.model.course import KeyPath, Section, Settings
from lecturepages.support.diagnostics import (
    BuildError,
    DiagnosticCollector,
    SourceLocation,
    format_suggestion,
)
from lecturepages.support.files import read_text
from lecturepages.support.schedule import parse_release

SETTINGS_FILE = "site.toml"
_SYNTAX_HINT = ' Write name = "text" or name = false, with plain spaces and straight quotes.'
_POSITION_HINT = " Move it above the first line in [brackets]."
_TEX_HINT = " Put TeX in 'single quotes'."


class TomlSource(NamedTuple):
    file: Path
    text: str

    def locate(self, key_path: KeyPath) -> SourceLocation:
        """tomllib reports no positions, so this parses longer prefixes until one has the key."""
        lines, statement_start = self.text.split("\n"), 1
        for line_count in range(1, len(lines) + 1):
            prefix = "\n".join(lines[:line_count])
            # The suffixes close an array, or an array within an inline table, that is still open.
            for suffix in ("", "\n]", "\n]}]"):
                with suppress(tomllib.TOMLDecodeError):
                    value: Any = tomllib.loads(prefix + suffix)
                    with suppress(LookupError, TypeError):
                        for key in key_path:
                            value = value[key]
                        return SourceLocation(self.file, statement_start)
                    statement_start = line_count + 1
                    break
        return SourceLocation(self.file)


def read_settings_source(directory: Path) -> TomlSource:
    """The name's letter case is ignored. Any other variant of it is an error."""
    pattern = re.compile(r"site\.toml(\.(txt|toml|rtf))*|site\.(tml|tolm)", re.I)
    files = sorted(file for file in directory.iterdir() if pattern.fullmatch(file.name))
    exact = [file for file in files if file.name.lower() == SETTINGS_FILE]
    for file in files:
        if file not in exact[-1:]:
            message = f"Settings are read from one file only, named {SETTINGS_FILE}. Rename this."
            raise BuildError(message, SourceLocation(file))
    if not exact:
        return TomlSource(directory / SETTINGS_FILE, "")
    return TomlSource(exact[0], read_text(exact[0]))


def read_settings(
    source: TomlSource, diagnostics: DiagnosticCollector, defaults: Mapping[str, Any]
) -> Settings:
    """An invalid setting is reported and ignored, so that it causes no further errors.

    `defaults` come from another tool's configuration. Empty texts and None are ignored.
    """

    def report_error(message: str, *key_path: str | int) -> None:
        diagnostics.add_error(message, source.locate(key_path))

    def convert_table[T: msgspec.Struct](
        table: Mapping[str, object], schema: type[T], *parents: str | int
    ) -> T:
        """Key by key, since msgspec stops at its first error."""
        types, values = {field.name: field.type for field in msgspec.structs.fields(schema)}, {}
        for key, value in table.items():
            try:
                if key in ("publish", "solutions") and key in types:  # TOML's dates, or text.
                    value = parse_release(str(value), key, None)
                values[key] = msgspec.convert(value, types[key])
            except BuildError as error:
                report_error(error.diagnostics[0].message, *parents, key)
            except KeyError:
                is_misplaced = key in Settings.__struct_fields__
                hint = _POSITION_HINT if is_misplaced else format_suggestion(key, types)
                report_error(f"There is no setting {key!r}.{hint}", *parents, key)
            except msgspec.ValidationError:
                expected = get_args(types[key])[1].description
                report_error(f"{key} must be {expected}.", *parents, key)
        return schema(**values)

    table = _parse_toml(source)
    if isinstance(sections := table.get("section"), list):
        table["section"] = [
            convert_table(entry, Section, "section", index) if isinstance(entry, dict) else entry
            for index, entry in enumerate(sections)
        ]
    if isinstance(macros := table.get("macros"), dict):
        # A setting typed below [macros] is not a macro, but \id and \data are plausible ones.
        for name in macros.keys() & set(Settings.__struct_fields__) - {"id", "data"}:
            report_error(f"There is no setting {name!r}.{_POSITION_HINT}", "macros", name)
            del macros[name]
    defaults = {key: value for key, value in defaults.items() if value not in ("", None)}
    settings = convert_table(defaults | table, Settings)
    for name, tex in settings.macros.items():
        if re.search("[\b\t\f\r\x1b]", tex):  # As in "\beta", "\theta" or "\frac".
            report_error(f"The macro {name} has lost a backslash.{_TEX_HINT}", "macros", name)
    macros = {**defaults.get("macros", {}), **settings.macros}
    return copy.replace(
        settings,
        url=settings.url and settings.url.removesuffix("index.html").rstrip("/") + "/",
        macros=frozendict({"\\" + name.lstrip("\\"): tex for name, tex in macros.items()}),
    )


def _parse_toml(source: TomlSource) -> dict[str, object]:
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        lines = source.text.rstrip().split("\n")
        line = min(error.lineno, len(lines))
        hint = _TEX_HINT if "\\" in lines[line - 1] else _SYNTAX_HINT
        raise BuildError(f"{error}.{hint}", SourceLocation(source.file, line)) from None
