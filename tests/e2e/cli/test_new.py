import shutil
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest
import yaml

from lecturepages.cli import main
from tests.support.courses import PROJECT, read_directory
from tests.support.demo_driver import DemoDriver

WORKFLOW_PATH = ".github/workflows/pages.yml"


def run_command(*command, cwd=None):
    process = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True)
    return process.stdout.strip()


def read_workflow_steps(directory):
    jobs = yaml.safe_load((directory / WORKFLOW_PATH).read_text(encoding="utf-8"))["jobs"]
    return [step for job in jobs.values() for step in job["steps"]]


@pytest.mark.parametrize("name", ["README.md", "site_src/demos/wave.py", ".github"])
def test_new_writes_nothing_if_target_file_exists(course, capsys, name):
    directory = course({name: "mine"})
    assert main(["new", str(directory)]) == 1
    assert f"{directory / name} exists" in capsys.readouterr().err
    assert read_directory(directory) == {name: b"mine"}


def test_new_generates_unique_course_id(tmp_path):
    ids = set()
    for name in ("a/course", "b/course"):
        assert main(["new", str(tmp_path / name)]) == 0
        ids.add(tomllib.loads((tmp_path / name / "site_src/site.toml").read_text("utf-8"))["id"])
    assert len(ids) == 2


def test_starter_and_project_workflows_use_same_actions(tmp_path):
    assert main(["new", str(tmp_path)]) == 0
    assert [step.get("uses") for step in read_workflow_steps(tmp_path) if "uses" in step] == [
        step.get("uses") for step in read_workflow_steps(PROJECT) if "uses" in step
    ]


@pytest.mark.slow
@pytest.mark.parametrize("install_source", ["wheel", "git on disk", "git on a server"])
def test_clean_install_creates_course_that_its_workflow_builds(
    tmp_path, install_source, serve, page
):
    project_copy, course, bin_directory = (
        tmp_path / "copy",
        tmp_path / "my-course",
        tmp_path / "venv" / "bin",
    )
    for name in run_command(
        "git", "ls-files", "-co", "--exclude-standard", cwd=PROJECT
    ).splitlines():
        (project_copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, project_copy / name)
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    pip = bin_directory / "python", "-m", "pip", "--quiet"
    expected_requirement = "./tool/lecturepages-"
    if install_source == "wheel":
        run_command(*pip, "wheel", "--no-deps", "-w", tmp_path / "wheels", project_copy)
        run_command(*pip, "install", "--no-compile", *(tmp_path / "wheels").iterdir())
        shutil.rmtree(tmp_path / "wheels")
    else:
        commit_command = "-c user.name=Test -c user.email=test@example.org commit -qm Copy"
        for command in ("init -q", "add -A", commit_command, "update-server-info"):
            run_command("git", *command.split(), cwd=project_copy)
        url = (
            project_copy.as_uri()
            if install_source == "git on disk"
            else serve(project_copy / ".git", "/tool/").url
        )
        run_command(*pip, "install", "--no-compile", f"git+{url}")
        if install_source == "git on a server":
            expected_requirement = (
                f"git+{url}@{run_command('git', 'rev-parse', 'HEAD', cwd=project_copy)}"
            )

    help_text = run_command(bin_directory / "python", "build.py", "--help", cwd=project_copy)
    assert "write the course as one file" in help_text
    run_command(bin_directory / "lecturepages", "new", "my-course", cwd=tmp_path)
    run_command(bin_directory / "lecturepages", cwd=course)
    assert (course / ".gitignore").exists()
    page.goto((course / "dist" / "lecture-1" / "01-waves.html").as_uri())
    assert (
        DemoDriver(page, "wave").wait_until_live().set_controls(frequency=5).get_readout("period")
        == "0.20"
    )
    assert "How many seconds" in page.locator("main").inner_text()

    for wheel in course.glob("tool/*.whl"):
        with ZipFile(wheel) as archive:
            [licence] = [name for name in archive.namelist() if name.endswith("/LICENSE")]
            assert archive.read(licence) == (PROJECT / "LICENSE").read_bytes()

    built_files = read_directory(course / "dist")
    shutil.rmtree(course / "dist")
    run_command(*pip, "uninstall", "--yes", "lecturepages")
    commands = [
        step["run"] for step in read_workflow_steps(course) if "run" in step and "if" not in step
    ]
    assert commands[0].startswith(f"python -m pip install {expected_requirement}")
    run_command("bash", "-ec", "\n".join([f'. "{bin_directory}/activate"', *commands]), cwd=course)
    assert read_directory(course / "dist") == built_files
