"""Directives for video, sound and frames. Resolution makes those on other sites load on demand."""

import re
from collections.abc import Iterator

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.figures import create_counter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildWarning
from pycore.translation import mark_message

_WATCH_URLS = {
    "youtube": "https://www.youtube.com/watch?v={}",
    "bilibili": "https://www.bilibili.com/video/{}",
    "vimeo": "https://vimeo.com/{}",
}


def read_media(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """The body, or `:caption:`, is its caption."""
    name, location, source = directive.name, directive.location, directive.argument
    if not source:
        raise BuildWarning(f"Name the file or the address after {{{name}}}.", location)
    if name in _WATCH_URLS and "/" not in source:
        source = _WATCH_URLS[name].format(source)
    if (start := directive.get_option("start")).isdecimal():
        is_remote = re.match(r"https?:", source)
        source += ("#" if not is_remote else "&" if "?" in source else "?") + f"t={start}"
    title = directive.get_option("title") or directive.get_option("alt") or None
    url = n.Url(location, source, "resource")
    if name == "iframe":
        element = create_element(
            location, "iframe", src=url, title=title or source, loading="lazy", class_="framed"
        )
    else:
        poster = directive.get_option("poster")
        element = create_element(
            location,
            "audio" if name == "audio" else "video",
            src=url,
            title=title,
            poster=n.Url(location, poster, "resource") if poster else None,
            controls="",
            preload="none",
        )
    text = converter.convert_text(directive.get_option("caption"), directive.line_index)
    caption = (
        *create_counter(directive, mark_message("Figure"), text),
        *text,
        *converter.convert(directive.body),
    )
    captions = [create_element(location, "figcaption", *caption)] if caption else []
    yield create_element(location, "figure", element, *captions, class_="image")
