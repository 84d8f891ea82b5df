"""Read-only access to another tool's YAML or JSON, whose schema is not ours to enforce."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import read_text

BOOLEANS = frozendict.fromkeys(["true", "yes", "y", "on", "1", "是"], True) | dict.fromkeys(
    ["false", "no", "n", "off", "0", "否"], False
)


@dataclass(frozen=True)
class Config:
    """A value in a document. A key that is missing, or has another type, reads as empty."""

    value: object = field(default=None, compare=False)
    start: SourceLocation | None = None
    text: str = ""
    """The document's source, which stands for `value` in comparisons."""

    def __bool__(self) -> bool:
        return bool(self.value)

    def select(self, *keys: str) -> Config:
        value = self.value
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return Config(value, self.start, self.text)

    def get_text(self, *keys: str) -> str:
        value = self.select(*keys).value
        return str(value).strip() if isinstance(value, str | int | float) else ""

    def get_flag(self, *keys: str) -> bool | None:
        return BOOLEANS.get(self.get_text(*keys).lower())

    def get_list(self, *keys: str) -> list[Config]:
        """A single value counts as a list of one."""
        value = self.select(*keys).value
        values = value if isinstance(value, list) else [value] if value else []
        return [Config(item, self.start, self.text) for item in values]

    def get_texts(self, *keys: str) -> list[str]:
        return [text for item in self.get_list(*keys) if (text := item.get_text())]

    def get_items(self, *keys: str) -> dict[str, Config]:
        mapping = self.select(*keys)
        names = mapping.value if isinstance(mapping.value, dict) else ()
        return {name: mapping.select(name) for name in names}

    def locate(self, substring: str) -> SourceLocation | None:
        """The first line of the document that contains `substring`."""
        offset = max(0, self.text.find(substring))
        return self.start and self.start.shift(self.text.count("\n", 0, offset))


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """A template such as `{{ author }}` parses as a mapping whose key is unhashable."""
        return {
            key.value: self.construct_object(value, deep)
            for key, value in node.value
            if isinstance(key, yaml.ScalarNode)
        }


def parse_config(text: str, start: SourceLocation) -> Config:
    """Scalars stay text, and tags such as `!!python/name:` are not evaluated."""
    try:
        return Config(yaml.load(text, _Loader), start, text)
    except (yaml.YAMLError, RecursionError) as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        message = f"This YAML cannot be read: {cause}. Try quotes around the value."
        raise BuildError(message, start.shift(mark.line if mark else 0)) from None


def read_config(file: Path) -> Config:
    """Empty if there is no such file."""
    return parse_config(read_text(file), SourceLocation(file)) if file.is_file() else Config()
