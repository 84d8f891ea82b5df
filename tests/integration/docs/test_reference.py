"""The manual's names and signatures match the code."""

import doctest
import inspect
import re
from importlib import import_module

import pytest

import pycore
from lecturepages import charts
from lecturepages.model.course import Settings
from lecturepages.readers.directives.registry import DIRECTIVES, ROLES
from lecturepages.theme import TONES
from pycore import demo, plot, practice
from tests.integration.docs.manual import (
    DOCS_DIRECTORY,
    extract_signatures,
    read_page,
)
from tests.support.demo_driver import DEMOS

PLOT = charts.Plot("", charts.Axis(""), charts.Axis(""))
# `Table` is a type alias, `State` is subclassed, and authors never construct an `Upload`.
CALLABLES = {
    **{name: getattr(demo, name) for name in set(demo.__all__) - {"State", "Table", "Upload"}},
    **{name: getattr(plot, name) for name in plot.__all__},
    **{name: getattr(practice, name) for name in practice.__all__},
    **{name: getattr(charts, name) for name in ("Axis", "Plot", "table")},
    **{
        f"plot.{name}": method
        for name, method in inspect.getmembers(PLOT, inspect.ismethod)
        if not name.startswith("_") and name != "of"
    },
    "read_table": pycore.read_table,
}
SIGNATURES = [
    signature
    for page_name in ("charts.md", "controls.md", "demos.md", "own-data.md", "questions.md")
    for signature in extract_signatures(page_name)
] + [*extract_signatures(name) for name in ("animations.md", "frames.md", "plot.md", "steps.md")]


def describe_parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [(parameter.name, parameter.kind, parameter.default) for parameter in parameters]


@pytest.mark.parametrize(("name", "parameters"), SIGNATURES, ids=[name for name, _ in SIGNATURES])
def test_signature_matches_code(name, parameters):
    documented_function = eval(f"lambda {parameters}: None")
    assert describe_parameters(documented_function) == describe_parameters(CALLABLES[name])


def test_every_callable_has_one_signature():
    assert sorted(name for name, _ in SIGNATURES) == sorted(CALLABLES)


@pytest.mark.parametrize(
    ("page_names", "names"),
    [
        ("syntax.md other-syntax.md", {*DIRECTIVES, *ROLES} - {*TONES}),
        ("site-toml.md", {*inspect.signature(Settings).parameters, *TONES}),
    ],
)
def test_every_name_is_listed(page_names, names):
    text = "".join(map(read_page, page_names.split()))
    assert {name for name in names if f"`{name}`" not in text} == set()


def test_every_question_option_is_listed():
    options = re.findall(r"^\| `:(\w+):", read_page("questions.md"), re.M)
    assert set(options) == set(DIRECTIVES["question"].options)


def test_pycore_doctests_pass():
    results = doctest.testfile(str(DOCS_DIRECTORY / "pycore.md"), False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_pycore_names_exist():
    rows = re.findall(r"^\| `(pycore[\w.]*)` \|(.*?)\|", read_page("pycore.md"), re.M)
    assert rows
    for module_name, names in rows:
        assert set(re.findall(r"\w+", names)) <= set(dir(import_module(module_name)))


def test_gallery_lists_every_demo():
    assert sorted(re.findall(r"images/demo-(\w+)\.png", read_page("gallery.md"))) == DEMOS
