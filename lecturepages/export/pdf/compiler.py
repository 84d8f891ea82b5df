"""Runs Typst, which sees only one directory and a fixed set of fonts."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import typst

from lecturepages.export.pdf.fonts import PDF_TEMPLATES, get_font_directory
from lecturepages.export.pdf.typst_code import format_call, format_string
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import BuildError
from lecturepages.theme import TONES, colour

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc")


class TypstCompiler:
    def __init__(self, directory: Path, course_files: Iterable[Path]) -> None:
        """`directory` is empty. The fonts among `course_files` supply further characters."""
        self._directory, self._has_glyph = directory, dict[str, bool]()
        shutil.copy(PDF_TEMPLATES / "handout.typ", directory)
        tones = "".join(f'#let {tone} = rgb("{colour(tone)}")\n' for tone in TONES)
        (directory / "tones.typ").write_text(tones, encoding="utf-8")
        for index, file in enumerate(course_files):
            if file.suffix.lower() in _FONT_SUFFIXES:
                shutil.copy(file, directory / f"{index}{file.suffix}")
        fonts = typst.Fonts(False, font_paths=[get_font_directory(), directory])
        self._compiler = typst.Compiler(root=directory, font_paths=fonts)

    def add_file(self, data: bytes) -> str:
        """Returns the expression of its path. Typst detects an image's format from the data."""
        (self._directory / (name := compute_digest(data))).write_bytes(data)
        return format_string(f"/{name}")

    def find_image_error(self, path: str) -> str:
        """Why Typst cannot print the image at `path`, which is from `add_file`, or ""."""
        try:
            self._compile(format_call("image", path), "svg")
        except typst.TypstError as error:
            return error.message
        return ""

    def find_missing_characters(self, text: str) -> list[str]:
        characters = [c for c in dict.fromkeys(text) if not c.isascii() and not c.isspace()]
        self._check_glyphs([c for c in characters if c not in self._has_glyph])
        return [character for character in characters if not self._has_glyph[character]]

    def _check_glyphs(self, characters: list[str]) -> None:
        """Typst reports a missing glyph only as a violation of PDF/A."""
        if not characters:
            return
        try:
            code = format_string("\n".join(characters))
            self._compiler.compile(f"#{code}".encode(), pdf_standards=["a-2b"], timestamp=0)
        except typst.TypstError:
            if len(characters) == 1:
                self._has_glyph[characters[0]] = False
            else:
                self._check_glyphs(characters[::2])
                self._check_glyphs(characters[1::2])
        else:
            self._has_glyph |= dict.fromkeys(characters, True)

    def compile_pdf(self, code: str) -> bytes:
        try:
            return self._compile(f'import "/handout.typ": *\n{code}', "pdf")
        except typst.TypstError as error:
            raise BuildError(f"Typst could not typeset the handout: {error.message}") from error

    def _compile(self, code: str, output_format: typst.OutputFormat) -> bytes:
        (file := self._directory / "main.typ").write_text(f"#{{\n{code}\n}}", encoding="utf-8")
        output = self._compiler.compile(file, format=output_format)
        assert isinstance(output, bytes)
        return output
