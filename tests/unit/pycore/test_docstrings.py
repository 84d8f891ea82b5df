"""The documented API has complete docstrings, and every example in pycore runs."""

import doctest
import importlib
import inspect
import pkgutil
import re
from annotationlib import Format

import pytest

import pycore
from pycore.demo.respond import respond

MODULES = [module.name for module in pkgutil.walk_packages(pycore.__path__, "pycore.")]


def iter_documented_objects():
    """Yield the exports of each public package, and the definitions of each top-level module."""
    yield respond
    for name in ("pycore", *MODULES):
        if name.count(".") > 1 or "._" in name:
            continue
        module = importlib.import_module(name)
        for key, value in vars(module).items():
            is_defined_here = getattr(value, "__module__", None) == name and key[0] != "_"
            is_public = is_defined_here or key in getattr(module, "__all__", ())
            if is_public and (inspect.isfunction(value) or inspect.isclass(value)):
                yield value


def iter_public_members(cls):
    """Yield (name, member) for the methods and properties of `cls`, including inherited ones."""
    for name, member in inspect.getmembers(cls):
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if name[0] != "_" and inspect.isfunction(function):
            yield name, member


def collect_api():
    api = {}
    for value in iter_documented_objects():
        api[f"{value.__module__}.{value.__name__}"] = value
        for name, member in iter_public_members(value) if inspect.isclass(value) else ():
            api[f"{value.__module__}.{value.__name__}.{name}"] = member
    return api


def list_missing_sections(value):
    """List what the docstring lacks. A property needs only a summary."""
    docstring = (value.__doc__ if inspect.isclass(value) else inspect.getdoc(value)) or ""
    required = {"summary": r"\S"}
    if callable(value):
        required["Examples"] = r"^Examples\n-+\n>>> "
    if callable(value) and not (inspect.isclass(value) and issubclass(value, Exception)):
        signature = inspect.signature(value, annotation_format=Format.STRING)
        for name in [name for name in signature.parameters if name != "self"]:
            required[name] = rf"^Parameters\n-+\n(.+\n)*\**{name} : "
        if inspect.isfunction(value) and signature.return_annotation != "None":
            required["Returns"] = r"^Returns\n-+\n\S"
    return [name for name, pattern in required.items() if not re.search(pattern, docstring, re.M)]


API = collect_api()


def test_modules_and_subpackages_are_found():
    assert {"pycore.metrics", "pycore.demo.controls", "pycore._models.logistic"} <= set(MODULES)


def test_functions_classes_methods_and_properties_are_found():
    assert {
        "pycore.costs.decide",
        "pycore._models.neighbours.KNN.fit",
        "pycore.demo.controls.Slider",
        "pycore.metrics.Detection.recall",
        "pycore.threshold_choice.Ranking.curve",
    } <= API.keys()


def test_incomplete_docstring_is_detected():
    def scale(value: float, factor: float) -> float:
        """Multiply.

        Parameters
        ----------
        value : float
        """
        return value * factor

    assert list_missing_sections(scale) == ["Examples", "factor", "Returns"]


@pytest.mark.parametrize("name", API)
def test_public_docstring_is_complete(name):
    assert list_missing_sections(API[name]) == []


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(name), verbose=False).failed == 0
