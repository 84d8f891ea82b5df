"""Fences of colons. MyST nests them by their length, and Pandoc by their order."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from lecturepages.readers.markdown.fences import push_directive
from lecturepages.readers.markdown.rules import get_line

_COLON_FENCE = re.compile(r"(:{3,})(.*)")
_CODE_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_PANDOC_INFO = re.compile(r"\s*\{\s*[.#]")


def colon_fence_plugin(md: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list", "footnote_def"]
    md.block.ruler.before("fence", "colon_fence", _parse_fence, {"alt": interrupts})


def _parse_fence(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    if state.is_code_block(first) or not (opening := _COLON_FENCE.match(get_line(state, first))):
        return False
    if silent:
        return True
    is_quarto = state.env["dialect"] == "quarto"
    if is_quarto and not opening[2]:  # It closes nothing, and Pandoc opens no div without a class.
        state.line = first + 1
        return True
    is_pandoc = is_quarto or bool(_PANDOC_INFO.match(opening[2]))
    end, is_closed = _find_end(state, first, limit, len(opening[1]), is_pandoc)
    if not is_closed and state.env["dialect"] == "mkdocs" and "." in opening[2] and not is_pandoc:
        state.line = first + 1  # mkdocstrings' `::: package.name` has no body.
        push_directive(state, first, opening[2].strip(), "")
        return True
    state.line = end + is_closed
    token = state.push("colon_fence", "code", 0)
    token.markup, token.info, token.map = opening[1], opening[2], [first, state.line]
    token.content = state.getLines(first + 1, end, state.sCount[first], True)
    return True


def _find_end(
    state: StateBlock, first: int, limit: int, length: int, is_pandoc: bool
) -> tuple[int, bool]:
    """The line after the body, and whether that is a closing fence."""
    open_lengths, code_fence = [length], ""
    for index in range(first + 1, limit):
        line = get_line(state, index)
        if line and state.sCount[index] < state.blkIndent:
            return index, False
        if code_fence:
            code_fence *= not (line.startswith(code_fence) and not line.strip(code_fence))
        elif is_pandoc and (code := _CODE_FENCE.match(line)):
            code_fence = code[0]
        elif state.is_code_block(index) or not (fence := _COLON_FENCE.match(line)):
            continue
        elif fence[2]:
            open_lengths += [len(fence[1])] * is_pandoc
        elif len(fence[1]) >= open_lengths[-1] or state.env["dialect"] == "quarto":
            open_lengths.pop()
            if not open_lengths:
                return index, True
    return limit, False
