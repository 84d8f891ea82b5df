"""The report's page: statistics of the first answers, and their charts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import altair as alt
import vl_convert
from markupsafe import Markup

from lecturepages.report.marking import Mistake, Student
from lecturepages.report.tasks import ReportTask
from lecturepages.theme import colour

MAX_MISTAKE_COUNT = 5
_OVERVIEW_TASK_COUNT = 15


class TaskSummary(NamedTuple):
    task: ReportTask
    answer_count: int
    wrong_count: int
    mistakes: list[tuple[Mistake, int]]
    """The commonest, each with its number of students."""

    @property
    def wrong_fraction(self) -> float:
        return self.wrong_count / self.answer_count


def summarize_tasks(students: Sequence[Student], tasks: Sequence[ReportTask]) -> list[TaskSummary]:
    """The tasks that have answers, hardest first."""
    summaries = []
    for task in tasks:
        if attempts := [s.results[task.key].first for s in students if task.key in s.results]:
            mistakes = Counter([*attempt.mistakes for attempt in attempts])
            wrong_count = sum(attempt.is_correct is False for attempt in attempts)
            commonest = mistakes.most_common(MAX_MISTAKE_COUNT)
            summaries.append(TaskSummary(task, len(attempts), wrong_count, commonest))
    return sorted(summaries, key=lambda summary: (-summary.wrong_fraction, -summary.answer_count))


def render_difficulty_chart(summaries: Sequence[TaskSummary]) -> Markup:
    rows = [
        {
            "task": s.task.name,
            "wrong": s.wrong_fraction,
            "n": f"{s.wrong_count} of {s.answer_count}",
        }
        for s in summaries[:_OVERVIEW_TASK_COUNT]
    ]
    axis, scale = alt.Axis(format="%", tickCount=5), alt.Scale(domain=[0, 1])
    base = alt.Chart(alt.InlineData(rows), width=360).encode(
        alt.X("wrong:Q", title="Wrong at the first try", axis=axis, scale=scale),
        alt.Y("task:N", title=None, sort=None, axis=alt.Axis(labelLimit=260, ticks=False)),
    )
    counts = base.mark_text(align="left", dx=4).encode(text="n:N")
    return _render_svg(base.mark_bar(color=colour("orange")) + counts)


def render_score_chart(students: Sequence[Student], tasks: Sequence[ReportTask]) -> Markup:
    keys = {task.key for task in tasks if task.is_marked}
    rows = [
        {"score": sum(bool(s.results[key].first.is_correct) for key in keys & s.results.keys())}
        for s in students
    ]
    step = len(keys) // 20 + 1
    bins = alt.Bin(extent=[0, len(keys) + 1], step=step)
    chart = alt.Chart(alt.InlineData(rows), width=560, height=140).encode(
        alt.X("score:Q", bin=bins, title=f"Right at the first try, out of {len(keys)}"),
        alt.Y("count():Q", title="Students", axis=alt.Axis(tickMinStep=1)),
    )
    return _render_svg(chart.mark_bar(color=colour("blue")))


def _render_svg(chart: alt.Chart | alt.LayerChart) -> Markup:
    themed = chart.configure_axis(labelFontSize=12, titleFontSize=12, titleFontWeight="normal")
    return Markup(vl_convert.vegalite_to_svg(themed.to_dict(validate=False)))
