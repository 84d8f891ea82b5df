"""What the plugins for other tools' syntax share. `env["dialect"]` says which of them apply."""

import re
from collections.abc import Callable, Collection

from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

FOREIGN_DIALECTS = frozenset({"myst", "quarto", "mkdocs", "jupyter"})
ALL_DIALECTS = FOREIGN_DIALECTS | {""}
TASK_DIALECT = "task"
"""Applies to the text from which a task's keys are computed, which no plugin may change."""
INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}

type BlockRule = Callable[[StateBlock, int, int, bool], bool]
type InlineRule = Callable[[StateInline, bool], bool]


def create_block_rule(
    pattern: str,
    parse: Callable[[StateBlock, re.Match[str], int, int], None],
    dialects: Collection[str] = ALL_DIALECTS,
) -> BlockRule:
    """`parse` receives the match at the start of a line, that line and the limit."""
    compiled = re.compile(pattern, re.M)

    def rule(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
        if state.env["dialect"] not in dialects or state.is_code_block(first):
            return False
        start = state.bMarks[first] + state.tShift[first]
        if (match := compiled.match(state.src, start, state.eMarks[limit - 1])) and not silent:
            state.line = first + match[0].count("\n") + 1
            parse(state, match, first, limit)
        return bool(match)

    return rule


def create_inline_rule(
    pattern: str,
    parse: Callable[[StateInline, re.Match[str]], object],
    dialects: Collection[str] = ALL_DIALECTS,
) -> InlineRule:
    compiled = re.compile(pattern)

    def rule(state: StateInline, silent: bool) -> bool:
        # A silent call looks for the end of a link's text, which these rules do not affect.
        if silent or state.env["dialect"] not in dialects:
            return False
        if match := compiled.match(state.src, state.pos, state.posMax):
            parse(state, match)
            state.pos = match.end()
        return bool(match)

    return rule


def get_line(state: StateBlock, index: int) -> str:
    """Without its indentation and trailing whitespace."""
    return state.src[state.bMarks[index] + state.tShift[index] : state.eMarks[index]].rstrip()


def push_role(state: StateInline, name: str, content: str) -> None:
    token = state.push("myst_role", "", 0)
    token.meta["name"], token.content = name, content


def push_element(
    state: StateInline, tag: str, start: int, end: int, kind: str = "element"
) -> Token:
    """An element around the Markdown from `start` to `end`. Returns its opening token."""
    opening = state.push(f"{kind}_open", tag, 1)
    limit, state.pos, state.posMax = state.posMax, start, end
    state.md.inline.tokenize(state)
    state.push(f"{kind}_close", tag, -1)
    state.posMax = limit
    return opening


def push_blocks(state: StateBlock, text: str, line_index: int) -> list[Token]:
    """Parses `text`, which starts at `line_index`, as the content of the open container."""
    tokens: list[Token] = []
    depth, line_offset = enclosing = state.env.get("enclosing", (0, 0))
    state.env["enclosing"] = depth + state.level, line_offset + line_index
    state.md.block.parse(text.removesuffix("\n") + "\n", state.md, state.env, tokens)
    state.env["enclosing"] = enclosing
    for token in tokens:
        token.level += state.level
        token.map = token.map and [line + line_index for line in token.map]
    state.tokens += tokens
    return tokens


def tighten_paragraphs(tokens: list[Token]) -> None:
    for token in tokens:
        token.hidden |= token.type.startswith("paragraph") and token.level == tokens[0].level
