"""Finds the markup of tools that are not read, which would otherwise be shown with no warning."""

import re
from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

_OBSIDIAN = (
    r"(?<![\w\])$])\[\[(?![\d\s,.\[\]'\"-]*\]\])[^\[\]\n,]+\]\]|(?<=[^\x00-\x7f])\[\[[^\[\]\n]+\]\]"
)
_PATTERNS = {
    "This is Obsidian's link or embed, which is not read. Write [text](page.md) or ![](a.png).": (
        re.compile(_OBSIDIAN)
    ),
    "This is Obsidian's callout, which is not read. Write :::{note} or :::{dropdown}.": (
        re.compile(r"\A\[![\w-]+\]")
    ),
    "[TOC] is not read. Remove it: each page lists its headings.": re.compile(
        r"^\[TOC\]$", re.M | re.I
    ),
    "This is d2l's markup, which is not read. Write (name)= and {ref}`name`.": (
        re.compile(
            r":(?:(?:eq)?label|(?:num|eq)?ref|cite[tp]?|width|height|begin_tab|bibliography):`"
            r"|^:end_tab:",
            re.M,
        )
    ),
}


def find_unread_markup(inline: SyntaxTreeNode) -> Iterator[tuple[str, int]]:
    """Each warning, with its line counted from the first of `inline`."""
    if "[" not in inline.content and ":" not in inline.content:
        return
    text = "".join(map(_get_prose, inline.walk()))
    for message, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            yield message, text.count("\n", 0, match.start())


def _get_prose(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("code_inline", "maths", "html_inline"):
        return "`" + "\n" * node.content.count("\n")
    return node.content if node.type == "text" else ""
