"""Latency of grading, exercises, search and file upload."""

import json
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from playwright.sync_api import Locator, Page

from benchmarks.harness import BenchmarkContext, print_table
from benchmarks.hosts import Host
from lecturepages.support.assets import format_payload_script

PAGE = "classification-2/06-roc-and-auc.html"
_SEARCH_RESULT_SELECTOR = "dialog.search li"
SOLUTION = """def auc(orange, blue):
    return sum((o > b) + (o == b) / 2 for o in orange for b in blue) / len(orange) / len(blue)"""


def _time_until_rendered(
    page: Page, event: str, action: Callable[[], object], selector: str
) -> float:
    """Returns milliseconds from `event`, caused by `action`, to the paint of a new `selector`."""
    page.evaluate(
        "([event, selector]) => void probe.watchElement(event, selector)", [event, selector]
    )
    action()
    return float(page.evaluate("probe.watchedDuration"))


def _time_grading(form: Locator) -> float:
    verdict_selector = f"#{form.get_attribute('id')} .verdict:not([data-mark=unsure])"
    return _time_until_rendered(
        form.page, "click", form.locator("button.primary").click, verdict_selector
    )


def _time_searches(page: Page) -> list[float]:
    """Returns milliseconds per query. The first includes opening the dialog and indexing."""
    search_input = page.get_by_label("Search for")
    search_input.evaluate("input => input.value = 'odds'")
    first_time = _time_until_rendered(
        page, "click", page.get_by_role("button", name="Search").click, _SEARCH_RESULT_SELECTOR
    )
    queries = ["posterior", "recall", "threshold cost", "covarience", "prior", "vote"]
    return [
        first_time,
        *(
            _time_until_rendered(
                page, "input", partial(search_input.fill, query), _SEARCH_RESULT_SELECTOR
            )
            for query in queries
        ),
    ]


def _generate_csv(row_count: int) -> bytes:
    rng = np.random.default_rng(row_count)
    labels = rng.integers(2, size=row_count)
    values = (rng.normal(size=(row_count, 4)) + labels[:, None]).round(4).tolist()
    lines = (",".join(map(str, [y, *x])) for y, x in zip(labels, values, strict=True))
    return "\n".join(["label,a,b,c,d", *lines]).encode()


def benchmark_tasks(context: BenchmarkContext) -> None:
    times = {}
    with Host(context.site_directory) as host, context.launch_browser() as browser:
        page = browser.new_page()
        page.goto(host.url + PAGE)
        page.evaluate("probe.liveTime")
        question = page.locator("[data-question=one]").first
        question.locator("input").first.check()
        times["Check an answer"] = _time_grading(question)
        exercise = page.locator("[data-exercise]").first
        edit_button = exercise.get_by_role("button", name="Edit the code")
        times["Open the editor"] = _time_until_rendered(
            page, "click", edit_button.click, ".cm-content"
        )
        exercise.locator(".cm-content").fill(SOLUTION)
        times["Run an exercise, starting its Python"] = _time_grading(exercise)
        times["Run it again"] = median(_time_grading(exercise) for _ in range(5))

        text = context.site.files[f"assets/{context.site.config['search']}"].decode()
        entries = json.loads(text.partition("=")[2])
        for copy_count in (1, 10):
            scaled_entries = [
                entry | {"id": f"{entry['id']}-{copy_index}"}
                for copy_index in range(copy_count)
                for entry in entries
            ]
            page.route(
                "**/text-*.js",
                partial(
                    lambda script, route: route.fulfill(body=script),
                    format_payload_script(scaled_entries),
                ),
            )
            page.goto(host.url + "glossary.html")
            first_time, *later_times = _time_searches(page)
            times[f"Search {copy_count}× the course: first query"] = first_time
            times[f"Search {copy_count}× the course: later ones"] = median(later_times)
        page.unroute_all()

        page.goto(host.url + "demos/own_data.html")
        page.evaluate("probe.liveTime")
        for row_count in (200, 2000, 20_000, 200_000):
            (file := context.scratch_directory / "table.csv").write_bytes(_generate_csv(row_count))
            page.evaluate("void probe.watchDemo('change')")
            page.locator("[type=file]").set_input_files(file)
            times[f"CSV of {row_count:,} rows and 4 predictors: read, fit all four, draw"] = (
                page.evaluate("probe.watchedDuration")
            )
        times["Move its threshold"] = median(page.evaluate("probe.timeInputs('threshold', 12)"))
    print_table(
        "Other tasks, on a local link",
        ["Task", "ms"],
        [[task, f"{milliseconds:.0f}"] for task, milliseconds in times.items()],
    )
