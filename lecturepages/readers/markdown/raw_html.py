"""Decides what is HTML, and where other tools would read the Markdown within it."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline

from lecturepages.model.tree import VOID_TAGS
from lecturepages.readers.html import MARKUP, OPTIONAL_END_TAGS, RAW_TEXT_TAGS, is_known_tag
from lecturepages.readers.markdown.rules import FOREIGN_DIALECTS, get_line

_BLOCK_START = re.compile(r"<(?P<slash>/?)(?P<name>[A-Za-z][\w:-]*)|(?P<comment>(<!--\d*-->\s*)+)")
_RAW_TEXT_ELEMENT = re.compile(
    rf"<({'|'.join(RAW_TEXT_TAGS)})\b[^<>]*>(?:(?!<\1\b).)*?</\1\s*>", re.S | re.I
)
_MARKDOWN_ATTRIBUTE = re.compile(r"<[^<>]*\smarkdown(?:=|[\s>])")
_LITERAL_ELEMENT = re.compile(r"<(?:pre|svg|math|script|style|textarea)\b", re.I)
_INLINE_MARKDOWN = re.compile(r"[*_`\[\\@]|:[\w-]+:|==|\+\+|\^\^|\{\{")
_BLOCK_MARKDOWN = re.compile(r"(?:[-*+]|\d+[.)]|#+|===) |[|>]|```|~~~|:::|!!!|\?\?\?|\$\$|---")


def raw_html_plugin(md: MarkdownIt) -> None:
    md.block.ruler.at("html_block", _parse_block, {"alt": ["paragraph", "reference", "blockquote"]})
    md.inline.ruler.before("html_inline", "raw_text_element", _parse_raw_text_element)
    md.inline.ruler.after("html_inline", "lenient_tag", _parse_lenient_tag)


def _parse_block(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith("<", start):
        return False
    if not (match := _BLOCK_START.match(state.src, start, state.eMarks[first])):
        # The comment scanner needs the lines of an unmasked comment as prose.
        return False
    if match["comment"]:
        is_block = match.end() == state.eMarks[first]
    elif (name := match["name"].lower()) in RAW_TEXT_TAGS and not match["slash"]:
        is_block = bool(_RAW_TEXT_ELEMENT.match(state.src, start))
    else:
        needs_end_tag = not match["slash"] and name not in VOID_TAGS | OPTIONAL_END_TAGS
        is_block = is_known_tag(name) and (
            not needs_end_tag
            or state.env["dialect"] in FOREIGN_DIALECTS
            or state.src[start : state.eMarks[first]].rstrip().endswith("/>")
            or bool(re.compile(f"</{name}\\s*>", re.I).search(state.src, start))
        )
    if not is_block or not html_block(state, first, limit, silent):
        return False
    if not silent and (
        state.env["dialect"] in ("quarto", "mkdocs")
        or (state.env["dialect"] == "" and _MARKDOWN_ATTRIBUTE.match(state.src, start))
    ):
        _read_inner_markdown(state, first, limit)
    return True


def _read_inner_markdown(state: StateBlock, first: int, limit: int) -> None:
    """Pandoc and Python-Markdown also read the text between tags, however it is indented."""
    token = state.tokens[-1]
    if _LITERAL_ELEMENT.search(token.content):
        return
    end = next(
        (i for i in range(first + 1, state.line) if _starts_markdown_block(state, first, i)), 0
    )
    if not end:
        end = _extend_over_indented_lines(state, first, limit)
    state.line, token.map = end, [first, end]
    token.content = state.getLines(first, end, state.blkIndent, True)
    if _INLINE_MARKDOWN.search(MARKUP.sub("", token.content)) and not _LITERAL_ELEMENT.search(
        token.content
    ):
        token.type, token.meta["is_html"] = "inline", True
        token.content = "\n".join(line.strip() for line in token.content.split("\n"))


def _starts_markdown_block(state: StateBlock, first: int, index: int) -> bool:
    if state.is_code_block(index) or not _BLOCK_MARKDOWN.match(get_line(state, index)):
        return False
    before = state.getLines(first, index, state.blkIndent, False)
    return before.rfind("<") < before.rfind(">")


def _extend_over_indented_lines(state: StateBlock, first: int, limit: int) -> int:
    """After a blank line, CommonMark would read the indented rest of an element as code."""
    end = state.line
    while (index := state.skipEmptyLines(end)) < limit and state.is_code_block(index):
        tags = MARKUP.finditer(state.getLines(first, end, 0, False))
        depths = (
            -1 if t["slash"] else 1
            for t in tags
            if t["name"] and t["name"].lower() not in VOID_TAGS
        )
        if sum(depths) <= 0:
            break
        end = next(filter(state.isEmpty, range(index, limit)), limit)
    return end


def _parse_lenient_tag(state: StateInline, silent: bool) -> bool:
    """Browsers accept tags that CommonMark does not, such as `<img src="a.png", width=9>`."""
    match = state.env["dialect"] in FOREIGN_DIALECTS and MARKUP.match(
        state.src, state.pos, state.posMax
    )
    if not match or "=" not in match[0] or not is_known_tag((match["name"] or "").lower()):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _parse_raw_text_element(state: StateInline, silent: bool) -> bool:
    """The content of a script or style sheet within a paragraph is not Markdown."""
    if not (match := _RAW_TEXT_ELEMENT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True
