"""Syntax highlighting at build time."""

from functools import cache, lru_cache

import pygments
from markupsafe import Markup
lazy from pygments.formatters import HtmlFormatter
lazy from pygments.lexers import TextLexer, find_lexer_class_by_alias

from lecturepages.support.cache import compute_digest, get_cached_bytes

_MIN_CACHED_LENGTH = 1_000
"""Shorter code is highlighted faster than the cache is read."""


@cache
def _get_formatter() -> HtmlFormatter[str]:
    """Creating one takes longer than highlighting a notebook's cell."""
    return HtmlFormatter(nowrap=True)


@lru_cache(maxsize=512)
def highlight_code(code: str, language: str, emphasized_lines: tuple[int, ...] = ()) -> Markup:
    def run_lexer() -> bytes:
        lexer = find_lexer_class_by_alias(language.strip().partition(" ")[0].lower() or "text")
        return pygments.highlight(code, (lexer or TextLexer)(), _get_formatter()).encode()

    if len(code) < _MIN_CACHED_LENGTH:
        html = run_lexer()
    else:
        key = compute_digest(pygments.__version__, language, code)
        html = get_cached_bytes("highlight", key, run_lexer)
    lines = html.decode().split("\n")  # Pygments closes every span at the end of a line.
    text = "\n".join(
        f"<mark>{line}</mark>" if number in emphasized_lines and line else line
        for number, line in enumerate(lines, 1)
    )
    return Markup(f'<pre class="code" tabindex="0"><code>{text}</code></pre>\n')
