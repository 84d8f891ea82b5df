"""Pandoc's attributes, `{#id .class key=value}`, and the ones that make content private."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_inline import StateInline

from lecturepages.readers.markdown.rules import ALL_DIALECTS, push_element

_ATTRIBUTE = re.compile(
    r"""\.(?P<class>[\w-]+)|#(?P<id>[\w:.-]+)"""
    r"""|(?P<key>\w[\w:-]*)\s*=\s*"""
    r"""(?:"(?P<double>[^"]*)(?:"|\}\Z)|'(?P<single>[^']*)'|(?P<bare>[^\s}]*))"""
)
ATTRIBUTE_LIST = re.compile(
    r"""\{:?\s*(?:(?:\.[A-Za-z_][\w-]*+|#[\w:.-]++"""
    r"""|[A-Za-z][\w:-]++ ?= ?(?:"[^"\n{}]*(?=\}[ \t]*(?:\n|\Z))"""  # The closing quote is missing.
    r"""|"[^"]*"|'[^']*'|[^\s{}"']++))"""
    r"(?:[\s,;]*+(?:data-[\w-]++(?!=)|download(?!=)))?[\s,;]*+)++\}"
)
_SPAN_ATTRIBUTES = re.compile(r"\{[^{}]*\}")
INSTRUCTOR_CLASSES = ("instructor", "notes")
_HTML_FORMATS = {"html", "html4", "html5", "html:js"}


class Attributes(NamedTuple):
    id: str = ""
    classes: tuple[str, ...] = ()
    values: frozendict[str, str] = frozendict()

    @property
    def is_solution(self) -> bool:
        has_class = any(name.lower() in ("solution", "solutions") for name in self.classes)
        return has_class or self.id.startswith("sol-")

    @property
    def is_instructor_note(self) -> bool:
        return any(name.lower() in INSTRUCTOR_CLASSES for name in self.classes)

    @property
    def is_hidden(self) -> bool:
        """A build has no profile, so content that depends on one is hidden either way."""
        classes = {name.lower() for name in self.classes}
        if (
            self.is_instructor_note
            or "hidden" in classes
            or self.values.get("visibility") == "hidden"
        ):
            return True
        if not classes & {"content-hidden", "content-visible"}:
            return False
        conditions = {k: v for k, v in self.values.items() if k.startswith(("when", "unless"))}
        if conditions.keys() - {"when-format", "unless-format"}:
            return True
        applies = all((v in _HTML_FORMATS) == (k == "when-format") for k, v in conditions.items())
        return applies == ("content-hidden" in classes)


def parse_attributes(text: str) -> Attributes:
    identifier, classes, values = "", [], {}
    for match in _ATTRIBUTE.finditer(text):
        if match["key"]:
            values[match["key"]] = match["double"] or match["single"] or match["bare"] or ""
        elif match["class"]:
            classes.append(match["class"])
        else:
            identifier = match["id"]
    return Attributes(identifier, (*classes, *values.pop("class", "").split()), frozendict(values))


def attributes_plugin(md: MarkdownIt) -> None:
    md.inline.ruler.before("link", "span", _parse_span)
    md.inline.ruler.before("link", "attribute_list", _parse_attribute_list)


def _parse_span(state: StateInline, silent: bool) -> bool:
    """`[text]{.class}`."""
    start = state.pos
    if state.src[start] != "[" or state.src.find("]{", start) < 0:
        return False
    end = state.md.helpers.parseLinkLabel(state, start, False)
    if end < 0 or not (match := _SPAN_ATTRIBUTES.match(state.src, end + 1, state.posMax)):
        return False
    attributes = parse_attributes(match[0])
    is_conditional = any(name.startswith("content-") for name in attributes.classes)
    is_styled = state.env["dialect"] in ALL_DIALECTS and ATTRIBUTE_LIST.fullmatch(match[0])
    is_reference = state.src[start - 1 : start] == "]" or (
        normalizeReference(state.src[start + 1 : end]) in state.env.get("references", {})
    )
    is_private = attributes.is_hidden or attributes.is_solution or is_conditional
    if not is_private and (is_reference or not is_styled):
        return False
    if not silent:
        push_element(state, "span", start + 1, end, "span").meta["attributes"] = attributes
    state.pos = match.end()
    return True


def _parse_attribute_list(state: StateInline, silent: bool) -> bool:
    """Directly after a link, an image or code, or on a line of its own beside a paragraph."""
    dialect, start = state.env["dialect"], state.pos
    if silent or dialect not in ALL_DIALECTS:
        return False
    if not (match := ATTRIBUTE_LIST.match(state.src, start, state.posMax)):
        return False
    attributes = parse_attributes(match[0])
    if attributes.is_hidden or attributes.is_solution:  # It cannot hide anything here.
        return False
    previous = state.tokens[-1].type if state.tokens and not state.pending else ""
    ends_line = state.src[match.end() : match.end() + 1] in ("", "\n")
    is_kramdown = dialect == "mkdocs" or match[0].startswith("{:")
    if previous in ("image", "link_close"):
        kind = previous.replace("close", "open")
        target = next(token for token in reversed(state.tokens) if token.type == kind)
        target.meta["attributes"] = attributes
    elif (
        previous == "code_inline"
        or (is_kramdown and (ends_line or state.src[start - 1] in "*_"))
        or (dialect == "myst" and ends_line and not start)
    ):
        if attributes.id:
            state.push("myst_target", "", 0).content = attributes.id
    else:
        return False
    state.pos = match.end()
    return True
