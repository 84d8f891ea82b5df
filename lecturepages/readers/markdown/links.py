"""Links and images as people type them: file names with spaces, and Pandoc's widths."""

import mimetypes
import re
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

_NAME_WITH_SPACES = re.compile(
    r"""(?:[^()<>"\n]|\([^()<>\n]*\)){1,500}?(?P<suffix>\.[A-Za-z][A-Za-z0-9]{1,5})(?:#[^\s()]*)?"""
    r"""(?=\s*\)|\s+["'])"""
)
_COURSE_SUFFIXES = {".md", ".ipynb", ".qmd", ".xlsx", ".pptx", ".docx"}
_PANDOC_WIDTH = re.compile(r'\{(?![^{}]*hidden)[^{}]*?\bwidth="?([0-9.]+)(%|[a-z]*)[^{}]*\}')


def links_plugin(md: MarkdownIt) -> None:
    md.helpers = SimpleNamespace(  # type: ignore[assignment]
        parseLinkLabel=helpers.parseLinkLabel,
        parseLinkTitle=helpers.parseLinkTitle,
        parseLinkDestination=_parse_destination,
    )
    md.core.ruler.push("image_attributes", _set_image_attributes)


def _parse_destination(source: str, start: int, end: int) -> Any:
    result = helpers.parseLinkDestination(source, start, end)
    is_complete = result.ok and source[result.pos : end].lstrip()[:1] in ("", ")", '"', "'")
    if not is_complete and (match := _NAME_WITH_SPACES.match(source, start, end)):
        suffix = match["suffix"].lower()
        if suffix in _COURSE_SUFFIXES or suffix in mimetypes.types_map:
            result.ok, result.pos, result.str = True, match.end(), unescapeAll(match[0])
    return result


def _set_image_attributes(state: StateCore) -> None:
    for token in state.tokens:
        for image, following in pairwise([*(token.children or []), Token("end", "", 0)]):
            if image.type != "image":
                continue
            image.attrs["alt"] = extract_alt_text(image)
            if following.type == "text" and (width := _PANDOC_WIDTH.match(following.content)):
                image.attrs["style"] = f"width:{width[1]}{width[2] or 'px'}"
                following.content = following.content[width.end() :]


def extract_alt_text(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "image":
        return "".join(map(extract_alt_text, token.children or []))
    if token.meta.get("name") in ("cite:pandoc", "sub-ref"):  # Such as an @ that cites nothing.
        return token.content
    is_text = token.type in ("text", "text_special", "code_inline", "maths", "html_inline")
    return token.content if is_text and not token.content.startswith("<!--") else ""
