"""The Jinja2 templates. A course's own `templates` directory is searched first."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, SourceLocation
from lecturepages.support.toolchain import TEMPLATES
from pycore._math_text import format_plain_text, render_math_html
from pycore.translation import translate


class Templates:
    def __init__(self, course_directory: Path) -> None:
        self._directory = course_directory / "templates"
        self._overrides = tuple(sorted(self._directory.glob("*.html")))
        self._environment = _create_environment(self._directory, self._overrides)

    def validate_overrides(self, diagnostics: DiagnosticCollector) -> None:
        for file in self._overrides:
            with diagnostics.catch_errors(), self._translate_errors():
                self._environment.get_template(file.name)

    def render(self, name: str, /, **values: object) -> Markup:
        with self._translate_errors():
            return Markup(self._environment.get_template(name).render(values))

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            frames = traceback.walk_tb(error.__traceback__)
            locations = [SourceLocation(Path(f.f_code.co_filename), line) for f, line in frames]
            locations = [at for at in locations if at.file.is_relative_to(self._directory)]
            if not self._overrides:
                raise
            message = error.message if isinstance(error, jinja2.TemplateError) else str(error)
            if isinstance(error, jinja2.TemplateNotFound):
                message = f"There is no template {error.name!r}."
            location = locations[-1] if locations else SourceLocation(self._overrides[0])
            raise BuildError(f"{type(error).__name__}: {message}", location) from None


@cache  # Compiled templates are kept between builds, until `overrides` changes.
def _create_environment(directory: Path, overrides: tuple[Path, ...]) -> jinja2.Environment:
    built_in = jinja2.FileSystemLoader(TEMPLATES)
    course = jinja2.FileSystemLoader(directory, encoding="utf-8-sig")
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([course, built_in, jinja2.PrefixLoader({"default": built_in})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["translate"] = _translate_markup
    environment.filters["math"] = lambda text: Markup(render_math_html(str(text)))
    environment.filters["plain_math"] = lambda text: format_plain_text(str(text))
    return environment


def _translate_markup(message: str, /, **values: object) -> str:
    """Values that are `Markup` stay markup, and everything else is escaped."""
    if any(isinstance(value, Markup) for value in values.values()):
        return escape(translate(message)).format(**values)
    return translate(message, **values)
