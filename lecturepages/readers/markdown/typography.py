"""What other tools do to plain text: dashes from hyphens, and links from bare addresses."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from lecturepages.readers.markdown.rules import TASK_DIALECT

_ADDRESS = re.compile(r"(https?://(?:[!#-&*-;=?-~]|\([!-'*-~]*\))+(?<![.,:;!?*_]))")
_DASH = re.compile(r"(?<![-<])(?:---|(?<=\w)--|--(?=\s))(?![->])")  # Not `--flag` or an arrow.


def typography_plugin(md: MarkdownIt) -> None:
    md.core.ruler.push("typography", _rewrite_text)


def _rewrite_text(state: StateCore) -> None:
    for inline in state.tokens:
        dialect: str = inline.meta.get("dialect") or state.env["dialect"]
        if inline.children and dialect not in ("", TASK_DIALECT):
            inline.children = list(_rewrite_tokens(inline.children, dialect))


def _rewrite_tokens(tokens: list[Token], dialect: str) -> Iterator[Token]:
    is_in_link = False
    for token in tokens:
        is_tag = token.type == "html_inline" and re.match(r"</?(a|code)\b", token.content)
        if is_tag or token.type.startswith("link_"):
            is_in_link = token.type == "link_open" or bool(is_tag and token.content[1] != "/")
        if token.type != "text" or is_in_link:
            yield token
            continue
        for index, text in enumerate(_ADDRESS.split(token.content)):
            if index % 2:
                yield Token("link_open", "a", 1, attrs={"href": text}, map=token.map)
                yield token.copy(content=text)
                yield Token("link_close", "a", -1, map=token.map)
            elif dialect in ("myst", "quarto"):
                yield token.copy(content=_DASH.sub(lambda dash: "–—"[len(dash[0]) - 2], text))
            else:
                yield token.copy(content=text)
