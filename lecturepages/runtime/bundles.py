"""Packs the runtime into compressed bundles, split by when the browser needs them."""

import base64
import gzip
import hashlib
import json
import logging
import os
from collections.abc import Iterable, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import brotli

from lecturepages.model.messages import BundleEntry
from lecturepages.runtime.extras import describe_packages
from lecturepages.runtime.library import PYTHON, STDLIB, get_library, list_packages
from lecturepages.support.assets import Asset, create_asset, format_payload_script
from lecturepages.support.cache import compute_digest, get_cached_bytes
from lecturepages.support.toolchain import get_node_modules

log = logging.getLogger(__name__)
type Files = Mapping[str, bytes]
"""By path in the browser's file system."""
COURSE_BUNDLE = "course"
BASE_BUNDLES = frozenset({"decoder", "interpreter", "stdlib", "numpy", COURSE_BUNDLE, "rest"})
CELLS_BUNDLE = "cells"
PYCORE_BUNDLES = frozendict({"plot": ("plot", "_interact"), CELLS_BUNDLE: ("_cells",)})
"""The packages of pycore that only some pages need, by bundle."""
_SLOW_COMPRESSION_BYTES = 2_000_000


class Bundle(NamedTuple):
    binary: Asset
    script: Asset
    """The same bytes in base64, for pages that cannot fetch."""
    unpacked_size: int
    sha256: str
    modules: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()

    def describe(self) -> BundleEntry:
        entry: BundleEntry = {
            "file": self.binary.name,
            "script": self.script.name,
            "size": len(self.binary.data),
            "unpackedSize": self.unpacked_size,
            "sha256": self.sha256,
        }
        if self.modules:
            entry["modules"] = list(self.modules)
        if self.requires:
            entry["requires"] = list(self.requires)
        return entry


@lru_cache(maxsize=1)  # The preview builds again at every save.
def create_library_bundles(extras: Path, pyodide_script: str) -> frozendict[str, Bundle]:
    """These do not depend on the course's code, so an edit never renames them."""
    core = set(json.loads((get_library() / "core.json").read_bytes()))
    packages = {name: _list_files(p) for name, p in list_packages(get_library(), extras).items()}
    stdlib, numpy = packages.pop(STDLIB), packages.pop("numpy")
    # Its checksums are of source files, which bytecode has replaced.
    numpy = {name: path for name, path in numpy.items() if not name.endswith(".dist-info/RECORD")}
    contents: dict[str, Files] = {
        "interpreter": {
            "pyodide.js": pyodide_script.encode(),
            "pyodide.asm.wasm": (get_node_modules() / "pyodide/pyodide.asm.wasm").read_bytes(),
        },
        "stdlib": _read_files(stdlib, stdlib.keys() & core),
        "numpy": _read_files(numpy, numpy.keys() & core),
        "rest": _read_files(stdlib | numpy, (stdlib | numpy).keys() - core),
        **{name: _read_files(files, files) for name, files in packages.items()},
    }
    with ThreadPoolExecutor() as pool:
        bundles = dict(
            zip(contents, pool.map(_pack_bundle, contents, contents.values()), strict=True)
        )
    for name, (modules, requires) in describe_packages(extras).items():
        bundles[name] = bundles[name]._replace(
            modules=tuple(sorted(modules)), requires=tuple(sorted(requires))
        )
    decoder = (get_node_modules() / "brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm").read_bytes()
    compressed = gzip.compress(decoder, compresslevel=9, mtime=0)
    return frozendict(bundles | {"decoder": _create_bundle("decoder", compressed, len(decoder))})


def create_course_bundle(course_files: Files, library_files: Set[str]) -> Bundle:
    """`course_files` are relative to /course. `library_files` are imported beyond the core."""
    library = get_library()
    paths = {
        name: library / name
        for name in library_files
        if name.partition("/")[0] in (STDLIB, "numpy") and (library / name).is_file()
    }
    files = {f"/course/{path}": data for path, data in course_files.items()}
    return _pack_bundle(COURSE_BUNDLE, files | _read_files(paths, paths))


def split_pycore(files: Files) -> tuple[dict[str, bytes], dict[str, dict[str, bytes]]]:
    """The `files` of pycore that go in the course's bundle, and the others by bundle."""
    optional = {
        name: {path: data for path, data in files.items() if path.split("/")[1] in packages}
        for name, packages in PYCORE_BUNDLES.items()
    }
    moved = {*bundle_files for bundle_files in optional.values()}
    return {path: data for path, data in files.items() if path not in moved}, optional


def create_pycore_bundles(files_by_bundle: Mapping[str, Files]) -> dict[str, Bundle]:
    return {
        name: _pack_bundle(
            name, {f"/course/{path}": data for path, data in files.items()}
        )._replace(modules=tuple(f"pycore.{package}" for package in PYCORE_BUNDLES[name]))
        for name, files in files_by_bundle.items()
    }


def _list_files(directory: Path) -> dict[str, Path]:
    """By path, starting with the name of `directory`."""
    files: dict[str, Path] = {}
    for parent, _, names in directory.walk():
        prefix = parent.relative_to(directory.parent).as_posix()
        files |= {f"{prefix}/{name}": parent / name for name in names}
    return files


def _read_files(files: Mapping[str, Path], names: Iterable[str]) -> dict[str, bytes]:
    installed = {}
    for name in names:
        package, _, path = name.partition("/")
        directory = "/stdlib" if package == STDLIB else f"/lib/python{PYTHON}/site-packages"
        installed[f"{directory}/{path}"] = files[name].read_bytes()
    return installed


def _pack_bundle(name: str, files: Files) -> Bundle:
    """One line of JSON lists each path and size. The files' bytes follow in that order."""
    paths = sorted(files, key=lambda path: (os.path.splitext(path)[1], path))  # noqa: PTH122
    index = json.dumps([[path, len(files[path])] for path in paths])
    data = b"".join([index.encode(), b"\n", *(files[path] for path in paths)])

    def compress() -> bytes:
        if len(data) > _SLOW_COMPRESSION_BYTES:
            log.info("Compressing the %s bundle (first build only)", name)
        return bytes(brotli.compress(data, quality=11, lgwin=24))

    return _create_bundle(
        name, get_cached_bytes("brotli", compute_digest(data), compress), len(data)
    )


def _create_bundle(name: str, compressed: bytes, unpacked_size: int) -> Bundle:
    stem, script = (
        name.replace(".", "_"),
        format_payload_script(base64.b64encode(compressed).decode()),
    )
    return Bundle(
        create_asset(f"{stem}.bin", compressed),
        create_asset(f"{stem}.disk.js", script),
        unpacked_size,
        hashlib.sha256(compressed).hexdigest(),
    )
