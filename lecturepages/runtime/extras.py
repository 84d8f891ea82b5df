"""The course's further packages, prepared for the browser and for the build's CPython."""

import json
import logging
import re
import sys
import sysconfig
from collections.abc import Sequence, Set
from functools import cache
from pathlib import Path
from typing import NamedTuple
lazy from importlib.metadata import distributions

lazy from packaging.requirements import Requirement
lazy from packaging.utils import canonicalize_name

from lecturepages.model.course import LockedPackage
from lecturepages.runtime import distribution
from lecturepages.runtime.library import (
    STDLIB,
    compile_archives,
    compute_library_key,
    get_library,
    list_packages,
)
from lecturepages.runtime.packages import download_package
from lecturepages.support.cache import compute_digest, get_cached_directory
from lecturepages.support.toolchain import run_command

log = logging.getLogger(__name__)
# Type stubs stay, as lazy_loader reads them when a package such as scikit-image is imported.
_UNUSED = r"/tests/"


@cache
def get_extras(packages: tuple[LockedPackage, ...]) -> Path:
    """A directory for each package, as in `get_library`."""

    def compile_packages(directory: Path) -> None:
        if archives := {f"{p.name}-{p.version}": download_package(p) for p in packages}:
            log.info("Byte-compiling %s", ", ".join(archives))
            # Some packages read their own docstrings at import, so these are kept.
            compile_archives(directory, archives, unused=_UNUSED, optimize=0)

    key = compute_digest(json.dumps(packages), _UNUSED, compute_library_key())
    return get_cached_directory("extras", key, compile_packages)


def install_host_packages(
    requirements: Sequence[str], packages: Sequence[LockedPackage]
) -> tuple[Path, ...]:
    """The `sys.path` entries for the `requirements` that this CPython lacks."""
    installed = {canonicalize_name(d.name) for d in distributions()} if requirements else set()
    missing = [r for r in requirements if canonicalize_name(Requirement(r).name) not in installed]
    if not missing:
        return ()
    # The locked version, unless it has no build for this Python. Pyodide's compiled packages are
    # often too old to have one, and pip would compile them.
    constraints = "\n".join(f"{p.name}<={p.version}" for p in packages if not p.pyodide_file)

    def run_pip(directory: Path) -> None:
        log.info("Installing %s for the build", ", ".join(missing))
        (file := directory / "constraints.txt").write_text(constraints, encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--target"]
        failure = f"Could not install {', '.join(missing)} for this Python."
        run_command([*pip, directory / "site", "-c", file, *missing], failure)

    platform = sys.implementation.cache_tag, sysconfig.get_platform()
    key = compute_digest(*missing, constraints, *platform)
    return (get_cached_directory("host", key, run_pip) / "site",)


def find_main_modules(requirement: str, packages: tuple[LockedPackage, ...]) -> list[str]:
    """The top-level modules that show whether `requirement` can be imported."""
    name = canonicalize_name(Requirement(requirement).name)
    names = {
        path.name.partition(".")[0]
        for package in packages
        if package.name == name
        for path in (get_extras(packages) / f"{name}-{package.version}").iterdir()
        if "-" not in path.stem and not path.name.startswith("_")
    }
    return sorted(names & {name.replace("-", "_")} or names)


class PackageInfo(NamedTuple):
    modules: frozenset[str]
    """Its top-level modules, and the name under which `importlib.metadata` finds it."""
    requires: frozenset[str]
    """The bundles that it depends on, directly or indirectly."""


@cache
def describe_packages(extras: Path) -> frozendict[str, PackageInfo]:
    """Each package beyond NumPy, by the name of its bundle."""
    directories = list_packages(get_library(), extras)
    del directories[STDLIB], directories["numpy"]
    # Only the bundles of the course's packages end in a version.
    bundles = {canonicalize_name(name.rpartition("-")[0] or name): name for name in directories}
    entries = distribution.get_pyodide_packages()
    direct: dict[str, set[str]] = {}
    for package, bundle in bundles.items():
        metadata = distributions(path=[str(directories[bundle])])
        requirements = [r for d in metadata for r in d.requires or () if "extra ==" not in r]
        required = [Requirement(requirement).name for requirement in requirements]
        # Only Pyodide's lock file lists the shared libraries and the patched-in dependencies.
        if package in entries and distribution.is_compiled(entries[package]):
            required += entries[package]["depends"]
        direct[bundle] = {
            bundles[name] for name in bundles.keys() & map(canonicalize_name, required)
        }
    descriptions = {}
    for bundle, directory in directories.items():
        required = list(direct[bundle])
        for other in required:
            required += direct[other] - {*required}
        modules = (re.split(r"[.-]", entry.name)[0] for entry in directory.iterdir())
        descriptions[bundle] = PackageInfo(frozenset(modules), frozenset(required) - {bundle})
    return frozendict(descriptions)


@cache
def list_provided_modules(extras: Path) -> frozenset[str]:
    return frozenset({*package.modules for package in describe_packages(extras).values()})


def find_bundles(imported_names: Set[str], extras: Path) -> list[str]:
    """The bundles beyond NumPy that provide these top-level names, with their dependencies."""
    packages = describe_packages(extras).items()
    return sorted({*(name, *p.requires) for name, p in packages if p.modules & imported_names})
