"""Keeps the legends of a `Plot` visible, and its colours right, when it has plain Altair layers."""

import json
import re
from collections.abc import Iterator

import vl_convert

from lecturepages.model.demos import VegaJson
from lecturepages.theme import TONES

_COLUMN_COUNT, _ROW_HEIGHT = 3, 16


def separate_tone_scales(lite: VegaJson) -> None:
    """Replace the scales of tone columns by lookups, where another layer uses the same channel.

    Layers share one scale for each channel. That of the tones has no legend, and maps every other
    value to no colour.
    """
    layers = list(_iter_layers(lite))
    for channel in ("color", "shape", "strokeDash"):
        encoded = [layer for layer in layers if "field" in layer["encoding"].get(channel, {})]
        tone_layers = [
            layer
            for layer in encoded
            if (layer["encoding"][channel].get("scale") or {}).get("domain") == list(TONES)
        ]
        for layer in tone_layers if len(tone_layers) < len(encoded) else []:
            definition, column = layer["encoding"][channel], f"tone_{channel}"
            values = json.dumps(dict(zip(TONES, definition["scale"]["range"], strict=True)))
            lookup = {"calculate": f"{values}[datum[{json.dumps(definition['field'])}]]"}
            layer["transform"] = [*layer.get("transform", []), lookup | {"as": column}]
            layer["encoding"][channel] = {"field": column, "type": "nominal", "scale": None}


def fit_legends(spec: VegaJson, datasets: list[VegaJson]) -> None:
    """Move the legends of a fixed-size chart below its axes, and add padding for them.

    Their default position, at the right, is outside such a chart. `datasets` is `spec["data"]`
    with the rows of the first frame.
    """
    legends = [legend for legend in spec.get("legends", []) if _is_outside_plot(legend)]
    if not legends or spec.get("autosize") != "none" or not isinstance(spec["padding"], dict):
        return
    for legend in legends:
        legend.update(orient="bottom", direction="horizontal", offset=8)
        legend.update({"columns": _COLUMN_COUNT, "labelLimit": 72} | legend)
    layout = {"bottom": {"direction": "vertical", "margin": 4}}
    spec["config"]["legend"] = spec["config"]["legend"] | {"layout": layout}
    svg = vl_convert.vega_to_svg(spec | {"data": datasets, "autosize": "pad", "padding": 0})
    for legend in legends:
        # A later frame has one spare row. Beyond that, the last entry counts those omitted.
        legend.setdefault("symbolLimit", svg.count("role-legend-label") + _COLUMN_COUNT)
    height = float(re.findall(r'height="([\d.]+)"', svg)[0])
    spec["padding"]["bottom"] = round(height - spec["height"]) + _ROW_HEIGHT


def _is_outside_plot(legend: VegaJson) -> bool:
    return legend.get("orient", "right") in ("left", "right", "top", "bottom")


def _iter_layers(node: VegaJson) -> Iterator[VegaJson]:
    if "encoding" in node:
        yield node
    for key in ("layer", "hconcat", "vconcat", "concat"):
        for child in node.get(key, []):
            yield from _iter_layers(child)
