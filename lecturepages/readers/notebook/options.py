"""The tags and options of a cell, as Jupyter, MyST and Quarto spell them."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from warnings import catch_warnings

import yaml

from lecturepages.model.nodes import SourceCode, Visibility
from lecturepages.model.notebooks import OutputOptions, RunMode
from lecturepages.support.config import Config, parse_config
from lecturepages.support.diagnostics import BuildError

_OPTION_LINES = re.compile(r"\A(?:[ \t]*\n)*((?:[ \t]*(?:#|//|--) ?\|.*(?:\n|\Z))+)")
_OPTION_PREFIX = re.compile(r"^[ \t]*(?:#|//|--) ?\| ?", re.M)
_HEADER_OPTION = re.compile(r"""([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,\s}]+))""")
_UNSET = Config()
_LENGTH = re.compile(r"[\d.]+(%|px|r?em|in|cm|mm|pt)?")


class CellOptions(NamedTuple):
    input_visibility: Visibility
    output_visibility: Visibility
    is_folded: bool
    """Whether the input and the output are folded together."""
    summary: str
    run_mode: RunMode
    label: str
    caption: str
    caption_kind: str
    """Figure or Table, or "" where the options do not say which."""
    outputs: OutputOptions

    @property
    def is_removed(self) -> bool:
        return self.input_visibility == self.output_visibility == "removed"


def split_option_lines(code: SourceCode) -> tuple[dict[str, object], SourceCode]:
    """The options in the leading `#|` comments, and the code after them."""
    options: dict[str, object] = {}
    if block := _OPTION_LINES.match(code.text):
        text = _OPTION_PREFIX.sub("", block[1])
        # Line by line first, so that one bad line cannot disable `echo: false`. nbdev has no colon.
        for name, value in re.findall(r"^ ?([\w.-]+) *(?:[:=] *(.*))?$", text, re.M):
            options[name] = _parse_value(value) if value else "true"
        with suppress(BuildError):
            items = parse_config(text, code.location).get_items()
            options |= {name: item.value for name, item in items.items()}
    remainder = code.text[block.end() if block else 0 :].lstrip("\n")
    line_count = code.text.count("\n") - remainder.count("\n")
    return options, SourceCode(remainder.rstrip(), code.location.shift(line_count))


def read_directive_options(header: str, options: Mapping[str, SourceCode]) -> dict[str, object]:
    """`header` may hold R Markdown's `echo=FALSE`."""
    values = {name: "".join(texts) for name, *texts in _HEADER_OPTION.findall(header)}
    values = {name: {"F": "false", "T": "true"}.get(text, text) for name, text in values.items()}
    return values | {name: _parse_value(option.text) for name, option in options.items()}


def _parse_value(text: str) -> object:
    """A nested option arrives as the `repr` of its value, and `:tags: [a, b]` as YAML."""
    if text.startswith(("[", "{", '"', "'")):
        with suppress(ValueError, TypeError, SyntaxError), catch_warnings(action="ignore"):
            return ast.literal_eval(text)
        with suppress(yaml.YAMLError):
            return yaml.load(text, yaml.BaseLoader)
    return text


def read_tags(metadata: Config) -> set[str]:
    words = re.findall(r"[\w-]+", " ".join(metadata.get_texts("tags")))
    return {word.lower().replace("_", "-") for word in words}


def merge_tables(tables: Sequence[Config]) -> dict[str, object]:
    """The first table that has a key gives its value."""
    return {**table.value for table in reversed(tables) if isinstance(table.value, dict)}


def resolve_options(metadata: Mapping[str, object], defaults: Mapping[str, object]) -> CellOptions:
    cell = Config({name.replace(".", "-"): value for name, value in metadata.items()})
    options = {**defaults, **merge_tables([cell, cell.select("mystnb"), cell.select("render")])}
    tags = read_tags(cell)

    def select_option(*names: str) -> Config:
        return next((Config(options[name]) for name in names if name in options), _UNSET)

    def is_on(*names: str) -> bool:
        return select_option(*names).get_flag() is True

    def is_off(*names: str) -> bool:
        return select_option(*names).get_flag() is False

    is_removed = "remove-cell" in tags or is_off("include") or bool(cell.get_flag("hide"))
    input_visibility = _select_visibility(
        is_removed
        or "remove-input" in tags
        or is_off("echo")
        or is_on("remove_code_source", "nb_remove_code_source"),
        "hide-input" in tags
        or is_on("code-fold", "hide_input")
        or bool(cell.get_flag("jupyter", "source_hidden")),
    )
    output_visibility = _select_visibility(
        is_removed
        or "remove-output" in tags
        or is_off("output")
        or select_option("results").get_text() == "hide"
        or is_on("remove_code_outputs", "nb_remove_code_outputs"),
        "hide-output" in tags
        or bool(cell.get_flag("jupyter", "outputs_hidden") or cell.get_flag("collapsed")),
    )
    run_mode: RunMode = "require_success"
    if "skip-execution" in tags or is_off("eval") or is_off("enabled"):
        run_mode = "skip"
    elif "raises-exception" in tags or is_on("error", "allow_errors"):
        run_mode = "allow_errors"

    hidden_streams = {name for name in ("stdout", "stderr") if f"remove-{name}" in tags}
    stderr_mode = select_option("output_stderr", "nb_output_stderr", "stderr_output").get_text()
    if is_off("warning") or stderr_mode.startswith("remove"):
        hidden_streams.add("stderr")
    figure, image = cell.select("mystnb", "figure"), select_option("image")
    label = figure.get_text("name") or cell.get_text("label") or cell.get_text("name")
    table_caption = cell.get_text("tbl-cap")
    captions = [*figure.get_texts("caption"), *cell.get_texts("fig-cap")]
    captions += [*cell.get_texts("fig-subcap"), *cell.get_texts("caption")]
    is_figure = figure or cell.select("fig-cap") or label.startswith("fig-")
    width = image.get_text("width") or select_option("out-width").get_text()
    return CellOptions(
        input_visibility,
        output_visibility,
        is_folded="hide-cell" in tags,
        summary=select_option("code-summary", "code_prompt_show").get_text(),
        run_mode=run_mode,
        label=label,
        caption=table_caption or " ".join(captions),
        caption_kind="Table"
        if table_caption or label.startswith("tbl-")
        else "Figure" * bool(is_figure),
        outputs=OutputOptions(
            frozenset(hidden_streams),
            is_markdown="asis" in (cell.get_text("output"), cell.get_text("results")),
            alt_texts=tuple(image.get_texts("alt") or cell.get_texts("fig-alt") or captions),
            width=width + "px" * width.isdigit() if _LENGTH.fullmatch(width) else "",
        ),
    )


def _select_visibility(is_removed: bool, is_folded: bool) -> Visibility:
    return "removed" if is_removed else "folded" if is_folded else "visible"
