"""Makes Vega-Lite read a column name literally: it parses `petal.width` as a nested property."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lecturepages.model.demos import VegaJson

_PATH_SYNTAX = re.compile(r"""[.\[\]'"\\]""")
_FIELD_KEYS = frozenset(
    {"field", "fields", "groupby", "on", "key", "lookup", "extent", "fold", "flatten", "stack"}
    | {"density", "impute", "loess", "pivot", "quantile", "regression"}
)
"""The keys of encodings and transforms whose values name columns."""
_DATA_KEYS = frozenset({"datasets", "values"})


def unescape_field(field: object) -> str:
    """The column that `field` names, if the author has escaped it as Altair documents."""
    return re.sub(r"\\(.)", r"\1", str(field))


def escape_fields(lite: VegaJson, tables: Mapping[str, Iterable[str]]) -> VegaJson:
    """A copy of `lite` in which each reference to a known column is escaped."""
    inline_rows = (rows[0] for rows in lite.get("datasets", {}).values() if rows)
    columns = {
        *(column for table in tables.values() for column in table),
        *(column for row in inline_rows if isinstance(row, dict) for column in row),
        *_iter_derived_columns(lite),
    }
    escaped = {name: _PATH_SYNTAX.sub(r"\\\g<0>", name) for name in columns}
    result: VegaJson = _replace_fields(lite, {k: v for k, v in escaped.items() if k != v})
    return result


def _iter_derived_columns(node: object) -> Iterator[str]:
    """The names in the `as` of transforms."""
    if isinstance(node, list):
        for child in node:
            yield from _iter_derived_columns(child)
    elif isinstance(node, dict):
        names = node.get("as", [])
        yield from [names] if isinstance(names, str) else names
        yield from _iter_derived_columns([v for k, v in node.items() if k not in _DATA_KEYS])


def _replace_fields(node: Any, escaped: Mapping[str, str], is_field: bool = False) -> Any:
    if isinstance(node, str):
        return escaped.get(node, node) if is_field else node
    if isinstance(node, list):
        return [_replace_fields(child, escaped, is_field) for child in node]
    if not isinstance(node, dict):
        return node
    result = {
        key: value
        if key in _DATA_KEYS
        else _replace_fields(
            value, escaped, key in _FIELD_KEYS or (key == "value" and "pivot" in node)
        )
        for key, value in node.items()
    }
    if "type" in node and result.get("field") != node.get("field"):
        # The default title would show the backslashes.
        operation = node.get("aggregate")
        prefix = f"{operation.capitalize()} of " if isinstance(operation, str) else ""
        result.setdefault("title", prefix + node["field"])
    return result
