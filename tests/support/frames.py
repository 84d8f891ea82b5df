"""Requests frames from a course demo as the page does, and parses the responses."""

import json
import re
from importlib import import_module

import numpy as np
import pytest

from pycore.demo.respond import respond


def import_demo(name):
    return import_module(f"demos.{name}")


def request_frame(name, /, *buttons, **values):
    """Set the controls in `values`, run the actions in `buttons`, and return the response."""
    texts = {control: str(value) for control, value in values.items()}
    assert texts.keys() <= import_demo(name).Settings.controls.keys()
    return respond(import_demo(name), texts, [{"press": button} for button in buttons])


def iter_elements(nodes, tag):
    for node in nodes:
        if not isinstance(node, str):
            if node[0] == tag:
                yield node
            yield from iter_elements(node[2], tag)


class DemoResult:
    """A parsed demo response. Asserts that the response has no errors and no notice."""

    def __init__(self, name, /, *buttons, **values):
        response = request_frame(name, *buttons, **values)
        assert not response["errors"] and not response["notice"]
        self.values, self.frame = response["values"], response["frame"]
        self.sentence = self.frame["sentence"]
        self.tables = {key: json.loads(table) for key, table in self.frame["tables"].items()}
        nodes = json.loads(self.frame["readouts"])
        self.readouts = {node[1]["name"]: node[2][0] for node in iter_elements(nodes, "output")}
        self.grids = {
            grid[1]["data-readout"]: [
                td[2][0] for td in iter_elements(iter_elements([grid], "tbody"), "td")
            ]
            for grid in iter_elements(nodes, "table")
        }

    def get_number(self, readout):
        return float(re.sub("[£,%]", "", self.readouts[readout]))

    def get_approx(self, readout):
        """Return a `pytest.approx` of a read-out with three decimal places, or "undefined"."""
        if self.readouts[readout] == "undefined":
            return "undefined"
        return pytest.approx(self.get_number(readout), abs=0.000501)

    def get_arrays(self, table):
        return {column: np.array(values) for column, values in self.tables[table].items()}

    def get_points(self, table):
        return np.column_stack([self.tables[table]["x"], self.tables[table]["y"]])
