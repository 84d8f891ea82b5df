"""Directive fences. Each becomes a pair of tokens around the tokens of its body."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType

from lecturepages.readers.markdown.demo_code import is_demo_code
from lecturepages.readers.markdown.pandoc import Attributes, parse_attributes
from lecturepages.readers.markdown.rules import FOREIGN_DIALECTS, TASK_DIALECT

MAX_NESTING_DEPTH = 64
"""A directive or quotation counts as one level, and a list as two."""

_MYST_INFO = re.compile(r"\s*\{\s*(?i:prf:|proof:)?([A-Za-z][\w:-]*)([ ,].*)?\}(.*)")
_BARE_INFO = re.compile(r"\s*(?:\{\.callout-(?=\w+[ }]))?([A-Za-z][\w-]*)(?:.*\})?(.*)")
_PANDOC_INFO = re.compile(r"""\s*(\{(?:"[^"]*"|[^{}])*\})?[\s:]*""")
_OPTION = re.compile(r"[^\S\n]*:([\w-]+):(?:[ \t]+(.*))?\n")
_MISTYPED_OPTION = re.compile(r"[^\S\n]*[:：][^\S\n]*([\w-]+)[^\S\n]*[:：](.*)\n")
_YAML_OPTIONS = re.compile(r"---\n(.*?\n)---\n", re.S)
_RAW_INFO = re.compile(r"\s*\{=(\w+)\}")
_CASES_FENCE = re.compile(r"[:`~]{3} *\{? *cases\b")
_PRIVATE_WORD = re.compile(r"solution(?!-start)|sol-|hid|content-|notes|instructor|question|only")
_NEVER = sys.maxsize
_CHECKBOX = re.compile(r"\[[ xX]\]")
_CLASS_NAMES = {"hidden", "notes", "solution", "content-hidden", "content-visible"}
"""Without braces, these name Pandoc's classes and not our directives."""


class NestingError(Exception):
    def __init__(self, line_index: int) -> None:
        self.line_index = line_index


class Fence(NamedTuple):
    """Line indices start at 0."""

    name: str
    argument: str
    attributes: Attributes = Attributes()
    options: frozendict[str, tuple[str, int]] = frozendict()
    """The value and line index of each option."""
    repeated_options: tuple[tuple[str, int], ...] = ()
    body_line_index: int = 0
    is_closed: bool = True
    has_prefix: bool = False
    """Whether sphinx-proof's `prf:` precedes its name."""
    is_raw: bool = False
    """Whether its body is not Markdown."""
    is_closed_implicitly: bool = False
    """Whether the end of the page or of its parent closes it, as other tools allow."""


def fences_plugin(md: MarkdownIt) -> None:
    """`env["raw"]` must name the directives whose bodies are not Markdown."""
    md.block.ruler.before(md.block.ruler.get_all_rules()[0], "nesting_limit", _check_nesting)
    md.core.ruler.after("block", "directives", _expand_directives)
    md.core.ruler.at("inline", _parse_inline_tokens)


def push_directive(
    state: StateBlock,
    first: int,
    name: str,
    argument: str,
    options: Mapping[str, str] = frozendict(),
    body: str = "",
) -> None:
    """Another syntax for a directive, on the lines from `first` to `state.line`."""
    token = state.push("directive", "", 0)
    token.map, token.content = [first, state.line], body
    token.meta["directive"] = name, argument, options


def create_directive_tokens(
    fence: Fence, lines: list[int] | None, body: Iterable[Token], content: str = ""
) -> list[Token]:
    opening = Token("directive_open", "", 1, map=lines, content=content, meta={"fence": fence})
    return [opening, *body, Token("directive_close", "", -1)]


def _parse_inline_tokens(state: StateCore) -> None:
    """Replaces markdown-it's rule, as the choices of a question have a dialect of their own."""
    dialect = state.env["dialect"]
    for token in state.tokens:
        if token.type == "inline":
            state.env["dialect"], token.children = token.meta.get("dialect", dialect), []
            state.md.inline.parse(token.content, state.md, state.env, token.children)
    state.env["dialect"] = dialect


def _check_nesting(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """At its own limit, markdown-it would drop the rest of the page."""
    depth, line_offset = state.env.get("enclosing", (0, 0))
    if depth + state.level > MAX_NESTING_DEPTH:
        raise NestingError(line_offset + first)
    return False


def _expand_directives(state: StateCore) -> None:
    """Bodies join the page's token stream, so that links and footnotes work across them."""

    dialect, line_count = state.env["dialect"], state.src.count("\n")

    def expand_tokens(
        tokens: list[Token], line_offset: int, depth: int, implicit_end: int
    ) -> Iterator[Token]:
        """A fence that is still open at the line `implicit_end` may end there."""
        for definition in state.env.get("references", {}).values():
            definition.setdefault("line_index", definition["map"][0] + line_offset)
        for token in tokens:
            token.map = token.map and [line + line_offset for line in token.map]
            if not (result := _read_fence(token, state.env, implicit_end)):
                yield token
                continue
            (fence, text), body = result, list[Token]()
            if fence.is_closed and not fence.is_raw:
                is_task = fence.name == "question" or (
                    fence.name == "exercise" and bool(_CASES_FENCE.search(text))
                )
                state.env["enclosing"] = depth + token.level + 1, fence.body_line_index
                state.env["dialect"] = TASK_DIALECT if is_task else dialect
                state.md.block.parse(text, state.md, state.env, body)
                state.env["dialect"] = dialect
                for choice in (t for t in body if is_task and _CHECKBOX.match(t.content)):
                    choice.meta["dialect"] = TASK_DIALECT
            # If an inner fence's closer has ended a private block, the rest of it would be public.
            is_public = implicit_end < _NEVER and not _may_be_private(fence)
            body_end = fence.body_line_index + text.count("\n") if is_public else _NEVER
            children = expand_tokens(body, fence.body_line_index, depth + token.level + 1, body_end)
            yield from create_directive_tokens(fence, token.map, children, text)

    state.tokens = list(expand_tokens(state.tokens, 0, 0, line_count))


def _may_be_private(fence: Fence) -> bool:
    options = (f"{name} {value}" for name, (value, _) in fence.options.items() if name != "label")
    words = fence.name, fence.attributes.id, *fence.attributes.classes, *options
    return bool(_PRIVATE_WORD.search(" ".join([*words, fence.argument * (fence.name == "div")])))


def _read_fence(token: Token, env: EnvType, implicit_end: int) -> tuple[Fence, str] | None:
    """The directive that `token` is, if any, and the text of its body."""
    if not token.map or token.type not in ("fence", "colon_fence", "directive"):
        return None
    (first, end), dialect = token.map, env["dialect"]
    if token.type == "directive":
        name, argument, values = token.meta["directive"]
        entries = frozendict({key: (value, first) for key, value in values.items()})
        return Fence(name, argument, options=entries, body_line_index=first + 1), token.content
    token.meta["is_closed"] = is_closed = end - first > token.content.count("\n") + 1
    if not (fence := _parse_info(token, dialect)):
        return None
    is_raw = fence.name in env["raw"] or (fence.name == "demo" and is_demo_code(token.content))
    options, text = split_options(token.content, first + 1, is_raw)
    is_closed_implicitly = not is_closed and end >= implicit_end and dialect in FOREIGN_DIALECTS
    fence = fence._replace(
        options=frozendict({name: (value, line) for name, value, line in options}),
        repeated_options=_find_repeated_options(options),
        body_line_index=end - is_closed - text.count("\n"),
        is_closed=is_closed or is_closed_implicitly,
        is_raw=is_raw,
        is_closed_implicitly=is_closed_implicitly,
    )
    # Mermaid's own settings are YAML at the start of its code.
    return (
        (fence._replace(options=frozendict()), token.content)
        if fence.name == "mermaid" and token.content.startswith("---")
        else (fence, text)
    )


def _parse_info(token: Token, dialect: str) -> Fence | None:
    """MyST's syntax, GitHub's `math` and `mermaid` fences, and Pandoc's and Quarto's divs."""
    if match := _MYST_INFO.match(token.info):
        argument = f"{match[2] or ''}{match[3]}".strip()
        fence = Fence(match[1].lower(), argument, parse_attributes(match[2] or ""))
        return fence._replace(has_prefix=":" in token.info[: match.start(1)])
    if token.type == "fence":
        if match := _RAW_INFO.match(token.info):
            return Fence("raw", match[1])
        return Fence(name, "") if (name := token.info.strip()) in ("math", "mermaid") else None
    attributes = parse_attributes("".join(re.findall(r"\{.*\}", token.info)))
    if match := _BARE_INFO.match(token.info):
        name, argument = match[1], match[2].strip()
        is_class = dialect == "quarto" and not argument and "callout-" not in token.info
        if name.startswith("callout-"):
            name, attributes = name.removeprefix("callout-"), Attributes(classes=(name,))
        if not (is_class or name.lower() in _CLASS_NAMES) or (name == "solution" and argument):
            return Fence(name.lower(), argument, attributes)
        if name == "solution":
            return Fence(name, "", attributes._replace(classes=(name, *attributes.classes)))
        attributes = attributes._replace(classes=(name, *attributes.classes))
    elif not _PANDOC_INFO.fullmatch(token.info) or (
        token.info.strip("{} ") and not any(attributes)
    ):
        return Fence(token.info.strip(), "")  # Reported as an unknown directive.
    return Fence("div", " ".join(attributes.classes), attributes)


def split_options(
    text: str, line_index: int, is_raw: bool
) -> tuple[list[tuple[str, str, int]], str]:
    """Each option's name, value and line index, and the body that follows them."""
    if block := _YAML_OPTIONS.match(text):
        with suppress(yaml.YAMLError, RecursionError):  # Then it is text between two rules.
            if isinstance(root := yaml.compose(block[1], yaml.BaseLoader), yaml.MappingNode):
                values: Mapping[str, object] = yaml.load(block[1], yaml.BaseLoader)
                entries = [
                    (key.value, str(values[key.value]), line_index + 1 + key.start_mark.line)
                    for key, _ in root.value
                ]
                return entries, text[block.end() :]
    options, position = list[tuple[str, str, int]](), 0
    while match := _OPTION.match(text, position) or (
        not is_raw and _MISTYPED_OPTION.match(text, position)
    ):
        options.append((match[1], (match[2] or "").strip(), line_index + len(options)))
        position = match.end()
    return options, text[position:]


def _find_repeated_options(options: list[tuple[str, str, int]]) -> tuple[tuple[str, int], ...]:
    first_lines = {name: line for name, _, line in reversed(options)}
    return tuple((name, line) for name, _, line in options if line != first_lines[name])
