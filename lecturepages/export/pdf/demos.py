"""A demo, or each of its steps, as a picture with a link to that state."""

import json
import re
from collections.abc import Iterator
from itertools import count, takewhile
from urllib.parse import urlencode
from xml.etree.ElementTree import fromstring

from markupsafe import Markup, escape

from lecturepages.export.pdf.dom import get_classes, serialize_xml
from lecturepages.model import nodes as n
from lecturepages.model.demos import Demo
from lecturepages.model.scenes import Scene
from lecturepages.rendering.demos import render_readouts, render_sentence
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.rendering.scenes import filter_readouts
from pycore._math_text import render_math_html
from pycore.translation import translate

_MAX_URL_LENGTH = 230
"""A longer URL makes a QR code too dense to scan from paper."""
_TEXT_CONTROLS = ("slider", "playback", "point", "text", "seed")


def render_demo(node: n.DemoNode, renderer: HtmlRenderer, page_url: str) -> str:
    """`page_url` is that of the published page, or ""."""
    scene = node.scenes[0] if node.scenes else None
    picture = _render_picture(node, scene, node.id, page_url)
    return f"{picture}<figcaption>{renderer.render_nodes(node.children)}</figcaption>"


def render_story(story: n.Story, renderer: HtmlRenderer, page_url: str) -> str:
    steps = [child for child in story.children if isinstance(child, n.Step)]
    if not isinstance(node := story.children[0], n.DemoNode):  # A dock has only questions.
        return renderer.render_nodes(tuple(steps))
    numbers, step_count = count(1), sum(bool(step.assignments) for step in steps)
    html, previous = str(Markup('<a id="{}"></a>').format(node.id)), None
    for index, (step, scene) in enumerate(zip(steps, node.scenes, strict=True)):
        title = ""
        if step.assignments:
            title = translate("Step {number} of {count}", number=next(numbers), count=step_count)
        is_repeated = previous == (previous := (scene.values, scene.parts))
        anchor = f"{node.id}-step-{index + 1}"
        picture = "" if is_repeated else _render_picture(node, scene, anchor, page_url)
        # The text introduces the picture, and the questions are about it.
        text = tuple(takewhile(lambda child: not isinstance(child, n.TaskNode), step.children))
        before, after = map(renderer.render_nodes, (text, step.children[len(text) :]))
        html += f"<figure><print-title>{title}</print-title>{before}{picture}</figure>{after}"
    return f"{html}<figcaption>{renderer.render_nodes(node.children)}</figcaption>"


def _render_picture(node: n.DemoNode, scene: Scene | None, anchor: str, page_url: str) -> str:
    demo = node.result
    assert demo
    frame, values = (scene.frame, scene.values) if scene else (demo.frame, demo.values)
    titles = {name: render_math_html(chart["title"]) for name, chart in demo.charts.items()}
    titles |= {k: render_readouts(json.dumps(v)) for k, v in frame.get("titles", {}).items()}
    charts = "".join(
        f'<print-chart svg="{escape(svg)}">{titles[name]}</print-chart>'
        for name, svg in _get_pictures(demo, scene).items()
    )
    readouts = render_readouts(filter_readouts(scene) if scene else frame["readouts"])
    has_sentence = not scene or scene.get_names("sentence")
    settings = " · ".join(_iter_settings(demo, scene, values))
    url = page_url and _format_state_url(page_url, anchor, node.key, values)
    return (
        f'<print-demo id="{escape(anchor)}" href="{escape(url)}">'
        f"<header>{render_math_html(demo.title)}</header>{charts}"
        f"<div><p>{render_sentence(frame) if has_sentence else ''}</p>{readouts}"
        f"<p><small>{settings}</small></p></div></print-demo>"
    )


def _get_pictures(demo: Demo, scene: Scene | None) -> dict[str, str]:
    if not scene:
        return {
            k: chart["svg"] for k, chart in demo.charts.items() if k not in demo.frame["hidden"]
        }
    return scene.pictures or {
        name: _remove_marks(chart["svg"], scene.list_hidden_marks(name, chart))
        for name, chart in scene.get_visible_charts(demo.charts).items()
    }


def _remove_marks(svg: str, names: list[str]) -> str:
    for element in (root := fromstring(svg)).iter():
        element[:] = [child for child in element if get_classes(child).isdisjoint(names)]
    return serialize_xml(root)


def _iter_settings(demo: Demo, scene: Scene | None, values: dict[str, str]) -> Iterator[str]:
    """The HTML of each visible control whose value the picture itself does not show."""
    for member in demo.members:
        name, value = member["name"], values.get(member["name"], "")
        if scene and name not in scene.get_names("controls"):
            continue
        label, options = render_math_html(member["label"]), member.get("options")
        if member["kind"] in _TEXT_CONTROLS:
            yield f"{label}: {escape(value)}"
        elif member["kind"] == "toggle" and value == "true":
            yield f"{label} ✓"
        elif isinstance(options, dict) and value in options:
            yield f"{label}: {render_math_html(options[value])}"


def _format_state_url(page_url: str, anchor: str, key: str, values: dict[str, str]) -> str:
    """The anchor alone opens this state, until the author changes it. The values outlast that."""
    prefix = "" if re.search(rf"/demos/{re.escape(key)}\.html$", page_url) else f"{key}."
    url = f"{page_url}#{anchor}"
    state = urlencode({prefix + name: value for name, value in values.items()})
    return f"{url}&{state}" if state and len(url + state) < _MAX_URL_LENGTH else url
