"""Makes an output's HTML and SVG safe in the site's origin, which may hold a student's login."""

import re
from functools import cache
from html import escape
from xml.etree import ElementTree

lazy import nh3

_HTML_ATTRIBUTES = {
    "*": {"style", "title", "lang", "dir"},
    "audio": {"src"},
    "video": {"src", "width", "height", "loop", "muted", "poster"},
    "source": {"src", "type"},
    "details": {"open"},
    "font": {"color"},
}
_STYLE_PROPERTIES = """color background-color font-weight font-style font-family text-align
    text-decoration vertical-align white-space width max-width"""
_SVG_TAGS = """svg g defs use symbol a path rect circle ellipse line polyline polygon text tspan
    textPath image style clipPath mask marker pattern linearGradient radialGradient stop filter
    feGaussianBlur feOffset feBlend feColorMatrix feComposite feFlood feMerge feMergeNode"""
_SVG_ATTRIBUTES = """id class style href transform viewBox preserveAspectRatio width height x y x1
    x2 y1 y2 cx cy r rx ry fx fy dx dy d points rotate opacity display visibility overflow color
    fill stroke mask filter offset refX refY orient markerWidth markerHeight markerUnits
    clipPathUnits maskUnits gradientUnits gradientTransform patternUnits patternTransform
    textLength lengthAdjust startOffset stdDeviation in in2 result mode type values operator space
    dominant-baseline alignment-baseline baseline-shift letter-spacing vector-effect paint-order
    shape-rendering image-rendering"""
_SVG_PREFIXES = {"fill-", "stroke-", "font-", "text-", "clip-", "marker-", "stop-", "flood-"}
_SVG_ROOT = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_STYLER_RULE = re.compile(r"((?:#T_\w+[\s,]*)+)\{([^{}]*)\}")
_FRAME_POLICY = (
    "default-src data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'; base-uri 'none'"
)
# matplotlib's animation player labels its buttons with an icon font on another host.
_FRAME_STYLE = (
    "body{font-family:sans-serif}img{max-width:100%}button:has(.fa):after{content:attr(title)}"
)


def sanitize_html(html: str) -> str:
    return _get_html_cleaner().clean(_inline_styler_rules(html))


@cache
def _get_html_cleaner() -> nh3.Cleaner:
    def filter_attribute(tag: str, name: str, value: str) -> str | None:
        is_document = name == "href"
        return (
            None if is_document and re.sub(r"[\0- ]", "", value).lower()[:5] == "data:" else value
        )

    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS | {"tfoot"} | _HTML_ATTRIBUTES.keys() - {"*"},
        clean_content_tags={
            "script",
            "style",
            "svg",
            "iframe",
            "button",
            "title",
            "noscript",
            "textarea",
        },
        attributes=nh3.ALLOWED_ATTRIBUTES | _HTML_ATTRIBUTES,
        attribute_filter=filter_attribute,
        set_tag_attribute_values={
            "audio": {"controls": "", "preload": "none"},
            "video": {"controls": "", "preload": "none"},
            "img": {"loading": "lazy"},
        },
        url_schemes={"http", "https", "mailto", "data"},
        filter_style_properties=set(_STYLE_PROPERTIES.split()),
    )


def _inline_styler_rules(html: str) -> str:
    """pandas colours a table's cells by id, in a style sheet that is not kept."""
    styles: dict[str, str] = {}
    for selectors, declarations in _STYLER_RULE.findall(html) if "#T_" in html else ():
        for name in re.findall(r"T_\w+", selectors):
            styles[name] = f"{styles.get(name, '')}{declarations};"
    if not styles:
        return html
    return re.sub(r'id="(T_\w+)"', lambda m: f'style="{escape(styles.get(m[1], ""))}"', html)


def sanitize_svg(svg: str) -> str:
    """As a file, an SVG image can be opened as a document. Raises ValueError if it is malformed."""
    cleaned = _get_svg_cleaner().clean(svg[max(0, svg.find("<svg")) :]).strip()
    cleaned = _SVG_ROOT + cleaned.removeprefix("<svg").replace("&nbsp;", "&#160;")
    try:
        elements = ElementTree.fromstring(cleaned).iter()
    except ElementTree.ParseError as error:
        raise ValueError(f"Its SVG is malformed: {error}") from None
    # nh3 has parsed it as HTML, and a browser parses it as XML.
    if {element.tag.partition("}")[2] for element in elements} - set(_SVG_TAGS.split()):
        raise ValueError("Its SVG is malformed")
    return cleaned


@cache
def _get_svg_cleaner() -> nh3.Cleaner:
    def filter_attribute(tag: str, name: str, value: str) -> str | None:
        is_local = re.match(r"#|data:image/", value)
        return value if name != "href" or is_local else None

    return nh3.Cleaner(
        tags=set(_SVG_TAGS.split()),
        clean_content_tags={"script", "foreignObject", "metadata", "title", "desc"},
        attributes={"*": set(_SVG_ATTRIBUTES.split())},
        generic_attribute_prefixes=_SVG_PREFIXES,
        attribute_filter=filter_attribute,
        url_schemes={"data"},
        link_rel=None,
    )


def create_sandbox_document(html: str) -> str:
    """A document that runs `html` in an opaque origin with no network, however it is opened."""
    content = f"<!doctype html><style>{_FRAME_STYLE}</style>" + re.sub(r"<link\b[^<>]*>", "", html)
    return (
        '<!doctype html><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_FRAME_POLICY}">'
        '<iframe sandbox="allow-scripts" style="position:fixed;inset:0;width:100%;height:100%;'
        f'border:0" srcdoc="{escape(content)}"></iframe>'
    )
