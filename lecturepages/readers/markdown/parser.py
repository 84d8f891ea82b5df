"""Markdown text in, a markdown-it syntax tree out."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from lecturepages.readers.markdown.cjk_emphasis import cjk_emphasis_plugin
from lecturepages.readers.markdown.colon_fence import colon_fence_plugin
from lecturepages.readers.markdown.comments import MaskedSource, mask_comments
from lecturepages.readers.markdown.fences import MAX_NESTING_DEPTH, NestingError, fences_plugin
from lecturepages.readers.markdown.formula_paragraphs import formula_paragraphs_plugin
from lecturepages.readers.markdown.lettered_lists import lettered_lists_plugin
from lecturepages.readers.markdown.links import links_plugin
from lecturepages.readers.markdown.maths import maths_plugin
from lecturepages.readers.markdown.mkdocs import mkdocs_plugin
from lecturepages.readers.markdown.pandoc import attributes_plugin
from lecturepages.readers.markdown.pandoc_tables import pandoc_tables_plugin
from lecturepages.readers.markdown.positions import positions_plugin
from lecturepages.readers.markdown.quarto import quarto_plugin
from lecturepages.readers.markdown.raw_html import raw_html_plugin
from lecturepages.readers.markdown.typography import typography_plugin
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, SourceLocation

_TOO_DEEP = (
    f"The nesting here exceeds the limit of {MAX_NESTING_DEPTH} levels, of which a list takes two."
)


@cache
def _get_markdown_it() -> MarkdownIt:
    options = {"alerts": True, "store_labels": True, "maxNesting": MAX_NESTING_DEPTH + 4}
    md = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    md.use(footnote_plugin, move_to_end=False)
    for plugin in (
        positions_plugin,
        cjk_emphasis_plugin,
        colon_fence_plugin,
        deflist_plugin,
        myst_block_plugin,
        myst_role_plugin,
        maths_plugin,
        raw_html_plugin,
        attributes_plugin,
        links_plugin,
        lettered_lists_plugin,
        pandoc_tables_plugin,
        mkdocs_plugin,
        quarto_plugin,
        formula_paragraphs_plugin,
        typography_plugin,
        fences_plugin,
    ):
        md.use(plugin)
    md.disable("myst_line_comment")  # `mask_comments` handles these.
    return md


class MarkdownDocument:
    """One parsed text. Its link and footnote definitions also apply to `parse_inline`."""

    def __init__(
        self,
        text: str,
        start: SourceLocation,
        raw_directives: frozenset[str],
        diagnostics: DiagnosticCollector,
        dialect: str = "",
    ) -> None:
        """`raw_directives` names the directives whose bodies are not Markdown."""
        self._options = {"raw": raw_directives, "dialect": dialect}
        text = text.removesuffix("\n") + "\n"
        self.source = mask_comments(text, start, self._parse_blocks, diagnostics, dialect)
        self.env: dict[str, Any] = {**self._options}
        try:
            tokens = _get_markdown_it().parse(self.source.text, self.env)
        except NestingError as error:
            raise BuildError(_TOO_DEEP, self.source.locate(error.line_index)) from None
        self.blocks = self.create_tree(tokens, 0)

    def parse_inline(self, text: str, line_index: int) -> list[SyntaxTreeNode]:
        tokens = _get_markdown_it().parseInline(text, self.env)
        return self.create_tree(tokens[0].children or [], line_index)

    def create_tree(self, tokens: list[Token], line_offset: int) -> list[SyntaxTreeNode]:
        self._set_absolute_lines(tokens, line_offset)
        return SyntaxTreeNode(tokens).children

    def _set_absolute_lines(self, tokens: list[Token], line_offset: int) -> None:
        line_index = line_offset
        for token in tokens:
            line_index = token.map[0] + line_offset if token.map else line_index
            token.map = [line_index, line_index + 1]
            if token.level > MAX_NESTING_DEPTH + 4:  # Emphasis has no limit in markdown-it.
                raise BuildError(_TOO_DEEP, self.source.locate(line_index))
            if token.children:
                self._set_absolute_lines(token.children, line_index)

    def _parse_blocks(self, source: MaskedSource) -> list[Token]:
        md = _get_markdown_it()
        state = StateCore(source.text, md, {**self._options})
        rules = dict(zip(md.core.ruler.get_active_rules(), md.core.ruler.getRules(""), strict=True))
        try:
            for name in ("normalize", "block", "directives"):
                rules[name](state)
        except NestingError as error:
            raise BuildError(_TOO_DEEP, source.locate(error.line_index)) from None
        return state.tokens
