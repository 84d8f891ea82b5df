"""Line numbers for inline tokens, which markdown-it records only for blocks."""

from bisect import bisect_left
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType


class _PositionedState(StateInline):
    """Sets each token's `map` to its line, relative to the start of the inline content."""

    def __init__(self, source: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> None:
        super().__init__(source, md, env, tokens)
        self._line_ends, offset = [], -1
        while (offset := source.find("\n", offset + 1)) >= 0:
            self._line_ends.append(offset)

    def _set_line(self, token: Token) -> Token:
        line = bisect_left(self._line_ends, self.pos)
        token.map = [line, line + 1]
        return token

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        return self._set_line(super().push(ttype, tag, nesting))

    def pushPending(self) -> Token:
        return self._set_line(super().pushPending())


def positions_plugin(md: MarkdownIt) -> None:
    def parse(src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
        state = _PositionedState(src, md, env, tokens)
        md.inline.tokenize(state)
        for rule in md.inline.ruler2.getRules(""):
            rule(state)
        return state.tokens

    md.inline.parse = parse  # type: ignore[method-assign]
