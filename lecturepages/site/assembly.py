"""Assembles rendered pages, and what they depend on, into the files of a site."""

from dataclasses import dataclass, replace
from pathlib import Path

from lecturepages.execution.executor import Executor
from lecturepages.model.course import Course, Settings
from lecturepages.model.demos import CodeDependencies
from lecturepages.model.messages import SiteConfig
from lecturepages.model.nodes import SiteUrl
from lecturepages.model.options import BuildOptions
from lecturepages.model.pages import PageTree, RenderedPage, ResolvedPage
from lecturepages.model.tree import find_nodes
from lecturepages.readers.file_scan import STATIC_DIRECTORY
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.rendering.layout import Layout
from lecturepages.rendering.math import prepend_macros
from lecturepages.rendering.page import RenderContext, render_page
from lecturepages.rendering.styles import create_stylesheet
from lecturepages.runtime.bundles import CELLS_BUNDLE, COURSE_BUNDLE, Bundle, create_library_bundles
from lecturepages.runtime.extras import get_extras
from lecturepages.runtime.licences import collect_licences
from lecturepages.runtime.scripts import get_scripts
from lecturepages.site.dependencies import (
    bundle_course_code,
    bundle_optional_pycore,
    merge_dependencies,
)
from lecturepages.site.destinations import INSTRUCTOR_FILES
from lecturepages.site.downloads import read_published_file
from lecturepages.site.resolution import HELP_PAGES, ResolvedCourse
from lecturepages.support.assets import Asset, create_asset, format_payload_script
from lecturepages.support.cache import compute_digest
from lecturepages.support.catalogue import format_messages_script, load_messages, use_language
from lecturepages.support.files import read_text
from lecturepages.support.toolchain import TEMPLATES
from pycore.translation import translate

LICENCES = "licences.txt"
_SCRIPTS_OUTSIDE_PAGES = ("worker", "pyodide", "preview", "scorm")


@dataclass(frozen=True)
class Site:
    course: Course
    pages: list[RenderedPage]
    layout: Layout
    config: SiteConfig
    bundles: dict[str, Bundle]
    dependencies: CodeDependencies
    copied_files: dict[str, Path]
    """The source files that are published as they are, by output path."""
    files: dict[str, bytes]

    @property
    def options(self) -> BuildOptions:
        return self.course.options

    @property
    def settings(self) -> Settings:
        """Unlike the course's, these always have a title."""
        return self.layout.context.settings


def assemble_site(
    executor: Executor, resolved: ResolvedCourse, pages: list[RenderedPage], context: RenderContext
) -> Site:
    course, scripts = executor.course, get_scripts()
    extras, dependencies = get_extras(course.locked_packages), merge_dependencies(pages)
    bundles = {
        **create_library_bundles(extras, scripts["pyodide"]),
        **bundle_optional_pycore(executor),
        COURSE_BUNDLE: bundle_course_code(executor, dependencies),
    }
    unused = set() if course.options.is_instructor else {"presenter"}
    unused |= set() if CELLS_BUNDLE in dependencies.packages else {CELLS_BUNDLE, "sanitizer"}
    scripts = {name: code for name, code in scripts.items() if name not in unused}
    bundles = {name: bundle for name, bundle in bundles.items() if name not in unused}
    config, assets = _create_config(resolved, pages, context.settings, scripts, bundles)
    assets += [*page.assets for page in pages]
    assets += [*(bundle.binary, bundle.script) for bundle in bundles.values()]

    copied_files = resolved.linked_files | _select_static_files(course, resolved)
    files = {asset.path: asset.data for asset in assets} | {".nojekyll": b""}
    files |= INSTRUCTOR_FILES if course.options.is_instructor else {}
    files |= {path: read_published_file(course, file) for path, file in copied_files.items()}
    urls = (*find_nodes(page.tree.nodes, SiteUrl) for page in resolved.pages)
    files |= {url.path: url.data for url in urls if url.data is not None and not url.file}
    course_licences = f"{read_text(copied_files[LICENCES])}\n\n" if LICENCES in copied_files else ""
    files[LICENCES] = (course_licences + collect_licences(extras)).encode("utf-8-sig")

    credit = resolved.credit.tree.nodes if resolved.credit else ()
    layout = Layout(context, config, credit, {page.path: page for page in pages})
    pages = [*pages, *(_render_help_page(course, path, layout) for path in HELP_PAGES)]
    files |= {page.path: layout.render_document(page).encode() for page in pages}
    return Site(course, pages, layout, config, bundles, dependencies, copied_files, files)


def _select_static_files(course: Course, resolved: ResolvedCourse) -> dict[str, Path]:
    """All of `static/`, except a subdirectory named `_…` into which nothing links.

    A file that withheld content uses is left out, unless one of the course's templates names it.
    """
    templates = "".join(map(read_text, course.directory.glob("templates/*.html")))
    withheld = {course.files.get(path) for path in resolved.withheld_paths if path not in templates}
    linked_directories = {tuple(path.split("/")[:2]) for path in resolved.linked_files}
    files = {}
    for file in course.files.values():
        top, *parts = (path := course.get_relative_path(file)).split("/")
        if top == STATIC_DIRECTORY and parts and file.suffix.lower() not in (".md", ".qmd"):
            is_on_demand = len(parts) > 1 and parts[0].startswith("_")
            if (top, parts[0]) in linked_directories if is_on_demand else file not in withheld:
                files[path] = file
    return files


def _create_config(
    resolved: ResolvedCourse,
    pages: list[RenderedPage],
    settings: Settings,
    scripts: dict[str, str],
    bundles: dict[str, Bundle],
) -> tuple[SiteConfig, list[Asset]]:
    """The configuration for the browser's code, and the assets that it names."""
    course_css = ""
    if resolved.stylesheet:
        tree = resolved.stylesheet.tree
        course_css = HtmlRenderer(tree.path).render_nodes(tree.nodes)
    stylesheet, fonts = create_stylesheet(course_css)
    assets = [stylesheet, *fonts]

    def add_asset(name: str, content: str | bytes) -> str:
        assets.append(create_asset(name, content))
        return assets[-1].name

    demos = {
        demo.name: demo for page in pages if page.kind == "demo" for demo in page.document.demos
    }
    scripts = scripts | {"katex": prepend_macros(scripts["katex"], settings.macros)}
    catalog = {**page.catalog_entries for page in pages}
    config: SiteConfig = {
        "title": settings.title,
        "id": settings.id,
        "url": settings.url,
        "runtime": {
            "worker": add_asset("worker.js", scripts["worker"]),
            "workerScript": add_asset("worker.disk.js", format_payload_script(scripts["worker"])),
            "bundles": {name: bundle.describe() for name, bundle in bundles.items()},
        },
        "packages": {name: sorted(demo.dependencies.packages) for name, demo in demos.items()},
        "tasks": add_asset("tasks.js", format_payload_script(catalog)),
        "scripts": {
            name: add_asset(f"{name}.js", code)
            for name, code in sorted(scripts.items())
            if name not in _SCRIPTS_OUTSIDE_PAGES
        },
        "catalogues": {
            language: add_asset("messages.js", format_messages_script(language))
            for language in sorted({settings.language, *(page.language for page in pages)})
            if load_messages(language)
        },
        "style": stylesheet.name,
        "icon": add_asset("icon.svg", (TEMPLATES / "icon.svg").read_bytes()),
        "build": "",
        "search": "",
    }
    # Pages with the same `build` can share a running Python, so the search text is left out.
    config["build"] = compute_digest(repr(config))
    entries = [entry._asdict() for page in pages for entry in page.search_entries]
    return config | {"search": add_asset("text.js", format_payload_script(entries))}, assets


def _render_help_page(course: Course, path: str, layout: Layout) -> RenderedPage:
    with use_language(language := course.settings.language):
        title = translate(HELP_PAGES[path])
        body = layout.context.templates.render(path, root=layout.get_root(path))
    tree = PageTree(course.directory / path, path, "help", (), title, language=language)
    return replace(render_page(ResolvedPage(tree, frozendict()), layout.context), body=body)
