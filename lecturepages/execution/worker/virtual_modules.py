"""Makes a course's modules that have no file importable. It runs on CPython only."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path


class _TextLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, text: str) -> None:
        super().__init__(name, path)
        self._text = text

    def get_data(self, path: str) -> bytes:
        return self._text.encode()


class _VirtualFinder:
    def __init__(self, source: Path, texts: Mapping[str, str]) -> None:
        self._source = source
        self.loaders = {
            (name := path.removesuffix(".py").replace("/", ".")): _TextLoader(
                name, str(source / path), text
            )
            for path, text in texts.items()
        }

    def find_spec(self, fullname: str, *_: object) -> ModuleSpec | None:
        if any(name.startswith(f"{fullname}.") for name in self.loaders):  # It has no directory.
            spec = ModuleSpec(fullname, None, is_package=True)
            spec.submodule_search_locations = [str(self._source / fullname)]
            return spec
        if not (loader := self.loaders.get(fullname)):
            return None
        spec = ModuleSpec(fullname, loader, origin=loader.path)
        spec.has_location = True
        return spec


@contextmanager
def provide_virtual_modules(source: Path, texts: Mapping[str, str]) -> Iterator[None]:
    """`texts` holds the code of each module, by its path relative to `source`."""
    sys.meta_path.append(finder := _VirtualFinder(source, texts))
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in finder.loaders:
            sys.modules.pop(name, None)
