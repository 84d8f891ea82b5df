"""Finds `$…$` in plain text, and marks it for KaTeX or approximates it in Unicode."""

import re
from collections.abc import Iterator
from typing import Any

# As in Pandoc, the dollar signs touch the formula, and no digit follows the second. To keep "US$5",
# "($)" and "$HOME/$USER" as text, a formula also starts and ends as formulas can.
# These patterns are compiled at their first use, as most demos never need them.
_FORMULA = r"""(?x)
    (?<![A-Za-z0-9\\$]) \$
    (?![\s)\]},.;:/'"”’，。）、])
    (?![\d.,]+[kKmM]?,?[\s，。、][^$\\^_=<>+]*\$)
    ((?:\\.|[^\\$\n])+)
    (?<![\s(\[{/,:;~=–—（，、]) (?<![^^_][-+])
    \$ (?![\d$])
"""
FORMULA_ELEMENT = r'<span data-tex="([^"]*)">[^<]*</span>'
"""Matches a formula's element before it is typeset. The group is its TeX, escaped for HTML."""
_TOKEN = r"\\[A-Za-z]+|\\.|."
_MAX_TOKEN_COUNT = 120
"""Bounds the depth of recursion, as the text may come from a link or a file."""
_SYMBOL_PAIRS = """
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι
    kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ
    omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω ell ℓ hbar ℏ
    infty ∞ partial ∂ nabla ∇ sum Σ prod Π int ∫ times × cdot · div ÷ pm ± mp ∓ le ≤ leq ≤ ge ≥
    geq ≥ ne ≠ neq ≠ approx ≈ sim ∼ propto ∝ equiv ≡ in ∈ to → rightarrow → leftarrow ← mid |
    lvert | rvert | vert | lVert ‖ rVert ‖ Vert ‖ | ‖ langle ⟨ rangle ⟩ dots … ldots … cdots ⋯
    circ ° degree ° prime ′ top ⊤ perp ⊥ cap ∩ cup ∪ ast * star ⋆ lt < gt >
""".split()  # noqa: SIM905
_SYMBOLS = (
    dict(zip(_SYMBOL_PAIRS[::2], _SYMBOL_PAIRS[1::2], strict=True))
    | dict.fromkeys([",", ";", ":", " ", "quad", "qquad"], " ")
    | dict.fromkeys(["!", "left", "right", "big", "Big", "displaystyle", "rm", "bf"], "")
)
_ACCENTS = {
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0304",
    "dot": "\u0307",
    "ddot": "\u0308",
    "vec": "\u20d7",
}
_STYLE = r"text\w*|math\w+|operatorname|boldsymbol|bm|orange|blue|green|purple|red|grey|ink"
_SCRIPTS = {
    "^": dict(zip("0123456789+−=()nikxtT⊤′°*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏˣᵗᵀᵀ′°*", strict=True)),
    "_": dict(
        zip("0123456789+−=()aehijklmnoprstux", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤₓ", strict=True)
    ),
}


def split_formulas(text: str) -> list[str]:
    r"""Split `text` into plain text at the even indices and TeX at the odd ones.

    >>> split_formulas(r"$\sigma$ costs $5 or $10")
    ['', '\\sigma', ' costs $5 or $10']
    """
    parts = re.split(_FORMULA, text) if "$" in text else [text]
    parts[::2] = [part.replace("\\$", "$") for part in parts[::2]]
    return parts


def build_math_nodes(text: str) -> list[Any]:
    """Convert `text` to read-out nodes. KaTeX replaces the content of each `data-tex` element."""
    return [
        ["span", {"data-tex": part}, [f"${part}$"]] if index % 2 else part
        for index, part in enumerate(split_formulas(text))
    ]


def render_math_html(text: str) -> str:
    """Escape `text`, with the same elements as `build_math_nodes`."""
    from html import escape  # Imported here, so that a page with only demos never loads it.

    return "".join(
        f'<span data-tex="{part}">${part}$</span>' if index % 2 else part
        for index, part in enumerate(map(escape, split_formulas(text)))
    )


def format_plain_text(text: str) -> str:
    r"""Approximate each formula in Unicode, for text in an SVG or an attribute.

    >>> format_plain_text(r"Variance $\sigma_1^2 = \frac{1}{n - 1}$")
    'Variance σ₁² = 1/(n − 1)'
    """
    return "".join(
        _convert_formula(part) if index % 2 else part
        for index, part in enumerate(split_formulas(text))
    )


def _convert_formula(tex: str) -> str:
    if len(tokens := re.findall(_TOKEN, tex)) > _MAX_TOKEN_COUNT:
        return f"${tex}$"
    return " ".join(_convert_group(iter(tokens)).split())


def _convert_group(tokens: Iterator[str], closing: str = "}") -> str:
    return "".join(
        _convert_token(token, tokens) for token in iter(lambda: next(tokens, closing), closing)
    )


def _convert_token(token: str, tokens: Iterator[str]) -> str:
    def read_token() -> str:
        return next((argument for argument in tokens if argument != " "), "")

    def read_argument() -> str:
        return _convert_token(read_token(), tokens)

    if token == "{":
        return _convert_group(tokens)
    if token in _SCRIPTS:
        argument, forms = read_argument().replace(" ", ""), _SCRIPTS[token]
        if forms.keys() >= set(argument):
            return "".join(forms[character] for character in argument)
        return token + _parenthesize(argument)
    if not token.startswith("\\"):
        return {"-": "−", "~": " ", "'": "′"}.get(token, token)
    name = token[1:]
    if name in ("frac", "tfrac", "dfrac"):
        numerator, denominator = _parenthesize(read_argument()), read_argument()
        is_product = len(denominator) > 1 and not denominator.isdecimal()
        return f"{numerator}/({denominator})" if is_product else f"{numerator}/{denominator}"
    if name == "sqrt":
        if (first := read_token()) == "[":
            degree = _convert_group(tokens, "]")
            return f"({read_argument()})^(1/{degree})"
        radicand = _convert_token(first, tokens)
        return f"√({radicand})" if len(radicand) > 1 else f"√{radicand}"
    if name in _ACCENTS:
        return read_argument() + _ACCENTS[name]
    return read_argument() if re.fullmatch(_STYLE, name) else _SYMBOLS.get(name, name)


def _parenthesize(text: str) -> str:
    return text if re.fullmatch(r"[\w.∂\u0300-\u036f]*", text) else f"({text})"
