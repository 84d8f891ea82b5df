"""One page as one HTML file that works offline. It carries only what that page needs."""

import base64
import gzip
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lecturepages.execution.executor import Executor
from lecturepages.execution.layouts import PLOT_BUNDLE
from lecturepages.export.inlining import FileInliner, format_data_url
from lecturepages.model.pages import RenderedPage
from lecturepages.model.tasks import Exercise, Question
from lecturepages.runtime.bundles import BASE_BUNDLES, CELLS_BUNDLE, COURSE_BUNDLE, Bundle
from lecturepages.runtime.extras import find_bundles, get_extras
from lecturepages.site.assembly import Site
from lecturepages.site.build import report_diagnostics
from lecturepages.site.dependencies import bundle_course_code
from lecturepages.support.assets import ASSET_DIRECTORY
from lecturepages.support.diagnostics import BuildError, format_suggestion
from lecturepages.support.files import PYCORE, normalize_name
from lecturepages.support.imports import find_imported_files, find_imported_names
from pycore.tables import PACKAGES as TABLE_PACKAGES

_SCRIPTS_NOT_LOADED_LATER = {"page", "single", "search"}
_FONT_FACE = re.compile(r"@font-face\{[^}]*?(KaTeX_\w+)[^}]*\}")
_INTERACT = PYCORE / "_interact/adapter.py"
_FONT_RULE = re.compile(r"([^{}]+)\{[^{}]*?(KaTeX_\w+)[^{}]*\}")
_STEP_MARKERS = ("data-story=", "data-set-in=", "data-readout-of=")
_WITHOUT_MARKUP = bytes.maketrans(b"&<>", b",.:")


def create_single_file(site: Site, name: str) -> bytes:
    page = find_page(site, name)
    bundles, scripts = _select_bundles(site, page), site.config["scripts"]
    runtime = site.config["runtime"] | {"bundles": {k: b.describe() for k, b in bundles.items()}}
    packages = {demo.name: site.config["packages"][demo.name] for demo in page.document.demos}
    config = site.config | {"runtime": runtime, "packages": packages}
    html = site.layout._replace(config=config).render_document(page, is_single_file=True)

    def get_asset(asset_name: str) -> bytes:
        return site.files[f"{ASSET_DIRECTORY}/{asset_name}"]

    texts = [html, *(asset.data.decode() for asset in page.assets)]
    has_cells = CELLS_BUNDLE in page.dependencies.packages
    is_needed = {
        "katex": has_cells or any("data-tex" in text for text in texts),
        "points": any(m["kind"] == "points" for demo in page.document.demos for m in demo.members),
        "editor": _has_editor(page),
        "steps": any(marker in page.body for marker in _STEP_MARKERS),
        "practice": page.has_contents or page.document.tasks or has_cells,
        "sanitizer": has_cells,
    }
    omitted = _SCRIPTS_NOT_LOADED_LATER | {script for script in is_needed if not is_needed[script]}
    script_names = [
        runtime["workerScript"],
        *(file for script, file in scripts.items() if script not in omitted),
        *(asset.name for asset in page.assets),
    ]
    embedded = {
        file: _encode_payload("script", gzip.compress(get_asset(file), 9, mtime=0))
        for file in script_names
    }
    embedded |= {b.script.name: _encode_payload("bundle", b.binary.data) for b in bundles.values()}

    css = get_asset(config["style"]).decode()
    css = css if is_needed["katex"] else remove_unused_fonts(css, texts)
    files = site.files | {f"{ASSET_DIRECTORY}/{config['style']}": css.encode()}
    html = (inliner := FileInliner(page.path, site, files)).inline_html(html)
    report_diagnostics(inliner.diagnostics, site.options.is_strict)
    html = html.replace("<html", f'<html data-single="{"linked" if config["url"] else "alone"}"', 1)
    # Last, so that the text shows while these are still being read.
    unpacker = format_data_url("single.js", get_asset(scripts["single"]))
    ending = site.layout.context.templates.render(
        "carried.html", carried=embedded, unpacker=unpacker
    )
    before, closing, after = html.rpartition("</body>")
    return "".join([before, ending, closing, after]).encode()


def find_page(site: Site, name: str) -> RenderedPage:
    """By a demo's name, or by the path of a page's source or output."""
    pages = {
        normalize_name(p.path.removesuffix(".html")): p for p in site.pages if p.kind != "help"
    }
    stem = re.sub(
        r"\.(md|html|py)$", "", posixpath.normpath(normalize_name(name).replace("\\", "/"))
    )
    by_file = {page.resolved.tree.file: page for page in reversed(pages.values())}
    page = pages.get(f"demos/{name}") or pages.get(stem) or by_file.get(Path(name).resolve())
    if not page:
        names = [path.removeprefix("demos/") for path, p in pages.items() if p.kind != "code"]
        raise BuildError(f"There is no demo or page {name!r}.{format_suggestion(stem, names)}")
    return page


def _has_editor(page: RenderedPage) -> bool:
    has_cells = CELLS_BUNDLE in page.dependencies.packages
    return has_cells or any(isinstance(task, Exercise) for task in page.document.tasks)


def _select_bundles(site: Site, page: RenderedPage) -> dict[str, Bundle]:
    """A student's code may import any package. Other code gets those that it names."""
    dependencies = page.dependencies
    has_editor = _has_editor(page)
    questions = (task for task in page.document.tasks if isinstance(task, Question))
    if not (has_editor or dependencies.modules or any(q.is_marked_in_python for q in questions)):
        return {}
    # A function may import a package that the first frame never did.
    modules = [*sorted(dependencies.modules), *[_INTERACT] * (PLOT_BUNDLE in dependencies.packages)]
    imported = set(_find_imported_packages(modules, site.course.directory))
    named = find_bundles(imported, get_extras(site.course.locked_packages))
    needed = BASE_BUNDLES | dependencies.packages | set(named)
    names = {*site.bundles} if has_editor else needed
    if not _may_read_tables(page):
        names -= {*TABLE_PACKAGES} - dependencies.packages
    bundles = {name: bundle for name, bundle in site.bundles.items() if name in names}
    return bundles | {COURSE_BUNDLE: bundle_course_code(Executor(site.course), dependencies)}


def _may_read_tables(page: RenderedPage) -> bool:
    """The readers of encodings and workbooks take 1.5 MB, and only `read_table` uses them."""
    sources = [module.read_bytes().decode() for module in page.dependencies.modules]
    sources += [task.starter for task in page.document.tasks if isinstance(task, Exercise)]
    names = ("read_table", "pycore.tables", *TABLE_PACKAGES)
    has_cells = CELLS_BUNDLE in page.dependencies.packages
    return has_cells or any(name in source for source in sources for name in names)


def _find_imported_packages(modules: list[Path], course_directory: Path) -> Iterator[str]:
    """The top-level names that `modules`, and the modules of pycore that they reach, import."""
    for module in modules:
        names = find_imported_names(module, course_directory)
        yield from (name.partition(".")[0] for name in names)
        imported = set(find_imported_files(module, course_directory)) - set(modules)
        # Importing a module of pycore loads its `__init__`, but calls nothing in it.
        if not any(name.split(".")[0] == "pycore" and name.count(".") < 2 for name in names):
            imported.discard(PYCORE / "__init__.py")
        if module != PYCORE / "demo/__init__.py":
            modules.extend(imported)
        else:  # It imports `interact` only on first use.
            modules.extend(file for file in imported if file.parent != _INTERACT.parent)


def remove_unused_fonts(css: str, texts: Iterable[str]) -> str:
    """A maths font stays if `texts` have all the classes of some selector that uses it."""
    # A JSON key is no class: the site's configuration names the script "katex".
    words = {*re.findall(r'[\w-]++(?!":)', text) for text in texts}
    used = {
        family
        for selectors, family in _FONT_RULE.findall(_FONT_FACE.sub("", css))
        for selector in selectors.split(",")
        if words.issuperset(re.findall(r"\.([\w-]+)", selector))
    }
    return _FONT_FACE.sub(lambda face: face[0] if face[1] in used else "", css)


def _encode_payload(decoder: str, data: bytes) -> str:
    """A script whose payload is `data`, as decoded by that function in `js/entries/single.ts`."""
    text = base64.b85encode(data, pad=True).translate(_WITHOUT_MARKUP).decode()
    return f'document.currentScript.payload=embeddedAssets.{decoder}("{text}",{len(data)})'
