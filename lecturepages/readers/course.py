"""Loads a course directory: its settings, its pages in order, and its Python modules."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lecturepages.model.course import Course, Project
from lecturepages.model.options import DEFAULT_OPTIONS, BuildOptions
from lecturepages.readers.contents.discovery import find_structure
from lecturepages.readers.file_scan import STATIC_DIRECTORY, scan_course
from lecturepages.readers.page_sources import find_page_sources
from lecturepages.readers.settings import read_settings, read_settings_source
from lecturepages.runtime.packages import resolve_packages
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, SourceLocation
from lecturepages.support.schedule import create_schedule, load_timezone

_RESERVED_NAMES = ("demos", "questions", "templates", STATIC_DIRECTORY, "style.css")


def resolve_course_directory(source: Path) -> Path:
    if not (directory := source.resolve()).is_dir():
        raise BuildError(f"There is no directory {directory}. Name the course's with --source.")
    return directory


def load_course(source: Path, options: BuildOptions = DEFAULT_OPTIONS) -> Course:
    """Errors that leave the rest of the course readable are returned in its diagnostics."""
    structure, root = find_structure(resolve_course_directory(source))
    directory, diagnostics = structure.directory, DiagnosticCollector()
    toml = read_settings_source(directory)
    toml = toml if toml.text else read_settings_source(root)
    settings = read_settings(toml, diagnostics, structure.settings)
    timezone = load_timezone(settings.timezone, partial(toml.locate, ("timezone",)))
    schedule = create_schedule(options.date, timezone, releases_all=options.is_instructor)
    files = scan_course(directory, diagnostics, includes_drafts=options.is_instructor)
    pages, on_demand_paths, files, releases = find_page_sources(
        structure, files, settings, toml, schedule, diagnostics
    )
    _check_reserved_names(files.public, diagnostics)
    modules = files.public
    if any(page.dialect for page in pages):  # Its demos/ may hold scripts of any kind.
        modules = frozendict({p: file for p, file in modules.items() if _may_be_demo(p, file)})
    demos = _find_modules("demos", modules, diagnostics)
    if not pages and not demos:
        diagnostics.raise_errors()
        message = f"There is no page in {directory}. `lecturepages new DIR` starts a course."
        raise BuildError(message)
    questions = _find_modules("questions", files.public, diagnostics)
    try:
        locked_packages = resolve_packages(settings.packages, directory, toml.locate)
    except BuildError as error:  # Without its packages, every demo would fail as well.
        raise BuildError([*diagnostics.get_diagnostics(), *error.diagnostics]) from None
    return Course(
        directory=directory,
        settings=settings,
        locate_setting=toml.locate,
        files=files.public,
        private_files=files.private,
        pages=pages,
        on_demand_paths=on_demand_paths,
        demos=frozendict(demos),
        questions=frozendict(questions),
        locked_packages=locked_packages,
        diagnostics=diagnostics.get_diagnostics(),
        project=Project(root, structure.config),
        options=options,
        schedule=schedule,
        releases=releases,
    )


def _may_be_demo(path: str, file: Path) -> bool:
    is_module = path.startswith("demos/") and path.endswith(".py")
    return is_module and bool(re.search(rb"pycore|from (demos|\.)", file.read_bytes()))


def _find_modules(
    package: str, files: Mapping[str, Path], diagnostics: DiagnosticCollector
) -> dict[str, Path]:
    """The public modules directly inside `package`, by normalized name."""
    modules = {}
    for path, file in sorted(files.items()):
        directory, _, name = path.partition("/")
        stem, _, suffix = name.rpartition(".")
        if directory != package or "/" in name or name.startswith("_"):
            continue
        if suffix != "py" and re.search(r"\.py(\.txt)?$", name, re.I):
            message = f"Python imports only files that end in .py. Rename {name}."
            diagnostics.add_error(message, SourceLocation(file))
        elif suffix == "py" and package == "demos" and not re.fullmatch(r"[\w-]+", stem):
            message = "Name a demo's file with letters, digits, _ and - only."
            diagnostics.add_error(message, SourceLocation(file))
        elif suffix == "py":
            modules[stem] = file
    return modules


def _check_reserved_names(files: Mapping[str, Path], diagnostics: DiagnosticCollector) -> None:
    for name in {path.partition("/")[0] for path in files}:
        if name.lower() in _RESERVED_NAMES and name not in _RESERVED_NAMES:
            message = f"{name} has no special meaning. For that, rename it to {name.lower()}."
            diagnostics.add_warning(message, None)
