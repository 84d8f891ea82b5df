"""Converts IPython's syntax to plain Python with the same line numbers."""

import ast
import re
from contextlib import suppress
from textwrap import dedent

# Their body is Python, which runs once.
_PYTHON_MAGICS = frozenset({"time", "timeit", "capture", "prun"})
# They configure IPython, so skipping them changes no result.
_CONFIGURATION_MAGICS = frozenset(
    {"matplotlib", "load_ext", "reload_ext", "autoreload", "config", "precision", "xmode"}
)
_CELL_MAGIC = re.compile(r"\A\s*%%(\w+).*")
_TIMING_MAGIC = re.compile(r"(\s*)%(?:time|timeit|prun)\s+(?:-[nrp]\s*\d+\s+|-[a-z]\s+)*(.*)")
_IPYTHON_LINE = re.compile(r"(\s*)(?:(?:\w+\s*=\s*)?(?:!(?!=)|%[A-Za-z]).*|\?+[\w.]+|[\w.]+\?+)\s*")


def find_unsupported_magic(code: str) -> str:
    """The cell magic, such as `%%sql`, that makes `code` another language, or ""."""
    match = _CELL_MAGIC.match(code)
    return f"%%{match[1]}" if match and match[1] not in _PYTHON_MAGICS else ""


def convert_magics(code: str) -> str:
    """`%time f()` becomes `f()`. Shell commands, help requests and other magics do nothing."""
    return split_magics(code)[0]


def split_magics(code: str) -> tuple[str, list[str]]:
    """The result of `convert_magics`, and the skipped lines whose effect a reader may miss."""
    if find_unsupported_magic(code):
        return "\n" * code.count("\n"), []
    if code.lstrip("\n").startswith((" ", "\t")):  # IPython allows an indented cell.
        code = dedent(code)
    lines = _CELL_MAGIC.sub(lambda match: "\n" * match[0].count("\n"), code).split("\n")
    skipped_lines = []
    for index, line in enumerate(lines):
        if not (match := _IPYTHON_LINE.fullmatch(line)) or _is_continuation(lines[:index]):
            continue
        if timed := _TIMING_MAGIC.fullmatch(line):
            lines[index] = timed[1] + timed[2]
            continue
        if line.split()[0].removeprefix("%") not in _CONFIGURATION_MAGICS:
            skipped_lines.append(line.strip())
        lines[index] = match[1] and f"{match[1]}pass"
        for next_index in range(index + 1, len(lines)):
            if not line.endswith("\\"):
                break
            line, lines[next_index] = lines[next_index], ""
    return "\n".join(lines), skipped_lines


def _is_continuation(previous_lines: list[str]) -> bool:
    """Whether the next line is inside a string or brackets, where `%` is not a magic."""
    if previous_lines and previous_lines[-1].endswith("\\"):
        return True
    try:
        with suppress(ValueError, RecursionError):
            ast.parse("\n".join(previous_lines))
    except SyntaxError as error:
        return "never closed" in error.msg or "unterminated triple" in error.msg
    return False
