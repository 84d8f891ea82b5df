import os
import re
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest

from lecturepages.runtime.library import get_library
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from lecturepages.support.cache import get_cached_bytes, get_cached_directory
from lecturepages.support.diagnostics import BuildError
from tests.support.courses import BUILD_COMMAND, LINE_DEMO, read_directory

COURSE = {
    "a.md": "# A\n$x$ [b](b.md)\n```{demo} line\n```",
    "b.md": "B",
    "demos/line.py": LINE_DEMO,
}
OLD = {"index.html": b"assets/1.js gone/a.html", "gone/a.html": b"assets/1.js", "assets/1.js": b"1"}
NEW = {
    "index.html": b"assets/2.js new/b.html",
    "new/b.html": b"assets/2.js plot.png",
    "plot.png": b"picture",
    "assets/2.js": b"2",
}


def build_in_subprocess(source, out, **env):
    env = os.environ | {name: str(value) for name, value in env.items()}
    subprocess.run([*BUILD_COMMAND, "--source", source, "--out", out], env=env, check=True)
    return read_directory(out)


@pytest.fixture
def isolated_cache(tmp_path):
    """A copy of the slow parts of the user's cache."""
    for kind in ("npm", "wheels", "library", "brotli"):
        ignore = shutil.ignore_patterns("partial-*", "tmp*")
        shutil.copytree(get_library().parents[1] / kind, tmp_path / "cache" / kind, ignore=ignore)
    return tmp_path / "cache"


def test_build_is_reproducible_from_any_directory(course, build, tmp_path):
    first = read_directory(build(COURSE | {"index.md": "# Course"}))
    moved = shutil.copytree(course({}), tmp_path / "别的 directory")
    assert build_in_subprocess(moved, tmp_path / "again", PYTHONHASHSEED=1) == first


def test_only_build_output_is_removed_or_replaced(tmp_path):
    out, source = tmp_path / "out", tmp_path / "source"
    write_site(OLD, out, source)
    for name in ("CNAME", "gone/mine.txt", "plot.png"):
        (out / name).write_text("mine")
    before = read_directory(out)
    with pytest.raises(BuildError, match=r"plot\.png was not written by a build"):
        write_site(NEW, out, source)
    assert read_directory(out) == before
    (out / "plot.png").unlink()
    write_site(NEW, out, source)
    assert read_directory(out).keys() == {*NEW, "CNAME", "gone/mine.txt", ".lecturepages.json"}


@pytest.mark.parametrize("out", [".", "..", "inner/.."])
def test_output_directory_that_contains_the_sources_is_rejected(course, out):
    source = course({"a.md": "A"})
    with pytest.raises(BuildError, match="holds the course's sources"):
        write_site(NEW, source / out, source)
    assert read_directory(source.parent) == {"course/a.md": b"A"}


def test_hidden_files_drafts_and_unused_files_are_not_published(course):
    private = [".notes.md", ".git/a.md", "_part.md", "drafts/a.md", "marks.csv", "answers.py"]
    source = course(
        dict.fromkeys([*private, "static/.env", "data/.key"], "SECRET")
        | {"a.md": "Public <!-- SECRET -->", "b.md": "---\ndraft: true\n---\nSECRET"}
    )
    files = build_site(source).files
    assert b"Public" in files["a.html"]
    assert [name for name, data in files.items() if b"SECRET" in data] == []
    write_site(files, source / "dist", source)
    assert build_site(source).files == files


def write_until_killed(files, out, step):
    """Exits without cleanup, halfway through file system operation number `step`."""
    steps = count()

    def inject_crash(method):
        def patched_method(path, *args, **options):
            if next(steps) == step:
                if method.__name__ == "write_bytes":
                    method(path, args[0][: len(args[0]) // 2])
                os._exit(9)
            return method(path, *args, **options)

        return patched_method

    if not (child := os.fork()):
        try:
            for name in ("write_bytes", "replace", "unlink", "rmdir", "mkdir"):
                setattr(Path, name, inject_crash(getattr(Path, name)))
            write_site(files, out, out.parent / "source")
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("later", [OLD, NEW], ids=["then undone", "then repeated"])
def test_build_killed_at_any_step_leaves_a_consistent_site(tmp_path, later):
    write_site(later, tmp_path / "clean", tmp_path / "source")
    for step in count():
        write_site(OLD, out := tmp_path / str(step), tmp_path / "source")
        exit_code = write_until_killed(NEW, out, step)
        reached, remaining = ["index.html"], read_directory(out)
        for name in reached:
            assert remaining[name] in (OLD.get(name), NEW.get(name)), step
            reached += remaining[name].decode().split() if name.endswith(".html") else []
        write_site(later, out, tmp_path / "source")
        assert read_directory(out) == read_directory(tmp_path / "clean"), step
        if exit_code != 9:
            break
    assert (exit_code, step > 20) == (0, True)


CORRUPTIONS = {
    "changed": lambda directory: (directory / "result").write_bytes(b"evil"),
    "cut short": lambda directory: (directory / "result").write_bytes(b"go"),
    "lost": lambda directory: (directory / "result").unlink(),
    "emptied": lambda directory: [file.unlink() for file in directory.iterdir()],
    "zeroed": lambda directory: [file.write_bytes(b"\0" * 9) for file in directory.iterdir()],
    "a file": lambda directory: [shutil.rmtree(directory), directory.touch()],
}


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupt_cache_entry_is_recomputed_once(tmp_path, monkeypatch, corruption):
    monkeypatch.setenv("LECTUREPAGES_CACHE", str(tmp_path))
    results = []

    def read_entry():
        return get_cached_bytes("kind", "key", lambda: results.append(1) or b"good")

    read_entry()
    CORRUPTIONS[corruption](tmp_path / "kind" / "key")
    assert (read_entry(), read_entry(), len(results)) == (b"good", b"good", 2)


def test_interrupted_computation_leaves_no_cache_entry(tmp_path, monkeypatch):
    def raise_interrupt(directory):
        (directory / "result").write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setenv("LECTUREPAGES_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        get_cached_directory("kind", "key", raise_interrupt)
    assert read_directory(tmp_path) == {}


@pytest.mark.slow
def test_builds_killed_at_each_stage_and_a_corrupt_cache_give_the_same_bytes(
    course, build, isolated_cache, tmp_path
):
    expected = read_directory(build(COURSE))
    source, out = course({}), tmp_path / "out"
    env = os.environ | {"LECTUREPAGES_CACHE": str(isolated_cache)}
    for stage in ("Running", "Bundling"):
        command = [*BUILD_COMMAND, "--source", source, "--out", out]
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as killed:
            assert any(re.match(stage, line) for line in killed.stderr)
            killed.kill()
        assert read_directory(out) == expected
    assert (
        build_in_subprocess(source, tmp_path / "after", LECTUREPAGES_CACHE=isolated_cache)
        == expected
    )
    corrupted = ["*/*/result", "*/*/outcome.json", "*/*/core.json", "*/*/*.whl", "npm/**/katex.mjs"]
    for file in (file for pattern in corrupted for file in isolated_cache.glob(pattern)):
        file.write_bytes(file.read_bytes()[:-7])
    assert (
        build_in_subprocess(source, tmp_path / "healed", LECTUREPAGES_CACHE=isolated_cache)
        == expected
    )
