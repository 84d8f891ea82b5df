"""The colour palette shared by pages, formulas and charts.

Charts are rendered with the light colours. Attribute selectors map each SVG fill and stroke to
its tone's custom property, so switching theme needs no re-render.
"""

TONES = {
    "orange": ("#b84f00", "#ffa057"),
    "blue": ("#1565c0", "#6cb4ff"),
    "green": ("#177553", "#5fd3a7"),
    "purple": ("#8447b8", "#c9a0f0"),
    "red": ("#c0233b", "#ff8f9d"),
    "grey": ("#5d6673", "#a3adba"),
    "ink": ("#1c2128", "#e8ebef"),
    "line": ("#dde1e6", "#363d47"),
    "panel": ("#f5f6f8", "#1d2229"),
    "paper": ("#fffffe", "#14171c"),
}
"""Maps each tone to its (light, dark) colours."""

# Redundant encodings of tone, for readers with colour vision deficiency.
SHAPES = {"blue": "square", "green": "triangle-up", "purple": "diamond", "red": "cross"}
DASHES = {"blue": [7, 3], "green": [2, 3], "purple": [9, 3, 2, 3]}

MACROS = {f"\\{tone}": f"\\htmlData{{tone={tone}}}{{#1}}" for tone in TONES}
MACROS["\\linked"] = "\\htmlData{linked=#1}{#2}"
FONT = "system-ui, sans-serif"


def colour(tone: str) -> str:
    """Return the light-theme hex colour of `tone`, a key of `TONES`."""
    return TONES[tone][0]


def render_theme_css() -> str:
    """Return the rules that define each tone's custom property and apply it to charts."""
    light, dark = _render_declarations("light"), _render_declarations("dark")
    palette = "".join(f"--{t}-light:{c[0]};--{t}-dark:{c[1]};" for t, c in TONES.items())
    rules = [
        f":root{{{palette}{light}}}",
        f"@media screen{{:root[data-theme=dark]{{{dark}}}}}",
        f"@media screen and (prefers-color-scheme:dark){{:root:not([data-theme=light]){{{dark}}}}}",
    ]
    for tone in TONES:
        rules.append(f"[data-tone={tone}]{{--tone:var(--{tone})}}")
        rules += [
            f'svg [{attribute}="{colour(tone)}"]{{{attribute}:var(--{tone})}}'
            for attribute in ("fill", "stroke")
        ]
    return "\n".join(rules)


def _render_declarations(scheme: str) -> str:
    properties = "".join(f"--{tone}:var(--{tone}-{scheme});" for tone in TONES)
    return f"color-scheme:{scheme};{properties}"
