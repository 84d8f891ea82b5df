"""The course's tasks, with what the report needs to mark and to show them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup, escape

from lecturepages.execution.executor import Executor
from lecturepages.model import nodes as n
from lecturepages.model.messages import Fingerprint
from lecturepages.model.tasks import Question
from lecturepages.model.tree import extract_text, find_nodes, get_attribute_text
from lecturepages.rendering.fingerprints import create_fingerprint
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.rendering.math import TypesetFormula, typeset_formulas
from lecturepages.rendering.tasks import render_question
from lecturepages.site.resolution import resolve_course
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import DiagnosticCollector
from lecturepages.transforms.metadata import shorten_text

_MATHML = re.compile(r"<math.*?</math>", re.S)
_MAX_NAME_LENGTH = 40


class ReportTask(NamedTuple):
    key: str
    name: str
    """Unique, as it starts with the task's position in the course."""
    page_title: str
    prompt: Markup
    fingerprint: Fingerprint
    question: Question | None
    """None for an exercise."""

    @property
    def is_marked(self) -> bool:
        """The report runs no student's code, and a goal's settings are not saved."""
        return self.fingerprint["kind"] not in ("exercise", "goal", "open")


class _OfflineRenderer(HtmlRenderer):
    """HTML that needs no other file: formulas are MathML, and an image is its `alt` text."""

    def __init__(self, formulas: Mapping[n.Formula, TypesetFormula]) -> None:
        super().__init__("")
        self._formulas = formulas

    def format_url(self, url: n.SiteUrl) -> None:
        return None

    def render_node(self, node: n.Node) -> str:
        match node:
            case n.Formula():
                mathml = _MATHML.search(self._formulas[node].html)
                return mathml[0] if mathml else escape(node.tex)
            case n.Tag(name="img"):
                return str(escape(f"[{get_attribute_text(node, 'alt') or 'Image'}]"))
            case n.AnswerField():
                return "____" if node.is_in_prompt else ""
        return super().render_node(node)


def load_tasks(executor: Executor) -> list[ReportTask]:
    diagnostics = DiagnosticCollector(executor.course.diagnostics)
    pages = [page.tree for page in resolve_course(executor, StageCache(), diagnostics).pages]
    diagnostics.raise_errors()
    formulas = [find_nodes(page.nodes, n.Formula) for page in pages]
    renderer = _OfflineRenderer(typeset_formulas(formulas, executor.course.settings.macros))
    tasks: list[ReportTask] = []
    for page in pages:
        for node in find_nodes(page.nodes, n.TaskNode):
            title = extract_text(node.title) or extract_text(node.prompt) or node.id
            name = f"{len(tasks) + 1}. {shorten_text(title, _MAX_NAME_LENGTH)}"
            question = render_question(node, renderer) if isinstance(node, n.QuestionNode) else None
            prompt, fingerprint = renderer.render(node.prompt), create_fingerprint(node, page.path)
            tasks.append(ReportTask(node.key, name, page.title, prompt, fingerprint, question))
    return tasks
