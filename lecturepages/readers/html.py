"""HTML as a flat sequence of tags and text. An unknown or unclosed tag is text."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser

from lecturepages.model.nodes import Attribute, HtmlTag, Node, RawText, Text, Url
from lecturepages.model.tree import VOID_TAGS, find_nodes
from lecturepages.readers.css import read_css
from lecturepages.support.diagnostics import BuildError, SourceLocation

MAX_OPEN_TAGS = 2_000
RAW_TEXT_TAGS = ("script", "style", "textarea")
OPTIONAL_END_TAGS = frozenset(
    "p li dt dd tr td th thead tbody tfoot caption colgroup option optgroup rt rp".split()  # noqa: SIM905
)
_OTHER_TAGS = frozenset(
    """a abbr acronym address article aside audio b bdi bdo big blockquote button canvas center cite
    code data datalist del details dfn dialog div dl em fieldset figcaption figure font footer form
    h1 h2 h3 h4 h5 h6 header hgroup i iframe ins kbd label legend main map mark marquee math menu
    meter nav nobr noscript object ol output picture pre progress q ruby s samp search section
    select small span strike strong sub summary sup svg table template time tt u ul var
    video""".split()  # noqa: SIM905
)
_FOREIGN_ROOTS = {"svg", "math"}
MARKUP = re.compile(
    r"<!--.*?-->|<(?P<slash>/?)(?P<name>[A-Za-z][\w:-]*+)"
    r"""(?:[\s/](?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+)?>""",
    re.S,
)
_URL_ATTRIBUTES = {"href", "src", "poster", "xlink:href", "background"}
_MAY_HOLD_URL = re.compile(
    r"^<(script|style|textarea|object)|href|src|poster|background|url\(", re.I
)
_SRCSET_CANDIDATE = re.compile(r"([\s,]*)(\S*[^\s,])((?:\s[^,]*)?)")
_NON_LOADING_RELATIONS = {"author", "canonical", "license", "help", "next", "prev"}


def is_known_tag(name: str) -> bool:
    is_custom_element = "-" in name
    standard_tags = (_OTHER_TAGS, VOID_TAGS, OPTIONAL_END_TAGS, RAW_TEXT_TAGS)
    return is_custom_element or any(name in tags for tags in standard_tags)


def read_html(html: str, start: SourceLocation, only_urls: bool = False) -> Iterator[Node]:
    """Comments are dropped. The tags are not yet matched with each other.

    With `only_urls`, markup that holds no URL is left as it is, in `RawText`.
    """
    position, search_position, location = 0, 0, start

    def advance(end: int) -> SourceLocation:
        """Consume up to `end`, and return the location of what was consumed."""
        nonlocal position, location
        consumed, location = location, location.shift(html.count("\n", position, end))
        position = end
        return consumed

    while match := MARKUP.search(html, max(position, search_position)):
        search_position = match.end()
        if only_urls and not _MAY_HOLD_URL.search(match[0]):
            continue
        if text := html[position : match.start()]:
            yield RawText(advance(match.start()), text, is_code=only_urls)
        tag_location = advance(match.end())
        if not match["name"]:
            continue
        yield (tag := _read_tag(match, tag_location))
        if tag.name in RAW_TEXT_TAGS and not tag.is_end:
            end_tag = re.compile(rf"</{tag.name}\s*>", re.I).search(html, position)
            if end_tag:
                code = html[position : end_tag.start()]
                code_location = advance(end_tag.start())
                if tag.name == "style":
                    yield from read_css(code, code_location)
                else:
                    yield RawText(code_location, code, is_code=True)
    if text := html[position:]:
        yield RawText(location, text, is_code=only_urls)


def find_resource_urls(html: str, start: SourceLocation) -> list[Url]:
    """The files that an HTML or SVG document requests when it loads."""
    urls = find_nodes(read_html(html, start, only_urls=True), Url)
    return [u for u in urls if u.kind == "resource" and not u.value.startswith(("data:", "#"))]


class _AttributeParser(HTMLParser):
    attributes: Sequence[tuple[str, str | None]] = ()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = attrs


def _read_tag(match: re.Match[str], location: SourceLocation) -> HtmlTag:
    name, source, parser = match["name"].lower(), match[0], _AttributeParser()
    if not match["slash"]:
        parser.feed(source)
    values = dict(reversed(parser.attributes))  # Browsers keep the first of two.
    is_link = name in ("a", "area") or values.get("rel") in _NON_LOADING_RELATIONS
    attributes, offset = [], 0
    for key, value in parser.attributes:
        # Attributes are parsed in order, so each starts after the previous one.
        offset = max(offset, source.lower().find(key, offset + 1))
        start = location.shift(source.count("\n", 0, offset))
        parts = _read_attribute(name, key, value, is_link, start) if value is not None else ()
        if key == "href" and value and "download" in values:
            parts = iter([Url(start, value.strip(), "download")])
        attributes.append(Attribute(start, tuple(parts), key))
    return HtmlTag(
        location, name, tuple(attributes), bool(match["slash"]), source.endswith("/>"), source
    )


def _read_attribute(
    tag: str, name: str, value: str, is_link: bool, location: SourceLocation
) -> Iterator[Node]:
    if name in _URL_ATTRIBUTES or (tag, name) == ("object", "data"):
        yield Url(location, value.strip(), "link" if is_link else "resource")
    elif name in ("srcset", "imagesrcset"):
        for separator, url, descriptor in _SRCSET_CANDIDATE.findall(value):
            yield Text(location, separator)
            yield Url(location, url, "resource")
            yield Text(location, descriptor)
    elif name == "srcdoc":
        yield Text(location, value)
        if urls := find_resource_urls(value, location):
            raise BuildError(f"srcdoc cannot load {urls[0].value}. Use src and a file.", location)
    elif name == "style":
        for part in read_css(value, location):
            yield Text(part.location, part.text) if isinstance(part, RawText) else part
    else:
        yield Text(location, value)


def find_invalid_tags(tags: Sequence[tuple[HtmlTag, int]]) -> set[HtmlTag]:
    """The tags that are unknown or unmatched.

    Each tag comes with the number of its paragraph, or 0 if it is in an HTML block. Two tags in
    different paragraphs do not match: `<s>` and `</s>` may be two choices of a question.
    """
    invalid: set[HtmlTag] = set()
    stack: list[tuple[HtmlTag, int]] = []

    def close_implicitly(start: int, has_parent: bool) -> None:
        for tag, paragraph in stack[start:]:
            if tag.name not in OPTIONAL_END_TAGS or (paragraph and not has_parent):
                invalid.add(tag)
        del stack[start:]

    for tag, paragraph in tags:
        is_foreign = any(parent.name in _FOREIGN_ROOTS for parent, _ in stack)
        if not is_foreign and not is_known_tag(tag.name):
            invalid.add(tag)
        elif tag.name in VOID_TAGS:
            has_value = any(attribute.children for attribute in tag.attributes)
            is_break = tag.name in ("br", "hr", "wbr", "col") and not tag.attributes
            if paragraph and not (has_value or is_break or tag.is_end):
                invalid.add(tag)
        elif tag.is_end:
            for index in reversed(range(len(stack))):
                opening, opening_paragraph = stack[index]
                may_match = opening_paragraph == paragraph or 0 in (opening_paragraph, paragraph)
                if opening.name == tag.name and may_match:
                    close_implicitly(index + 1, has_parent=True)
                    stack.pop()
                    break
            else:
                invalid.add(tag)
        elif not tag.is_self_closing:
            _close_previous_sibling(tag, stack)
            stack.append((tag, paragraph))
            if len(stack) > MAX_OPEN_TAGS:
                message = f"More than {MAX_OPEN_TAGS} HTML tags are open here. Close them."
                raise BuildError(message, tag.location)
    close_implicitly(0, has_parent=False)
    return invalid


def _close_previous_sibling(tag: HtmlTag, stack: list[tuple[HtmlTag, int]]) -> None:
    """In an HTML block, a `<tr>` ends the previous row and its last cell, and so on."""
    for index in reversed(range(len(stack))):
        opening, paragraph = stack[index]
        if paragraph or opening.name not in OPTIONAL_END_TAGS:
            return
        if opening.name == tag.name:
            del stack[index:]
            return
