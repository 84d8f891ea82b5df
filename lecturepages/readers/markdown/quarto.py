"""The syntax of Pandoc and Quarto, apart from divs, attributes, tables and lists."""

import re
from collections.abc import Collection
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from lecturepages.readers.markdown.fences import Fence, create_directive_tokens, push_directive
from lecturepages.readers.markdown.pandoc import Attributes, parse_attributes
from lecturepages.readers.markdown.rules import (
    ALL_DIALECTS,
    INTERRUPTS,
    create_block_rule,
    create_inline_rule,
    push_blocks,
    push_element,
    push_role,
)

CITATION_KEY = (
    r"(?<![A-Za-z0-9_@/])(-?)@([A-Za-z0-9_](?:[A-Za-z0-9_]|[:.#$%&+?<>~/-](?=[A-Za-z0-9_]))*)"
)
INCLUDE_SHORTCODE = r"""\{\{< *include +["']?(?P<path>[^\n]+?)["']? *>\}\} *$"""
_QUARTO = ("quarto",)
_INLINE_R = r"`((?:r|\{r\}) [^`]+)`"
_TEX_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}"} | {
    character: f"\\{character}" for character in "$%{}#"
}
_PRINT_COMMAND = r"\\(?:newpage|clearpage|pagebreak|noindent|(?:big|med|small)skip|vspace\*?\{.*\})"


def quarto_plugin(md: MarkdownIt) -> None:
    dialects: Collection[str]
    for pattern, parse, dialects in (
        (INCLUDE_SHORTCODE, _parse_include, ALL_DIALECTS),
        (
            r"""\{\{< *video +(?:src=)?["']?([^\s"']+)((?s:.*?))>\}\} *$""",
            _parse_video,
            ALL_DIALECTS,
        ),
        (rf"(?:\. \. \.|{_PRINT_COMMAND}) *$", lambda *_: None, _QUARTO),
    ):
        rule = create_block_rule(pattern, parse, dialects)
        md.block.ruler.before("table", f"quarto {pattern}", rule, INTERRUPTS)
    line_block = create_block_rule(r"\| [^|\n]*(?:\n\|(?: [^|\n]*)?)*$", _parse_line_block, _QUARTO)
    md.block.ruler.after("table", "line_block", line_block)
    for pattern, parse_inline, dialects in (
        (rf"\[[^\[\]@]*?{CITATION_KEY}[^\[\]]*\](?![(\[{{])", _parse_citation, ALL_DIALECTS),
        (CITATION_KEY, _parse_citation, ALL_DIALECTS),
        (r"\{\{\{<(.*?)>\}\}\}", _parse_escaped_shortcode, _QUARTO),
        (r"\{\{<(.*?)>\}\}", lambda state, match: push_role(state, "shortcode", match[1]), _QUARTO),
        (r"\{\{ *([\w.-]+) *\}\}", _parse_substitution, ("myst", "mkdocs")),
        (r"(`+)([^`]+)\1\{=(\w+)\}", _parse_raw_inline, ALL_DIALECTS),
        (r"(?<!~)([~^])((?:\\ |[^\s~^\[\]$`])+)\1(?!~)", _parse_script, ("quarto", "mkdocs")),
        (r"\\ ", _parse_nonbreaking_space, _QUARTO),
    ):
        inline_rule = create_inline_rule(pattern, parse_inline, dialects)
        md.inline.ruler.before("escape", f"quarto {pattern}", inline_rule)
    formula = rf"\$(?![\s\d])(?:[^$`]*+{_INLINE_R})++[^$`]*+(?<!\s)\$(?!\d)"
    md.inline.ruler.before(
        "maths", "formula_with_r", create_inline_rule(formula, _parse_formula_with_r, _QUARTO)
    )
    md.core.ruler.push("implicit_figures", _create_implicit_figures)


def _parse_include(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    push_directive(state, first, "include", match["path"])


def _parse_video(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    values = parse_attributes(match[2]).values
    options = {name: value for name, value in values.items() if name in ("title", "start")}
    push_directive(state, first, "video", match[1], options)


def _parse_line_block(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    lines = (line[2:].rstrip() for line in match[0].split("\n"))
    indented = ("&nbsp;" * (len(line) - len(line.lstrip())) + line.lstrip() for line in lines)
    push_blocks(state, "\\\n".join(indented), first)


def _parse_citation(state: StateInline, match: re.Match[str]) -> None:
    push_role(state, "cite:pandoc", match[0])


def _parse_escaped_shortcode(state: StateInline, match: re.Match[str]) -> None:
    state.pending += match[0][1:-1]


def _parse_substitution(state: StateInline, match: re.Match[str]) -> None:
    push_role(state, "sub-ref", match[0])


def _parse_raw_inline(state: StateInline, match: re.Match[str]) -> None:
    if match[3].startswith("html"):
        state.push("html_inline", "", 0).content = match[2]


def _parse_formula_with_r(state: StateInline, match: re.Match[str]) -> None:
    """R is never run, so its inline code is shown, as it is outside a formula."""
    token, escapes = state.push("maths", "", 0), str.maketrans(_TEX_ESCAPES)
    token.meta["display"] = False
    token.content = re.sub(
        _INLINE_R, lambda code: f"\\texttt{{{code[1].translate(escapes)}}}", match[0][1:-1]
    )


def _parse_script(state: StateInline, match: re.Match[str]) -> None:
    push_element(state, "sup" if match[1] == "^" else "sub", *match.span(2))


def _parse_nonbreaking_space(state: StateInline, match: re.Match[str]) -> None:
    state.pending += "\xa0"


def _create_implicit_figures(state: StateCore) -> None:
    """An image that is alone in its paragraph is a figure, with its text as the caption."""
    tokens = state.tokens
    for index, (opening, inline) in reversed(list(enumerate(pairwise(tokens)))):
        content = [
            child for child in inline.children or [] if child.type != "text" or child.content
        ]
        if opening.type != "paragraph_open" or [child.type for child in content] != ["image"]:
            continue
        image = content[0]
        attributes = image.meta.get("attributes", Attributes())
        is_implicit = state.env["dialect"] == "quarto" and image.children
        if not attributes.id.startswith("fig-") and not is_implicit:
            continue
        caption = Token("inline", "", 0, map=inline.map, children=image.children or [])
        image.children, image.meta["attributes"] = None, attributes._replace(id="")
        opening.hidden = False
        body = [*tokens[index : index + 3], opening.copy(), caption, tokens[index + 2].copy()]
        fence = Fence("div", "", Attributes(attributes.id, ("figure",)))
        tokens[index : index + 3] = create_directive_tokens(fence, opening.map, body)
