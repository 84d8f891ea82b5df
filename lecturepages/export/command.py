"""The `export` command: its formats, and the one file that each writes."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lecturepages.export.archive import create_site_zip
from lecturepages.export.moodle.bank import create_question_bank
from lecturepages.export.pdf.handout import create_pdf
from lecturepages.export.scorm import create_scorm_package
from lecturepages.export.signature import is_unmodified_export, sign_export
from lecturepages.export.single_file import create_single_file
from lecturepages.model.options import BuildOptions
from lecturepages.readers.file_scan import STATIC_DIRECTORY
from lecturepages.site.build import build_site
from lecturepages.site.destinations import INSTRUCTOR_EXPORTS, PUBLIC_EXPORTS, validate_destination
from lecturepages.site.summary import format_summary
from lecturepages.support.diagnostics import BuildError, format_suggestion
from lecturepages.support.files import write_atomically
from lecturepages.support.manifest import MANIFEST

log = logging.getLogger(__name__)


class ExportFormat(NamedTuple):
    create: Callable[..., bytes]
    """Receives the site, and then the argument if the format has one."""
    default_name: str
    """An argument replaces its stem."""
    argument: str = ""
    holds_whole_site: bool = False
    is_private: bool = False


EXPORT_FORMATS = frozendict(
    zip=ExportFormat(create_site_zip, "site.zip", holds_whole_site=True),
    scorm=ExportFormat(create_scorm_package, "scorm.zip", holds_whole_site=True),
    single=ExportFormat(create_single_file, "page.html", "DEMO_OR_PAGE"),
    questions=ExportFormat(create_question_bank, "questions.xml", is_private=True),
    pdf=ExportFormat(create_pdf, "handout.pdf", "[PAGE]"),
)


def export_site(
    name: str | None,
    page: str | None,
    source: Path,
    output_file: Path | None,
    options: BuildOptions,
) -> None:
    if not name:
        raise BuildError(f"Say what to export: {', '.join(EXPORT_FORMATS)}.")
    arguments = [page] if page else []
    if name not in EXPORT_FORMATS:
        raise BuildError(f"There is no export {name!r}.{format_suggestion(name, EXPORT_FORMATS)}")
    export_format = EXPORT_FORMATS[name]
    is_optional = export_format.argument.startswith("[")
    if len(arguments) != bool(export_format.argument) and not is_optional:
        raise BuildError(f"Write it as: export {name} {export_format.argument}".strip())
    is_instructor = options.is_instructor
    default = (INSTRUCTOR_EXPORTS if is_instructor else PUBLIC_EXPORTS) / export_format.default_name
    # The stem includes the directory, as two lectures may each have an intro.md.
    *parents, last = Path(*arguments).parts[-2:] or [default.name]
    stem = "-".join(re.sub(r"\W+", "-", part).strip("-") for part in [*parents, Path(last).stem])
    output_file = output_file or default.with_stem(stem)
    _validate_output_file(output_file, default.suffix, is_instructor)
    site = build_site(source, options=options)
    is_static = output_file.resolve().is_relative_to(site.course.directory / STATIC_DIRECTORY)
    is_published = is_static or output_file.resolve() in site.copied_files.values()
    if is_published and export_format.holds_whole_site:
        raise BuildError(f"{output_file} would be inside each later export. Choose another --out.")
    if is_published and (is_instructor or export_format.is_private):
        raise BuildError(f"{output_file} would be published with the site. Choose another --out.")
    data = sign_export(export_format.create(site, *arguments), default.suffix, is_instructor)
    # It may have appeared during the build.
    _validate_output_file(output_file, default.suffix, is_instructor)
    write_atomically(output_file, data)
    if export_format.holds_whole_site:
        log.info("%s", format_summary(site))
    log.info("Wrote %s (%.3g MB)", output_file, len(data) / 1e6)


def _validate_output_file(file: Path, suffix: str, is_instructor: bool) -> None:
    if file.is_dir() or file.suffix.lower() != suffix:
        raise BuildError(f"--out must name a file that ends in {suffix}, which {file} does not.")
    for directory in file.resolve().parents:
        if (directory / MANIFEST).exists():
            raise BuildError(f"{file} is inside the built site {directory}. Choose another --out.")
    validate_destination(file, is_instructor)
    is_public_default = file.resolve().parent == PUBLIC_EXPORTS.resolve() and any(
        file.name == export_format.default_name for export_format in EXPORT_FORMATS.values()
    )
    if (is_instructor and is_public_default) or is_unmodified_export(file, not is_instructor):
        kind = "a public" if is_instructor else "an instructor's"
        raise BuildError(f"{file} is for {kind} export. Choose another --out.")
    if file.exists(follow_symlinks=False) and not is_unmodified_export(file, is_instructor):
        raise BuildError(
            f"{file} is not an unmodified export, and would be replaced. "
            "Move it, or choose another --out."
        )
