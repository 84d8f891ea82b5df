"""The course or one page as a PDF handout."""

import logging
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from lecturepages.export.single_file import find_page
from lecturepages.model.course import INDEX
from lecturepages.model.pages import RenderedPage
from lecturepages.site.assembly import Site
from lecturepages.site.build import report_diagnostics
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector
from pycore.translation import translate
lazy from lecturepages.export.pdf.compiler import TypstCompiler
lazy from lecturepages.export.pdf.context import ConversionContext, create_labels
lazy from lecturepages.export.pdf.converter import TypstConverter
lazy from lecturepages.export.pdf.formulas import typeset_documents
lazy from lecturepages.export.pdf.print_html import PrintDocument, render_print_document
lazy from lecturepages.export.pdf.typst_code import format_call, format_string

log = logging.getLogger(__name__)
_EXTRA_MODULES = ("typst", "segno", "tinyhtml5", "fontTools")


def create_pdf(site: Site, page_name: str = "") -> bytes:
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise BuildError('The PDF export needs its extra. Run: pip install "lecturepages[pdf]"')
    pages = [find_page(site, page_name)] if page_name else _select_pages(site)
    documents = [render_print_document(site, page, page is pages[-1]) for page in pages]
    diagnostics = DiagnosticCollector()
    with tempfile.TemporaryDirectory() as directory:
        compiler = TypstCompiler(Path(directory), site.course.files.values())
        formulas = typeset_documents(documents, site.settings.macros)
        context = ConversionContext(site, compiler, formulas, create_labels(documents), diagnostics)
        code = "\n".join(_iter_statements(documents, context, is_course=not page_name))
        report_diagnostics(diagnostics, site.options.is_strict)
        data = compiler.compile_pdf(code)
    if not site.settings.url and any(page.document.demos for page in pages):
        log.info("The demos have no QR codes, as site.toml does not give the site's url.")
    return data


def _select_pages(site: Site) -> list[RenderedPage]:
    return [site.layout.pages[INDEX], *(page for page in site.pages if page.kind == "lecture")]


def _iter_statements(
    documents: list[PrintDocument], context: ConversionContext, is_course: bool
) -> Iterator[str]:
    site, first_page = context.site, documents[0].page
    with use_language(first_page.language):
        notice = translate("Instructor copy. Do not publish.") * site.options.is_instructor
    yield "show: " + format_call(
        "handout.with",
        title=format_string(first_page.title),
        course=context.format_text(site.settings.title),
        notice=format_string(notice),
        is_course=str(is_course).lower(),
    )
    for document in documents:
        with use_language(document.page.language):
            yield TypstConverter(document, context).convert_document(document is documents[0])
