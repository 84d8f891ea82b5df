"""Every lecture page builds its demos up in steps, and no chart has colliding labels."""

import re
from functools import cache
from itertools import combinations
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from lecturepages.execution.worker.demos import iter_sample_changes
from lecturepages.execution.worker.vega import compile_chart, render_svg
from lecturepages.theme import colour
from tests.support.demo_driver import DEMOS
from tests.support.frames import import_demo, request_frame

CHARACTER_WIDTH = 0.55  # In em, the mean for a sans-serif system font.


class Box(NamedTuple):
    label: str
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other):
        return (self.left < other.right and other.left < self.right) and (
            self.top < other.bottom and other.top < self.bottom
        )


@cache
def compile_spec(demo_name, chart_name):
    tables = request_frame(demo_name)["frame"]["tables"]
    return compile_chart(create_charts(demo_name)[chart_name], tables)["spec"]


@cache
def create_charts(demo_name):
    return import_demo(demo_name).charts()


def is_background(rule):
    """Dashed guides and gutters lie behind labels, as grid lines do."""
    return "stroke-dasharray" in rule.attrib or rule.get("stroke") == colour("paper")


def iter_boxes(element, x=0.0, y=0.0, is_rule=False):
    """Yield a box for each line of horizontal text, and an unlabelled one for each upright rule."""
    transform = element.get("transform", "")
    if "rotate" in transform or element.get("opacity") == "0":
        return
    for dx, dy in re.findall(r"translate\((.+?),(.+?)\)", transform):
        x, y = x + float(dx), y + float(dy)
    if element.tag.endswith("}text"):
        size = float(element.get("font-size").removesuffix("px"))
        anchor = {"start": 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
        for index, text in enumerate(filter(None, element.itertext())):
            width, baseline = CHARACTER_WIDTH * size * len(text), y + index * (size + 2)
            left = x - anchor * width
            yield Box(text, left, baseline - 0.75 * size, left + width, baseline)
    elif is_rule and element.get("x2") == "0" and not is_background(element):
        top, bottom = sorted([y, y + float(element.get("y2"))])
        yield Box("", x, top, x, bottom)
    for child in element:
        yield from iter_boxes(child, x, y, "mark-rule role-mark" in element.get("class", ""))


def find_collisions(svg):
    root = ElementTree.fromstring(svg)
    boxes = set(iter_boxes(root))  # A halo repeats its label.
    pairs = (pair for pair in combinations(boxes, 2) if Box.overlaps(*pair))
    clipped = (box for box in boxes if box.left < -3 or box.right > float(root.get("width")) + 3)
    return {
        *(" × ".join(sorted([a.label, b.label])) for a, b in pairs if a.label or b.label),
        *(f"{box.label} is clipped" for box in clipped if box.label),
    }


def test_collision_check_finds_a_crossed_and_an_overlapping_label():
    text = '<text text-anchor="start" font-size="10px" transform="translate({},20)">{}</text>'
    rule = '<g class="mark-rule role-mark"><line transform="translate(5,0)" x2="0" y2="50"/></g>'
    content = rule + text.format(0, "best") + text.format(15, "accuracy")
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="50">{content}</svg>'
    assert find_collisions(svg) == {" × best", "accuracy × best", "accuracy is clipped"}


@pytest.mark.slow
@pytest.mark.parametrize("name", DEMOS)
def test_labels_are_not_overlapped_crossed_or_clipped(name):
    collisions, rendered = {}, set()
    for changes in [{}, *iter_sample_changes(import_demo(name).Settings)]:
        if not (frame := request_frame(name, **changes)["frame"]):
            continue
        for chart_name in create_charts(name).keys() - frame["hidden"]:
            spec = compile_spec(name, chart_name)
            key = (chart_name, *(frame["tables"].get(data["name"]) for data in spec["data"]))
            if key not in rendered:
                rendered.add(key)
                for collision in find_collisions(render_svg(spec, frame["tables"])):
                    collisions.setdefault(f"{chart_name}: {collision}", changes)
    assert not collisions, "\n".join(f"{text} at {state}" for text, state in collisions.items())


@pytest.mark.parametrize("name", DEMOS)
def test_charts_fill_their_two_columns(name):
    chart_count = len(create_charts(name)) - len(request_frame(name)["frame"]["hidden"])
    assert chart_count == 1 or chart_count % 2 == 0


def test_roc_planes_are_equal_squares():
    planes = [
        *[("roc", "roc"), ("roc", "simple"), ("dragged_line", "both"), ("own_data", "roc")],
        *[("precision_recall", "roc"), ("precision_recall", "precision_recall")],
        ("rate_matrices", "plane"),
    ]
    charts = [create_charts(name)[chart_name] for name, chart_name in planes]
    assert len({side for chart in charts for side in (chart.width, chart.height)}) == 1


def test_each_lecture_page_has_steps_and_its_goals_are_beside_their_demo(site):
    paths = [page.path for page in site.pages if page.path.startswith("classification-2/")]
    assert len(paths) == 11
    for path in paths:
        page = BeautifulSoup(site.files[path], "html.parser")
        step_counts = [len(story.select("[data-step]")) for story in page.select(".story")]
        assert max(step_counts) >= 3, path
        assert all(goal.find_parent(class_="story") for goal in page.select("[data-question=goal]"))
        assert not re.search(r"\b[Pp]ress\b|\bTick\b", page.main.get_text()), path
