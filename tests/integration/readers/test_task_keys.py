"""Saved answers are stored under task and choice keys, so the released keys must not change."""

import json
from pathlib import Path

from lecturepages.site.build import build_site

CASES = Path(__file__).parent / "cases"
RELEASED_KEYS = json.loads((CASES / "released_task_keys.json").read_bytes())


def get_task_keys(site):
    return {
        page.path: {
            task.id: " ".join([task.key, *(choice.key for choice in getattr(task, "choices", ()))])
            for task in page.document.tasks
        }
        for page in site.pages
        if page.document.tasks
    }


def test_course_tasks_have_their_released_keys(site):
    keys = get_task_keys(site)
    for path, released_keys in RELEASED_KEYS["course"].items():
        assert {task_id: keys[path].get(task_id) for task_id in released_keys} == released_keys


def test_documented_examples_have_their_released_keys():
    assert get_task_keys(build_site(CASES / "released_tasks")) == RELEASED_KEYS["examples"]
