"""Pyodide's distribution: the packages that Pyodide's project builds for the browser."""

import hashlib
import json
import logging
import os
from functools import cache
from pathlib import Path
from typing import TypedDict
lazy import http.client
lazy import urllib.error
lazy import urllib.request

from lecturepages.model.course import LockedPackage
from lecturepages.support.cache import get_cached_directory
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.toolchain import get_node_modules

log = logging.getLogger(__name__)
_DISTRIBUTION_URL = "https://cdn.jsdelivr.net/pyodide/v{}/full/"


class PyodidePackage(TypedDict):
    """An entry of Pyodide's lock file."""

    version: str
    file_name: str
    sha256: str
    depends: list[str]
    imports: list[str]


class UnreachableError(BuildError):
    """The host of the distribution did not answer."""


@cache
def get_pyodide_packages() -> dict[str, PyodidePackage]:
    lock = json.loads((get_node_modules() / "pyodide/pyodide-lock.json").read_bytes())
    return dict(lock["packages"])


def get_pyodide_version() -> str:
    return str(json.loads((get_node_modules() / "pyodide/package.json").read_bytes())["version"])


def get_distribution_url() -> str:
    url = os.environ.get("PYODIDE_MIRROR") or _DISTRIBUTION_URL.format(get_pyodide_version())
    return url.rstrip("/")


def is_compiled(entry: PyodidePackage) -> bool:
    return not entry["file_name"].endswith(("-any.whl", "-tests.zip"))


def download_archive(pin: LockedPackage, timeout: float = 60) -> Path:
    """`timeout` is in seconds without any data. With 0, only the cache is used."""

    def write_archive(directory: Path) -> None:
        url = f"{get_distribution_url()}/{pin.pyodide_file}"
        try:
            if not timeout:
                raise TimeoutError("its host did not answer earlier")
            with urllib.request.urlopen(url, timeout=timeout) as response:
                log.info("Downloading %s", url)
                data = response.read()
        except (OSError, http.client.HTTPException) as error:
            is_missing = isinstance(error, urllib.error.HTTPError) or url.startswith("file:")
            raise (BuildError if is_missing else UnreachableError)(
                f"Could not download {pin.name} from {url}: {error}. "
                "PYODIDE_MIRROR can name another copy of Pyodide's distribution."
            ) from None
        if hashlib.sha256(data).hexdigest() != pin.sha256:
            raise BuildError(f"{url} is not the {pin.name} that Pyodide's lock file names.")
        (directory / "archive").write_bytes(data)

    key = hashlib.sha256(pin.sha256.encode()).hexdigest()
    return get_cached_directory("pyodide", key, write_archive) / "archive"
