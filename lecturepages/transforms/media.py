"""Video and sound. A player on another site is not requested until the student presses it."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, get_attribute_text
from pycore.translation import translate

_VIDEO_FILE = re.compile(r"\.(mp4|m4v|webm|ogv|mov)(#|$)", re.I)
_AUDIO_FILE = re.compile(r"\.(mp3|m4a|wav|ogg|oga|opus|flac)(#|$)", re.I)
_YOUTUBE = re.compile(
    r"(?:https?:)?//(?:(?:www\.|m\.)?youtube(?:-nocookie)?\.com/(?:embed/|shorts/|watch\?(?:.*&)?v=)"
    r"|youtu\.be/)(?!videoseries)([\w-]{11})(?![\w-])"
)
_BILIBILI = re.compile(
    r"(?:https?:)?//(?:www\.|m\.|player\.)?bilibili\.com/(?:.*?(BV\w{10})|.*?(?:/av|[?&]aid=)(\d+))"
)


class _Player(NamedTuple):
    host: str
    watch_url: str
    embed_url: str


def create_player(tag: n.Tag, url: n.Url) -> n.Element | None:
    """What replaces `tag`, if `url` is a video on a known site, or a recording in an image."""
    location, title = (
        tag.location,
        get_attribute_text(tag, "title") or get_attribute_text(tag, "alt"),
    )
    if player := _find_player(url.value):
        label = n.Text(location, translate("Play on {host}", host=player.host))
        heading = [create_element(location, "b", n.Text(location, title))] if title else []
        attributes = {
            "class_": "video-embed",
            "href": player.watch_url,
            "data_embed": player.embed_url,
        }
        return create_element(
            location, "a", *heading, create_element(location, "span", label), **attributes
        )
    name = (
        "video"
        if _VIDEO_FILE.search(url.value)
        else "audio"
        if _AUDIO_FILE.search(url.value)
        else ""
    )
    if tag.name == "img" and name:
        return create_element(
            location, name, src=url, title=title or None, controls="", preload="none"
        )
    return None


def _find_player(url: str) -> _Player | None:
    if match := _YOUTUBE.match(url):
        query = dict(parse_qsl(urlsplit(url).query))
        start = _parse_seconds(query.get("start") or query.get("t", ""))
        return _Player(
            "YouTube",
            f"https://www.youtube.com/watch?v={match[1]}" + f"&t={start}" * bool(start),
            f"https://www.youtube-nocookie.com/embed/{match[1]}?autoplay=1"
            + f"&start={start}" * bool(start),
        )
    if match := _BILIBILI.match(url):
        name = match[1] or f"av{match[2]}"
        query = dict(parse_qsl(urlsplit(url).query))
        values = {"p": query.get("p") or query.get("page"), "t": query.get("t")}
        position = {name: value for name, value in values.items() if value}
        identifier = {"bvid": match[1]} if match[1] else {"aid": match[2]}
        return _Player(
            "Bilibili",
            f"https://www.bilibili.com/video/{name}?{urlencode(position)}".rstrip("?"),
            f"https://player.bilibili.com/player.html?{urlencode(identifier | position)}",
        )
    return None


def _parse_seconds(text: str) -> int:
    """`90`, `90s` or `1m30s`."""
    parts = re.findall(r"(\d{1,6})([hm]?)", text)
    return sum(int(count) * {"h": 3600, "m": 60, "": 1}[unit] for count, unit in parts)
