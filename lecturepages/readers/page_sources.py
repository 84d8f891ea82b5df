"""Decides which files of a course are pages, in which order, and reads them."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

lazy from pathspec import GitIgnoreSpec

from lecturepages.model.course import (
    PAGE_SUFFIXES,
    Dialect,
    Navigation,
    PageSource,
    Section,
    Settings,
    get_output_path,
)
from lecturepages.readers.contents.outline import Position, create_outline
from lecturepages.readers.contents.repository import arrange_notebooks
from lecturepages.readers.contents.structure import Structure
from lecturepages.readers.file_scan import STATIC_DIRECTORY, CourseFiles, is_draft_directory
from lecturepages.readers.front_matter import split_front_matter
from lecturepages.readers.notebook.files import is_percent_script, load_notebook
from lecturepages.readers.notebook.markdown import compose_markdown
from lecturepages.readers.settings import TomlSource
from lecturepages.support.diagnostics import DiagnosticCollector, format_suggestion
from lecturepages.support.files import normalize_name, read_text
from lecturepages.support.schedule import Release, Schedule

UNSUPPORTED_PAGE_SUFFIXES = (".rmd", ".rst", ".markdown", ".md.txt")
_PAIRED_SUFFIXES = (*PAGE_SUFFIXES, ".Rmd", ".rmd", ".html", ".pdf", ".py")


class PageSources(NamedTuple):
    pages: tuple[PageSource, ...]
    on_demand_paths: frozenset[str]
    files: CourseFiles
    """With the excluded files, draft notebooks and unreleased pages among the private ones."""
    releases: frozendict[Path, tuple[Release, ...]]


def find_page_sources(
    structure: Structure,
    files: CourseFiles,
    settings: Settings,
    toml: TomlSource,
    schedule: Schedule,
    diagnostics: DiagnosticCollector,
) -> PageSources:
    """A page that site.toml names is published whatever another tool's configuration says."""
    sections: dict[str, Position] = {}
    releases: dict[str, tuple[Release, ...]] = {}
    for path, pattern, section in _match_sections(files, settings, toml, diagnostics):
        is_named = path == pattern or _is_in_underscore_directory(pattern)
        sections.setdefault(path, Position(section.title, is_named=is_named))
    for section in settings.section:  # Its date also applies to the files that are not pages.
        for path in {*_match_paths(entry, files.public) for entry in section.pages}:
            releases[path] = (*releases.get(path, ()), section.publish)
    outline = create_outline(structure.entries, files.public | files.private, diagnostics)
    if sections:  # The other pages follow, in the order of the other tool but without its nesting.
        outline = {path: Position(is_named=p.is_named) for path, p in outline.items()}
        outline = sections | {path: p for path, p in outline.items() if path not in sections}
    named = {path for path, position in sections.items() if position.is_named}
    excluded_pages = _match_patterns(structure.excluded_pages, files.public) - named
    private = _match_patterns(structure.excluded_files, files.public) - named

    unlisted = Position(navigation=Navigation(is_listed=not structure.entries))
    pages: dict[str, PageSource] = {}
    for path in _select_candidates(files.public, outline):
        position = outline.get(path, unlisted)
        is_omitted = path not in outline and not structure.publishes_unlisted
        if path not in excluded_pages and path not in private and not is_omitted:
            with diagnostics.catch_errors():
                page = read_page_source(
                    files.public[path],
                    structure.directory,
                    structure.dialect,
                    structure.bibliography,
                )
                pages[path] = page._replace(
                    section=position.section, navigation=position.navigation
                )
    # Markdown is never published as a file, and another page may include an excluded one.
    private |= {path for path in excluded_pages if path.lower().endswith(".ipynb")}
    private |= {
        paired
        for path, page in pages.items()
        if not schedule.is_due(not page.front_matter.is_draft)
        for paired in _find_paired_paths(path, files.public)
        if page.notebook or paired != path
    }
    releases = _add_page_releases(releases, pages, files.public)
    private |= {path for path, values in releases.items() if not schedule.is_due(*values)}
    ordered = list(pages.values())
    if not outline and not structure.dialect and any(page.notebook for page in ordered):
        ordered = arrange_notebooks(ordered)
    return PageSources(
        tuple(ordered),
        frozenset(
            page.path
            for path, page in pages.items()
            if _is_in_underscore_directory(path) and not outline.get(path, unlisted).is_named
        ),
        CourseFiles(
            frozendict({path: file for path, file in files.public.items() if path not in private}),
            files.private | {path: files.public[path] for path in sorted(private)},
        ),
        frozendict({files.public[path]: values for path, values in releases.items()}),
    )


def _add_page_releases(
    section_releases: Mapping[str, tuple[Release, ...]],
    pages: Mapping[str, PageSource],
    files: Mapping[str, Path],
) -> dict[str, tuple[Release, ...]]:
    """A page's dates also apply to its paired files, such as `a.ipynb` beside `a.md`."""
    releases = dict(section_releases)
    for path, page in pages.items():
        values = (*releases.get(path, ()), *page.front_matter.publish)
        for paired in _find_paired_paths(path, files):
            releases[paired] = (*releases.get(paired, ()), *values)
    return releases


def _find_paired_paths(path: str, files: Mapping[str, Path]) -> set[str]:
    """`path`, and the same page in other formats. A plain module of the same name is not one."""
    candidates = (str(PurePosixPath(path).with_suffix(suffix)) for suffix in _PAIRED_SUFFIXES)
    return {path} | {
        paired
        for paired in candidates
        if paired in files and (not paired.endswith(".py") or is_percent_script(files[paired]))
    }


def _is_in_underscore_directory(path: str) -> bool:
    """`_drafts` does not count, as only an instructor's build reads it."""
    return any(
        name.startswith("_") and not is_draft_directory(name) for name in path.split("/")[:-1]
    )


def _match_patterns(patterns: tuple[str, ...], files: Mapping[str, Path]) -> set[str]:
    return set(map(str, GitIgnoreSpec.from_lines(patterns).match_files(files) if patterns else ()))


def _select_candidates(files: Mapping[str, Path], outline: Mapping[str, Position]) -> list[str]:
    """The files that can be pages, in reading order.

    Of `a.md` and `a.ipynb`, the one that the contents name is the page, or else the Markdown.
    """

    def get_rank(path: str) -> tuple[bool, int]:
        is_named = path in outline and outline[path].is_named
        return not is_named, (*PAGE_SUFFIXES, ".py").index(files[path].suffix.lower())

    paths = [
        path
        for path in dict.fromkeys([*outline, *files])
        if (file := files.get(path))
        and (file.suffix.lower() in PAGE_SUFFIXES or path in outline)
        and not file.name.startswith("_")
        and (file.suffix.lower() == ".md" or not path.startswith(f"{STATIC_DIRECTORY}/"))
        and file.parent.resolve() == file.parent  # Or it is a page under its real directory.
    ]
    ranks: dict[str, tuple[bool, int]] = {}
    for path in sorted(paths, key=get_rank):
        ranks.setdefault(get_output_path(path), get_rank(path))
    return [path for path in paths if get_rank(path) == ranks[get_output_path(path)]]


def read_page_source(
    file: Path, directory: Path, dialect: Dialect = "", bibliography: tuple[Path, ...] = ()
) -> PageSource:
    """`dialect` and `bibliography` are the project's."""
    notebook, suffix = None, file.suffix.lower()
    if suffix in (".ipynb", ".py"):
        front_matter, text = compose_markdown(notebook := load_notebook(file), file)
        dialect = dialect or "jupyter"
    else:
        front_matter, text = split_front_matter(read_text(file), file)
        dialect = "quarto" if suffix == ".qmd" else dialect
    names = front_matter.metadata.get_texts("bibliography")
    bibliography += tuple(file.parent / name for name in names)
    return PageSource(
        file,
        get_output_path(file.relative_to(directory).as_posix()),
        text,
        front_matter,
        dialect=dialect,
        bibliography=tuple(filter(Path.is_file, bibliography)),
        notebook=notebook,
    )


def _normalize_pattern(entry: str) -> str:
    return normalize_name(PurePosixPath(entry.replace("\\", "/")).as_posix())


def _match_paths(entry: str, files: Mapping[str, Path]) -> list[str]:
    pattern = _normalize_pattern(entry)
    return [path for path in files if path == pattern or fnmatchcase(path, pattern)]


def _match_sections(
    files: CourseFiles, settings: Settings, toml: TomlSource, diagnostics: DiagnosticCollector
) -> Iterator[tuple[str, str, Section]]:
    """The path of each page that a section lists, with the pattern and the section."""
    for section_index, section in enumerate(settings.section):
        for index, entry in enumerate(section.pages):
            pattern = _normalize_pattern(entry)
            matches = _match_paths(entry, files.public | files.private)
            suffixes = (*PAGE_SUFFIXES, ".py") if pattern.endswith(".py") else PAGE_SUFFIXES
            pages = [path for path in matches if path.lower().endswith(suffixes)]
            yield from ((path, pattern, section) for path in pages)
            key_path = ("section", section_index, "pages", index)
            rule = f"a page is a {', '.join(PAGE_SUFFIXES)} or .py file"
            if not pages:
                known = (path for path in files.public if path.lower().endswith(PAGE_SUFFIXES))
                message = f"No page matches {entry!r}.{format_suggestion(pattern, known)}"
                if matches:
                    message = f"{matches[0]} cannot be a page: {rule}. Convert it."
                diagnostics.add_error(message, toml.locate(key_path))
                continue
            for path in matches:
                if path.lower().endswith(UNSUPPORTED_PAGE_SUFFIXES):
                    diagnostics.add_warning(f"{path} is left out: {rule}.", toml.locate(key_path))
                elif path == pattern and (path in files.private or re.search("(^|/)_[^/]*$", path)):
                    message = f"{path} is left out: its name or directory marks it as private."
                    diagnostics.add_warning(message, toml.locate(key_path))
