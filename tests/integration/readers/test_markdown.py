"""Notes as people write them. In the cases, ⟨x⟩ is inline maths and ⟪x⟫ is displayed."""

import re

import pytest

from lecturepages.model.nodes import Formula
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.site.build import build_site
from tests.support.courses import get_errors, read_cases, write_files

CASES = read_cases("markdown.txt")


class TexRenderer(HtmlRenderer):
    def render_node(self, node):
        if isinstance(node, Formula):
            return ("⟪{}⟫" if node.is_display else "⟨{}⟩").format(node.tex)
        return super().render_node(node)


@pytest.fixture(scope="module")
def site_of_cases(tmp_path_factory):
    pages = {f"{n}.md": f"# {title}\n\n{CASES[title][0]}" for n, title in enumerate(CASES)}
    return build_site(write_files(tmp_path_factory.mktemp("notes"), pages | {"图 1.png": "image"}))


def normalize_whitespace(text):
    return re.sub(r"(?<=[>⟪⟫]) (?=[<⟪])|(?<=⟪) | (?=[⟪⟫])| (?=</)", "", " ".join(text.split()))


@pytest.mark.parametrize("title", CASES)
def test_markdown_renders_expected_html(site_of_cases, title):
    [page] = [page for page in site_of_cases.pages if page.title == title]
    body = TexRenderer(page.path).render_nodes(page.resolved.tree.nodes).partition("</h1>")[2]
    assert normalize_whitespace(body) == normalize_whitespace(CASES[title][1])


def test_macros_are_scoped_to_their_page(build):
    out = build(
        {
            "site.toml": "[macros]\nv = 'c_{#1}'",
            "a.md": r"$\newcommand{\v}[2][7]{a_{#1}^{#2}}$ $\v{1}$ $\v[8]{2}$",
            "b.md": "---\nmath:\n  '\\v': 'b_{#1}'\n---\n$\\v{1}$",
            "c.md": r"$\v{1}$",
            "d.md": "---\nmath:\n  v: 'd_{#1}'\n---\n$\\v{1}$",
        }
    )

    def get_symbols(name):
        return "".join(re.findall(r"<m[in]>(.*?)</m[in]>", (out / name).read_text("utf-8")))

    assert [get_symbols(f"{name}.html") for name in "abcd"] == ["a71a82", "b1", "c1", "d1"]


def test_heading_ids_are_unique(course):
    [_, page, *_] = build_site(course({"a.md": "# T\n## Two\n## One {#two}"})).pages
    assert re.findall('<h2 id="(.*?)"', page.body) == ["two-1", "two"]
    [error] = get_errors(course({"a.md": "## One {#same}\n## Two {#same}"}), strict=True)
    assert error == "a.md:2: The label 'same' is on this page already. Rename one."


def test_quoted_attribute_may_contain_angle_brackets(course):
    text = (
        """<img alt="x > 0" src = "a.png">\n<img title='x < 0' src="https://example.org/b.png">"""
    )
    files = build_site(course({"a.md": text, "a.png": "image"})).files
    assert files["a.png"] == b"image"
    assert b'<a href="https://example.org/b.png">x &lt; 0</a>' in files["a.html"]


def test_remote_image_or_frame_becomes_a_link(build, caplog):
    text = (
        "[![Badge](https://example.org/b.svg)](https://example.org/)\n"
        "![a < b](HTTPS://example.org/a.png)\n\n"
        "<iframe title='Talk' src='//example.org/v'></iframe>"
    )
    output = (build({"a.md": text}) / "a.html").read_text(encoding="utf-8")
    assert re.findall(r'(\w+)="[^"]*example.org/([^"]*)">(.*?)</a>', output) == [
        ("href", "", "Badge"),
        ("href", "a.png", "a &lt; b"),
        ("href", "v", "Talk"),
    ]
    assert "a.md:1: Warning: This is on another site" in caplog.text


@pytest.mark.parametrize("solutions", ["true", "false"])
def test_standalone_solution_follows_the_solutions_setting(build, solutions):
    text = "```{solution-start} one\n```\nSecret\n```{solution-end}\n```\nAfter"
    out = build({"a.md": text, "site.toml": f"solutions = {solutions}"})
    output = (out / "a.html").read_text(encoding="utf-8")
    assert ("Secret" in output, "After" in output) == (solutions == "true", True)


def test_windows_notes_directory_works_from_disk(build, page):
    first = (
        "\ufeff---\r\nlayout: post\r\ndate: !r Sys.Date()\r\n---\r\n# 贝叶斯 rule\r\n\r\n"
        "$$\r\nx\r\n$$\r\n\r\n![plot](..\\img\\图.svg) [next](<../第 10 周.md#结论>) {ref}`end`\r\n"
    )
    out = build(
        {
            "第 2 周/my notes.md": first.encode(),
            "第 10 周.md": "(end)=\n## 结论\n\n{doc}`第 2 周/my notes`",
            "img/图.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        }
    )
    page.goto((out / "index.html").as_uri())
    assert page.locator(".card strong").all_inner_texts() == ["贝叶斯 rule", "结论"]
    page.locator(".card").first.click()
    page.wait_for_url("**/my%20notes.html")
    assert page.locator(".katex-display").count() == 1
    assert page.get_by_alt_text("plot").evaluate("image => image.naturalWidth") == 9
    page.locator("main").get_by_role("link", name="结论").click()
    page.locator("main").get_by_role("link", name="贝叶斯 rule").click()
    page.get_by_role("link", name="next", exact=True).click()
    assert page.locator(":target").inner_text() == "结论"


def test_wide_tables_and_formulas_scroll_by_keyboard_on_a_phone(build, new_page):
    terms = " + ".join(["x"] * 30)
    table = f"|{' heading |' * 12}\n|{'--:|' * 12}\n"
    out = build({"a.md": f"{table}\n\\begin{{equation}} {terms} \\end{{equation}}"})
    page = new_page(viewport={"width": 360, "height": 700})
    page.goto((out / "a.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("th").first.evaluate("th => getComputedStyle(th).textAlign") == "right"
    last = page.locator(".katex-html .mathnormal").last.bounding_box()
    assert page.locator(".katex-tag").bounding_box()["x"] > last["x"] + last["width"]
    page.locator("main").focus()
    for part in (".scroll-container", ".katex-display"):
        page.keyboard.press("Tab")
        assert page.locator(f'{part}[tabindex="0"]:focus').count() == 1
        page.keyboard.press("ArrowRight")
        page.wait_for_function("document.activeElement.scrollLeft > 0")
