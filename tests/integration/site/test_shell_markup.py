"""The menus, cards, titles and search entries that a build writes."""

from copy import replace

import pytest
from bs4 import BeautifulSoup

from lecturepages.model.course import Navigation
from lecturepages.site.build import build_site
from tests.support.courses import LINE_DEMO, write_files

FILES = {
    "1.md": r"""# The $\chi^2$ test[^a]

Compare $\frac{a+1}{b}$ with $x_i$.[^a]

| Precision | Recall |
|---|---|
| 0.870 | 0.5 |

```python
import numpy
```

```{cell}
print("printed" * 2)
```

```{demo} line
Drag the slope.
```

[^a]: Due to Pearson.
""",
    "2.md": "---\ntitle: Norms in $\\R^n$ for $5 and $10\nmath:\n  '\\R': '\\mathbb{R}'\n---\n"
    + "没有空格的句子。" * 30,
    "3.md": "# Empty\n\n```{demo} empty\n```\n",
    "demos/line.py": LINE_DEMO,
    "demos/empty.py": LINE_DEMO.replace('{"x": [0, 1], "y": [0, s.slope]}', '{"x": [], "y": []}'),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(write_files(tmp_path_factory.mktemp("shell"), FILES))


def parse_page(site, path):
    return BeautifulSoup(site.files[path], "html.parser")


def get_tex(parent):
    return [annotation.text for annotation in parent.select(".katex annotation")]


def test_maths_in_titles_is_typeset_in_menus_cards_and_pagination(site):
    index, first, second = (parse_page(site, f"{name}.html") for name in ("index", 1, 2))
    assert get_tex(index.select_one(".course-menu")) == [r"\chi^2", r"\R^n"]
    assert get_tex(index.select_one(".card")) == [r"\chi^2", r"\frac{a+1}{b}", "x_i"]
    assert get_tex(first.select_one("[rel=next]")) == get_tex(second.h1) == [r"\R^n"]
    assert first.title.text.startswith("The χ² test · ")
    assert second.title.text.startswith("Norms in Rⁿ for $5 and $10 · ")
    assert first.select_one("[name=description]")["content"] == "Compare (a+1)/b with xᵢ."


def test_description_without_spaces_is_cut_instead_of_dropped(site):
    assert site.layout.pages["2.html"].description == ("没有空格的句子。" * 20)[:159] + "…"


def test_only_a_chart_with_data_becomes_a_card_picture(site):
    cards = parse_page(site, "index.html").select(".card")
    assert [bool(card.select(".chart-graphic")) for card in cards] == [True, False, False]


def test_search_text_holds_only_prose_and_formulas(site):
    (entry,) = site.layout.pages["1.html"].search_entries
    assert entry.text == "Compare \ufffc with \ufffc. Drag the slope. Due to Pearson."
    assert entry.formulas[2] == "<math><mrow><msub><mi>x</mi><mi>i</mi></msub></mrow></math>"
    assert {"Precision", "0.870", "numpy", 'print("printed"', "Line"} <= set(entry.keywords.split())


def render_menu(site, positions, current_name):
    """The menu's labels, indented by depth, for pages at {name: (section, Navigation)}."""
    template, pages = site.layout.pages["2.html"], {}
    for name, (section, navigation) in positions.items():
        tree = replace(template.resolved.tree, navigation=navigation)
        resolved = replace(template.resolved, tree=tree)
        pages[name] = replace(
            template, resolved=resolved, path=name, title_html=name, section=section
        )
    layout = site.layout._replace(context=site.layout.context._replace(lectures=[*pages.values()]))
    document = BeautifulSoup(layout.render_document(pages[current_name]), "html.parser")
    entries = document.select(".course-menu :is(a, p)")
    return [" " * len(entry.find_parents("ul")) + entry.text for entry in entries]


def test_menu_expands_only_the_branch_of_the_current_page(site):
    positions = {
        "a": ("Part", Navigation()),
        "a1": ("Part", Navigation("a", ("Group",))),
        "a2": ("Part", Navigation("a", ("Group",), label="Short")),
        "a3": ("Part", Navigation("a")),
        "b": ("Part", Navigation("draft")),
        "b1": ("Part", Navigation("b")),
    }
    expected = ["Part", " a", "  Group", "   a1", "   Short", "  a3", " b"]
    assert render_menu(site, positions, "a2") == expected
    assert render_menu(site, positions, "b") == ["Part", " a", " b", "  b1"]


def test_menu_of_a_large_course_collapses_the_other_sections(site):
    positions = {f"{s}-{p}": (f"Part {s}", Navigation()) for s in range(20) for p in range(20)}
    labels = render_menu(site, positions, "1-5")
    assert labels[:3] == ["Part 0", "Part 1", " 1-0"]
    assert len(labels) == 40
