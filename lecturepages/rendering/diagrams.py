"""Mermaid diagrams. The browser draws them, with a script that only their pages load."""

import re
from functools import cache

from markupsafe import Markup

from lecturepages.model.nodes import Diagram
from lecturepages.support.assets import Asset, create_asset
from lecturepages.support.toolchain import get_node_modules
from pycore.translation import translate

_MAX_HEIGHT_REM = 32


@cache
def get_diagram_script() -> Asset:
    code = (get_node_modules() / "@mermaid-js/tiny/dist/mermaid.tiny.js").read_bytes()
    return create_asset("mermaid.js", code + b"\ndocument.currentScript.payload=mermaid")


def render_diagram(diagram: Diagram, script: Asset) -> str:
    """Its height is estimated and fixed, so that drawing it does not move the text below."""
    is_horizontal = re.search(r"^\s*(graph|flowchart) +(LR|RL)", diagram.code, re.M)
    line_count = len(diagram.code.strip().splitlines()) + diagram.code.count(";")
    height = min(_MAX_HEIGHT_REM, 6 + line_count * (1 if is_horizontal else 3))
    html = Markup(
        '<div class="diagram" data-diagram="{}" style="height:{}rem" tabindex="0" role="group" '
        'aria-label="{}"><pre>{}</pre></div>\n'
    )
    return str(html.format(script.name, height, translate("Diagram"), diagram.code))
