"""Creates the tree of each kind of page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lecturepages.model import nodes as n
from lecturepages.model.course import INDEX, Course, Exclusion, PageSource
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter, PageContext
from lecturepages.readers.css import read_css
from lecturepages.readers.directives.demo import create_demo_node
from lecturepages.readers.directives.registry import DIRECTIVES, ROLES
from lecturepages.readers.examples import read_example, register_example_modules
from lecturepages.readers.html import find_resource_urls
from lecturepages.readers.markdown.directive import get_directive_name
from lecturepages.readers.notebook.context import NotebookContext, remove_text_cells
from lecturepages.readers.notebook.files import load_notebook
from lecturepages.readers.title_block import add_title_block
from lecturepages.support.assets import ASSET_DIRECTORY
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, SourceLocation
from lecturepages.support.files import PYCORE, normalize_name, read_text
from lecturepages.support.imports import find_imported_files, get_import_root
from lecturepages.support.macros import format_definition
from lecturepages.support.notebook_module import NotebookModule
from lecturepages.support.virtual_files import VirtualFile
from pycore.translation import translate


def _create_context(course: Course, path: str, source: PageSource | None = None) -> PageContext:
    return PageContext(
        DIRECTIVES,
        ROLES,
        read_example,
        path,
        course.directory,
        course.demos,
        course.questions,
        course,
        source,
    )


def parse_page(source: PageSource, course: Course) -> PageTree:
    page, front_matter = _create_context(course, source.path, source), source.front_matter
    nodes: list[n.Node] = [
        n.Math(location, (n.Text(location, format_definition(name, tex)),), is_hidden=True)
        for name, tex, location in front_matter.macros
    ]
    exclusions = []
    language = front_matter.language or course.settings.language
    with page.diagnostics.catch_errors(), use_language(language):
        page.notebook = notebook = NotebookContext(source, course)
        converter = Converter(source.text, SourceLocation(source.file), page)
        exclusions = [Exclusion("comment", at) for _, at in converter.document.source.comments]
        register_example_modules(converter)
        exclusions += notebook.list_exclusions()
        blocks = list(remove_text_cells(converter.document.blocks))
        body = notebook.apply_text_cells(converter.convert(blocks))
        nodes += add_title_block(tuple(body), source, converter)
    return PageTree(
        file=source.file,
        path=source.path,
        kind="index" if source.path == INDEX else "lecture",
        nodes=(*nodes, *page.footnotes),
        title=front_matter.title,
        description=front_matter.description,
        section=source.section,
        navigation=source.navigation,
        diagnostics=page.diagnostics.get_diagnostics(),
        exclusions=(*exclusions, *page.exclusions),
        included_files=frozendict(page.included_files),
        language=language,
    )


def parse_credit(course: Course) -> PageTree:
    """The `credit` setting, as a fragment whose links start at the course's directory."""
    page, location = _create_context(course, INDEX), course.locate_setting(("credit",))
    nodes: n.Nodes = ()
    with page.diagnostics.catch_errors():
        nodes = Converter("", location, page).convert_text(course.settings.credit, 0)
    diagnostics = page.diagnostics.get_diagnostics()
    return PageTree(location.file, INDEX, "help", nodes, diagnostics=diagnostics)


def parse_stylesheet(file: Path, path: str | None) -> PageTree:
    """`path` is its output path, or None if it joins the site's style sheet among the assets."""
    nodes = read_css(file.read_text("utf-8-sig", "replace"), SourceLocation(file))

    def rebase_url(node: n.Node) -> n.Node:
        """`../static/a.png` starts from the assets, and `img/a.png` from the course."""
        if isinstance(node, n.Url) and not re.match(r"\.\./|[/\\]|[\w+.-]+:", node.value):
            return replace(node, value=f"/{node.value}")
        return node

    if path is None:
        path, nodes = f"{ASSET_DIRECTORY}/{file.name}", tuple(map(rebase_url, nodes))
    return PageTree(file, path, "help", nodes)


def parse_linked_document(file: Path, path: str) -> PageTree:
    """Only the URLs that an HTML or SVG file loads. The file itself is published as it is."""
    urls, diagnostics = list[n.Url](), DiagnosticCollector()
    with diagnostics.catch_errors():
        urls = find_resource_urls(file.read_text("utf-8-sig", "replace"), SourceLocation(file))
    return PageTree(file, path, "help", tuple(urls), diagnostics=diagnostics.get_diagnostics())


def get_demo_path(name: str) -> str:
    return f"demos/{name}.html"


def parse_demo_page(name: str, course: Course, inline_file: Path | None = None) -> PageTree:
    page, file = _create_context(course, get_demo_path(name)), inline_file or course.demos[name]
    title, nodes, language = name, list[n.Node](), course.settings.language
    with page.diagnostics.catch_errors(), use_language(language):
        demo = create_demo_node(file, page)
        title, nodes = demo.title, [demo, _create_listing(file, course), *page.footnotes]
    diagnostics = page.diagnostics.get_diagnostics()
    return PageTree(
        file, page.path, "demo", tuple(nodes), title, diagnostics=diagnostics, language=language
    )


def create_code_page(file: Path, course: Course) -> PageTree:
    path, location = _get_code_path(file, course), SourceLocation(file)
    title = path.removeprefix("python/").removesuffix(".html") + ".py"
    heading = create_element(location, "h1", n.Text(location, title))
    nodes = heading, _create_listing(file, course)
    return PageTree(file, path, "code", nodes, title, language=course.settings.language)


def find_listed_imports(file: Path, course: Course) -> list[Path]:
    """The modules that the listing of `file` links to."""
    if isinstance(file, NotebookModule):
        return []
    return [
        module
        for module in find_imported_files(file, course.directory)
        if module.name != "__init__.py" and module.parent != PYCORE / "demo"
    ]


def _create_listing(file: Path, course: Course) -> n.SourceListing:
    links = {
        _get_code_path(other, course): other.name for other in find_listed_imports(file, course)
    }
    code = file.text if isinstance(file, VirtualFile) else read_text(file)
    if isinstance(file, NotebookModule) and file.is_private:
        code = f"# {translate('The code is not published.')}"
    return n.SourceListing(SourceLocation(file), code, frozendict(links))


def _get_code_path(file: Path, course: Course) -> str:
    path = file.relative_to(get_import_root(file, course.directory))
    return f"python/{path.with_suffix('.html').as_posix()}"


def find_demo_references(file: Path, course: Course) -> Iterator[str]:
    """The demos that a Markdown file embeds or links to, also where it is private or invalid."""
    text = file.read_text("utf-8-sig", "replace")
    if "demo" not in text:
        return
    with suppress(BuildError):
        if file.suffix.lower() in (".ipynb", ".py"):
            text = "\n\n".join(cell.source for cell in load_notebook(file).cells)
        document = Converter(text, SourceLocation(file), _create_context(course, "")).document
        for node in (descendant for block in document.blocks for descendant in block.walk()):
            if get_directive_name(node) == "demo":
                yield normalize_name(node.meta["fence"].argument)
            elif node.type == "link":
                target = normalize_name(unquote(str(node.attrs["href"])))
                yield from re.findall(r"(?:^|/)demos/([\w-]+)\.html", target)
        return
    yield from re.findall(r"\{demo\}\s*([\w-]+)", normalize_name(text))
