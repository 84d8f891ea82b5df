"""Deno and the pinned npm packages, which run JavaScript at build time."""

import json
import logging
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import deno

from lecturepages.support.cache import digest_files, get_cached_directory
from lecturepages.support.diagnostics import BuildError

log = logging.getLogger(__name__)
GENERATOR = Path(__file__).parents[1]
TEMPLATES = (GENERATOR if (GENERATOR / "templates").is_dir() else GENERATOR.parent) / "templates"
"""Inside the package once it is installed, and beside it in a checkout."""
TOOL_ENVIRONMENT = frozendict(DENO_NO_UPDATE_CHECK="1", NO_COLOR="1")
_LOCK_FILES = ("deno.json", "deno.lock")


def run_command(command: Sequence[str | Path], failure: str, stdin: str = "", **env: str) -> str:
    """Return the standard output of `command`. `failure` starts the error message if it fails."""
    process = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, **TOOL_ENVIRONMENT, **env},
    )
    if process.returncode:
        raise BuildError(f"{failure}\n{process.stderr.strip()[-2000:]}")
    return process.stdout


@cache
def get_node_modules(project_directory: Path = TEMPLATES) -> Path:
    """The npm packages named by deno.json and deno.lock in `project_directory`."""
    lock_files = [project_directory / name for name in _LOCK_FILES]

    def install_packages(directory: Path) -> None:
        log.info("Downloading the npm packages (first build only)")
        for file in lock_files:
            shutil.copy(file, directory)
        # Hoisted directories survive the cache's rename, unlike Windows junctions.
        options = ["--frozen", "--node-modules-dir=manual", "--node-modules-linker=hoisted"]
        # Deno would hard-link to its own cache, and so restore a corrupt file.
        with tempfile.TemporaryDirectory(dir=directory) as downloads:
            run_command(
                [deno.find_deno_bin(), "install", *options, "--config", directory / "deno.json"],
                "Could not download the npm packages. The first build needs the network.",
                DENO_DIR=downloads,
            )

    return get_cached_directory("npm", digest_files(lock_files), install_packages) / "node_modules"


def get_tool_command(name: str, project_directory: Path = TEMPLATES) -> list[str | Path]:
    """The command that runs `tools/NAME.ts` in `project_directory`."""
    config = get_node_modules(project_directory).parent / "deno.json"
    options = ["--allow-all", "--cached-only", "--node-modules-dir=manual", "--config"]
    script = project_directory / "tools" / f"{name}.ts"
    return [deno.find_deno_bin(), "run", *options, config, script]


def run_tool(name: str, request: object, project_directory: Path = TEMPLATES) -> Any:
    """Run a tool with JSON on its standard input and output."""
    command = get_tool_command(name, project_directory)
    output = run_command(command, f"The {name} step failed.", json.dumps(request))
    return json.loads(output)


def digest_tool(name: str, project_directory: Path = TEMPLATES) -> str:
    """Changes whenever the tool or a pinned package does."""
    return digest_files(project_directory / path for path in (*_LOCK_FILES, f"tools/{name}.ts"))
