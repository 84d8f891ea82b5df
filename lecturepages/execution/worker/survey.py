"""Samples an `interact` demo's controls, to find a layout that holds still. It runs on CPython."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product
from random import Random
from statistics import median

from pycore._interact.adapter import Interaction
from pycore._interact.guides import CHART_WIDTH, arrange_legend
from pycore._interact.layout import (
    LAYERS,
    ChartLayout,
    estimate_text_width,
    format_value,
    list_ticks,
    unite_limits,
)
from pycore._interact.outputs import Outputs
from pycore._interact.panel import Panel
from pycore.demo import Choice, Playback, Seed, State
from pycore.demo.state import parse_state
from pycore.errors import DataError
from pycore.plot._arrays import Limits
from pycore.plot._matplotlib import render_figure

from .context import JobContext
from .demos import format_inputs, import_demo, list_control_values

_TIME_BUDGET_SECONDS = 8
_INTERIOR_STOP_COUNT, _MAX_CORNER_COUNT, _RANDOM_SAMPLE_COUNT = 9, 32, 20
_RUN_FRAMES, _RUN_SECONDS = 300, 0.4
_FIRST_RUN_LIMITS = 3000, 3
_OUTLIER_FACTOR = 10
_MAX_LEGEND_ROWS = 6
_HEIGHT, _MAX_EQUAL_HEIGHT, _MIN_EQUAL_SIZE = 190, 250, 70


def survey_demo(context: JobContext, name: str) -> dict[str, dict[str, object]] | None:
    """The fields of each chart's `ChartLayout`, or None if the demo does not use `interact`."""
    demo = import_demo(context, name)
    if not isinstance(demo, Interaction):
        return None
    location = context.locate_function(demo.frame, context.locations[0])
    survey, start_time = _Survey(), _read_clock()
    samples = {tuple(sorted(changes.items())): changes for changes in _iter_changes(demo.Settings)}
    for index, changes in enumerate(samples.values()):
        state, errors = parse_state(demo.Settings, demo.Settings().serialize() | changes)
        with context.run_user_code(location, inputs=format_inputs(changes)), suppress(DataError):
            if not errors:
                survey.add_sample(demo, state, index)
        # Without marks there are no limits to find, but the number of pictures may vary.
        if _read_clock() - start_time > _TIME_BUDGET_SECONDS / (1 if survey.charts else 4):
            break
    with context.run_user_code(location):
        return {name: layout._asdict() for name, layout in survey.create_layouts().items()}


def _read_clock() -> float:
    """Mostly CPU time, so that a busy machine finds the same limits. Waiting counts a little."""
    return 0.9 * time.process_time() + 0.1 * time.monotonic()


def _iter_changes(settings: type[State]) -> Iterator[dict[str, str]]:
    """The most informative first: the defaults, each control's ends, corners, then the interior."""
    defaults, stops = settings().serialize(), {}
    for name, control in settings.controls.items():
        if not isinstance(control, Playback) and (values := list_control_values(control)):
            stops[name] = values
    ends = {
        name: values if isinstance(settings.controls[name], Choice) else [values[0], values[-1]]
        for name, values in stops.items()
    }
    rng = Random(0)
    samples = [{}, *({name: value} for name, values in ends.items() for value in values)]
    if math.prod(map(len, ends.values())) <= _MAX_CORNER_COUNT:
        samples += [dict(zip(ends, corner, strict=True)) for corner in product(*ends.values())]
    else:
        samples += [{n: rng.choice(v) for n, v in ends.items()} for _ in range(_MAX_CORNER_COUNT)]
    samples += [{n: rng.choice(v) for n, v in stops.items()} for _ in range(_RANDOM_SAMPLE_COUNT)]
    for name, values in stops.items():
        is_seed = isinstance(settings.controls[name], Seed)
        step = 1 if is_seed else math.ceil(len(values) / _INTERIOR_STOP_COUNT)
        samples += [{name: value} for value in values[::step]]
    for changes in samples:
        yield {name: value for name, value in changes.items() if value != defaults[name]}


@dataclass
class _ChartSurvey:
    first_panel: Panel
    extents: dict[str, dict[int, Limits]] = field(default_factory=dict)
    """By limits key, the extent in each sample. That of an animation covers all its frames."""
    series_keys: dict[str, None] = field(default_factory=dict)
    layers: list[str] = field(default_factory=list)
    categories: dict[str, set[str]] = field(default_factory=lambda: {"x": set(), "y": set()})
    max_category_count: int = 0
    legend_row_count: int = 0
    features: set[str] = field(default_factory=set)

    def add_panel(self, panel: Panel, sample_index: int) -> None:
        first = self.first_panel.figure
        figure = panel.figure
        if panel.has_handles and (first.xlim, first.ylim, first.equal) != (
            figure.xlim,
            figure.ylim,
            figure.equal,
        ):
            raise ValueError("With a Point or Points, xlim, ylim and equal must be constant.")
        for key, extent in panel.measure_extents().items():
            extents = self.extents.setdefault(key, {})
            if united := unite_limits(extents.get(sample_index), extent):
                extents[sample_index] = united
        self.series_keys |= dict.fromkeys(item.key for item in panel.series if item.key)
        layers = list(dict.fromkeys(item.layer for item in panel.series))
        for index, layer in enumerate(layers):
            if layer not in self.layers:
                later = (self.layers.index(o) for o in layers[index + 1 :] if o in self.layers)
                self.layers.insert(min(later, default=len(self.layers)), layer)
        for axis in (panel.x, panel.y):
            self.categories[axis.name].update(axis.categories)
        self.max_category_count = max(self.max_category_count, len(panel.x.categories))
        rows = (entry.row + 1 for entry in arrange_legend(panel.series))
        self.legend_row_count = max(self.legend_row_count, *rows, 0)
        features = {
            "x label": panel.x.label,
            "y label": panel.y.label,
            "colour bar": panel.has_colour_bar,
            "colour label": panel.colour_label,
        }
        self.features.update(name for name, is_used in features.items() if is_used)

    def create_layout(self) -> ChartLayout:
        panel = self.first_panel
        layout = ChartLayout(
            legend_row_count=min(self.legend_row_count, _MAX_LEGEND_ROWS),
            limits={k: select_limits(list(v.values())) for k, v in self.extents.items() if v},
            series_keys=list(self.series_keys),
            layers=[*self.layers, *(layer for layer in LAYERS if layer not in self.layers)],
        )
        x_limits, y_limits = (
            axis.find_limits(layout.limits.get(axis.limits_key)) for axis in (panel.x, panel.y)
        )
        left, right, axis_height = 4.0, 4.0, 4.0
        if panel.has_axes:
            labels = self.categories["y"] or _list_tick_labels(y_limits, panel.y.is_log)
            # Wide enough for "−1e+10" too, which appears if the data exceeds the limits.
            left = (
                10
                + min(_measure_labels([*labels, "−1e+9"]), 110)
                + 14 * ("y label" in self.features)
            )
            right, axis_height = 14, 22 + 16 * ("x label" in self.features)
        if "colour bar" in self.features:
            labels = _list_tick_labels(panel.find_colour_limits(layout), False)
            right = 26 + _measure_labels([*labels, "1000"]) + 14 * ("colour label" in self.features)
        width, height, label_angle = CHART_WIDTH - left - right, float(_HEIGHT), 0
        if panel.is_equal:
            aspect = abs((y_limits[1] - y_limits[0]) / (x_limits[1] - x_limits[0]))
            height = min(max(width * aspect, _MIN_EQUAL_SIZE), _MAX_EQUAL_HEIGHT)
            margin = (width - min(width, max(height / aspect, _MIN_EQUAL_SIZE))) / 2
            width, left, right = width - 2 * margin, left + margin, right + margin
        label_width = _measure_labels(self.categories["x"])
        if label_width * self.max_category_count > width:
            label_angle, axis_height = -45, axis_height + 0.7 * min(label_width, 110)
        sizes = {"width": width, "height": height, "left": left, "right": right}
        return layout._replace(
            **{name: round(size) for name, size in sizes.items()},  # type: ignore[arg-type]
            axis_height=round(axis_height),
            label_angle=label_angle,
        )


class _Survey:
    def __init__(self) -> None:
        self.charts: dict[str, _ChartSurvey] = {}
        self._picture_layouts: dict[str, ChartLayout] = {}

    def add_sample(self, demo: Interaction, state: State, index: int) -> None:
        """An animation is followed further at the defaults, which are the sample at index 0."""
        frame_count, seconds = (_RUN_FRAMES, _RUN_SECONDS) if index else _FIRST_RUN_LIMITS
        deadline, early_extents = _read_clock() + seconds, None
        for frame_index, output in enumerate(demo.iter_outputs(state)):
            if frame_index == _RUN_FRAMES:
                early_extents = {name: deepcopy(c.extents) for name, c in self.charts.items()}
            if frame_index >= frame_count or (frame_index and _read_clock() > deadline):
                # It may be endless, and its later frames would then flatten the first ones.
                for name, extents in (early_extents or {}).items():
                    self.charts[name].extents = extents
                break
            self._add_outputs(demo.classify(output), index)

    def _add_outputs(self, outputs: Outputs, sample_index: int) -> None:
        for panel in outputs.panels:
            self.charts.setdefault(panel.name, _ChartSurvey(panel)).add_panel(panel, sample_index)
        for name in outputs.pictures.keys() - self._picture_layouts.keys():
            picture = render_figure(outputs.pictures[name])
            height = round(CHART_WIDTH * picture.height / picture.width)
            self._picture_layouts[name] = ChartLayout(
                CHART_WIDTH, height, 0, 0, 0, 0, layers=["image"]
            )

    def create_layouts(self) -> dict[str, ChartLayout]:
        """In the order of their panels."""
        layouts = {name: chart.create_layout() for name, chart in self.charts.items()}
        layouts |= self._picture_layouts
        return dict(sorted(layouts.items(), key=lambda item: _get_panel_number(item[0])))


def select_limits(extents: Sequence[Limits]) -> Limits:
    """Unite the extents, except those so wide that the first would be illegible within them.

    A diverging sample thus widens the axis only while it is on display.
    """
    first = extents[0]
    spans = [max(high, first[1]) - min(low, first[0]) for low, high in extents]
    typical_span = median([span for span in spans if span > 0] or [0])
    if spans[0] > 1e-12 * max(1, abs(first[0])):  # The first is not a single value.
        typical_span = min(typical_span, _OUTLIER_FACTOR * spans[0])
    kept = (
        e for e, span in zip(extents, spans, strict=True) if span <= _OUTLIER_FACTOR * typical_span
    )
    return unite_limits(first, *kept) or first


def _get_panel_number(chart_name: str) -> int:
    return int(chart_name.partition("-")[0].removeprefix("figure") or 1)


def _list_tick_labels(limits: Limits, is_log: bool) -> list[str]:
    low, high = sorted(limits)
    ticks = [] if is_log else list_ticks(low, high, 5)
    return ["0.001", "1e−10"] * is_log + [format_value(tick, high - low) for tick in ticks]


def _measure_labels(labels: Sequence[str] | set[str]) -> float:
    return max(map(estimate_text_width, labels), default=0)
