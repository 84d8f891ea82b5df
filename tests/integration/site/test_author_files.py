"""A build or export never deletes or replaces a file that it did not write."""

import json
import zipfile
from xml.etree import ElementTree

import pytest

from lecturepages.cli import main
from lecturepages.site.writer import write_site
from lecturepages.support.diagnostics import BuildError
from tests.support.courses import get_errors, read_directory, write_files


def test_identical_file_of_the_author_is_not_adopted(tmp_path):
    out, source = write_files(tmp_path / "web", {"handout.pdf": "PDF"}), tmp_path / "source"
    for files in ({"handout.pdf": b"PDF"}, {"handout.pdf": b"PDF"}, {"index.html": b""}):
        write_site(files, out, source)
    assert (out / "handout.pdf").read_text() == "PDF"


def test_built_file_that_the_author_has_replaced_is_theirs(tmp_path):
    out, source = tmp_path / "web", tmp_path / "source"
    write_site({"a.pdf": b"1", "b.html": b"1\n"}, out, source)
    (out / "a.pdf").write_text("annotated")
    (out / "b.html").write_bytes(b"1\r\n")  # As git checks it out on Windows.
    with pytest.raises(BuildError, match=r"a\.pdf was not written by a build"):
        write_site({"a.pdf": b"2"}, out, source)
    write_site({"b.html": b"2"}, out, source)
    assert ((out / "a.pdf").read_text(), (out / "b.html").read_text()) == ("annotated", "2")


def test_manifest_without_checksums_still_owns_its_files(tmp_path):
    files = {
        "a.html": "old",
        "b.html": "old",
        ".lecturepages.json": json.dumps(["a.html", "b.html"]),
    }
    write_site({"a.html": b"new"}, out := write_files(tmp_path / "web", files), tmp_path / "source")
    assert read_directory(out).keys() == {"a.html", ".lecturepages.json"}


@pytest.mark.parametrize("out", ["lecture-1", "static", "static/site", "data"])
def test_output_directory_among_the_sources_is_refused(course, out, capsys):
    source = course({"index.md": "", "lecture-1/a.md": "A"})
    before = read_directory(source)
    assert main(["--source", str(source), "--out", str(source / out)]) == 1
    assert "holds the course's sources" in capsys.readouterr().err
    assert read_directory(source) == before


def test_output_directory_inside_the_source_neither_grows_nor_hides_a_page(course, tmp_path):
    source = course({"a.md": "![](a.png)", "a.png": "", "static/b.txt": ""})
    outputs = []
    for _ in range(2):
        assert main(["--source", str(source), "--out", str(source / "web")]) == 0
        outputs.append(read_directory(source / "web"))
    assert outputs[0] == outputs[1]
    course({"web/lecture.md": "Added later"})
    assert main(["--source", str(source), "--out", str(tmp_path / "other")]) == 0
    assert (tmp_path / "other/web/lecture.html").exists()


@pytest.mark.parametrize(
    ("kind", "name"), [("zip", "a.zip"), ("single a", "a.html"), ("questions", "a.xml")]
)
def test_export_replaces_only_an_unmodified_export(course, tmp_path, capsys, kind, name):
    source, out = course({"a.md": ":::{question}\n:answer: 1\nOne?\n:::"}), tmp_path / name
    command = ["export", *kind.split(), "--source", str(source), "--out", str(out)]
    assert (main(command), main(command)) == (0, 0)
    if kind == "zip":
        assert zipfile.ZipFile(out).testzip() is None
    elif kind == "questions":
        assert ElementTree.parse(out).getroot().tag == "quiz"
    for content in (b"Edited" + out.read_bytes(), b"Coursework"):
        out.write_bytes(content)
        assert main(command) == 1
        assert "is not an unmodified export" in capsys.readouterr().err
        assert out.read_bytes() == content


def test_archive_that_would_contain_itself_is_refused(course, capsys):
    source = course({"a.md": ""})
    assert main(["export", "zip", "--source", str(source), "--out", f"{source}/static/a.zip"]) == 1
    assert "inside each later export" in capsys.readouterr().err


def test_every_name_in_site_toml_is_used_or_reported(course, caplog):
    settings = 'data = ["a.csv"]\n[[section]]\npages = [\n "a.md",\n "b.rst",\n "*",\n "_c.md",\n]'
    source = course({"site.toml": settings, "a.md": "", "b.rst": "{}", "_c.md": ""})
    assert get_errors(source) == [
        "site.toml:1: No data file matches 'a.csv'. Start from the course's directory.",
        "site.toml:5: b.rst cannot be a page: a page is a .md, .qmd, .ipynb or .py file. "
        "Convert it.",
    ]
    assert "site.toml:6: Warning: b.rst is left out" in caplog.text
    assert "site.toml:7: Warning: _c.md is left out" in caplog.text
