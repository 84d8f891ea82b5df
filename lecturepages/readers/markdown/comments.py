"""Masks HTML's `<!-- -->`, Obsidian's `%% %%` and MyST's `%` comments before parsing.

A comment may start within one block and end in another, which no Markdown rule can express.
Each becomes `<!--INDEX-->`, which the reader drops.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from markdown_it.token import Token

from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation

_CANDIDATE = re.compile(r"<!--|%%|^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?%", re.M)
_SYNTAX = re.compile(
    r"^(?P<prefix>[ \t>]*(?P<bullet>(?:[-*+]|\d+[.)]) +)?)(?P<line>%(?!%)[^\n]*|%{3,}[ \t]*$)"
    r"""|(?<![\w*])(?P<quote>\*\*?|["'])%%(?P=quote)(?![\w*])"""  # The symbol itself.
    r"|(?P<opening><!--|%%)"
    # Comment markers mean nothing inside an escape, a code span, display maths or a script.
    r"|\\begin\{(?P<environment>\w+\*?)\}.*?\\end\{(?P=environment)\}|\\\[.*?\\\]|\\."
    r"|(?P<ticks>`++)(?:.*?(?<!`)(?P=ticks)(?!`))?|\$\$.*?\$\$"
    r"|<(?P<tag>script|style|textarea)\b[^<>]*>.*?</(?P=tag)>",
    re.M | re.S,
)
_FENCE_MARKER = re.compile(r"```|~~~|:::|\$\$|\\\[|\\begin|<(script|style|pre|textarea)")
_CELL_MAGIC = re.compile(r"%%(?:time|timeit|sql|bash|capture|writefile|html|cython)\b")
_PLACEHOLDER = re.compile(r"<!--(\d+)-->")
_UNCLOSED = "This comment is not closed. End it with {}, or put {} in backticks to show it."


class MaskedSource(NamedTuple):
    text: str
    locations: tuple[SourceLocation, ...]
    """The original location of each line of `text`."""
    comments: tuple[tuple[str, SourceLocation], ...] = ()

    def locate(self, line_index: int) -> SourceLocation:
        return self.locations[min(line_index, len(self.locations) - 1)]

    def restore_comments(self, text: str) -> str:
        def get_comment(placeholder: re.Match[str]) -> str:
            index = int(placeholder[1])
            return self.comments[index][0] if index < len(self.comments) else placeholder[0]

        return _PLACEHOLDER.sub(get_comment, text)


def mask_comments(
    text: str,
    start: SourceLocation,
    parse_blocks: Callable[[MaskedSource], list[Token]],
    diagnostics: DiagnosticCollector,
    dialect: str = "",
) -> MaskedSource:
    source = MaskedSource(text, tuple(map(start.shift, range(text.count("\n") or 1))))
    position = 0
    while _CANDIDATE.search(source.text, position):
        regions = _find_prose(source.text, parse_blocks(source))
        spans = list(_find_comments(source, regions, position, diagnostics, dialect))
        if not spans:
            break
        source, position = _replace_spans(source, spans)
        if not _FENCE_MARKER.search(source.comments[-1][0]):
            break
    return source


def _find_prose(text: str, tokens: Sequence[Token]) -> Iterator[tuple[int, int, bool]]:
    """The offsets of each block outside code and maths, and whether it is preformatted HTML."""
    offsets = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    boundaries, raw_lines, preformatted_lines = {0, len(offsets) - 1}, set[int](), set[int]()
    for token in tokens:
        if not token.map:
            continue
        first, end = token.map
        boundaries |= {first, end}
        fence = token.meta.get("fence")
        if token.type in ("fence", "code_block", "maths") or (fence and fence.is_raw):
            raw_lines.update(range(first, end))
        elif token.type == "html_block" and re.search(r"<pre\b", token.content, re.I):
            preformatted_lines.add(first)
    for first, end in pairwise(sorted(boundaries)):
        if first not in raw_lines:
            yield offsets[first], offsets[end], first in preformatted_lines


def _find_comments(
    source: MaskedSource,
    regions: Iterator[tuple[int, int, bool]],
    position: int,
    diagnostics: DiagnosticCollector,
    dialect: str,
) -> Iterator[tuple[int, int]]:
    """Stops after a comment that holds a fence, as the later `regions` may then be wrong."""
    text = source.text

    def locate(offset: int) -> SourceLocation:
        return source.locate(text.count("\n", 0, offset))

    for region_start, region_end, is_preformatted in regions:
        while match := _SYNTAX.search(text, max(position, region_start), region_end):
            position = match.end()
            if match["line"] and (is_preformatted or dialect not in ("", "myst")):
                position = match.start("line") + 1
                continue
            if match["line"]:
                start = match.start("line")
                follows_number = text[max(0, match.start() - 2) : match.start()][:1].isdigit()
                if match["bullet"] or follows_number:
                    message = r"A line that starts with % is a comment. To show it, write \%."
                    diagnostics.add_warning(message, locate(start))
            elif match["opening"] == "%%" and (
                dialect == "jupyter" or (dialect and _CELL_MAGIC.match(text, match.start()))
            ):
                continue
            elif (opening := match["opening"]) == "<!--" or (opening and not is_preformatted):
                start, closing = match.start(), "-->" if opening == "<!--" else "%%"
                if (end := text.find(closing, start + 2)) < 0:
                    if not re.fullmatch(r"\S %% \S", text[start - 2 : start + 4]):  # R's modulo.
                        diagnostics.add_error(_UNCLOSED.format(closing, opening), locate(start))
                    continue
                position = end + len(closing)
            else:
                continue
            yield start, position
            if _FENCE_MARKER.search(text, start, position):
                return


def _replace_spans(
    source: MaskedSource, spans: Sequence[tuple[int, int]]
) -> tuple[MaskedSource, int]:
    """Also returns the offset that follows the last placeholder."""
    parts, comments, removed_lines = [], list(source.comments), set[int]()
    position = line_index = 0
    for start, end in spans:
        line_index += source.text.count("\n", position, start)
        comment = source.text[start:end]
        parts += [source.text[position:start], f"<!--{len(comments)}-->"]
        comments.append((comment, source.locate(line_index)))
        removed_lines.update(range(line_index + 1, line_index + 1 + comment.count("\n")))
        position, line_index = end, line_index + comment.count("\n")
    masked = "".join(parts)
    locations = (loc for index, loc in enumerate(source.locations) if index not in removed_lines)
    return MaskedSource(masked + source.text[position:], (*locations,), (*comments,)), len(masked)
