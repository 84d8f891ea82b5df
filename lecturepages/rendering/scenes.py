"""The HTML and CSS of a demo's scenes. The page's script only switches `data-scene`."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, count
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from lecturepages.model import nodes as n
from lecturepages.model.demos import Chart, Demo
from lecturepages.model.scenes import Scene
from lecturepages.model.tree import extract_text, find_nodes
from lecturepages.rendering.demos import minify_svg, render_readouts, render_sentence
from pycore._math_text import format_plain_text, render_math_html

_LIVE_ATTRIBUTES = ("name", "aria-live", "data-readout", "data-linked", "tabindex")
_TRANSLATION = re.compile(r'transform="translate\(([^)]*)\)"')
_DOT = r'<path transform="translate\([^)]*\)"'
_DOT_RUN = re.compile(rf"{_DOT}( d=[^>]*)/>(?:{_DOT}\1/>){{19,}}")
_TITLE_HEIGHT = "var(--chart-title-height)"
_GAP = "var(--chart-gap)"


def remove_unused_charts(demo: Demo, scenes: Sequence[Scene]) -> Demo:
    """`demo` without the charts that no scene shows, and without the controls drawn on those."""
    used = {name for scene in scenes for name in scene.get_names("charts")}
    unused = demo.charts.keys() - used if scenes else set()
    return replace(
        demo,
        charts={name: chart for name, chart in demo.charts.items() if name not in unused},
        members=[member for member in demo.members if member.get("chart") not in unused],
    )


def render_scene_css(node: n.DemoNode, demo: Demo) -> Markup:
    if not node.scenes:
        return Markup()
    root = f".demo[data-instance={_quote(node.key)}]"
    rules = [
        f"{root} [data-chart={_quote(name)}]{{--chart-width:{_get_size(chart)[0]:g}}}"
        for name, chart in demo.charts.items()
    ]
    for index, scene in enumerate(node.scenes):
        rules += _iter_scene_rules(f'{root}[data-scene="{index}"]', scene, demo)
    return Markup("\n".join(rules))


def _iter_scene_rules(root: str, scene: Scene, demo: Demo) -> Iterator[str]:
    if selectors := ",".join(_iter_hidden_selectors(scene, demo)):
        yield f"{root} :is({selectors}){{display:none!important}}"
    layers = ",".join(
        f"[data-chart={_quote(name)}] [class~={_quote(mark)}]"
        for name, chart in demo.charts.items()
        if name in scene.get_names("charts")
        for mark in scene.list_hidden_marks(name, chart)
    )
    if layers:
        yield f"{root} :is({layers}){{opacity:0;visibility:hidden}}"
    if sizes := list(map(_get_size, scene.get_visible_charts(demo.charts).values())):
        yield f"{root}{{{_format_chart_scale(sizes)}}}"


def _iter_hidden_selectors(scene: Scene, demo: Demo) -> Iterator[str]:
    charts = scene.get_names("charts")
    yield from (f"[data-chart={_quote(name)}]" for name in demo.charts if name not in charts)
    for part in sorted(scene.hidden_parts):
        if part.kind == "controls":
            name = _quote(part.name)
            yield f"[data-control={name}],[data-point={name}],[data-slider={name}]"
        elif part.layer and part.name in charts:
            yield f"[data-chart={_quote(part.name)}] [data-table={_quote(part.layer)}]"
        elif part.kind == "sentence":  # It still describes the charts, through aria-describedby.
            yield ".sentence"
    if not scene.get_names("controls"):
        yield "fieldset,.reset"
    if not charts:
        yield ".charts"
    # Other frames may have further read-outs, so this lists the visible ones.
    if not any(part.kind == "readouts" for part in scene.hidden_parts):
        return
    if not (names := sorted(map(_quote, scene.get_names("readouts")))):
        yield ".readouts"
    else:
        outputs = ",".join(f"[name={name}]" for name in names)
        grids = ",".join(f"[data-readout={name}]" for name in names)
        yield f":is(.readout,.values):not(:has({outputs})),[data-readout]:not({grids})"


def _format_chart_scale(sizes: list[tuple[float, float]]) -> str:
    """CSS for the largest scale at which charts of these `sizes` fit, in any number of columns."""
    scales = []
    for column_count in range(1, len(sizes) + 1):
        rows = list(batched(sizes, column_count, strict=False))
        width = max(sum(width for width, _ in row) for row in rows)
        height = sum(max(height for _, height in row) for row in rows)
        scales.append(
            f"min((100cqw - {column_count - 1}*{_GAP} - 1px)/{width:g},"
            f"(100cqh - {len(rows)}*{_TITLE_HEIGHT} - 1px)/{height:g})"
        )
    widest, total_height = max(width for width, _ in sizes), sum(height for _, height in sizes)
    stacked = f"min(100cqw/{widest:g},var(--max-chart-scale))*{total_height:g}"
    return (
        f"--chart-scale:max({','.join(scales)});"
        f"--charts-height:calc({stacked} + {len(sizes)}*{_TITLE_HEIGHT})"
    )


def _get_size(chart: Chart) -> tuple[float, float]:
    match = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', chart["svg"])
    assert match
    return float(match[1]), float(match[2])


def _quote(text: str) -> str:
    """A CSS string that cannot end its `<style>` element."""
    return '"' + re.sub(r"[^\w .-]", lambda match: f"\\{ord(match[0]):x} ", text) + '"'


def render_story(
    story: n.Story,
    render: Callable[[Iterable[n.Node]], Markup],
    render_template: Callable[..., Markup],
) -> Markup:
    figure, *_ = story.children
    node = figure if isinstance(figure, n.DemoNode) else None
    figure_html, numbers, steps = render([node] if node else []), count(1), []
    for index, step in enumerate(child for child in story.children if isinstance(child, n.Step)):
        number = next(numbers) if step.assignments else None
        values: dict[str, object] = {"number": number, "body": render(step.children)}
        if node and node.result and node.scenes:
            scene, step_id = node.scenes[index], f"{node.id}-step-{index + 1}"
            pictures = [
                (node.result.charts[name]["title"], _compact_picture(svg, f"{step_id}-{name}"))
                for name, svg in scene.pictures.items()
            ]
            readouts = render_readouts(filter_readouts(scene))
            values |= {"id": step_id, "scene": scene, "pictures": pictures, "readouts": readouts}
            values["sentence"] = render_sentence(scene.frame)
        steps.append({"id": "", "scene": None} | values)
    key = node.key if node else story.dock_key
    return render_template("story.html", key=key, figure=figure_html, steps=steps)


def _compact_picture(svg: str, name: str) -> Markup:
    """Each run of equal dots becomes the markers of one polyline, which is a tenth of the size."""
    marker_ids = (re.sub(r"\W", "-", f"{name}-dot-{index}") for index in count())

    def replace_run(match: re.Match[str]) -> str:
        marker_id, points = next(marker_ids), " ".join(_TRANSLATION.findall(match[0]))
        markers = "".join(f' marker-{end}="url(#{marker_id})"' for end in ("start", "mid", "end"))
        return (
            f'<marker id="{marker_id}" markerUnits="userSpaceOnUse" overflow="visible">'
            f'<path{match[1]}/></marker><polyline points="{points}" fill="none"{markers}/>'
        )

    return Markup(_DOT_RUN.sub(replace_run, str(minify_svg(svg, name))))


def filter_readouts(scene: Scene) -> str:
    """The JSON of the frame's read-outs that `scene` shows, for a step's picture."""
    names = scene.get_names("readouts")

    def convert_node(node: str | list[Any]) -> Iterator[str | list[Any]]:
        if isinstance(node, str):
            yield node
            return
        tag, attributes, children = node
        outputs = [child[1]["name"] for child in children if child[:1] == ["output"]]
        own_names = [attributes["data-readout"]] if "data-readout" in attributes else outputs
        if names.issuperset(own_names):
            # A picture is no form, and only the live read-out has the name.
            tag = {"label": "div", "output": "b"}.get(tag, tag)
            attributes = {k: v for k, v in attributes.items() if k not in _LIVE_ATTRIBUTES}
            yield [tag, attributes, [*convert_node(child) for child in children]]

    return json.dumps([*convert_node(node) for node in json.loads(scene.frame["readouts"])])


def render_reference(node: n.DemoReference, content: Markup, is_alone: bool) -> Markup:
    if not node.assignments:
        value = Markup(render_math_html(extract_text(node.children)))
        template = '<span class="live-readout" data-readout-of="{}" data-name="{}">{}</span>'
        return Markup(template).format(node.key, node.readout, value)
    prefix = "" if is_alone else f"{node.key}."
    values = {
        prefix + name: text
        for request in node.requests
        for name, text in (request["set"].items() if "set" in request else ())
    }
    template = '<a class="set-link" href="#{}" data-set-in="{}" data-requests="{}"{}>{}</a>'
    label = Markup()
    if not find_nodes(node.children, n.Text):  # MathML gives a link no accessible name.
        formulas = (f"${formula.tex}$" for formula in find_nodes(node.children, n.Formula))
        label = Markup(' aria-label="{}"').format(format_plain_text(" ".join(formulas)))
    requests = json.dumps(node.requests)
    return Markup(template).format(urlencode(values), node.key, requests, label, content)
