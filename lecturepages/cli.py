"""The command line."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from lecturepages.model.options import BuildOptions
from lecturepages.site.destinations import INSTRUCTOR_SITE, PUBLIC_SITE
from lecturepages.support.diagnostics import BuildError
lazy from lecturepages.export.command import export_site
lazy from lecturepages.report.command import DEFAULT_REPORT, write_report
lazy from lecturepages.scaffold import create_course
lazy from lecturepages.server import serve_course
lazy from lecturepages.site.build import build_site
lazy from lecturepages.site.public_source import check_public_source
lazy from lecturepages.site.summary import format_summary
lazy from lecturepages.site.writer import write_site

log = logging.getLogger("lecturepages")
_OPTIONS = {
    "--source": (Path, "DIR", "the course's directory (default: site_src)"),
    "--out": (Path, "PATH", "where to write (default: dist, or a file in exports)"),
    "--port": (int, "PORT", "the preview's port (default: 8000)"),
    "--date": (str, "DATE", "build as of this date or time, such as 2027-03-01 (default: now)"),
}
_FLAGS = {
    "--strict": "treat warnings as errors",
    "--instructor": "include drafts, unreleased pages, solutions and instructor notes",
    "--public-source": "stop if the sources hold material that the site withholds",
}
_BUILD_OPTIONS = ("--source", "--strict", "--date", "--instructor")


def main(arguments: Sequence[str] | None = None) -> int:
    args = _create_parser().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    options = BuildOptions(args.strict, args.date, args.instructor)
    try:
        if args.command == "export":
            export_site(args.kind, args.name, args.source, args.out, options)
        elif args.command == "serve":
            serve_course(args.source, args.port, options)
        elif args.command == "report":
            write_report(args.files, args.source, args.out or DEFAULT_REPORT, options)
        elif args.command == "new":
            create_course(args.directory)
            log.info("Started a course. Go into %s and run: lecturepages serve", args.directory)
        else:
            out = args.out or (INSTRUCTOR_SITE if args.instructor else PUBLIC_SITE)
            _run_build(args.source, out, options, args.public_source)
    except (BuildError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _create_parser() -> argparse.ArgumentParser:
    description = "Interactive lecture pages from Markdown and Python."
    parser = argparse.ArgumentParser(prog="lecturepages", description=description)
    _add_options(parser, *_OPTIONS, *_FLAGS)
    parser.set_defaults(source=Path("site_src"), out=None, port=8000, strict=False)
    parser.set_defaults(date="", instructor=False, public_source=False)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def add_command(name: str, summary: str, *options: str) -> argparse.ArgumentParser:
        description = f"{summary.capitalize()}."
        command = commands.add_parser(name, help=summary, description=description)
        _add_options(command, *options)
        return command

    build = add_command("build", "write the site (the default command)", *_BUILD_OPTIONS, "--out")
    _add_options(build, "--public-source")
    add_command("serve", "preview the site, and reload it at each save", *_BUILD_OPTIONS, "--port")
    new = add_command("new", "start a course")
    new.add_argument("directory", type=Path, metavar="DIR", help="where to create it")
    export = add_command("export", "write the course as one file", *_BUILD_OPTIONS, "--out")
    export.add_argument(
        "kind", nargs="?", metavar="KIND", help="zip, scorm, single, questions or pdf"
    )
    export.add_argument(
        "name", nargs="?", metavar="NAME", help="for single and pdf: a demo or a page"
    )
    report = add_command("report", "mark students' work, and summarise it", "--source", "--out")
    _add_options(report, "--date")
    summary = "an Interactions report, a work file, or a directory or zip of them"
    report.add_argument("files", nargs="+", type=Path, metavar="FILE", help=summary)
    return parser


def _add_options(parser: argparse.ArgumentParser, *options: str) -> None:
    """Without a default, so that an option given before the command keeps its value."""
    for option in options:
        if summary := _FLAGS.get(option):
            parser.add_argument(
                option, action="store_true", help=summary, default=argparse.SUPPRESS
            )
            continue
        convert, metavar, summary = _OPTIONS[option]
        parser.add_argument(
            option, type=convert, metavar=metavar, help=summary, default=argparse.SUPPRESS
        )


def _run_build(
    source: Path, output_directory: Path, options: BuildOptions, has_public_source: bool
) -> None:
    site = build_site(source, options=options)
    if has_public_source:
        check_public_source(site)
    write_site(site.files, output_directory, source)
    log.info("%s", format_summary(site))
    log.info("Built %d pages. Open %s", len(site.pages), output_directory / "index.html")
