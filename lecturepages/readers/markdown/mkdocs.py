"""The syntax of Python-Markdown, PyMdown and Material for MkDocs."""

import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from lecturepages.readers.markdown.fences import push_directive, split_options
from lecturepages.readers.markdown.pandoc import parse_attributes
from lecturepages.readers.markdown.rules import (
    ALL_DIALECTS,
    INTERRUPTS,
    create_block_rule,
    create_inline_rule,
    get_line,
    push_blocks,
    push_element,
    push_role,
)

SNIPPET = r"""-+8<-+ +["'](?P<path>[^"'\n]+)["'] *$"""
TEMPLATE_INCLUDE = (
    r"""\{%-?\s*include(?P<markdown>-markdown)?\s+["'](?P<path>[^"'\n]+)["']"""
    r"(?P<options>[^%]*)%\} *$"
)
_MKDOCS = ("mkdocs",)
_INDENT = 4
_CRITIC_TAGS = {"--": "del", "++": "ins", "==": "mark", ">>": "small"}


def mkdocs_plugin(md: MarkdownIt) -> None:
    for pattern, parse, dialects in (
        (
            r'(!!!|\?\?\?\+?)(?: ?([\w-]+(?: +[\w-]+)*)|(?<!!)(?= +"))(?: +"(.*)")? *$',
            _parse_admonition,
            ALL_DIALECTS,
        ),
        (r'===([+!]*) +"(.*)" *$', _parse_tab, ALL_DIALECTS),
        (SNIPPET, _parse_snippet, ALL_DIALECTS),
        (r"(-+8<-+) *\n((?:.*\n)*?) *\1 *$", _parse_snippet_list, ALL_DIALECTS),
        (r"(/{3,}) *([\w-]+) *(?:\| *(.*))?\n(?=(?:.*\n)*? *\1 *$)", _parse_block, _MKDOCS),
        (TEMPLATE_INCLUDE, _parse_template_include, _MKDOCS),
        (r"<quiz> *\n(?:.*\n)*?.*</quiz> *$", _parse_quiz, _MKDOCS),
        (r"\*\[([^\]\n]+)\] ?: *(.*)$", _parse_abbreviation, _MKDOCS),
        (r"(#{1,6})(?=[^\s#])(.*)$", _parse_heading, _MKDOCS),
        # Each page lists its headings already.
        (r"(?:\[TOC\]|\{%-? *(?:end)?raw *-?%\}) *$", lambda *_: None, _MKDOCS),
    ):
        rule = create_block_rule(pattern, parse, dialects)
        md.block.ruler.before("table", f"mkdocs {pattern}", rule, INTERRUPTS)
    for pattern, parse_inline, dialects in (
        (r"\{(--|\+\+|==|>>)((?s:.+?))(?:\1|<<)\}", _parse_critic_mark, _MKDOCS),
        (r"\{~~((?s:.+?))~>((?s:.+?))~~\}", _parse_critic_substitution, _MKDOCS),
        (
            r"(?<![A-Za-z0-9=])==(?![\s=])([^=]+?)(?<!\s)==(?!=)",
            partial(_wrap, "mark"),
            ALL_DIALECTS,
        ),
        (r"\^\^(?!\s)((?:\[\^|[^^])+?)(?<!\s)\^\^", partial(_wrap, "ins"), _MKDOCS),
        (
            r'(?<![\w+])\+\+((?:[\w-]+|"[^"]+")(?:\+(?:[\w-]+|"[^"]+"))*)\+\+',
            _parse_keys,
            ALL_DIALECTS,
        ),
        # The icon sets are not published, and an icon only decorates the text beside it.
        (
            r":(?:material|fontawesome|octicons|simple|lucide)-[\w-]+:(?:\{[^{}]*\})?",
            lambda *_: None,
            ALL_DIALECTS,
        ),
        (r"(?<![A-Za-z0-9]):([a-z0-9_+-]+):(?:\{ *[.:][^{}]*\})?", _parse_emoji, _MKDOCS),
    ):
        inline_rule = create_inline_rule(pattern, parse_inline, dialects)
        md.inline.ruler.before("emphasis", f"mkdocs {pattern}", inline_rule)
    md.block.ruler.before("code", "indented_fence", _dedent_fence)
    md.block.ruler.before("lheading", "indented_fence_in_paragraph", _dedent_fence_in_paragraph)
    md.core.ruler.push("mkdocs_text", _rewrite_inline_tokens)


def _dedent_fence(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """SuperFences opens a fence at any indentation. This leaves the parsing to the usual rule."""
    if state.env["dialect"] != "mkdocs" or not state.is_code_block(first):
        return False
    if opening := re.match(r"`{3,}(?!.*`)|~{3,}", get_line(state, first)):
        lines = range(first + 1, limit)
        last = next((i for i in lines if get_line(state, i) == opening[0]), first - 1)
        excess = state.sCount[first] - state.blkIndent
        for index in range(first, last + 1):
            if state.src.startswith(" " * excess, state.bMarks[index]):
                state.bMarks[index] += excess
                state.tShift[index] -= excess
                state.sCount[index] -= excess
    return False


def _dedent_fence_in_paragraph(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    terminators = state.md.block.ruler.getRules("paragraph")
    for index in range(first + 1, limit if state.env["dialect"] == "mkdocs" else 0):
        _dedent_fence(state, index, limit, silent)
        if state.isEmpty(index) or any(rule(state, index, limit, True) for rule in terminators):
            break
    return False


def _take_indented_body(state: StateBlock, first: int, limit: int) -> str:
    indent, end = state.sCount[first] + _INDENT, first + 1
    for index in range(first + 1, limit):
        if state.isEmpty(index):
            continue
        if state.sCount[index] < indent:
            break
        end = index + 1
    state.line = end
    return state.getLines(first + 1, end, indent, True)


def _parse_admonition(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    marker, classes, title = match.groups()
    options = {"class": (classes or "note").lower() + " dropdown" * (marker != "!!!")}
    options |= {"open": ""} if marker.endswith("+") else {}
    options |= {"notitle": ""} if title == "" else {}
    body = _take_indented_body(state, first, limit)
    push_directive(state, first, "admonition", title or "", options, body)


def _parse_tab(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    options = {name: "" for flag, name in (("+", "selected"), ("!", "new-set")) if flag in match[1]}
    push_directive(state, first, "tab", match[2], options, _take_indented_body(state, first, limit))


def _parse_block(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    """PyMdown's `/// name | title`, whose options are indented YAML."""
    fence, kind, title = match[1], match[2].lower(), (match[3] or "").strip()
    end = next((i for i in range(first + 1, limit) if get_line(state, i) == fence), limit - 1)
    start, state.line = first + 1, end + 1
    while start < end and state.sCount[start] >= state.sCount[first] + _INDENT:
        start += 1
    header = state.getLines(first + 1, start, state.sCount[first], True)
    settings = {name: value for name, value, _ in split_options(f"---\n{header}---\n", 0, True)[0]}
    body = "\n" * (start - first - 1) + state.getLines(start, end, state.sCount[first], True)
    if kind == "tab":
        name, options = "tab", {"selected": ""} if settings.get("select") == "true" else {}
    elif kind in ("html", "define") or kind.endswith("caption"):
        name, options = "div", {}
        classes = parse_attributes(title).classes
        title = "caption" if kind.endswith("caption") else " ".join(classes)
    else:
        classes = settings.get("type", ""), "dropdown" if kind == "details" else kind
        name, options = "admonition", {"class": " ".join(classes)}
        options |= {"open": ""} if settings.get("open", "").lower() == "true" else {}
    push_directive(state, first, name, title, options, body)


def parse_snippet_path(text: str) -> tuple[str, dict[str, str]]:
    """The file in `file:3:5` or `file:section`, and the same selection as options of `include`."""
    path, _, selection = text.strip().partition(":")
    if re.fullmatch(r"[\d:,]+", selection):
        ranges = (part.replace(":", "-") + "-" * (":" not in part) for part in selection.split(","))
        return path, {"lines": ",".join(ranges)}
    if selection.startswith("//") or not selection:
        return text.strip(), {}
    return path, {"section": selection}


def parse_template_options(match: re.Match[str]) -> dict[str, str]:
    """The arguments of the include-markdown plugin, as options of `include`."""
    values = parse_attributes(match["options"]).values
    names = {"start": "start-after", "end": "end-before", "heading-offset": "heading-offset"}
    options = {name: values[key] for key, name in names.items() if key in values}
    rewrites_urls = match["markdown"] and values.get("rewrite-relative-urls") != "false"
    return options | ({"relative-images": ""} if rewrites_urls else {})


def _parse_snippet(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    if not match["path"].startswith(";"):
        push_directive(state, first, "include", *parse_snippet_path(match["path"]))


def _parse_snippet_list(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    for path in filter(None, map(str.strip, match[2].split("\n"))):
        if not path.startswith(";"):
            push_directive(state, first, "include", *parse_snippet_path(path))


def _parse_template_include(
    state: StateBlock, match: re.Match[str], first: int, limit: int
) -> None:
    push_directive(state, first, "include", match["path"], parse_template_options(match))


def _parse_quiz(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    body = state.getLines(first + 1, state.line, state.sCount[first], True)
    push_directive(state, first, "quiz", "", {}, body.replace("</quiz>", ""))


def _parse_abbreviation(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    state.env.setdefault("abbreviations", {})[match[1]] = match[2].strip()


def _parse_heading(state: StateBlock, match: re.Match[str], first: int, limit: int) -> None:
    """Python-Markdown needs no space after the marker."""
    push_blocks(state, f"{match[1]} {match[2]}", first)


def _wrap(tag: str, state: StateInline, match: re.Match[str]) -> None:
    push_element(state, tag, *match.span(1))


def _parse_critic_mark(state: StateInline, match: re.Match[str]) -> None:
    push_element(state, _CRITIC_TAGS[match[1]], *match.span(2))


def _parse_critic_substitution(state: StateInline, match: re.Match[str]) -> None:
    push_element(state, "del", *match.span(1))
    push_element(state, "ins", *match.span(2))


def _parse_keys(state: StateInline, match: re.Match[str]) -> None:
    push_role(state, "keys", match[1])


def _parse_emoji(state: StateInline, match: re.Match[str]) -> None:
    push_role(state, "emoji", match[1])


def _rewrite_inline_tokens(state: StateCore) -> None:
    """Drops the language from `#!python code`, and marks the page's abbreviations."""
    if state.env["dialect"] != "mkdocs":
        return
    titles = state.env.get("abbreviations", {})
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, sorted(titles, reverse=True)))})\b")
    for inline in (token for token in state.tokens if token.children):
        children: list[Token] = []
        for token in inline.children or []:
            if token.type == "code_inline":
                token.content = re.sub(r"^(#!|:::)[\w+-]+ +", "", token.content)
            if token.type != "text" or not titles:
                children.append(token)
                continue
            for index, text in enumerate(pattern.split(token.content)):
                role = {"type": "myst_role", "meta": {"name": "abbr"}}
                is_abbreviation = index % 2
                children.append(
                    token.copy(**role, content=f"{text} ({titles[text]})")
                    if is_abbreviation
                    else token.copy(content=text)
                )
        inline.children = children
