"""Citations, lists of references, and Quarto's cross-references, which look like citations."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, create_placeholder
from lecturepages.readers.bibtex import create_reference, find_reference, read_entries
from lecturepages.readers.converter import Converter, PageContext
from lecturepages.readers.directives.blocks import STATEMENT_PREFIXES
from lecturepages.readers.markdown.directive import Directive
from lecturepages.readers.markdown.quarto import CITATION_KEY
from lecturepages.support.diagnostics import SourceLocation
from pycore.translation import translate

type CitationStyle = Literal["parenthetical", "bare", "textual", "author", "year"]
_LABEL_PREFIXES = {
    "fig",
    "tbl",
    "lst",
    "eq",
    "sec",
    "nte",
    "tip",
    "wrn",
    "imp",
    "cau",
    *STATEMENT_PREFIXES,
}
_SPHINX_CITATION = re.compile(
    r"(?:\{(?P<before>[^{}]*)\})?(?P<key>[^{},\s]+)(?:\{(?P<after>[^{}]*)\})?"
)


def _get_files(page: PageContext) -> Sequence[Path]:
    """Where no configuration names them, every BibTeX file of the course is used."""
    named = page.source.bibliography if page.source else ()
    return named or [file for path, file in page.course.files.items() if path.endswith(".bib")]


def _create_citation(
    key: str, style: CitationStyle, location: SourceLocation, page: PageContext
) -> n.Node:
    if not (reference := find_reference(key, _get_files(page), page.diagnostics)):
        page.diagnostics.add_warning(f"No BibTeX entry has the key {key!r}.", location)
        return create_placeholder(location, translate("Reference unavailable: {key}", key=key))
    author, year = reference.short_authors, reference.year
    texts = {"textual": f"{author} ({year})", "author": author, "year": year}
    text = n.Text(location, texts.get(style, f"{author}, {year}"))
    url = n.Url(location, f"#{reference.anchor}")
    return n.Citation(
        location, (create_element(location, "a", text, class_="citation", href=url),), reference
    )


def read_citation(
    style: CitationStyle, source: n.SourceCode, line_index: int, converter: Converter
) -> Iterator[n.Node]:
    """Keys with commas between them, each perhaps as `{see}key{p. 3}`."""
    location = source.location
    if not _get_files(converter.page):
        yield n.Text(location, f"[{source.text}]")
        return
    yield n.Text(location, "[" * (style == "parenthetical"))
    for index, match in enumerate(_SPHINX_CITATION.finditer(source.text)):
        yield n.Text(
            location, "; " * bool(index) + (f"{match['before']} " if match["before"] else "")
        )
        yield _create_citation(match["key"], style, location, converter.page)
        yield n.Text(location, f", {match['after']}" if match["after"] else "")
    yield n.Text(location, "]" * (style == "parenthetical"))


def read_pandoc_citation(
    source: n.SourceCode, line_index: int, converter: Converter
) -> Iterator[n.Node]:
    """`@key`, or `[see @key, p. 3; -@other]`. A name that is no key, such as a handle, is text."""
    page, location, text = converter.page, source.location, source.text
    matches, is_bracketed = list(re.finditer(CITATION_KEY, text)), text.startswith("[")
    keys, files = [match[2] for match in matches if not _is_label(match[2])], _get_files(page)
    is_known = any(find_reference(key, files, page.diagnostics) for key in keys)
    if keys and not is_known and not (is_bracketed and files and page.dialect == "quarto"):
        yield n.Text(location, text[0])
        yield from converter.convert_text(text[1:].replace("@", "\\@"), line_index)
        return
    text, position = text.removesuffix("]" * is_bracketed), int(is_bracketed)
    yield n.Text(location, "(" * bool(is_bracketed and keys))
    for match in matches:
        before, (sign, key) = text[position : match.start()], match.groups()
        yield from converter.convert_text(before, line_index)
        has_own_prefix = is_bracketed and position == 1 and bool(before.strip())
        if _is_label(key):
            yield _create_cross_reference(key, bool(sign) or has_own_prefix, location)
        else:
            style: CitationStyle = "year" if sign else "bare" if is_bracketed else "textual"
            yield _create_citation(key, style, location, page)
        position = match.end()
    yield from converter.convert_text(text[position:], line_index)
    yield n.Text(location, ")" * bool(is_bracketed and keys))


def _is_label(key: str) -> bool:
    prefix, _, name = key.partition("-")
    return bool(name) and prefix.lower() in _LABEL_PREFIXES


def _create_cross_reference(key: str, is_bare: bool, location: SourceLocation) -> n.Element:
    label = key[0].lower() + key[1:]
    template = "{number}" if is_bare else ""
    if label.startswith("eq-") and not is_bare:
        template = translate("Equation {number}", number="{number}")
    return create_element(location, "a", href=n.Url(location, label, "label", template))


def read_bibliography(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    page, references = converter.page, list[n.Reference]()
    if not (files := _get_files(page)):
        page.diagnostics.add_warning("The course has no .bib file to list.", directive.location)
    elif "all" in directive.options:
        entries = [*read_entries(file, page.diagnostics).values() for file in files]
        references = list(map(create_reference, entries))
    yield n.Bibliography(directive.location, tuple(references))
