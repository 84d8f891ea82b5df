"""Tells the author what students can read, and what the build withheld."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from lecturepages.execution.dependencies import mask_numbers
from lecturepages.model.course import PAGE_SUFFIXES
from lecturepages.model.demos import CodeDependencies
from lecturepages.readers.page_sources import UNSUPPORTED_PAGE_SUFFIXES
from lecturepages.site.assembly import Site
from lecturepages.site.resolution import COURSE_STYLESHEET
from lecturepages.support.interaction_lock import INTERACTION_LOCK
from pycore._interact import LAYOUT_SUFFIX

_MAX_LISTED_FILES = 8
_TIME_FORMAT = "%Y-%m-%d %H:%M UTC%:z"
_CATEGORIES = dict.fromkeys(PAGE_SUFFIXES, "drafts") | {".py": "code"}
_CONFIGURATION = ("site.toml", "packages.lock", INTERACTION_LOCK, COURSE_STYLESHEET)


def format_summary(site: Site) -> str:
    course, cell_files = site.course, site.dependencies.cell_files
    cell_modules = frozenset(file for file in cell_files if file.suffix == ".py")
    dependencies = site.dependencies | CodeDependencies(cell_modules, cell_files - cell_modules)
    published = {
        *(page.resolved.tree.file for page in site.pages),
        *(*page.resolved.tree.included_files for page in site.pages),
        *site.copied_files.values(),
        *dependencies.modules | dependencies.data_files,
    }
    withheld: dict[str, list[Path]] = {
        "drafts": [],
        "not yet due": [],
        "code": [],
        "unsupported pages": [],
        "files": [],
    }
    for path, file in (course.files | course.private_files).items():
        if not course.is_released(file):
            withheld["not yet due"].append(file)
        elif file in published or path.lower() in _CONFIGURATION or path.startswith("templates/"):
            continue
        elif path.lower().endswith(UNSUPPORTED_PAGE_SUFFIXES):
            withheld["unsupported pages"].append(file)
        else:
            withheld[_CATEGORIES.get(file.suffix.lower(), "files")].append(file)
    counts = Counter(e.category for page in site.pages for e in page.resolved.tree.exclusions)
    lines = [_format_files(site, category, files) for category, files in withheld.items() if files]
    if counts:
        passages = (f"{count} {name}{'s' * (count > 1)}" for name, count in sorted(counts.items()))
        lines.append(f"  within pages: {', '.join(passages)}")
    readable = _format_readable(site, dependencies)
    withheld_heading = "Withheld:" if lines else "Withheld: nothing"
    if release := course.schedule.get_next_release():
        lines.append(f"Next release: {release:{_TIME_FORMAT}}")
    if course.options.is_instructor:
        lines.append("This is the instructor's copy. Do not publish it.")
    elif course.options.date:
        lines.append(f"Built as of {course.schedule.now:{_TIME_FORMAT}}")
    return "\n".join([*_format_grids(site), readable, withheld_heading, *lines])


def _format_grids(site: Site) -> list[str]:
    lines: dict[str, None] = {}
    for demo in (demo for page in site.pages for demo in page.document.demos):
        if not (grid := demo.grid):
            continue
        parts = [f"{a['name']} ({len(a['values'])})" for a in grid["axes"] if len(a["values"]) > 1]
        if grid["playback"]:
            length = max(end - start for start, end in pairwise(grid["stateOffsets"]))
            parts.append(f"{grid['playback']} ({'the first ' * grid['is_truncated']}{length})")
        fixed = [member["name"] for member in demo.members if member.get("is_fixed")]
        line = (
            f"  {demo.name} needs {', '.join(demo.missing_packages)}: "
            f"{' × '.join(parts) or 'one state'}, {grid['stateOffsets'][-1]} frames, "
            f"{grid['size'] / 1e6:.2f} MB"
        )
        lines[line + (f"; fixed: {', '.join(fixed)}" if fixed else "")] = None
    return ["Precomputed, as the browser lacks their packages:", *lines] if lines else []


def _format_readable(site: Site, dependencies: CodeDependencies) -> str:
    # A precomputed demo's code is in no bundle, but its page lists it.
    listed = {page.resolved.tree.file for page in site.pages if page.kind in ("demo", "code")}
    modules = dependencies.modules | (listed & set(site.course.files.values()))
    modules = frozenset(module for module in modules if not module.stem.endswith(LAYOUT_SUFFIX))
    lines = [_format_files(site, "code", sorted(modules))] * bool(modules)
    # No data file is left unnamed, but a numbered series takes one entry.
    series: dict[str, list[str]] = {}
    for path in map(site.course.get_relative_path, sorted(dependencies.data_files)):
        series.setdefault(mask_numbers(path), []).append(path)
    entries = [
        f"{pattern} ({len(paths)} files)" if len(paths) > _MAX_LISTED_FILES else ", ".join(paths)
        for pattern, paths in series.items()
    ]
    lines += [f"  data: {', '.join(entries)}"] if entries else []
    return "\n".join(["Students can read:", *lines] if lines else ["Students get no code or data."])


def _format_files(site: Site, category: str, files: Iterable[Path]) -> str:
    paths = list(map(site.course.get_relative_path, files))
    listed, remaining = paths[:_MAX_LISTED_FILES], paths[_MAX_LISTED_FILES:]
    directories = Counter(
        path.partition("/")[0] + "/" if "/" in path else "." for path in remaining
    )
    listed += [f"{count} more in {directory}" for directory, count in directories.most_common()]
    return f"  {category}: {', '.join(listed)}"
