"""Finds maths in Markdown, as LaTeX, Jupyter and Pandoc users write it, and leaves prices alone."""

import re
from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline

from lecturepages.readers.markdown.cjk_emphasis import CJK
from lecturepages.readers.markdown.rules import FOREIGN_DIALECTS, TASK_DIALECT
from lecturepages.support.macros import match_definition

EVAL = re.compile(r"(?:\{eval\}`|`\{python\} )([^`]+)`")
_BAR = "\0"
"""Stands for | inside maths while a table is split. markdown-it lets no NUL into its source."""
_ENVIRONMENT = r"\\begin\{(?P<name>[A-Za-z]+\*?)\}"
_MATHS = re.compile(
    r"\$\$(?P<dollars>.+?)\$\$"
    r"|\$`(?P<quoted>[^`]+)`\$"
    rf"|\$(?P<dollar>(?:\\text\{{[^{{}}]*\}}|\\.|{EVAL.pattern}|[^\\$`])++)\$"
    r"|(?P<twice>\\?)\\(?:\((?P<round>.+?)(?P=twice)\\\)|\[(?P<square>.+?)(?P=twice)\\\])"
    rf"|(?P<environment>{_ENVIRONMENT}.+?\\end\{{(?P=name)\}})"
    r"|(?P<reference>\\(?:eq)?ref\{[^{}]+\})",
    re.S,
)
_BLOCK_OPENING = re.compile(rf"\$\$|\\?\\\[|{_ENVIRONMENT}")
_BLOCK_ENDING = re.compile(r"(?P<stop>[ .,]*)(?:\((?P<myst>[\w:.-]+)\)|\{#(?P<id>[\w:.-]+)\})?")
_INLINE_LABEL = re.compile(r"\s*\{#(?P<id>eq-[\w:.-]+)[^{}]*\}| *\((?P<myst>[\w:.-]+)\)$", re.M)
_DISPLAY_ENVIRONMENT = re.compile(
    r"\\begin\{(align|alignat|equation|eqnarray|gather|multline|split)\*?\}"
)
_TEX_SYNTAX = re.compile(r"(?<![\w:])\\[a-z]{2}|\^|_\{")
_CITATION = re.compile(r"[\w ,.;:–-]*")


def maths_plugin(md: MarkdownIt) -> None:
    interrupts = ["paragraph", "list", "blockquote"]
    md.inline.ruler.before("escape", "maths", _parse_inline_maths)
    md.block.ruler.before("table", "maths", _parse_maths_block, {"alt": interrupts})
    md.block.ruler.before("table", "macro", _parse_macro, {"alt": interrupts})
    md.block.ruler.at("table", _parse_table, {"alt": ["paragraph", "reference"]})


def find_formulas(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while match := _MATHS.search(text, position):
        position = match.start() + 1
        if not text.endswith("\\", 0, match.start()) and _is_maths(match):
            position = match.end()
            yield match


def _is_maths(match: re.Match[str]) -> bool:
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    if (tex := match["square"]) is not None:
        if "$" in re.sub(r"\\text\w*\{[^{}]*\}|\\\$", "", tex):  # Escaped brackets around formulas.
            return False
        is_symbol = len(tex) == 1 and tex.isalpha()
        return is_symbol or tex != tex.strip() or not _CITATION.fullmatch(tex)
    if (tex := match["dollar"]) is None:
        return True
    if _TEX_SYNTAX.search(tex):
        return True
    is_chinese = "\\" not in tex and CJK.search(tex)
    opens_price = tex[0].isdigit() and (tex[-1].isspace() or after.isdigit() or is_chinese)
    closes_price = before.isdigit() and (tex[0].isspace() or tex[0] in ",.;-/")
    is_currency_symbol = tex[0] == ")" or (
        _is_word(before) and tex[0].isspace() and tex[-1].isupper()
    )
    opens_word = tex[-1].isspace() and not tex[0].isspace() and _is_word(after)
    is_money = opens_price or closes_price or is_currency_symbol
    return bool(tex.strip(" |")) and not (is_money or opens_word)


def _is_word(character: str) -> bool:
    return character.isascii() and character.isalnum()


def is_display(match: re.Match[str]) -> bool:
    if match["dollars"]:
        return bool(re.search(r"\n|\\(begin|tag|label)\b", match[0]))
    return bool(match["square"] or match["environment"] or _DISPLAY_ENVIRONMENT.search(match[0]))


def extract_tex(match: re.Match[str]) -> str:
    """Line breaks before the TeX are kept, so that its line number can be counted."""
    groups = "dollars", "quoted", "dollar", "round", "square", "environment", "reference"
    tex = next(part for part in match.group(*groups) if part is not None)
    if match["twice"]:  # Written for a tool that reads Markdown's escapes first.
        tex = re.sub(r"\\([_*]|\\(?!\s)|\\(?<=\\{4}))", r"\1", tex)
    leading_breaks = "\n" * tex.count("\n", 0, len(tex) - len(tex.lstrip()))
    # The space of "\\ " belongs to the command.
    return leading_breaks + tex.strip() + " " * tex.rstrip().endswith("\\")


def _end_comment(tex: str) -> str:
    """A comment on the last line would swallow a label that is appended."""
    return tex + "\n" * bool(re.search(r"(?<!\\)%.*\Z", tex))


def _parse_inline_maths(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    match = _MATHS.match(state.src, state.pos, state.posMax)
    if not match or not _is_maths(match):
        return False
    is_foreign = state.env["dialect"] in FOREIGN_DIALECTS
    if is_foreign and match["square"] and not re.search(r"\\[a-z]|[=^]", match["square"]):
        return False  # Within a line, other tools read these as escaped brackets.
    label = match["dollars"] and _INLINE_LABEL.match(state.src, match.end(), state.posMax)
    if label and label["myst"] and state.env["dialect"] != "myst":
        label = None
    if not silent:
        token = state.push("maths", "", 0)
        token.content = _end_comment(extract_tex(match)) + (
            f"\\label{{{label['id'] or label['myst']}}}" if label else ""
        )
        token.meta["display"] = is_display(match) or bool(
            label or (is_foreign and match["dollars"])
        )
    state.pos = (label or match).end()
    return True


def _parse_maths_block(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    opening = _BLOCK_OPENING.match(state.src, state.bMarks[first] + state.tShift[first])
    if not opening or state.is_code_block(first):
        return False
    closing = f"\\end{{{opening['name']}}}" if opening["name"] else opening[0].replace("[", "]")
    end = state.src.find(closing, opening.end(), state.eMarks[limit - 1])
    if end < 0:
        return False
    last = first + state.src.count("\n", opening.start(), end)
    text = state.getLines(first, last + 1, state.blkIndent, False).strip()
    match = _MATHS.match(text)
    ending = match and _is_maths(match) and _BLOCK_ENDING.fullmatch(text, match.end())
    if not match or not ending:
        return False
    tex = extract_tex(match)
    if state.env["dialect"] != TASK_DIALECT:  # There, the exact text is part of the task's key.
        tex = _end_comment(tex)
    tex += ending["stop"].strip() * (not match["environment"])
    if label := ending["myst"] or ending["id"]:
        tex += f"\\tag{{{label}}}" if label[0].isdigit() else f"\\label{{{label}}}"
    return silent or _push_formula(state, tex, first, last)


def _parse_macro(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Pandoc lets a definition stand among the text, with no dollar signs."""
    start = state.bMarks[first] + state.tShift[first]
    if not state.src.startswith("\\", start) or state.is_code_block(first):
        return False
    match = match_definition(state.src[: state.eMarks[limit - 1]], start)
    if not match:
        return False
    last = first + state.src.count("\n", start, match.end)
    tex = state.getLines(first, last + 1, state.blkIndent, False).strip()
    return silent or _push_formula(state, tex, first, last)


def _push_formula(state: StateBlock, tex: str, first: int, last: int) -> bool:
    token = state.push("maths", "", 0)
    token.content, token.map, token.meta["display"] = tex, [first, last + 1], True
    state.line = last + 1
    return True


def _parse_table(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    source, token_count = state.src, len(state.tokens)
    state.src = _mask_bars(source, state.env["dialect"])
    is_table = table(state, first, limit, silent)
    state.src = source
    for token in state.tokens[token_count:]:
        token.content = token.content.replace(_BAR, "|")
    return is_table


@lru_cache(maxsize=8)
def _mask_bars(text: str, dialect: str) -> str:
    if dialect == "mkdocs":  # Python-Markdown allows an empty cell in the row of dashes.
        text = re.sub(r"(?<=[-:]\|)\|[-:](?=-[-:| ]*$)", "-|", text, flags=re.M)

    def mask_line(line: str) -> str:
        for match in find_formulas(re.sub("(?<![$}])`[^`]*`(?![$])", _mask_code, line)):
            start, end = match.span()
            line = line[:start] + line[start:end].replace("|", _BAR) + line[end:]
        return line

    return "\n".join(mask_line(line) if "|" in line else line for line in text.split("\n"))


def _mask_code(code: re.Match[str]) -> str:
    return "`" * len(code[0])
