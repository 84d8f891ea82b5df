"""Lints, format-checks and type-checks the browser code. With --fix, it also applies formatting.

Deno resolves packages relative to the source, so the source is copied beside the cached packages.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import deno

from lecturepages.support.toolchain import TEMPLATES, get_node_modules
from tests.support.message_types import OUTPUT_FILE, generate_typescript


def run_deno(*arguments, directory):
    return subprocess.run([deno.find_deno_bin(), *arguments], cwd=directory).returncode


def main():
    if "--fix" in sys.argv:
        OUTPUT_FILE.write_text(generate_typescript(), encoding="utf-8")
    elif OUTPUT_FILE.read_text(encoding="utf-8") != generate_typescript():
        return f"{OUTPUT_FILE} is out of date. Run `make format`."
    formatted_directories = ["js", "tools", "pdf/tools", "css"]
    exit_code = run_deno(
        "fmt",
        "-q",
        *([] if "--fix" in sys.argv else ["--check"]),
        *formatted_directories,
        directory=TEMPLATES,
    )
    exit_code |= run_deno("lint", "-q", "js", "tools", "pdf/tools", directory=TEMPLATES)
    with tempfile.TemporaryDirectory(dir=get_node_modules().parent) as temporary_directory:
        for name in ("js", "tools"):
            shutil.copytree(TEMPLATES / name, Path(temporary_directory, name))
        return exit_code | run_deno(
            "check", "-q", "--node-modules-dir=manual", "js", "tools", directory=temporary_directory
        )


if __name__ == "__main__":
    sys.exit(main())
