import subprocess
from pathlib import Path

import deno


def test_the_demo_session_works_without_a_dom():
    script = Path(__file__).with_name("session_test.ts")
    command = [deno.find_deno_bin(), "test", "--no-config", "--no-check", script]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
