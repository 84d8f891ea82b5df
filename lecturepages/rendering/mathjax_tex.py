"""Rewrites the TeX that MathJax accepts and KaTeX does not. Line breaks are kept."""

import re
from collections.abc import Callable, Iterable

MATHJAX_MACROS = frozendict(
    {
        **dict.fromkeys(
            [r"\label", r"\require", r"\leftroot", r"\uproot", r"\cline"], r"\@firstoftwo{}{#1}"
        ),
        **dict.fromkeys([r"\mbox", r"\textsc", r"\intertext"], r"\text{#1}"),
        **dict.fromkeys([r"\ensuremath", r"\shoveleft", r"\shoveright"], "{#1}"),
        **dict.fromkeys([r"\class", r"\cssId", r"\style"], r"\@secondoftwo{#1}{#2}"),
        **dict.fromkeys([r"\hfill", r"\hfil", r"\displaybreak", r"\oldstyle", r"\mit"], ""),
        **dict.fromkeys([r"\mathbbm", r"\mathds"], r"\mathbb{#1}"),
        r"\textsl": r"\textit{#1}",
        r"\scr": r"\mathscr",
        r"\strut": r"\mathstrut",
        r"\mspace": r"\hspace{#1}",
        r"\bbox": r"\boxed{#1}",
        r"\enclose": r"\boxed{#2}",
        r"\cancelto": r"\overset{#1}{\cancel{#2}}",
        r"\sideset": r"\mathop{{}#1\!#3\nolimits#2}",
        r"\iiiint": r"\mathop{\iint\!\!\iint}\nolimits",
        r"\idotsint": r"\int\cdots\int",
        r"\overparen": r"\overgroup{#1}",
        r"\underparen": r"\undergroup{#1}",
        r"\eqalign": r"\begin{aligned}#1\end{aligned}",
        r"\displaylines": r"\begin{gathered}#1\end{gathered}",
        **{
            f"\\{name}": f"\\begin{{{name}}}#1\\end{{{name}}}"
            for name in ("matrix", "pmatrix", "cases")
        },
    }
)
_ARGUMENT_COUNTS = {
    **dict.fromkeys(
        """vec hat widehat bar overline underline tilde widetilde dot ddot check breve acute grave
        sqrt overrightarrow overleftarrow operatorname mathop mathrel mathbin boxed pmb cancel
        phantom underbrace overbrace rm bf it cal""".split(),  # noqa: SIM905
        1,
    ),
    **dict.fromkeys(["binom", "overset", "underset", "stackrel"], 2),
}
_UNBRACED_COMMAND = re.compile(
    rf"(?:(?<!\\)[_^]|\\sqrt)\s*(\\({'|'.join(_ARGUMENT_COUNTS)})(?![A-Za-z]))"
)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.S)
_TEXT_COMMAND = re.compile(r"\\(?:text(?:bf|it|rm|tt|sf)?|mbox|hbox)(?=\s*\{)")
_NESTED_ENVIRONMENTS = {
    "align": "aligned",
    "eqnarray": "aligned",
    "gather": "gathered",
    "multline": "gathered",
}
_SUBSTITUTIONS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\\(?:begin|end)\{(?:subequations|displaymath|center)\}", ""),
    (r"(\\begin\{(?:aligned|gathered|array)\})\[[tbc]\]", r"\1"),
    (r"\\bbox\[[^\]\n]*\]", r"\\bbox"),
    (r"\\unicode\{x([0-9A-Fa-f]+)\}", r'{\\char"\1}'),
    (r"\\unicode\{(\d+)\}", r"{\\char\1}"),
    (r"\\root\b(.*?)\\of\b", r"\\sqrt[\1]"),
    (r"\\buildrel\b(.*?)\\over\b", r"\\stackrel{\1}"),
    (r"(\\(?:begin|end))\{tabular\}", r"\1{array}"),
    (r"(?<![\\'])('+) +(?=[\^'])", r"\1"),
    (r"\^'", "'"),
    (r"(?<!\\)([_^]\{?)((?:\\\*)+)", lambda match: match[1] + match[2].replace("\\", "")),
)


def rewrite_for_katex(tex: str) -> str:
    for pattern, replacement in _SUBSTITUTIONS:
        tex = re.sub(pattern, replacement, tex)
    return _rename_environments(_rewrite_columns(_escape_text(_brace_scripts(tex))))


def _find_argument_end(tex: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(tex, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0 and token[0][1:] not in _ARGUMENT_COUNTS:
            return token.end()
    return len(tex)


def _find_reversed(pattern: re.Pattern[str], tex: str) -> Iterable[re.Match[str]]:
    """From the last match, so that an edit does not move those that remain."""
    return reversed(list(pattern.finditer(tex)))


def _brace_scripts(tex: str) -> str:
    r"""`_\vec{w}` becomes `_{\vec{w}}`."""
    for match in _find_reversed(_UNBRACED_COMMAND, tex):
        end = match.end()
        for _ in range(_ARGUMENT_COUNTS[match[2]]):
            end = _find_argument_end(tex, end)
        tex = f"{tex[: match.start(1)]}{{{tex[match.start(1) : end]}}}{tex[end:]}"
    return tex


def _escape_text(tex: str) -> str:
    r"""In MathJax's `\text`, `_`, `^`, `#` and `&` are ordinary characters."""
    for match in _find_reversed(_TEXT_COMMAND, tex):
        end = _find_argument_end(tex, match.end())
        text = re.sub(
            r"\$.*?\$|\\\(.*?\\\)|\\ensuremath\{.*|\\.|([_&]|#(?!\d))|(\^)",
            lambda m: f"\\{m[1]}" if m[1] else r"\textasciicircum{}" if m[2] else m[0],
            tex[match.end() : end],
        )
        tex = tex[: match.end()] + text + tex[end:]
    return tex


def _rewrite_columns(tex: str) -> str:
    """KaTeX's arrays have only `l`, `c`, `r` and rules, and never an empty list of columns."""
    for match in _find_reversed(re.compile(r"\\begin\{array\}(?=\s*\{)"), tex):
        end = _find_argument_end(tex, match.end())
        columns = tex[match.end() : end].strip()[1:-1]
        columns = re.sub(
            r"\*\{(\d{1,2})\}(?:\{([^{}]*)\}|(\w))",
            lambda m: int(m[1]) * (m[2] or m[3] or ""),
            columns,
        )
        columns = re.sub(
            r"[pmb]\{[^{}]*\}", "l", re.sub(r"@\{(?:[^{}]|\{[^{}]*\})*\}", "", columns)
        )
        tex = f"{tex[: match.end()]}{{{re.sub(r'[^lcr|:\n]', '', columns) or 'c'}}}{tex[end:]}"
    return tex


def _rename_environments(tex: str) -> str:
    """Numbering has rewritten the environment of a whole formula, but none inside one."""
    if "\\tag" in tex and re.match(r"\s*\\begin\{(align|gather)", tex):
        return tex
    tex = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", tex)
    return re.sub(
        r"\\(begin|end)\{(eqnarray|multline|align|gather)(?:\}|\*\}(?<!align\*\})(?<!gather\*\}))",
        lambda match: f"\\{match[1]}{{{_NESTED_ENVIRONMENTS[match[2]]}}}",
        tex,
    )
