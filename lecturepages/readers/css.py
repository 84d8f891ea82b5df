"""Finds the URLs in CSS."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

lazy import tinycss2

from lecturepages.model.nodes import Node, Nodes, RawText, Url
from lecturepages.support.diagnostics import SourceLocation

_MARKER = "\0"
"""Marks a URL while the tokens are serialized. The tokenizer lets no NUL through."""
_URL_FUNCTIONS = {"url", "src", "image", "image-set", "-webkit-image-set"}


def read_css(css: str, start: SourceLocation) -> Nodes:
    """`css` as text, with a `Url` between quotes for each file that it loads."""
    if not re.search(r"[(@]", css):
        return (RawText(start, css, is_code=True),)
    tokens = tinycss2.parse_component_value_list(css)
    urls = []
    for token in _find_url_tokens(tokens):
        if token.value.strip() and not token.value.strip().startswith(("data:", "#")):
            urls.append(Url(start.shift(token.source_line - 1), token.value.strip(), "resource"))
            token.representation = f'url("{_MARKER}")' if token.type == "url" else f'"{_MARKER}"'
    if not urls:
        return (RawText(start, css, is_code=True),)
    first, *others = tinycss2.serialize(tokens).split(_MARKER)
    nodes: list[Node] = [RawText(start, first, is_code=True)]
    for url, text in zip(urls, others, strict=True):
        nodes += [url, RawText(url.location, text, is_code=True)]
    return tuple(nodes)


def _find_url_tokens(tokens: Iterable[Any], strings_are_urls: bool = False) -> Iterator[Any]:
    at_rule = ""
    for token in tokens:
        if token.type in ("url", "string"):
            is_url = token.type == "url" or strings_are_urls or at_rule == "import"
            yield from [token] if is_url and at_rule != "namespace" else []
        elif token.type == "function" and at_rule != "namespace":
            yield from _find_url_tokens(token.arguments, token.lower_name in _URL_FUNCTIONS)
        elif token.type.endswith("block"):
            yield from _find_url_tokens(token.content)
        if token.type == "at-keyword":
            at_rule = token.lower_value
        elif token == ";" or token.type == "{} block":
            at_rule = ""
