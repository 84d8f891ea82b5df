"""Finds the configuration of another tool in or below the directory that `--source` names."""

from collections.abc import Callable
from pathlib import Path

from lecturepages.readers.contents.jupyter_book import read_jupyter_book
from lecturepages.readers.contents.mkdocs import MKDOCS_FILE_NAMES, get_docs_directory, read_mkdocs
from lecturepages.readers.contents.myst import read_myst
from lecturepages.readers.contents.quarto import read_quarto
from lecturepages.readers.contents.sphinx import read_sphinx
from lecturepages.readers.contents.structure import Structure
from lecturepages.readers.file_scan import is_ignored_name
from lecturepages.support.diagnostics import BuildError

_READERS: frozendict[str, Callable[[Path], Structure]] = frozendict(
    {
        "myst.yml": read_myst,
        "_toc.yml": read_jupyter_book,
        "_quarto.yml": read_quarto,
        "_quarto.yaml": read_quarto,
        **dict.fromkeys(MKDOCS_FILE_NAMES, read_mkdocs),
    }
)
_SEARCH_PATTERNS = ("*/", "*/*/")


def find_structure(source: Path) -> tuple[Structure, Path]:
    """Also returns the project's root, which contains the configuration and the content."""
    if structure := _read_structure(source):
        return structure, source
    for file in (source.parent / name for name in MKDOCS_FILE_NAMES):
        if file.is_file() and get_docs_directory(file) == source:
            return read_mkdocs(file), source.parent
    if not (source / "index.md").is_file() and not (source / "demos").is_dir():
        for pattern in _SEARCH_PATTERNS:
            directories = [d for d in sorted(source.glob(pattern)) if _is_searched(d, source)]
            structures = {d: found for d in directories if (found := _read_structure(d))}
            if len(structures) > 1:
                names = ", ".join(d.relative_to(source).as_posix() for d in structures)
                raise BuildError(f"{source} holds several courses: {names}. Set --source to one.")
            if structures:
                return structures.popitem()[1], source
    return Structure(source), source


def _is_searched(directory: Path, source: Path) -> bool:
    names = directory.relative_to(source).parts
    is_hidden = any(is_ignored_name(name) or name.startswith(("_", "draft")) for name in names)
    return not is_hidden and directory.resolve() == directory


def _read_structure(directory: Path) -> Structure | None:
    for name, read in _READERS.items():
        if (directory / name).is_file():
            return read(directory / name)
    return read_sphinx(directory)
