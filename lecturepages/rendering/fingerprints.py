"""Describes tasks, so that the browser can match saved work to them after the author's edits."""

import json
from collections.abc import Iterable

from lecturepages.model import nodes as n
from lecturepages.model.messages import Fingerprint
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import extract_text, find_nodes, get_attribute_text, transform
from lecturepages.support.cache import compute_digest
from pycore.practice.markup import Blank, Content, render_parts

MIN_SOLUTION_LENGTH = 40
"""Different questions can share a shorter solution, such as "Yes."."""


def create_fingerprint(task: n.TaskNode, page_path: str) -> Fingerprint:
    fields: dict[str, tuple[str, str]] = {}
    kind: str
    if isinstance(task, n.QuestionNode):
        kind, text = "choice" if task.choices else task.kind, _extract_words(task.prompt)
        for choice in task.choices:
            fields[choice.key] = (
                _extract_words(choice.label),
                choice.key if choice.is_correct else "",
            )
        for index, blank in enumerate(_list_correct_values(task)):
            fields[str(index)] = blank.label, _hash_value(blank.expected)
        if task.expression:
            fields["0"] = "Your answer", _hash_value(task.expression["expressions"][0])
        model_answer = task.module or _extract_words(task.solution)
        answers = [_hash_value(model_answer)] if not fields else []
        is_distinctive = task.module or len(model_answer) >= MIN_SOLUTION_LENGTH
        solution = _hash_value(model_answer) if is_distinctive else ""
    else:
        assert isinstance(task, n.ExerciseNode) and task.starter_code
        kind, text = "exercise", task.starter_code.text
        answers = [_hash_value([case.call, case.expected]) for case in task.cases]
        solution = _hash_value(answers)
    return {
        "page": page_path,
        "kind": kind,
        "id": "" if task.key in task.id else task.id,
        "text": f"{_extract_words(task.title)}\n{text}".strip(),
        "fields": fields,
        "answers": answers,
        "solution": solution,
    }


def create_catalog_entries(page: PageTree) -> dict[str, object]:
    """The page's tasks by key, for the catalog of the whole course."""
    return {
        task.key: {
            "fingerprint": create_fingerprint(task, page.path),
            "expected": render_parts(
                Content(_extract_words(task.prompt), _list_correct_values(task))
            )["expected"],
        }
        for task in find_nodes(page.nodes, n.TaskNode)
    }


def _list_correct_values(task: n.TaskNode) -> list[Blank]:
    return [
        Blank(
            field.label,
            [value._replace(feedback="") for value in field.expected if value.is_correct],
        )
        for field in find_nodes(task.prompt, n.AnswerField)
        if field.expected
    ]


def _extract_words(nodes: n.Nodes) -> str:
    """Plain text, in which an image counts as its `alt`."""

    def replace_image(node: n.Node) -> Iterable[n.Node] | None:
        if isinstance(node, n.Tag) and node.name == "img":
            return [n.Text(node.location, get_attribute_text(node, "alt"))]
        return None

    return extract_text(transform(nodes, replace_image))


def _hash_value(value: object) -> str:
    return compute_digest(json.dumps(value))[:6]
