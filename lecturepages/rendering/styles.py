"""Concatenates KaTeX's, the theme's, the built-in and the course's CSS into one stylesheet.

Each directory of `templates/css` that `_LAYERS` names is a cascade layer. A later layer overrides
an earlier one regardless of specificity. Files in one layer must not depend on their order.

`templates/css/overrides` is unlayered, for two kinds of rule:

- Overrides of KaTeX and CodeMirror, whose unlayered rules take precedence over every layer.
- `!important` declarations, which a course could not override if they were in a layer.

The course's CSS is unlayered and last.
"""

import re

from lecturepages.support.assets import Asset, create_asset
from lecturepages.support.files import read_text
from lecturepages.support.toolchain import TEMPLATES, get_node_modules
from lecturepages.theme import render_theme_css

_LAYERS = ("base", "components", "views")
_IMPORT_RULE = re.compile(r"""^\s*@import\b(?:"[^"]*"|[^;"])*;""", re.M)
_FONT_SOURCES = re.compile(r"src:url\(fonts/([^)]+)\)[^;}]*")


def create_stylesheet(course_css: str) -> tuple[Asset, list[Asset]]:
    """Return the stylesheet and the font files that it references."""
    katex_css, fonts = _load_katex_css()
    layers = {"theme": render_theme_css()} | {name: _read_css_directory(name) for name in _LAYERS}
    sections = [
        # Browsers ignore an @import that follows another rule.
        *_IMPORT_RULE.findall(course_css),
        # Unlayered, so that formulas also render in browsers without @layer.
        katex_css,
        *(f"@layer {name} {{\n{css}\n}}" for name, css in layers.items()),
        _read_css_directory("overrides"),
        _IMPORT_RULE.sub("", course_css),
    ]
    return create_asset("style.css", "\n".join(filter(None, sections))), fonts


def _read_css_directory(name: str) -> str:
    return "\n".join(map(read_text, sorted((TEMPLATES / "css" / name).glob("*.css"))))


def _load_katex_css() -> tuple[str, list[Asset]]:
    """Return KaTeX's CSS, rewritten to reference only WOFF2 assets, and those assets."""
    katex_directory = get_node_modules() / "katex" / "dist"
    fonts: list[Asset] = []

    def add_font(match: re.Match[str]) -> str:
        font = create_asset(match[1], (katex_directory / "fonts" / match[1]).read_bytes())
        fonts.append(font)
        return f'src:url({font.name}) format("woff2")'

    return _FONT_SOURCES.sub(add_font, read_text(katex_directory / "katex-swap.min.css")), fonts
