"""Content from other files. An included text is parsed alone, so it cannot close a hidden block."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from textwrap import dedent, indent

from lecturepages.model import nodes as n
from lecturepages.model.course import Exclusion, FrontMatter
from lecturepages.model.tree import transform
from lecturepages.readers.converter import Converter, PageContext
from lecturepages.readers.file_scan import is_draft_directory, is_ignored_name
from lecturepages.readers.front_matter import split_front_matter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.readers.markdown.mkdocs import (
    SNIPPET,
    TEMPLATE_INCLUDE,
    parse_snippet_path,
    parse_template_options,
)
from lecturepages.readers.markdown.quarto import INCLUDE_SHORTCODE
from lecturepages.readers.notebook.files import is_percent_script
from lecturepages.support.diagnostics import BuildError, BuildWarning, SourceLocation
from lecturepages.support.files import get_modification_time, read_text
from pycore.translation import translate

MAX_INCLUDE_COUNT = 500
MAX_INCLUDE_DEPTH = 8
SELECTION_OPTIONS = (
    *("start-line", "end-line", "start-after", "start-at", "end-before", "end-at"),
    *("lines", "pyobject", "section", "encoding"),
)
_MARKDOWN_SUFFIXES = (".md", ".qmd", ".rmd", ".markdown")
_PRIVACY_MARKER = re.compile(
    r"<!--|%%|^\s*%|\{answer\}|\[x\]|[{.]instructor|:graded:"
    r"|[.{:\[ ](?:content-|hidden|notes|solution|remove[-_]|answer:)",
    re.I | re.M,
)
_PRIVATE_BLOCK_START = re.compile(
    r"(?:[:`~?!/]{3}|\{|:class:).*(?:\b(?:hidden|notes|instructor|solution|content-|sol-)|only\})"
    r"|:hidden:|graded:|solutions:",
    re.I,
)
_GRADER_MARKER = re.compile(r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)|^# ?%%.*remove[-_]", re.M)
_PRIVATE_SCRIPT_LINE = re.compile(
    r"^# *(?:(?:publish\w*|draft|solutions) *:|:graded:|:solutions:"
    r"|(?::::|```).*\b(?:instructor|notes|hidden|solution)\b|.*\{\.instructor)",
    re.I | re.M,
)
_SECTION_MARKER = re.compile(r"^.*-+8<-+ *\[ *(?:start|end) *:.*\n?", re.M)
_CODE_INCLUDES = {"mkdocs": (SNIPPET, TEMPLATE_INCLUDE), "quarto": (INCLUDE_SHORTCODE,)}


def read_include(directive: Directive, converter: Converter) -> n.Nodes:
    page, restore_comments = converter.page, converter.document.source.restore_comments
    options = {name: restore_comments(option.text) for name, option in directive.options.items()}
    file = _find_file(directive.argument, directive.location, page)
    text, start = _read_selection(file, options, directive.location, page)
    nodes = convert_included_text(text, start, file, directive.location, page)
    if options.keys() & {"relative-images", "relative-docs"}:
        nodes = _rebase_urls(nodes, file, page)
    with suppress(ValueError):
        nodes = shift_headings(nodes, int(options.get("heading-offset", "")))
    return nodes


def convert_included_text(
    text: str, start: SourceLocation, identity: object, location: SourceLocation, page: PageContext
) -> n.Nodes:
    with _enter_include(identity, location, page):
        converter = Converter(text, start, page)
        return converter.convert(converter.document.blocks)


@contextmanager
def _enter_include(identity: object, location: SourceLocation, page: PageContext) -> Iterator[None]:
    if identity in page.open_includes:
        raise BuildWarning("This includes itself.", location)
    page.include_count += 1
    if len(page.open_includes) >= MAX_INCLUDE_DEPTH or page.include_count > MAX_INCLUDE_COUNT:
        message = f"A page may have {MAX_INCLUDE_COUNT} includes, nested {MAX_INCLUDE_DEPTH} deep."
        raise BuildError(message, location)
    page.open_includes.append(identity)
    try:
        yield
    finally:
        page.open_includes.pop()


def read_included_code(
    path: str, options: Mapping[str, str], location: SourceLocation, page: PageContext
) -> n.SourceCode:
    """The text is published as it is, so a file that marks any part as private is refused."""
    file = _find_file(path, location, page)
    text, start = _read_selection(file, options, location, page)
    if file.suffix.lower() in _MARKDOWN_SUFFIXES and _PRIVACY_MARKER.search(text):
        message = f"{path} may have private parts, which its source would show. It is not included."
        raise BuildWarning(message, location)
    return n.SourceCode(text, start)


def expand_code_includes(code: n.SourceCode, page: PageContext) -> n.SourceCode:
    """MkDocs and Quarto also replace an include within a code block."""
    location = code.location

    def expand(match: re.Match[str]) -> str:
        nonlocal location
        is_template = "options" in match.groupdict()
        path, options = parse_snippet_path(match["path"])
        options = parse_template_options(match) if is_template else options
        line = code.location.shift(match.string.count("\n", 0, match.start()))
        with page.diagnostics.catch_errors():
            text, location = read_included_code(path, options, line, page)
            return indent(text.removesuffix("\n"), match["indent"])
        return translate("Content unavailable")

    text = code.text
    for pattern in _CODE_INCLUDES.get(page.dialect, ()):
        text = re.sub(f"^(?P<indent> *){pattern}", expand, text, flags=re.M)
    return n.SourceCode(text, location)


def _find_file(path: str, location: SourceLocation, page: PageContext) -> Path:
    course, root = page.course, page.course.project.root
    bases = [location.file.parent, (course.directory / page.path).parent, course.directory, root]
    if path.startswith("/"):
        bases = [course.directory, root]
    elif page.dialect == "mkdocs":
        extensions = course.project.config.get_list("markdown_extensions")
        named = [*extension.get_texts("pymdownx.snippets", "base_path") for extension in extensions]
        snippet_bases = [*(root / name for name in named), root, course.directory]
        bases = bases + snippet_bases if path.startswith(".") else snippet_bases + bases
    candidates = [base / path.lstrip("/") for base in bases]
    page.included_files |= {file: 0 for file in candidates if not file.is_file()}
    if not (candidate := next((file for file in candidates if file.is_file()), None)):
        raise BuildWarning(f"There is no file {path} to include.", location)
    written, file = Path(posixpath.normpath(candidate)), candidate.resolve()
    if not file.is_relative_to(root) or not written.is_relative_to(root):
        raise BuildWarning(f"{path} is outside the course, so it is not included.", location)
    names = {*written.relative_to(root).parts, *file.relative_to(root).parts}
    is_draft = not course.options.is_instructor and any(map(is_draft_directory, names))
    if is_draft or any(map(is_ignored_name, names)):
        raise BuildWarning(f"{path} is hidden or a draft, so it is not included.", location)
    page.included_files[file] = get_modification_time(file)
    return file


def _read_selection(
    file: Path, options: Mapping[str, str], location: SourceLocation, page: PageContext
) -> n.SourceCode:
    """A selection that matches nothing is refused: the rest of the file may be private."""
    if file.suffix.lower() == ".ipynb" or _GRADER_MARKER.search(text := read_text(file)):
        message = f"{file.name} is a notebook or holds a grader's solutions, so it is not included."
        raise BuildWarning(message, location)
    if is_percent_script(file) and _PRIVATE_SCRIPT_LINE.search(text):
        message = f"{file.name} is a notebook with private parts or a date, so it is not included."
        raise BuildWarning(message, location)
    front_matter, schedule = FrontMatter(), page.course.schedule
    if file.suffix.lower() in _MARKDOWN_SUFFIXES:
        front_matter, text = split_front_matter(text, file)
    if not (page.course.is_released(file) and schedule.is_due(*front_matter.publish)):
        page.exclusions.append(Exclusion("unreleased include", location))
        return n.SourceCode("", SourceLocation(file))
    if not schedule.is_due(not front_matter.is_draft, *front_matter.solutions):
        message = f"{file.name} is a draft or withholds its solutions, so it is not included."
        raise BuildWarning(message, location)
    try:
        start, end = _find_span(text, options, file)
        selected = _select_lines(text[start:end], options.get("lines"))
    except (ValueError, SyntaxError) as error:
        raise BuildWarning(
            f"That part of {file.name} cannot be found: {error}.", location
        ) from None
    may_be_private = _may_leave_private_text_open(text[:start]) or (
        "lines" in options and _PRIVACY_MARKER.search(text[:end])
    )
    if file.suffix.lower() in _MARKDOWN_SUFFIXES and may_be_private:
        message = f"That part of {file.name} may be private. Give it a file of its own."
        raise BuildWarning(message, location)
    first_line = SourceLocation(file, text.count("\n", 0, start) + 1)
    return n.SourceCode(_SECTION_MARKER.sub("", selected), first_line)


def _may_leave_private_text_open(text: str) -> bool:
    is_in_comment = text.rfind("<!--") > text.rfind("-->") or text.count("%%") % 2
    return bool(is_in_comment or _PRIVATE_BLOCK_START.search(text))


def _find_span(text: str, options: Mapping[str, str], file: Path) -> tuple[int, int]:
    offsets = [0, *(match.end() for match in re.finditer(r"\n|\Z", text))]
    start, end = 0, len(text)
    if name := options.get("pyobject"):
        first, last = _find_definition(text, name)
        start, end = offsets[first - 1], offsets[last]
    if options.keys() & {"start-line", "end-line"}:
        bounds = (
            int(options[key]) if key in options else None for key in ("start-line", "end-line")
        )
        first, last, _ = slice(*bounds).indices(text.count("\n"))
        start, end = offsets[first], offsets[last]
    markers = {key: re.escape(value.strip("\"'")) for key, value in options.items()}
    if "section" in markers:
        markers |= {
            key: rf"^.*8<-+ *\[ *{edge} *: *{markers['section']} *\].*"
            for key, edge in (("start-after", "start"), ("end-before", "end"))
        }
    is_code = file.suffix.lower() not in _MARKDOWN_SUFFIXES
    for key in ("start-after", "start-at", "end-before", "end-at"):
        if key not in markers:
            continue
        pattern = rf"^.*{markers[key]}.*\n?" if is_code or key.endswith("at") else markers[key]
        if not (match := re.compile(pattern, re.M).search(text, start, end)):
            raise ValueError(f"it has no {options.get(key) or options['section']!r}")
        offset = match.end() if key in ("start-after", "end-at") else match.start()
        start, end = (offset, end) if key.startswith("start") else (start, offset)
    return start, end


def _find_definition(code: str, name: str) -> tuple[int, int]:
    """The first and last lines of a class or function, such as `Model.fit`."""
    body, kinds = ast.parse(code).body, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    for part in name.split("."):
        matches = [node for node in body if isinstance(node, kinds) and node.name == part]
        if not matches:
            raise ValueError(f"it defines no {name}")
        body = (definition := matches[0]).body
    first = min(node.lineno for node in (definition, *definition.decorator_list))
    return first, definition.end_lineno or first


def parse_line_numbers(ranges: str, line_count: int) -> list[int]:
    """`1,3-5 8-`, with lines counted from 1."""
    numbers: list[int] = []
    for part in ranges.replace(",", " ").split():
        first, dash, last = part.partition("-")
        stop = int(last or line_count) if dash else int(first)
        numbers += range(max(1, int(first or 1)), min(stop, line_count) + 1)
    return numbers


def _select_lines(text: str, ranges: str | None) -> str:
    if ranges is None:
        return text
    lines = text.removesuffix("\n").split("\n")
    return dedent(
        "".join(f"{lines[number - 1]}\n" for number in parse_line_numbers(ranges, len(lines)))
    )


def _rebase_urls(nodes: n.Nodes, file: Path, page: PageContext) -> n.Nodes:
    """Relative URLs start at the included `file` instead of the page."""
    directory = (page.course.directory / page.path).parent
    prefix = file.parent.relative_to(directory, walk_up=True).as_posix()

    def visit(node: n.Node) -> Iterable[n.Node] | None:
        if not isinstance(node, n.Url) or node.kind not in ("link", "resource", "download"):
            return None
        if not re.match(r"[/#?]|[\w+.-]+:|$", node.value):
            return [replace(node, value=f"{prefix}/{node.value}")]
        return None

    return transform(nodes, visit)


def shift_headings(nodes: n.Nodes, offset: int) -> n.Nodes:
    def visit(node: n.Node) -> Iterable[n.Node] | None:
        if isinstance(node, n.Heading):
            return [replace(node, level=max(1, min(6, node.level + offset)))]
        return None

    return transform(nodes, visit)
