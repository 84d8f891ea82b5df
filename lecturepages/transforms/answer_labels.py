"""Names each answer field for feedback and screen readers, from the text around it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import unescape

from lecturepages.model import nodes as n
from lecturepages.model.tree import (
    extract_raw_text,
    find_nodes,
    get_children,
    separates_words,
    transform,
)
from lecturepages.theme import TONES

_SYMBOLS = {"mid": "|", "hat": "predicted ", "cdot": "·"}
_TEX_PUNCTUATION = str.maketrans("", "", "{}\\_")
_SENTENCE_END = re.compile(r"\.(?: |$)|[!?] |。|\0")
_MAX_LABEL_WORDS = 8
_BLOCK_BOUNDARY = "\0"


def label_answer_fields(prompt: n.Nodes) -> n.Nodes:
    """Also numbers the fields, in document order."""
    labels = dict(_label_in_sentences(prompt)) | dict(_label_in_tables(prompt))
    replacements = {
        field: [replace(field, index=i, label=field.label or labels[field] or f"Box {i + 1}")]
        for i, field in enumerate(find_nodes(prompt, n.AnswerField))
    }
    return transform(prompt, replacements.get)  # type: ignore[arg-type]


def _label_in_tables(prompt: n.Nodes) -> Iterator[tuple[n.AnswerField, str]]:
    """By the headings of the field's row and column."""
    for table in _find_elements(prompt, "table"):
        rows = [row.children for row in _find_elements(table.children, "tr")]
        for row in rows:
            for column_heading, cell in zip(rows[0], row, strict=True):
                headings = (_simplify_tex(extract_raw_text(h)) for h in (row[0], column_heading))
                if label := ", ".join(headings).strip(", "):
                    yield from ((field, label) for field in find_nodes([cell], n.AnswerField))


def _find_elements(nodes: n.Nodes, name: str) -> list[n.Element]:
    return [element for element in find_nodes(nodes, n.Element) if element.name == name]


def _label_in_sentences(prompt: n.Nodes) -> Iterator[tuple[n.AnswerField, str]]:
    """By the words that precede the field, or else by those that follow it."""
    fields, texts = [], [""]
    for part in _flatten_nodes(prompt):
        if isinstance(part, str):
            texts[-1] += part
        else:
            fields.append(part)
            texts.append("")
    for index, field in enumerate(fields):
        before = _SENTENCE_END.split(_simplify_tex(texts[index]))[-1].lstrip(",; ").split()
        following = texts[index + 1].partition(_BLOCK_BOUNDARY)[0]
        after = _SENTENCE_END.split(_simplify_tex(following))[0].split()
        if before:
            yield field, " ".join([*before[-_MAX_LABEL_WORDS:], "…"])
        else:
            yield field, " ".join(["…", *after[:_MAX_LABEL_WORDS]]) if after else ""


def _flatten_nodes(nodes: Iterable[n.Node]) -> Iterator[str | n.AnswerField]:
    for node in nodes:
        if isinstance(node, n.AnswerField):
            yield node
        elif not node.child_fields:
            yield extract_raw_text(node)
        elif not isinstance(node, n.Attribute):
            boundary = _BLOCK_BOUNDARY * separates_words(node)
            yield from (boundary, *_flatten_nodes(get_children(node)), boundary)


def _simplify_tex(text: str) -> str:
    text = re.sub(r"\\([A-Za-z]+)", _format_command, text)
    return " ".join(re.sub(r"\\[,;! ]", " ", text).translate(_TEX_PUNCTUATION).split())


def _format_command(command: re.Match[str]) -> str:
    if command[1] in ("left", "right", *TONES) or command[1].startswith(("text", "math", "oper")):
        return ""
    return _SYMBOLS.get(command[1]) or unescape(f"&{command[1]};").strip("&;")
