"""The entries of BibTeX files, as plain text."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

lazy from pybtex import database, errors, richtext
lazy from pybtex.exceptions import PybtexError

from lecturepages.model.nodes import Reference
from lecturepages.support.diagnostics import Diagnostic, DiagnosticCollector, SourceLocation
from lecturepages.support.files import get_modification_time, read_text
from pycore.translation import translate

_CONTAINER_FIELDS = ("journal", "journaltitle", "booktitle")
_DETAIL_FIELDS = ("edition", "publisher", "school", "institution", "howpublished", "note")


def find_reference(
    key: str, files: Iterable[Path], diagnostics: DiagnosticCollector
) -> Reference | None:
    entries = (read_entries(file, diagnostics) for file in files)
    return next((create_reference(e[key]) for e in entries if key in e), None)


def read_entries(file: Path, diagnostics: DiagnosticCollector) -> Mapping[str, database.Entry]:
    """By key, in any letter case."""
    entries, warnings = _parse_file(file, get_modification_time(file))
    diagnostics.extend(warnings)
    return entries


@lru_cache(maxsize=16)
def _parse_file(
    file: Path, _modified: int
) -> tuple[Mapping[str, database.Entry], list[Diagnostic]]:
    with errors.capture() as captured:
        entries = database.parse_string(read_text(file), "bibtex").entries
    warnings = [
        Diagnostic(
            f"Bad BibTeX: {error}",
            SourceLocation(file, getattr(error, "lineno", 0) or 1),
            "warning",
        )
        for error in captured
    ]
    return entries, warnings


def create_reference(entry: database.Entry) -> Reference:
    def get_field(*names: str) -> str:
        return next((_decode(entry.fields[name]) for name in names if name in entry.fields), "")

    people = entry.persons.get("author") or entry.persons.get("editor") or []
    surnames = [_decode(" ".join(p.prelast_names + p.last_names)) for p in people]
    given_names = [_decode(" ".join(p.first_names + p.middle_names)) for p in people]
    names = (f"{a} {b}".strip() for a, b in zip(given_names, surnames, strict=True))
    volume = get_field("volume") + (f"({number})" if (number := get_field("number")) else "")
    details = [volume, get_field("pages"), *map(get_field, _DETAIL_FIELDS)]
    doi, url = (entry.fields.get(name, "").replace("\\", "") for name in ("doi", "url"))
    url = f"https://doi.org/{doi.rpartition('doi.org/')[2]}" if doi else url
    return Reference(
        key=entry.key,
        short_authors=_abbreviate_authors(surnames) or get_field("title") or entry.key,
        authors=", ".join(names).replace(", others", " et al."),
        year=get_field("year") or get_field("date")[:4] or translate("no date"),
        title=get_field("title"),
        container=get_field(*_CONTAINER_FIELDS),
        details=", ".join(filter(None, details)),
        url=url if url.startswith(("https://", "http://")) else "",
    )


def _abbreviate_authors(surnames: list[str]) -> str:
    if len(surnames) > 2 or "others" in surnames:
        return translate("{author} et al.", author=surnames[0])
    if len(surnames) == 2:
        return translate("{first} and {second}", first=surnames[0], second=surnames[1])
    return "".join(surnames)


def _decode(latex: str) -> str:
    text = re.sub(r"(?<!\\)%", r"\\%", latex)
    text = re.sub(r"\\(?:emph|text\w+|url|mathrm)(?=\{)|\\(?:em|it|bf|rm)\b|(?<!\\)\$", "", text)
    with suppress(PybtexError, ValueError):  # Then it is shown as it is written.
        text = richtext.Text.from_latex(text).render_as("text")
    return " ".join(text.replace("--", "–").split())
