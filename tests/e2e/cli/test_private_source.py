"""The workflows' shell steps, run against repositories on disk."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support.courses import PROJECT, write_files

WORKFLOWS = [PROJECT / root / ".github/workflows/pages.yml" for root in (".", "templates/starter")]


def read_steps(workflow):
    steps = yaml.safe_load(workflow.read_text("utf-8"))["jobs"]["build"]["steps"]
    return {step.get("name"): step for step in steps}


def run_script(script, directory, **variables):
    command = f'lecturepages() {{ "{sys.executable}" "{PROJECT}/build.py" "$@"; }}\n{script}'
    options = {"cwd": directory, "env": os.environ | variables, "capture_output": True}
    return subprocess.run(["bash", "-ec", command], text=True, check=False, **options)


def test_workflows_share_their_steps_and_cover_the_package_lock():
    project, starter = map(read_steps, WORKFLOWS)
    for name in ("Build", "Check out the site's repository", "Push the built site"):
        assert project[name] == starter[name]
    for steps in (project, starter):
        key = steps["Keep the browser's Python between builds"]["with"]["key"]
        assert "'site_src/packages.lock'" in key
    [daily] = yaml.safe_load(WORKFLOWS[1].read_text("utf-8"))[True]["schedule"]  # YAML 1.1's `on`.
    assert daily["cron"].split()[2:] == ["*", "*", "*"]


@pytest.mark.slow
def test_only_a_private_source_builds_and_only_the_site_is_pushed(tmp_path):
    steps, source = read_steps(WORKFLOWS[1]), tmp_path / "source"
    files = {"site_src/a.md": "A", "site_src/b.md": "---\npublish: 2999-01-01\n---\nSECRET"}
    write_files(source, files | {".gitignore": "dist/"})
    for value in ("false", ""):
        result = run_script(steps["Build"]["run"], source, IS_PRIVATE=value)
        assert result.returncode and "b.md:1: This unreleased page" in result.stderr
        assert not (source / "dist").exists()
    assert not run_script(steps["Build"]["run"], source, IS_PRIVATE="true").returncode

    setup = "git init -q . && git init -q --bare ../site.git && git clone -q ../site.git .site"
    assert not run_script(setup, source).returncode
    push = steps["Push the built site"]
    for _ in range(2):
        result = run_script(push["run"], source / push["working-directory"])
        assert not result.returncode, result.stderr
    site = tmp_path / "site.git"
    paths = run_script("git ls-tree --name-only gh-pages", site).stdout.split()
    assert {"a.html", ".nojekyll", "assets"} <= set(paths) and "site_src" not in paths
    assert run_script("git rev-list --count gh-pages", site).stdout == "1\n"
    assert run_script("git grep -c SECRET gh-pages", site).returncode == 1
