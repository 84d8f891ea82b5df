"""Assembles a function's outputs into a frame."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pycore._interact.canvas import UNDEFINED, Canvas
from pycore._interact.descriptions import describe_panel
from pycore._interact.drawing import draw_series
from pycore._interact.guides import draw_guides
from pycore._interact.layout import ChartLayout
from pycore._interact.outputs import Outputs
from pycore._interact.raster import create_data_url
from pycore._interact.series import assign_styles, fix_overlay_colours
from pycore._interact.tables import build_table_node
from pycore._math_text import build_math_nodes, format_plain_text
from pycore.demo import Frame, Table
from pycore.demo.readouts import Node
from pycore.plot._matplotlib import Picture, render_figure
from pycore.plot.audio import Audio, encode_wav
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import EncodedFrame

_MAX_PRINTED_LENGTH = 20_000
_MAX_ANNOUNCED_LENGTH = 300


class _OutputFrame(Frame):
    """It also has the charts' titles, and elements that follow the read-outs."""

    titles: dict[str, str]
    nodes: list[Node]

    def encode(self) -> EncodedFrame:
        encoded = super().encode()
        encoded["readouts"] = json.dumps([*json.loads(encoded["readouts"]), *self.nodes])
        encoded["titles"] = {name: build_math_nodes(title) for name, title in self.titles.items()}
        return encoded


def create_frame(outputs: Outputs, layouts: Mapping[str, ChartLayout] | None) -> Frame:
    """`layouts` names every chart of the page. Without it, each frame is fitted by itself."""
    tables: dict[str, Table] = {}
    titles, descriptions, omissions = dict[str, str](), list[str](), Counter[str]()
    for panel in outputs.panels:
        layout = (layouts or {}).get(panel.name, ChartLayout())
        assign_styles(panel.series, layout.series_keys)
        fix_overlay_colours(panel.series)
        canvas = Canvas(panel, layout)
        for series in panel.series:
            draw_series(canvas, series)
        draw_guides(canvas)
        titles[panel.name] = panel.figure.title
        canvas.add_rows("title", title=panel.figure.title)
        tables |= canvas.create_tables()
        omissions += canvas.omissions
        descriptions.append(describe_panel(panel))
    for name, figure in outputs.pictures.items():
        picture, titles[name] = render_figure(figure), ""
        tables[f"{name}_image"] = _fit_picture(picture, (layouts or {}).get(name, ChartLayout()))
        descriptions.append(picture.description)
    omissions += Counter({UNDEFINED: sum(sound.undefined_count for sound in outputs.sounds)})
    notes = [translate(message, count=count) for message, count in sorted(omissions.items())]
    notice = ""
    if layouts is not None and titles.keys() - layouts.keys():
        notice = translate("These settings give a figure that this page has no room for.")
    description = " ".join(descriptions) or outputs.printed.strip()[:_MAX_ANNOUNCED_LENGTH]
    sentence = " ".join(outputs.sentences)
    frame = _OutputFrame(
        sentence or " ".join([description, *notes]),
        tables,
        outputs.readouts,
        hidden=[name for name in layouts or () if name not in titles],
        notice=notice,
        charts=outputs.altair_charts,
    )
    frame.titles = titles
    frame.nodes = [_build_output_node(outputs, notes, description if sentence else None)]
    return frame


def _fit_picture(picture: Picture, layout: ChartLayout) -> Table:
    scale = min(layout.width / picture.width, layout.height / picture.height)
    left = (layout.width - scale * picture.width) / 2
    box = {"left": left, "right": layout.width - left, "top": 0, "bottom": scale * picture.height}
    return {"url": create_data_url("image/png", picture.png), "opacity": 1} | box


def _build_output_node(outputs: Outputs, notes: list[str], description: str | None) -> Node:
    """`description` is None if it is the frame's sentence, which only screen readers then get."""
    nodes: list[Node] = [
        ["p", {"class": "visually-hidden"}, [format_plain_text(description or "")]],
        ["p", {"class": "plot-notes"}, [" ".join(notes)]],
        *map(_build_audio_node, outputs.sounds),
        *map(build_table_node, outputs.tables),
    ]
    if printed := outputs.printed.rstrip():
        if len(printed) > _MAX_PRINTED_LENGTH:
            printed = f"{printed[:_MAX_PRINTED_LENGTH]}\n…"
        region = {"tabindex": "0", "role": "group", "aria-label": translate("Printed text")}
        nodes.append(["pre", region, [printed.lstrip("\n")]])
    return ["div", {"class": "outputs" + " has-no-sentence" * (description is None)}, nodes]


def _build_audio_node(sound: Audio) -> Node:
    label = format_plain_text(sound.label) or translate("Sound")
    source = create_data_url("audio/wav", encode_wav(sound))
    player = ["audio", {"controls": "controls", "aria-label": label, "src": source}, []]
    return ["div", {"class": "sound"}, [["span", {}, build_math_nodes(sound.label)], player]]
