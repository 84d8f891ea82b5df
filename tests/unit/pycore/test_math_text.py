import time

import pytest

from pycore._math_text import format_plain_text, render_math_html, split_formulas


@pytest.mark.parametrize(
    "text",
    [
        "From $5 to $10",
        "$5-$10, or $1,000/$2,000",
        "Cost ($) and gain ($)",
        "Cost [$], gain [$]",
        "US$5 and HK$ 39, in US$",
        "5$ or 6$, 5$-6$",
        "$5 (US$)",
        "It costs $5k, in A$.",
        "Price in $, cost in $",
        "$/kg and $/m",
        "$HOME/$USER and $PATH:$HOME",
        "df$x and df$y",
        "$, $$, $$$",
        "价格$5，成本$6",
        "A loss of $-5 or -$6",
        "$x, $y and $z",
        "from $.50 to $.75",
        "$5–$.50",
    ],
)
def test_prices_stay_text(text):
    assert split_formulas(text) == [text]


@pytest.mark.parametrize(
    "tex",
    ["x", "2", "2x", "-1", "[0, 1)", r"\{a\}", "x^+", "f'", "1 + x", r"2 \pi", "0.5", r"\$5", "n!"],
)
def test_formula_is_found_beside_prices_and_chinese(tex):
    assert split_formulas(f"Pay $5 for ${tex}$, not $6.") == ["Pay $5 for ", tex, ", not $6."]
    assert split_formulas(f"均值${tex}$为") == ["均值", tex, "为"]


def test_backslash_escapes_dollar_and_html_is_escaped():
    assert split_formulas(r"\$x\$") == ["$x$"]
    html = render_math_html('<b> $a<"b$')
    assert html == '&lt;b&gt; <span data-tex="a&lt;&quot;b">$a&lt;&quot;b$</span>'


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\sigma_1^2", "σ₁²"),
        (r"e^{-x^2}", "e^(−x²)"),
        (r"x_{\mathrm{big}}", "x_big"),
        (r"\frac{a + b}{2c}", "(a + b)/(2c)"),
        (r"\frac12", "1/2"),
        (r"\sqrt{2\pi}", "√(2π)"),
        (r"\sqrt[3]{x}", "(x)^(1/3)"),
        (r"\hat y \le \log\left(x\right)", "y\u0302 ≤ log(x)"),
        (r"\|w\|^{10}", "‖w‖¹⁰"),
        (r"\orange{p}\,\%", "p %"),
    ],
)
def test_unicode_approximation(tex, expected):
    assert format_plain_text(f"${tex}$") == expected


@pytest.mark.parametrize(
    "text", ["$1" * 20_000, "$a " * 20_000, "$" + "1" * 50_000, "$" + "{" * 5000 + "a$"]
)
def test_long_text_from_a_file_is_quick(text):
    start = time.process_time()
    assert format_plain_text(text) == text
    assert time.process_time() - start < 1
