import re
from string import Formatter

import pytest
from bs4 import BeautifulSoup

from lecturepages.support.catalogue import load_messages
from tests.support.catalogues import extract_messages

NAMES = re.compile(
    "Python|JavaScript|WebAssembly|HTML|PNG|SVG|CSV|Moodle|lecturepages|Ctrl|Enter|Esc(ape)?|Tab|"
    "Home|End|Page (Up|Down)|url|site.toml|Chrome|Edge|Firefox|Safari|iOS|iPhone|iPad|MB|zip"
)
CHINESE_PAGE = """\
# 标题

## 小节

:::{theorem}
甲
:::

:::{note}
乙
:::

::::{question}
:answer: 1
丙
:::{hint}
丁
:::
::::
"""


def list_placeholders(message):
    return sorted(field[1:] for field in Formatter().parse(message) if field[1])


def test_chinese_catalogue_has_every_message_with_its_placeholders():
    """To update it, run: python -m tests.support.catalogues"""
    translations = load_messages("zh-CN")
    assert translations.keys() == extract_messages()
    for message, translation in translations.items():
        assert list_placeholders(translation) == list_placeholders(message), message


@pytest.mark.parametrize(
    ("language", "expected"),
    [("zh", "提示"), ("ZH_cn", "提示"), ("zh-Hans-HK", "提示"), ("zh-TW", None), ("../x", None)],
)
def test_language_tag_selects_a_catalogue(language, expected):
    assert load_messages(language).get("Hint") == expected


def test_chinese_site_has_no_english_text_except_on_its_english_page(build):
    files = {
        "site.toml": "title = '课程'\nlanguage = 'zh-CN'",
        "a.md": CHINESE_PAGE,
        "b.md": "---\nlanguage: en\n---\n" + CHINESE_PAGE,
    }
    output_directory = build(files)

    def read_page(name):
        page = BeautifulSoup((output_directory / name).read_bytes(), "html.parser")
        labels = [tag.get(key, "") for tag in page.select("*") for key in ("aria-label", "title")]
        return page.html["lang"], " ".join([page.get_text(" "), *labels])

    for name in ("index.html", "a.html", "check.html", "404.html"):
        language, text = read_page(name)
        assert (language, re.findall("[A-Za-z]{2,}", NAMES.sub("", text))) == ("zh-CN", []), name
    assert "定理" in read_page("a.html")[1]
    language, text = read_page("b.html")
    assert language == "en"
    assert {"Theorem", "Hint", "Check"} <= set(text.split())
