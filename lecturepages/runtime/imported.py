"""The packages of Pyodide's distribution that a course imports without listing them."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress

lazy from packaging.utils import canonicalize_name

from lecturepages.model.course import Course, LockedPackage
from lecturepages.runtime import distribution
from lecturepages.runtime.packages import (
    download_package,
    list_shipped_pins,
    read_lock,
    run_resolver,
    write_lock,
)
from lecturepages.support.diagnostics import BuildError

log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 8
# These ask other hosts, or show their output through scripts. `packages` can still list them.
_NEVER_IMPLICIT = frozenset(
    {"aiohttp", "altair", "bokeh", "httpx", "ipython", "micropip", "openai", "requests", "urllib3"}
)
_unreachable_urls: set[str] = set()
"""The preview builds again at every save, and must not wait for the timeout each time."""


def find_distribution_packages(module_names: Iterable[str]) -> dict[str, str]:
    """The package that provides each of the top-level `module_names`, if there is one."""
    excluded = _NEVER_IMPLICIT | list_shipped_pins().keys()
    return {
        module: package
        for package, entry in distribution.get_pyodide_packages().items()
        if package not in excluded
        for module in set(entry["imports"]).intersection(module_names)
    }


def fetch_imported_packages(course: Course, names: Iterable[str]) -> set[LockedPackage]:
    """Lock and download the packages `names`, with their dependencies.

    One that cannot be fetched is left out with a warning: its users have a fallback.
    """
    failures: dict[str, BuildError] = {}
    packages = set[LockedPackage]()
    for name, pins in _lock_packages(course, sorted(names), failures).items():
        try:
            _download_packages(pins)
            packages.update(pins)
        except BuildError as error:
            failures[name] = error
    if failures:
        log.warning(
            "The browser will not have %s, so demos that need this use precomputed frames, and "
            "cells that need it cannot run. %s",
            ", ".join(sorted(failures)),
            next(iter(failures.values())),
        )
    return packages


def _lock_packages(
    course: Course, names: Sequence[str], failures: dict[str, BuildError]
) -> dict[str, list[LockedPackage]]:
    """Entries are only added to the lock file, so a new import never changes another's version."""
    lock = read_lock(course.directory, course.settings.packages)
    imports = dict(lock.imports) if lock else {}
    entries = distribution.get_pyodide_packages()
    known = {pin.name: pin for pins in [*imports.values(), course.locked_packages] for pin in pins}
    missing = [name for name in names if name not in imports]
    for name in sorted(missing, key=lambda name: not distribution.is_compiled(entries[name])):
        try:
            imports[name] = (
                _list_dependencies(name)
                if distribution.is_compiled(entries[name])
                else list(run_resolver([name], course.locate_setting, known.values()))
            )
        except BuildError as error:
            failures[name] = error
            continue
        imports[name] = [known.setdefault(pin.name, pin) for pin in imports[name]]
    if imports.keys() & missing:
        with suppress(OSError):  # A read-only course is locked again at each build.
            write_lock(
                course.directory, course.settings.packages, lock.pins if lock else (), imports
            )
    return {name: imports[name] for name in names if name in imports}


def _list_dependencies(name: str) -> list[LockedPackage]:
    """The package first. Pyodide's lock file has resolved these already, so pip is not needed."""
    entries, names, shipped = distribution.get_pyodide_packages(), [name], list_shipped_pins()
    for package in names:
        dependencies = map(canonicalize_name, entries[package]["depends"])
        names += [other for other in dependencies if other not in names and other not in shipped]
    selected = {package: entries[package] for package in names}
    return [
        LockedPackage(key, e["version"], e["sha256"], e["file_name"]) for key, e in selected.items()
    ]


def _download_packages(pins: Iterable[LockedPackage]) -> None:
    url = distribution.get_distribution_url()
    # The distribution first, as it is the more likely to fail.
    for pin in sorted(pins, key=lambda pin: not pin.pyodide_file):
        try:
            download_package(pin, 0 if url in _unreachable_urls else _TIMEOUT_SECONDS)
        except distribution.UnreachableError:
            _unreachable_urls.add(url)
            raise
