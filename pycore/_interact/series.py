"""Splits marks into series, and gives each a colour, a dash pattern and a shape."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pycore._interact.layout import mask_numbers
from pycore._math_text import format_plain_text
from pycore.plot._arrays import Array
from pycore.plot._colours import SERIES_TONES, is_colour_name, resolve_colour
from pycore.plot.grids import Contour, GridMark
from pycore.plot.marks import Area, Arrow, Bar, Histogram, Line, Mark, Scatter, Text

DASHES = ((1, 0), (7, 4), (1, 4), (9, 4, 1, 4), (3, 4), (12, 4))
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
_OVERLAY_COLOURS = {"viridis": "#ff6b6b", "diverging": "#111111", "gray": "#ff3b5c"}
_LAYERS: dict[type, str] = {
    Contour: "contour",
    GridMark: "image",
    Area: "area",
    Bar: "bar",
    Histogram: "bar",
    Line: "line",
    Scatter: "scatter",
    Arrow: "arrow",
    Text: "text",
}


@dataclass
class Series:
    """The rows of a mark that share a style, and at most one entry in the legend."""

    mark: Mark
    layer: str
    rows: Array | slice
    label: str
    colour: str
    """A tone or a hex colour. It is "" until `assign_styles`, if it is automatic."""
    class_index: int | None = None
    has_colour_bar: bool = False
    name: str = ""
    """Unique in its panel."""
    key: str = ""
    """Identifies an automatic colour across frames."""
    dash: int = 0
    shape: str = SHAPES[0]


def list_series(marks: Sequence[Mark], coloured_marks: Sequence[Mark]) -> list[Series]:
    series = [item for mark in marks for item in _split_mark(mark, mark in coloured_marks)]
    name_counts, labels_by_pattern = Counter[str](), dict[str, list[str]]()
    for item in series:
        name = item.label or type(item.mark).__name__.lower()
        name_counts[name] += 1
        item.name = name if name_counts[name] == 1 else f"{name} #{name_counts[name]}"
        if not item.colour:
            pattern = mask_numbers(item.label) or f"<{item.layer}>"
            labels = labels_by_pattern.setdefault(pattern, [])
            if not item.label or item.label not in labels:
                labels.append(item.label)
            item.key = f"{pattern} {labels.index(item.label) if item.label else len(labels) - 1}"
    return series


def _split_mark(mark: Mark, has_colour_bar: bool) -> Iterator[Series]:
    layer = next(layer for kind, layer in _LAYERS.items() if isinstance(mark, kind))
    label = format_plain_text(mark.label)
    if mark.classes is None:
        is_plain = has_colour_bar or isinstance(mark, GridMark | Arrow | Text)
        colour = mark.color or "ink" * is_plain
        yield Series(
            mark, layer, slice(None), label * (not has_colour_bar), colour, None, has_colour_bar
        )
        return
    classes = list(dict.fromkeys(mark.classes.tolist()))
    are_colours = not isinstance(mark, Line) and all(is_colour_name(str(c)) for c in classes)
    for value in classes if isinstance(mark, Line) else sorted(classes):
        rows = np.flatnonzero(mark.classes == value)
        if are_colours:
            yield Series(mark, layer, rows, label, resolve_colour(value, "color"))
        elif isinstance(value, str):
            yield Series(
                mark, layer, rows, format_plain_text(f"{label} {value}".strip()), mark.color
            )
        else:
            is_named = 0 <= value < len(mark.class_labels)
            name = mark.class_labels[value] if is_named else f"{label} {value}".strip()
            name = "" if isinstance(mark, Text) else format_plain_text(name)
            yield Series(mark, layer, rows, name, resolve_colour(value, "color"), value)


def assign_styles(series: Sequence[Series], known_keys: Sequence[str]) -> None:
    """Series in one frame differ in colour while colours last, and also in dash or shape."""
    indices = {key: index for index, key in enumerate(known_keys)}
    used_colours, colours_by_key = {item.colour for item in series}, dict[str, str]()
    for item in series:
        if item.key and item.key not in colours_by_key:
            start = indices.setdefault(item.key, len(indices)) % len(SERIES_TONES)
            candidates = SERIES_TONES[start:] + SERIES_TONES[:start]
            colour = next((c for c in candidates if c not in used_colours), candidates[0])
            colours_by_key[item.key] = colour
            used_colours.add(colour)
        item.colour = colours_by_key.get(item.key, item.colour)
    lines = [(item, item.mark.dashed) for item in series if isinstance(item.mark, Line)]
    is_automatic = not any(dashed for _, dashed in lines)
    line_labels = list(dict.fromkeys(item.label for item, _ in lines if item.label))
    for item, dashed in lines:
        is_varied = is_automatic and dashed is None and item.label
        item.dash = _cycle(line_labels.index(item.label)) if is_varied else int(bool(dashed))
    scatters = [item for item in series if item.layer == "scatter" and item.label]
    labels = list(dict.fromkeys(item.label for item in scatters))
    for item in scatters:
        index = labels.index(item.label) if item.class_index is None else item.class_index
        item.shape = SHAPES[_cycle(index)]


def fix_overlay_colours(series: Sequence[Series]) -> None:
    """An opaque raster ignores the theme, so plain marks over it must not follow the theme."""
    backgrounds = [
        item.mark
        for item in series
        if item.mark.opacity > 0.6
        and (item.layer == "image" or getattr(item.mark, "filled", False))
    ]
    for item in series if backgrounds else ():
        if item.colour == "ink" and not item.mark.color:
            item.colour = _OVERLAY_COLOURS[backgrounds[-1].colormap]
        item.colour = {"ink": "#111111", "paper": "#ffffff"}.get(item.colour, item.colour)


def _cycle(index: int) -> int:
    """Shifts at each round, so that series which share a colour differ in dash and shape."""
    return (index + index // len(SERIES_TONES)) % len(SHAPES)
