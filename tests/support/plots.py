"""Runs `interact` functions in this process, and decodes their frames."""

import base64
import io
import json
from types import SimpleNamespace

import numpy as np
from PIL import Image

from pycore._interact.adapter import Interaction
from pycore.demo.respond import respond


def create_demo(function, **abbreviations):
    return Interaction(function, abbreviations, "no_such_module")


def decode_frame(frame):
    tables = {name: json.loads(text) for name, text in frame["tables"].items()}
    *_, (_, _, (_, notes, *nodes)) = readouts = json.loads(frame["readouts"])
    fields = {"tables": tables, "notes": notes[2][0], "nodes": nodes, "readouts": readouts}
    return SimpleNamespace(**frame | fields)


def draw(*values, layouts=None):
    """The frame of a function that returns `values`."""
    demo = create_demo(lambda: values)
    demo.layouts = layouts
    return decode_frame(respond(demo, {})["frame"])


def decode_data_url(url):
    return io.BytesIO(base64.b64decode(url.partition(",")[2]))


def decode_image(url):
    return np.asarray(Image.open(decode_data_url(url)).convert("RGBA")).astype(int)
