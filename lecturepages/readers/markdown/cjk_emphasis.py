"""Emphasis in text that has no spaces. CommonMark leaves `**注意：**这里` with its stars."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis

CJK = re.compile("[\u2e80-\u2fff\u3001-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")


def cjk_emphasis_plugin(md: MarkdownIt) -> None:
    md.inline.ruler.at("emphasis", _parse_emphasis)


def _parse_emphasis(state: StateInline, silent: bool) -> bool:
    start, delimiter_count = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and CJK.search(before + after):
        for delimiter in state.delimiters[delimiter_count:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True
