"""Roles, written {name}`text`."""

import re
from collections.abc import Iterator
from typing import Literal

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter
from lecturepages.readers.tex import read_tex
from lecturepages.support.diagnostics import BuildError

NAMES_BY_TAG = frozendict(
    code=("code", "literal", "file", "command", "samp", "program", "envvar"),
    kbd=("kbd",),
    sub=("sub", "subscript"),
    sup=("sup", "superscript"),
    em=("emphasis", "dfn"),
    strong=("strong", "guilabel", "menuselection"),
    s=("del", "strike"),
    u=("u", "underline"),
)
"""The roles that only put their text in an element."""


def _split_target(text: str) -> tuple[str, str]:
    """The link text, which may be empty, and the target in `text <target>`."""
    match = re.fullmatch(r"(.*?)\s*<([^<>]+)>", text)
    return (match[1], match[2]) if match else ("", text)


def read_link(
    kind: Literal["label", "equation", "link", "download"], source: n.SourceCode, *_: object
) -> Iterator[n.Node]:
    text, target = _split_target(source.text)
    children = [n.Text(source.location, text)] if text else []
    yield create_element(source.location, "a", *children, href=n.Url(source.location, target, kind))


def read_document_link(
    source: n.SourceCode, line_index: int, converter: Converter
) -> Iterator[n.Node]:
    """`project:page` is a page of another Sphinx site, which the configuration names."""
    text, target = _split_target(source.text)
    project, _, name = target.partition(":")
    config = converter.page.course.project.config
    if name and (urls := config.get_texts("sphinx", "config", "intersphinx_mapping", project)):
        source = source._replace(text=f"{text or name} <{urls[0].removesuffix('/')}/{name}.html>")
    elif name and not name.startswith("//"):
        source = source._replace(text=f"{text} <./{target}>")
    return read_link("link", source)


def read_numbered_link(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    """In its text, `%s` or `{number}` is the target's number, and `{name}` is its caption."""
    text, target = _split_target(source.text)
    url = n.Url(source.location, target, "label", text.replace("%s", "{number}"))
    yield create_element(source.location, "a", href=url)


def read_index_entry(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    text, entry = _split_target(source.text)
    yield n.Text(source.location, text or entry.removeprefix("!"))


def read_abbreviation(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    text, _separator, title = source.text.partition(" (")
    yield create_element(
        source.location,
        "abbr",
        n.Text(source.location, text),
        title=title.removesuffix(")") or None,
    )


def read_object_name(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    """A reference to an API, which has no page here. `~` keeps only the last part of its name."""
    text, name = _split_target(source.text)
    name = name.rpartition(".")[2] if name.startswith("~") else name.removeprefix("!")
    yield create_element(source.location, "code", n.Text(source.location, text or name))


def read_badge(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    location, (text, target) = source.location, _split_target(source.text)
    content: n.Node = n.Text(location, text or target)
    if "://" in target:
        content = create_element(location, "a", content, href=n.Url(location, target))
    yield create_element(location, "span", content, class_="badge")


def ignore_role(*_: object) -> n.Nodes:
    return ()


def read_term(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    (text, term), location = _split_target(source.text), source.location
    url = n.Url(location, term, "term")
    yield create_element(location, "a", n.Text(location, text or term), class_="term", href=url)


def read_eval(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    yield n.Eval(source.location, source.text)


def read_math(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    yield read_tex(source.text, source.location)


def read_element(tag: str, source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    yield create_element(source.location, tag, n.Text(source.location, source.text))


def read_tone(
    tone: str, source: n.SourceCode, line_index: int, converter: Converter
) -> Iterator[n.Node]:
    children = converter.convert_text(source.text, line_index)
    yield create_element(source.location, "span", *children, data_tone=tone)


def read_answer(source: n.SourceCode, line_index: int, converter: Converter) -> Iterator[n.Node]:
    if not converter.page.is_in_prompt:
        raise BuildError("Put {answer} in the prompt of a {question}.", source.location)
    yield n.AnswerField(source.location, source.text)
