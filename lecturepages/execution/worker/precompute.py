"""Computes what a page shows of a demo before Python loads. It runs on CPython only."""

import ast
import json
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

from lecturepages.model.demos import Chart, VegaJson
from pycore._math_text import build_math_nodes
from pycore._messages import EncodedFrame
from pycore.demo import Playback, Point, Points
from pycore.demo.animation import find_playback, get_run
from pycore.demo.controls import Control
from pycore.demo.respond import respond
from pycore.demo.state import Action, parse_state
from pycore.errors import DataError

from .context import JobContext, JobError, format_suggestion
from .demos import format_inputs, import_demo
from .protocol import Location

MAX_LEAD_FRAMES = 250
MAX_LEAD_BYTES = 2_000_000
MAX_LEAD_MEDIA_BYTES = 300_000
"""Images and sounds have a lower limit, as a server cannot compress them."""
_MAX_COUNTED_FRAMES = 10_000
_COUNT_TIME_BUDGET_SECONDS = 2
_FRAME_CHART_SIZE = {"width": 340, "height": 240}
_FACETS = {"row", "column", "facet"}


def precompute_demo(
    context: JobContext, name: str, overrides: dict[str, str], needs_lead: bool = True
) -> dict[str, object]:
    """The job's locations are the demo's, then those of `overrides`."""
    module = import_demo(context, name)
    settings, demo_location = module.Settings, context.locations[0]
    override_locations = dict(zip(overrides, context.locations[1:], strict=True))
    for setting in overrides.keys() - settings.controls.keys():
        hint = format_suggestion(setting, settings.controls)
        message = f"The demo {name} has no setting {setting!r}.{hint}"
        raise JobError(message, override_locations[setting])
    frame_location = context.locate_function(module.frame, demo_location)
    with context.run_user_code(frame_location, inputs=format_inputs(overrides)):
        reply = respond(module, overrides)
    for setting, error in reply["errors"].items():
        location = override_locations.get(setting) or _locate_control(module, setting, name)
        raise JobError(f"{setting}: {error}", location)
    if not reply["frame"]:
        message = f"The first frame cannot be drawn: {reply['notice']}"
        raise JobError(message, demo_location if overrides else frame_location)
    values, frame = reply["values"], reply["frame"]
    lead, frame_count = _create_lead(""), None
    if needs_lead and "charts" not in frame:
        with context.run_user_code(frame_location, inputs=format_inputs(overrides)):
            lead_name, stops, frame_count = _select_lead_stops(module, values)
        lead = _compute_lead_frames(context, module, values, lead_name, stops, frame_location)
    context.is_build_only = True
    charts = _compile_charts(context, module, frame["tables"]) if hasattr(module, "charts") else {}
    if hasattr(module, "iter_outputs") and module.layouts:  # It is an `Interaction`.
        compile_figures = import_module(".figures", __package__).compile_figures
        charts = compile_figures(module.layouts, frame["tables"])
    with context.run_user_code(frame_location):
        frame, frame_charts = compile_frame_charts(frame)
    charts |= frame_charts
    for control in settings.controls.values():
        if isinstance(control, Point | Points):
            control.chart = control.chart or next(iter(charts), "")
            _add_handle_plane(control, charts, _locate_control(module, control.name, name))
    with context.run_user_code(demo_location):
        members = [
            _describe_member(key, member, values, frame_count)
            for key, member in settings.members.items()
        ]
    return {"members": members, "values": values, "frame": frame, "charts": charts, "lead": lead}


def _locate_control(module: ModuleType, control_name: str, demo_name: str) -> Location:
    # An inline demo has no file, and an `Interaction` no loader.
    loader = getattr(module, "__loader__", None)
    tree = ast.parse(loader.get_data(module.__file__) if loader else "")
    lines = (
        node.lineno
        for definition in tree.body
        if isinstance(definition, ast.ClassDef)
        for statement in definition.body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for node in ast.walk(statement)
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
        and node.id == control_name
    )
    return f"demos/{demo_name}.py", next(lines, 1)


def _compile_charts(
    context: JobContext, module: ModuleType, tables: dict[str, str]
) -> dict[str, Chart]:
    # Imported outside the timeout, as Altair takes seconds to load.
    compile_chart = import_module(".vega", __package__).compile_chart
    with context.run_user_code(context.locate_function(module.charts, context.locations[0])):
        charts = module.charts()
        if not isinstance(charts, dict):
            raise TypeError('charts() must return its charts by name: {"name": chart}.')
        for name, chart in charts.items():
            if not hasattr(chart, "to_dict"):
                kind = type(chart).__name__
                raise TypeError(f"The chart {name!r} must be plot.of(…) or Altair's, not {kind}.")
        return {name: compile_chart(chart, tables) for name, chart in charts.items()}


def compile_frame_charts(frame: EncodedFrame) -> tuple[EncodedFrame, dict[str, Chart]]:
    """Compile the charts that `frame` itself defines, and put their `ChartSource`s into a copy."""
    if "charts" not in frame:
        return frame, {}
    compile_vega_lite = import_module(".vega", __package__).compile_vega_lite
    charts = {
        name: compile_vega_lite(_fit_size(json.loads(text)), frame["tables"])
        for name, text in frame["charts"].items()
    }
    sources = {
        name: json.dumps({key: value for key, value in chart.items() if key != "svg"})
        for name, chart in charts.items()
    }
    titles = {name: build_math_nodes(chart["title"]) for name, chart in charts.items()}
    return frame | {"charts": sources, "titles": frame.get("titles", {}) | titles}, charts


def _fit_size(lite: VegaJson) -> VegaJson:
    """Charts scale to their panel, so a single view with no size gets a constant one."""
    is_single = lite.keys() & {"mark", "layer"} and not _FACETS & lite.get("encoding", {}).keys()
    if not is_single or lite.keys() & {"width", "height", "autosize"}:
        return lite
    return lite | _FRAME_CHART_SIZE | {"autosize": {"type": "fit", "contains": "padding"}}


def _add_handle_plane(point: Point | Points, charts: dict[str, Chart], location: Location) -> None:
    """Record the position of the chart's axes, so that the page can overlay handles."""
    if point.chart not in charts:
        hint = format_suggestion(point.chart, charts)
        raise JobError(f"There is no chart {point.chart!r}.{hint}", location)
    spec = charts[point.chart]["spec"]
    spans = {s["name"]: s["domain"] for s in spec.get("scales", []) if s["type"] == "linear"}
    padding = spec["padding"]
    if not isinstance(padding, dict) or any(type(spans.get(axis)) is not list for axis in "xy"):
        raise JobError("A point needs a Plot whose axes are linear and have a span.", location)
    for axis, (low, high) in zip("xy", (point.x, point.y), strict=True):
        if isinstance(point, Points) and (low < min(spans[axis]) or high > max(spans[axis])):
            message = f"Points has {axis}={low, high}, but its chart spans {tuple(spans[axis])}."
            raise JobError(message, location)
    width = padding["left"] + spec["width"] + padding["right"]
    height = padding["top"] + spec["height"] + padding["bottom"]
    sizes = {"top": height, "right": width, "bottom": height, "left": width}
    inset = " ".join(f"{padding[side] / size:.3%}" for side, size in sizes.items())
    charts[point.chart]["plane"] = {"inset": inset, "x": spans["x"], "y": spans["y"]}


def _describe_member(
    name: str, member: Control[Any] | Action, values: dict[str, str], frame_count: int | None
) -> dict[str, object]:
    if isinstance(member, Action):
        return {"name": name, "kind": member.kind, "label": member.label, "group": member.group}
    attributes = {key: value for key, value in vars(member).items() if key != "owner"}
    if isinstance(member, Points):
        attributes["rows"] = member.parse(values[name])
    if isinstance(member, Playback):
        attributes["frame_count"] = frame_count
    return attributes | {"kind": member.kind, "stops": member.stops()}


def _select_lead_stops(
    module: ModuleType, values: dict[str, str]
) -> tuple[str, list[str], int | None]:
    """The lead control's name and stops, and the length of an animation that ends soon enough."""
    if playback := find_playback(module.Settings):
        run = get_run(module.frame, parse_state(module.Settings, values)[0], playback)
        position = MAX_LEAD_FRAMES
        with suppress(DataError):  # The page shows it when the animation gets there.
            position = run.seek(_MAX_COUNTED_FRAMES, _COUNT_TIME_BUDGET_SECONDS).position
        indices = range(min(position + 1, MAX_LEAD_FRAMES))
        return playback.name, list(map(str, indices)), run.frame_count
    controls = module.Settings.controls.items()
    name, stops = next(((name, c.stops()) for name, c in controls if c.stops()), ("", []))
    return name, stops if len(stops) <= MAX_LEAD_FRAMES else [], None


def _create_lead(name: str) -> dict[str, object]:
    return {"name": name, "frames": {}, "texts": []}


def _compute_lead_frames(
    context: JobContext,
    module: ModuleType,
    values: dict[str, str],
    name: str,
    stops: list[str],
    location: Location,
) -> dict[str, object]:
    """A frame for each of `stops`. Equal texts are stored once.

    Past the limit in bytes, an animation keeps its first frames, and another control none.
    """
    is_animation = bool(find_playback(module.Settings))
    max_bytes = MAX_LEAD_BYTES // 10 if is_animation else MAX_LEAD_BYTES
    texts: dict[str, int] = {}
    frames = {}
    for stop in stops:
        with context.run_user_code(location, inputs=f"{name}={stop}"):
            frame = respond(module, values | {name: stop})["frame"]
        if not frame and is_animation:
            break
        if not frame:
            continue
        all_texts = {*texts, frame["readouts"], *frame["tables"].values()}
        media_size = sum(len(text) for text in all_texts if ";base64," in text)
        if sum(map(len, all_texts)) > max_bytes or media_size > MAX_LEAD_MEDIA_BYTES:
            if not is_animation:
                return _create_lead(name)
            break
        frames[stop] = dict(frame) | {
            "tables": {n: texts.setdefault(t, len(texts)) for n, t in frame["tables"].items()},
            "readouts": texts.setdefault(frame["readouts"], len(texts)),
        }
    return {"name": name, "frames": frames, "texts": list(texts)}
