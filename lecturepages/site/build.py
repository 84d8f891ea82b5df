"""The build, top to bottom. It makes the whole site in memory, and writes nothing."""

import logging
from copy import replace
from functools import partial
from pathlib import Path
from threading import Event

from lecturepages.execution.bytecode import check_packages
from lecturepages.execution.executor import Executor
from lecturepages.model.course import INDEX
from lecturepages.model.options import DEFAULT_OPTIONS, BuildOptions
from lecturepages.model.pages import RenderedPage, ResolvedPage
from lecturepages.readers.course import load_course
from lecturepages.rendering.labels import find_page_formulas
from lecturepages.rendering.math import typeset_formulas
from lecturepages.rendering.page import RenderContext, render_page
from lecturepages.rendering.templates import Templates
from lecturepages.site.assembly import Site, assemble_site
from lecturepages.site.resolution import ResolvedCourse, resolve_course
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, format_diagnostics
from lecturepages.support.progress import report_progress

log = logging.getLogger(__name__)


def build_site(
    source: Path,
    cache: StageCache | None = None,
    cancellation: Event | None = None,
    options: BuildOptions = DEFAULT_OPTIONS,
) -> Site:
    """Logs every warning, and raises every error in one `BuildError`."""
    course = load_course(source, options)
    (cache := cache or StageCache()).start_build(course.schedule)
    diagnostics, executor = DiagnosticCollector(course.diagnostics), Executor(course, cancellation)
    templates = Templates(course.directory)
    templates.validate_overrides(diagnostics)
    executor.finder.validate_data_setting(diagnostics)
    check_packages(executor, diagnostics)
    resolved = resolve_course(executor, cache, diagnostics)
    index_title = next(page.tree.title for page in resolved.pages if page.tree.path == INDEX)
    settings = replace(
        course.settings,
        title=course.settings.title or index_title,
        solutions=course.schedule.is_due(course.settings.solutions),
    )
    context = RenderContext(settings, templates, {}, is_instructor=options.is_instructor)
    pages, context = _render_pages(resolved, context, cache, diagnostics)
    report_diagnostics(diagnostics, options.is_strict)
    return assemble_site(executor, resolved, pages, context)


def report_diagnostics(diagnostics: DiagnosticCollector, strict: bool) -> None:
    entries = diagnostics.get_diagnostics()
    if strict and entries:
        raise BuildError(entry._replace(severity="error") for entry in entries)
    for text in format_diagnostics(entry for entry in entries if entry.severity == "warning"):
        log.warning("%s", text)
    diagnostics.raise_errors()


def _render_pages(
    course: ResolvedCourse,
    context: RenderContext,
    cache: StageCache,
    diagnostics: DiagnosticCollector,
) -> tuple[list[RenderedPage], RenderContext]:
    """Also returns `context` with the lectures, and with the credit's formulas."""

    def typeset_pages(pages: list[ResolvedPage]) -> RenderContext:
        formulas = [find_page_formulas(page.tree) for page in pages]
        return context._replace(formulas=typeset_formulas(formulas, context.settings.macros))

    def get_key(page: ResolvedPage) -> tuple[object, ...]:
        return page, context.settings

    credits = [course.credit] if course.credit else []
    first_pass = typeset_pages([p for p in [*course.pages, *credits] if get_key(p) not in cache])
    pages = [
        cache.get_or_compute(get_key(page), partial(render_page, page, first_pass))
        for page in report_progress(course.pages, len(course.pages), "Rendering pages")
    ]
    # A page with {contents} shows the other pages, so it is rendered again once they are.
    second_pass = typeset_pages([*(page.resolved for page in pages if page.has_contents), *credits])
    second_pass = second_pass._replace(lectures=_select_lectures(pages))
    pages = [render_page(p.resolved, second_pass) if p.has_contents else p for p in pages]
    for page in [*pages, *(render_page(credit, second_pass) for credit in credits)]:
        diagnostics.extend(page.diagnostics)
    return pages, second_pass._replace(lectures=_select_lectures(pages))


def _select_lectures(pages: list[RenderedPage]) -> list[RenderedPage]:
    return [page for page in pages if page.kind == "lecture" and page.navigation.is_listed]
