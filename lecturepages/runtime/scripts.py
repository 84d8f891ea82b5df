"""The browser's code, bundled into classic scripts, since `file://` blocks modules."""

import json
import logging
from typing import NamedTuple

from lecturepages.support.cache import compute_digest, digest_files, get_cached_bytes
from lecturepages.support.toolchain import TEMPLATES, digest_tool, get_node_modules, run_tool

log = logging.getLogger(__name__)


class _BundlerOutput(NamedTuple):
    scripts: dict[str, str]
    packages: list[str]


def _bundle_scripts() -> _BundlerOutput:
    def run_bundler() -> bytes:
        log.info("Bundling the scripts")
        request = {"sourceDirectory": str(TEMPLATES / "js"), "nodeModules": str(get_node_modules())}
        return json.dumps(run_tool("bundle", request)).encode()

    key = compute_digest(digest_tool("bundle"), digest_files((TEMPLATES / "js").rglob("*.ts")))
    return _BundlerOutput(**json.loads(get_cached_bytes("scripts", key, run_bundler)))


def get_scripts() -> dict[str, str]:
    """The code of each entry point in `templates/js/entries`, by name."""
    return _bundle_scripts().scripts


def get_bundled_packages() -> list[str]:
    """The npm packages that have code in those scripts."""
    return _bundle_scripts().packages
