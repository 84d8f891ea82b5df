"""Every way in which HTML and CSS load a file."""

import base64
import re

import pytest

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from tests.support.courses import get_errors
from tests.support.decoding import find_markers

MARKUP = [
    '<img src="dot.png" srcset="dot.png 1x, URL 2x">',
    '<picture><source srcset="URL 600w"><img src="dot.png"></picture>',
    '<object data="URL"></object>',
    '<embed src="URL">',
    '<div style="background: url(URL)">x</div>',
    "<style>p { background: image-set('URL' 1x) }</style>",
    "Text <style>p { background: \\75rl( 'URL' ) }</style>",
    '<style>@import "URL";</style>',
    '<svg><image xlink:href="URL"/></svg>',
    '<video poster="URL"></video>',
]


@pytest.mark.parametrize("url", ["https://example.org/a.png", "//example.org/a.png"])
def test_request_to_another_host_is_reported_at_its_line(course, url):
    files = {
        "a.md": "\n\n".join(MARKUP).replace("URL", url)
        + '\n\n<link rel="stylesheet" href="b.css">',
        "b.css": '@import "c.css";',
        "c.css": f"p {{}}\n@font-face {{ src: url({url}) }}",
        "style.css": f"/* url(https://example.org/) */\n\n@import url('{url}');",
        "dot.png": "",
    }
    locations = [f"a.md:{2 * index + 1}" for index in range(len(MARKUP))] + [
        "c.css:2",
        "style.css:3",
    ]
    message = f"{url} is on another site. Copy it here, or link to it."
    assert get_errors(course(files), strict=True) == [
        f"{location}: {message}" for location in locations
    ]


def test_local_files_are_published_and_carried_by_a_single_file(course):
    files = {f"img/图 {index}.png": f"PUBLIC{index}X" for index in range(len(MARKUP))}
    markup = [text.replace("URL", f"../img/图%20{index}.png") for index, text in enumerate(MARKUP)]
    files |= {
        "week/a.md": "\n\n".join([*markup, '<link rel="stylesheet" href="css/b.css">']),
        "week/dot.png": "",
        "week/css/b.css": '@import "c.css";',
        "week/css/c.css": '@import "b.css"; p { background: url(d.png) }',
        "week/css/d.png": "PUBLIC20X",
        "style.css": "p { background: url(../static/logo.svg) } b { background: url(img/e.png) }",
        "static/logo.svg": "PUBLIC21X",
        "img/e.png": "PUBLIC22X",
    }
    site = build_site(course(files))
    assert files.keys() - site.files.keys() == {"week/a.md", "style.css"}
    assert 'url("../img/e.png")' in site.files[f"assets/{site.config['style']}"].decode()
    expected = {text for text in files.values() if text.startswith("PUBLIC")}
    assert find_markers(create_single_file(site, "week/a")) == expected


def test_single_file_names_each_file_that_it_cannot_carry(course, caplog):
    text = '[Data](big.csv) [Small](small.csv)\n\n<iframe src="plot.html"></iframe>'
    files = {"a.md": text, "big.csv": "0" * 400_000, "small.csv": "1,2", "plot.html": "<p>"}
    html = create_single_file(build_site(course(files)), "a")
    assert re.findall(r"cannot carry (\S+),", caplog.text) == ["big.csv", "plot.html"]
    assert base64.b64encode(b"1,2") in html


def test_embedded_document_brings_its_files_and_reports_other_hosts(course, caplog):
    document = (
        '<img src="b.png"><a href="marks.csv">a</a>\n<script src="//example.org/a.js"></script>'
    )
    files = {
        "a.md": '<object data="o.html"></object>',
        "o.html": document,
        "b.png": "",
        "marks.csv": "",
    }
    assert build_site(course(files)).copied_files.keys() == {"o.html", "b.png"}
    assert "o.html:2: Warning: //example.org/a.js is on another site" in caplog.text
    text = """<iframe srcdoc="<img src='//example.org/a.png'>"></iframe>"""
    assert get_errors(course({"a.md": text}))[0].startswith("a.md:1: srcdoc cannot load //example")
