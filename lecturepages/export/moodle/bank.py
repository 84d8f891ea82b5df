"""The course's questions as Moodle XML, with graded and practice categories for each page."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement

from lecturepages.execution.executor import Executor
from lecturepages.execution.tasks import generate_variants
from lecturepages.export.moodle.equations import attach_equations, index_equations
from lecturepages.export.moodle.moodle_html import MoodleRenderer
from lecturepages.export.moodle.question_xml import QuestionWriter
from lecturepages.export.xml_text import serialize_for_moodle
from lecturepages.model import nodes as n
from lecturepages.model.tasks import PREBUILT_VARIANT_COUNT
from lecturepages.model.tree import extract_text, find_nodes, get_attribute_text
from lecturepages.rendering.tasks import render_question
from lecturepages.site.assembly import Site
from lecturepages.site.build import report_diagnostics
from lecturepages.site.resolution import resolve_course
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector
from pycore.practice.markup import Content

log = logging.getLogger(__name__)
VARIANT_COUNT = 20
_MAX_NAME_LENGTH = 80
_PAGE_REFERENCE = re.compile(
    r"\bdemo\b|\b(table|figure|chart|matrix|example) (above|below)\b", re.I
)


def create_question_bank(site: Site) -> bytes:
    # Resolved again, with the graded questions and the solutions that the site lacks.
    executor, resolution_diagnostics = Executor(site.course), DiagnosticCollector()
    pages = resolve_course(executor, StageCache(), resolution_diagnostics, True).pages
    resolution_diagnostics.raise_errors()
    quiz, equations, diagnostics = Element("quiz"), index_equations(pages), DiagnosticCollector()
    reported = {*page.diagnostics for page in site.pages}
    diagnostics.extend(d for page in pages for d in page.tree.diagnostics if d not in reported)
    titles: Counter[str] = Counter()
    omitted_count = 0
    for page in (page.tree for page in pages):
        tasks = find_nodes(page.nodes, n.TaskNode)
        questions = [
            attach_equations(task, page.path, equations)
            for task in tasks
            if isinstance(task, n.QuestionNode) and task.kind != "goal"
        ]
        omitted_count += len(tasks) - len(questions)
        title = _make_unique(_format_name(page.title), titles) if questions else ""
        for kind, is_graded in (("Graded", True), ("Practice", False)):
            if nodes := [question for question in questions if question.is_graded == is_graded]:
                category = [_format_name(site.settings.title), kind, title]
                renderer = MoodleRenderer(page.path, site.settings)
                with use_language(page.language):
                    elements = _export_page(nodes, category, renderer, executor, diagnostics)
                    quiz.extend(list(elements))
        for question in questions:
            if question.is_graded and question.file in site.dependencies.modules:
                message = f"Students can read questions/{question.module}.py, as the site uses it."
                diagnostics.add_warning(f"{message} Give this its own file.", question.location)
    report_diagnostics(diagnostics, site.options.is_strict)
    if not (question_count := sum(element.get("type") != "category" for element in quiz)):
        raise BuildError("There is no question to export. Goals and exercises are left out.")
    log.info("Questions in the bank: %d", question_count)
    log.info("Goals and exercises left out, as Moodle cannot run them: %d", omitted_count)
    if count := sum(not site.course.is_released(page.file) for page in site.course.pages):
        log.info("Pages left out as not yet due: %d. --date or --instructor adds them.", count)
    return serialize_for_moodle(quiz)


def _export_page(
    nodes: list[n.QuestionNode],
    category: list[str],
    renderer: MoodleRenderer,
    executor: Executor,
    diagnostics: DiagnosticCollector,
) -> Iterator[Element]:
    names: Counter[str] = Counter()
    yield _create_category(category)
    for node in sorted(nodes, key=lambda node: node.kind == "generated"):
        question = render_question(node, renderer)
        title = extract_text(node.title) or extract_text(node.prompt) or node.module
        name = _make_unique(_format_name(title), names)
        contents, variants = {name: question.content.with_percentage_scale()}, list[Content]()
        if node.kind == "generated":
            yield _create_category([*category, f"Variants of {name}"])
            variants = _render_unseen_variants(node, renderer, executor)
            prompt = question.content.prompt
            contents = {
                f"{name}, variant {number:02}": variant._replace(prompt=prompt + variant.prompt)
                for number, variant in enumerate(variants, 1)
            }
        _check_self_contained(node, variants, diagnostics)
        for full_name, content in contents.items():
            yield QuestionWriter(question, content, renderer).create_element(full_name)


def _render_unseen_variants(
    question: n.QuestionNode, renderer: MoodleRenderer, executor: Executor
) -> list[Content]:
    """The first seeds are skipped, as their answers can be read in the built pages."""

    def render(html: str) -> str:
        return renderer.render_generated(html, question.location)

    seeds = range(PREBUILT_VARIANT_COUNT, PREBUILT_VARIANT_COUNT + VARIANT_COUNT)
    variants = generate_variants(executor, question.file, seeds)
    return [
        Content(
            render(variant.prompt),
            [
                blank._replace(
                    expected=[e._replace(feedback=render(e.feedback)) for e in blank.expected]
                )
                for blank in variant.blanks
            ],
            list(map(render, variant.hints)),
            render(variant.solution) if question.shows_solution else "",
        )
        for variant in {repr(v): v.with_percentage_scale() for v in variants}.values()
    ]


def _check_self_contained(
    question: n.QuestionNode, variants: Sequence[Content], diagnostics: DiagnosticCollector
) -> None:
    texts = [extract_text([question])]
    for variant in variants:
        texts += [variant.prompt, *variant.hints, variant.solution]
        texts += [expected.feedback for blank in variant.blanks for expected in blank.expected]
    if match := _PAGE_REFERENCE.search(" ".join(texts)):
        message = f"This question says {match[0]!r}, but Moodle lacks its page."
        diagnostics.add_warning(message, question.location)
    if any(
        get_attribute_text(e, "class") == "footnote-ref" for e in find_nodes([question], n.Element)
    ):
        message = "This question has a footnote, which stays in its page."
        diagnostics.add_warning(message, question.location)


def _create_category(path: list[str]) -> Element:
    # A slash in a name is doubled. The spaces, which Moodle trims, keep it from the separator.
    names = " / ".join(name.replace("/", "//") for name in path)
    element = Element("question", type="category")
    SubElement(SubElement(element, "category"), "text").text = f"$course$/top/ {names}"
    return element


def _format_name(text: str) -> str:
    """Moodle would take a < for the start of a tag, and drop what follows."""
    name = text if len(text) <= _MAX_NAME_LENGTH else text[: _MAX_NAME_LENGTH - 1] + "…"
    return name.replace("<", "＜").strip() or "Question"


def _make_unique(name: str, counts: Counter[str]) -> str:
    counts[name] += 1
    return name if counts[name] == 1 else _make_unique(f"{name} ({counts[name]})", counts)
