"""The parts of a demo's HTML that come from its first frame."""

import json
import re
from functools import lru_cache
from itertools import accumulate
from typing import Any

from markupsafe import Markup, escape

from lecturepages.model.demos import Demo, Member
from lecturepages.model.messages import FrameGrid
from lecturepages.rendering.frames import pack_frames
from lecturepages.support.assets import Asset, create_asset, format_payload_script
from pycore._messages import EncodedFrame

_DATA_MARK = re.compile(r'<g class="mark-(?!group|text)\w+ role-mark[^>]*[^/]><(?!/)')
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+")
_CLASS = re.compile(r' class="(?:mark-\w+ role-(?:mark|scope) ([^"]+)|[^"]*)"')


def create_payload(demo: Demo) -> tuple[Asset, list[Asset]]:
    """The data with which the page's script takes the demo over, and the files that it names."""
    charts = {
        name: {key: value for key, value in chart.items() if key not in ("svg", "plane")}
        for name, chart in demo.charts.items()
    }
    payload = {"frame": demo.frame, **pack_frames(demo), "charts": charts}
    chunks = list[Asset]()
    if grid := demo.grid:
        chunks = [create_asset("frames.js", format_payload_script(c)) for c in grid["chunks"]]
        offsets = accumulate(map(len, grid["chunks"]), initial=0)
        payload["grid"] = FrameGrid(
            axes=grid["axes"],
            playback=grid["playback"],
            stateOffsets=grid["stateOffsets"],
            chunks=[(offset, chunk.name) for chunk, offset in zip(chunks, offsets, strict=False)],
        )
    return create_asset("demo.js", format_payload_script(payload)), chunks


def group_members(demo: Demo) -> dict[str, list[Member]]:
    groups: dict[str, list[Member]] = {"": []}
    for member in demo.members:
        groups.setdefault(member["group"], []).append(member)
    return groups


@lru_cache(maxsize=256)
def minify_svg(svg: str, name: str, keeps_mark_names: bool = False) -> Markup:
    """Vega's SVG with ids that start with `name`, and without what has no visible effect."""
    prefix, ids = re.sub(r"\W", "-", name), dict[str, int]()
    svg = re.sub(
        r'( id="|url\(#)([^")]+)',
        lambda match: f"{match[1]}{prefix}-{ids.setdefault(match[2], len(ids))}",
        svg,
    )
    svg = re.sub(r' (?:role|aria-[a-z]+|pointer-events)="[^"]*"', "", svg)
    svg = _CLASS.sub(lambda m: f' class="{m[1]}"' if keeps_mark_names and m[1] else "", svg)
    svg = re.sub(r' (?:d|transform)="[^"]*"', lambda match: _LONG_DECIMAL.sub(r"\1", match[0]), svg)
    return Markup(svg)


def render_thumbnail(demos: list[Demo], page_path: str) -> Markup:
    """The first visible chart of `demos` that has data to show."""
    for demo in demos:
        for name, chart in demo.charts.items():
            if name not in demo.frame["hidden"] and _DATA_MARK.search(chart["svg"]):
                return minify_svg(chart["svg"], f"card-{page_path}")
    return Markup()


def render_sentence(frame: EncodedFrame) -> Markup:
    nodes: list[Any] = frame.get("sentenceNodes") or [frame["sentence"]]
    return Markup().join(map(_render_readout_node, nodes))


def render_readouts(readouts: str) -> Markup:
    return Markup().join(map(_render_readout_node, json.loads(readouts)))


def _render_readout_node(node: str | list[Any]) -> Markup:
    if isinstance(node, str):
        return escape(node)
    tag, attributes, children = node
    opening = Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    content = Markup().join(map(_render_readout_node, children))
    return Markup("<{0}{1}>{2}</{0}>").format(tag, opening, content)
