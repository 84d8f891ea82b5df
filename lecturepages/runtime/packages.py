"""The further packages that site.toml names: resolved, pinned and fetched for the browser."""

import json
import logging
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

lazy from packaging.requirements import InvalidRequirement, Requirement
lazy from packaging.utils import canonicalize_name

from lecturepages.model.course import KeyPath, LockedPackage
from lecturepages.runtime import distribution
from lecturepages.runtime.library import BROWSER_TARGET, download_wheels, read_requirements
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import write_atomically
from lecturepages.support.toolchain import run_command

log = logging.getLogger(__name__)
LOCK = "packages.lock"

type Locator = Callable[[KeyPath], SourceLocation]


class Lock(NamedTuple):
    pins: tuple[LockedPackage, ...]
    """For the packages in site.toml."""
    imports: dict[str, list[LockedPackage]]
    """For each package that is imported without being listed: itself and its dependencies."""


def resolve_packages(
    requirements: Sequence[str], source: Path, locate: Locator
) -> tuple[LockedPackage, ...]:
    """From the course's lock file, which is written when the list of packages has changed."""
    if not requirements:
        return ()
    if lock := read_lock(source, requirements):
        return lock.pins
    write_lock(source, requirements, pins := run_resolver(requirements, locate), {})
    return pins


def read_lock(source: Path, requirements: Sequence[str]) -> Lock | None:
    """None if there is none for these `requirements` and this Pyodide."""
    if not (file := source / LOCK).exists():
        return None
    try:
        stored = json.loads(file.read_bytes())
        if stored["for"] != _create_lock_key(requirements):
            return None
        imports = {
            name: [LockedPackage(**entry) for entry in entries]
            for name, entries in stored.get("imports", {}).items()
        }
        return Lock(tuple(LockedPackage(**entry) for entry in stored["pins"]), imports)
    except ValueError, KeyError, TypeError, AttributeError:
        message = "This file is corrupt. Delete it to lock again."
        raise BuildError(message, SourceLocation(file)) from None


def write_lock(
    source: Path,
    requirements: Sequence[str],
    pins: Iterable[LockedPackage],
    imports: Mapping[str, Iterable[LockedPackage]],
) -> None:
    stored = {
        "for": _create_lock_key(requirements),
        "pins": [pin._asdict() for pin in pins],
        "imports": {name: [pin._asdict() for pin in imports[name]] for name in sorted(imports)},
    }
    write_atomically(source / LOCK, json.dumps(stored, indent=2).encode() + b"\n")
    log.info("Pinned the packages in %s. Keep that file with the course.", source / LOCK)


def _create_lock_key(requirements: Sequence[str]) -> dict[str, object]:
    return {"asked": sorted(requirements), "pyodide": distribution.get_pyodide_version()}


def download_package(pin: LockedPackage, timeout: float = 60) -> Path:
    if pin.pyodide_file:
        return distribution.download_archive(pin, timeout)
    return download_wheels(f"{pin.name}=={pin.version} --hash=sha256:{pin.sha256}")[0]


def list_shipped_pins() -> dict[str, str]:
    """The `name==version` of each package that every site has, by name."""
    pins = re.findall(r"^(\S+)==(\S+)", read_requirements("shipped.txt"), re.M)
    return {name: f"{name}=={version}" for name, version in pins}


def run_resolver(
    requirements: Sequence[str], locate: Locator, locked: Iterable[LockedPackage] = ()
) -> tuple[LockedPackage, ...]:
    """pip resolves. Stub wheels with only metadata represent the packages that Pyodide compiles."""
    for index, requirement in enumerate(requirements):
        try:
            if Requirement(requirement).url:
                raise InvalidRequirement
        except InvalidRequirement:
            message = f'{requirement!r} is not a package. Write "name" or "name==1.2".'
            raise BuildError(message, locate(("packages", index))) from None
    shipped = list_shipped_pins()
    pinned = [*shipped.values(), *(f"{pin.name}=={pin.version}" for pin in locked)]
    entries = distribution.get_pyodide_packages()
    compiled = {name: entry for name, entry in entries.items() if distribution.is_compiled(entry)}
    log.info("Resolving the packages: %s", ", ".join(requirements))
    with tempfile.TemporaryDirectory() as scratch:
        stubs = {
            _write_stub_wheel(name, entry, Path(scratch)): entry for name, entry in compiled.items()
        }
        (constraints := Path(scratch, "pinned.txt")).write_text("\n".join(pinned), "utf-8")
        pip = [sys.executable, "-m", "pip", "install", "--dry-run", "-q", "--report", "-"]
        links = [scratch, *os.environ.get("PIP_FIND_LINKS", "").split()]
        options = ["--target", scratch, "-c", str(constraints), *(f"-f{link}" for link in links)]
        # pip would hold each package's oldest Python against this one, not the browser's.
        options += ["--ignore-installed", "--ignore-requires-python"]
        try:
            report = run_command([*pip, *BROWSER_TARGET, *options, *requirements], "")
        except BuildError as error:
            raise _explain_failure(str(error), requirements, locate) from None
    pins = []
    for candidate in json.loads(report)["install"]:
        name, version = (
            canonicalize_name(candidate["metadata"]["name"]),
            candidate["metadata"]["version"],
        )
        file = candidate["download_info"]["url"].rpartition("/")[2]
        if entry := stubs.get(file):
            pins.append(LockedPackage(name, version, entry["sha256"], entry["file_name"]))
        elif name not in shipped:
            sha256 = candidate["download_info"]["archive_info"]["hashes"]["sha256"]
            pins.append(LockedPackage(name, version, sha256, ""))
    return tuple(sorted(pin for pin in pins if pin.name not in shipped))


def _write_stub_wheel(name: str, entry: distribution.PyodidePackage, directory: Path) -> str:
    stem = f"{name.replace('-', '_')}-{entry['version']}"
    # The build tag tells it from any real wheel.
    wheel = directory / f"{stem}-0pyodide-py3-none-any.whl"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {entry['version']}"]
    metadata += [f"Requires-Dist: {other}" for other in entry["depends"]]
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{stem}.dist-info/METADATA", "\n".join(metadata))
        archive.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0")
    return wheel.name


def _explain_failure(pip_output: str, requirements: Sequence[str], locate: Locator) -> BuildError:
    missing = re.search(r"satisfies the requirement (\S+)(?: \(from ([\w.-]+)\))?", pip_output)
    if not missing or "Retrying" in pip_output:
        message = f"Could not resolve {', '.join(requirements)} for the browser.{pip_output}"
        return BuildError(message, locate(("packages",)))
    needed_by = f", which {missing[2]} needs," if missing[2] else ""
    return BuildError(
        f"The package {missing[1]}{needed_by} cannot run in the browser: it has no pure-Python "
        "wheel and none for this Pyodide. Check its name and version, or do without it.",
        locate_requirement(missing[2] or missing[1], requirements, locate),
    )


def locate_requirement(name: str, requirements: Sequence[str], locate: Locator) -> SourceLocation:
    """The entry of `packages` for the distribution `name`, or else the setting itself."""
    names = [canonicalize_name(Requirement(requirement).name) for requirement in requirements]
    canonical_name = canonicalize_name(re.split(r"[^\w.-]", name)[0])
    index = (names.index(canonical_name),) if canonical_name in names else ()
    return locate(("packages", *index))
