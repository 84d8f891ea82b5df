"""Runs a TypeScript file in tests/unit/js, with JSON on stdin and stdout."""

import json
import subprocess
from pathlib import Path

import deno

from lecturepages.support.toolchain import get_node_modules


def run_script(name, input_data=None):
    config = get_node_modules().parent / "deno.json"
    options = ["--node-modules-dir=manual", "--config", config, "--location=http://localhost/"]
    command = [deno.find_deno_bin(), "run", *options, Path(__file__).parents[1] / "unit/js" / name]
    process = subprocess.run(
        command, input=json.dumps(input_data), capture_output=True, encoding="utf-8"
    )
    assert not process.returncode, process.stderr
    return json.loads(process.stdout)
