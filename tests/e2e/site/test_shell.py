"""The reading shell: menus, popovers, search, the index, and the width of a phone's page."""

import re
import struct
import zlib

import pytest
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.e2e.accessibility.axe import find_violations
from tests.support.courses import write_files

PHONE = {"width": 390, "height": 800}
FILLER = "\n\n".join(["Some text."] * 40)
LONG_SUM = " + ".join(f"c_{index} w_{index}" for index in range(9))
FILES = {
    "references.bib": "@book{fisher, author={Fisher, R. A.}, title={Methods}, year=1925}",
    "index.md": "# Statistics\n\nWelcome.\n",
    "1.md": rf"""# The $\chi^2$ test

A {{term}}`statistic` such as $\frac{{a}}{{b}}$ decides.[^note] See {{eq}}`sum` and {{eq}}`mean`,
or {{cite}}`fisher`.

<div class="wide" id="figure">A wide figure.</div>

$$ a + b = c $$ (sum)

{FILLER}

## Degrees of freedom $\nu$

:::{{question}}
:answer: 2
What is 1 + 1?
:::

:::{{question}}
:answer: 4
What is 2 + 2?
:::

{FILLER}

## Tables

{FILLER}

[^note]: Pearson proposed it.
""",
    "2.md": r"""# Glossary

$$ \mu = 7 $$ (mean)

:::{glossary}
statistic
: A function $T(x)$ of a {term}`sample`.
: <span lang="zh-Hans">检验统计量</span>

sample
: The observed cases.
:::
""",
    "3.md": f"""# Wide content

Baseline $x$ and ${{\\textstyle\\frac{{1}}{{2}}}} \\left( x + {"y" * 20} \\right)$.

Inline $z = \\left( {LONG_SUM} \\right)$, and $\\frac{{{LONG_SUM} + {LONG_SUM}}}{{2}}$.

- > In a list: $\\sqrt{{{LONG_SUM}}}$

Indented code:

    total = {" + ".join(["value"] * 20)}

<pre>{"preformatted " * 20}</pre>

<table><tr>{"<td>unbreakable</td>" * 12}</tr></table>

<div><div style="width: 900px">Fixed width</div></div>

<svg width="900" height="9" aria-hidden="true"></svg>

`{"identifier" * 12}`

![Transparent](transparent.png)
""",
}


def create_transparent_png():
    def create_chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 6, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(bytes(5)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(create_chunk, chunks))


@pytest.fixture(scope="module")
def shell_site(tmp_path_factory):
    source = write_files(tmp_path_factory.mktemp("shell"), FILES)
    (source / "transparent.png").write_bytes(create_transparent_png())
    return build_site(source)


@pytest.fixture(scope="module")
def output_directory(shell_site, tmp_path_factory):
    directory = tmp_path_factory.mktemp("out") / "site"
    write_site(shell_site.files, directory, shell_site.course.directory)
    return directory


@pytest.fixture
def url(serve, output_directory):
    return serve(output_directory, "/course/").url


def test_sidebars_flank_wide_figures_and_mark_the_current_heading(page, url):
    page.goto(url + "1.html")
    for width, min_figure_width in [(1100, 680), (1360, 920)]:
        page.set_viewport_size({"width": width, "height": 800})
        menu, figure, outline = (
            page.locator(selector).bounding_box()
            for selector in (".course-menu", "#figure", ".outline")
        )
        assert menu["x"] + menu["width"] < figure["x"]
        assert figure["x"] + min_figure_width < figure["x"] + figure["width"] < outline["x"]
    current_link = page.locator(".outline [aria-current]")
    expect(current_link).to_have_count(0)
    page.locator(".outline").get_by_role("link", name="Tables").click()
    expect(current_link).to_have_text("Tables")
    expect(page.locator(".site-title")).to_be_in_viewport(ratio=1)
    scroll_position = page.evaluate("scrollY")
    page.locator(".open-search").focus()
    assert page.evaluate("scrollY") == scroll_position
    assert page.locator("#tables").bounding_box()["y"] > 48
    page.mouse.move(600, 400)
    page.mouse.wheel(0, -600)
    expect(current_link).to_contain_text("Degrees of freedom")
    expect(current_link.locator(".katex")).to_be_visible()


def test_progress_and_reading_position_follow_the_reader_until_reset(page, url):
    page.goto(url + "index.html")
    resume_link = page.locator(".resume-link")
    expect(resume_link).to_contain_text("Start reading")
    resume_link.click()
    page.get_by_role("textbox").first.fill("2")
    page.get_by_role("button", name="Check").first.click()
    menu = page.locator(".course-menu")
    expect(menu.get_by_role("img", name="1 of 2 done")).to_be_visible()
    page.goto(url + "2.html")  # It has no task, and is short enough to be read to the end.
    expect(menu.get_by_role("img", name="1 of 2 done")).to_be_visible()
    expect(menu.get_by_role("img", name="Read to the end")).to_have_count(1)

    page.goto(url + "1.html#tables")
    expect(page.locator(".outline [aria-current]")).to_have_text("Tables")
    page.locator(".site-title").click()
    expect(resume_link).to_contain_text("Continue where you left off")
    assert resume_link.evaluate("link => link.href") == url + "1.html#tables"
    page.get_by_role("button", name="Reset progress").click()
    page.get_by_role("button", name="Erase").click()
    expect(resume_link).to_contain_text("Start reading")
    expect(menu.get_by_role("img")).to_have_accessible_name("0 of 2 done")


def test_drawer_closes_on_escape_outside_click_and_link(new_page, url):
    page = new_page(viewport=PHONE)
    page.goto(url + "1.html")
    toggle, menu = page.locator(".menu summary"), page.locator(".course-menu")
    for close in [
        lambda: page.keyboard.press("Escape"),
        lambda: page.mouse.click(380, 400),
        lambda: page.locator(".theme-switch").click(),
        lambda: page.locator(".outline").get_by_role("link", name="Tables").click(),
    ]:
        expect(menu).to_be_hidden()
        toggle.click()
        expect(menu).to_be_in_viewport()
        close()
    expect(menu).to_be_hidden()
    expect(page.locator("#tables")).to_be_in_viewport()
    expect(toggle).to_be_in_viewport()


def test_drawer_works_without_javascript(new_page, url):
    page = new_page(viewport=PHONE, java_script_enabled=False)
    page.goto(url + "1.html")
    page.get_by_text("Contents", exact=True).click()
    page.locator(".course-menu").get_by_role("link", name="Glossary").click()
    expect(page.locator("h1")).to_have_text("Glossary")


def test_search_has_shortcuts_typeset_excerpts_and_chinese(page, url):
    page.goto(url + "1.html")
    dialog, results = page.locator("dialog.search"), page.locator("dialog.search li")
    page.keyboard.press("/")
    page.keyboard.type("decides")
    expect(results.locator("mark")).to_have_text("decides")
    expect(results.locator("p mfrac")).to_have_text("ab")
    expect(results.locator("a msup")).to_have_text("χ2")
    page.keyboard.press("ArrowDown")
    expect(results.locator("a")).to_be_focused()
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()

    page.get_by_role("textbox").first.press_sequentially("1/2")
    expect(page.get_by_role("textbox").first).to_have_value("1/2")
    page.keyboard.press("Control+k")
    page.get_by_label("Search for").fill("统计")
    expect(results.locator("a")).to_have_text("statistic")
    dialog.get_by_role("checkbox").uncheck()
    page.mouse.click(5, 500)
    expect(dialog).to_be_hidden()
    page.locator("h1").click()
    page.keyboard.press("/")
    expect(dialog).to_be_hidden()


def test_terms_equations_footnotes_and_citations_open_in_a_popover(new_page, url):
    page = new_page(viewport=PHONE)
    page.goto(url + "1.html")
    popover, paragraph = page.locator(".popover"), page.locator("main > p", has_text="decides")
    for link, expected in zip(
        paragraph.get_by_role("link").all(),
        ["A function T(x)", "Pearson proposed it.", "a+b=c", "μ=7", "Methods"],
        strict=True,
    ):
        link.click()
        expect(popover).to_contain_text(expected)
        expect(popover).to_be_in_viewport(ratio=1)
        expect(popover).to_be_focused()
        page.keyboard.press("Escape")
        expect(popover).to_have_count(0)
        expect(link).to_be_focused()
    assert (page.url, page.evaluate("scrollY")) == (url + "1.html", 0)

    page.locator("h1").hover()
    page.locator("main a.term").hover()
    popover.get_by_role("link", name="sample").click()
    expect(popover).to_contain_text("The observed cases.")
    page.locator("h1").click()
    expect(popover).to_have_count(0)
    page.locator("main a.term").press("Enter")
    for _ in range(4):  # The content, its term, the link to the glossary, and out.
        page.keyboard.press("Tab")
    expect(page.locator(".footnote-ref a")).to_be_focused()
    page.locator("main a.term").click()
    popover.get_by_role("link", name="Go to Glossary").click()
    expect(page).to_have_url(url + "2.html#term-statistic")


def test_popovers_work_in_a_single_file_and_in_slides(shell_site, tmp_path, page):
    (file := tmp_path / "one.html").write_bytes(create_single_file(shell_site, "1"))
    page.goto(file.as_uri() + "?view=slides")
    page.get_by_role("button", name="statistic").click()
    expect(page.locator(".popover")).to_contain_text("A function")
    page.keyboard.press("Escape")
    expect(page.locator(".popover")).to_have_count(0)
    expect(page.locator("html")).to_have_attribute("data-view", "slides")


def test_wide_content_fits_a_phone_and_transparent_images_have_a_background(new_page, url):
    page = new_page(viewport=PHONE, color_scheme="dark", java_script_enabled=False)
    page.goto(url + "3.html")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    scroll_distances = page.locator(".math-scroll").evaluate_all(
        "boxes => boxes.map(box => (box.scrollLeft = 999, box.scrollLeft))"
    )
    assert [distance > 0 for distance in scroll_distances] == [False, True, True, True]
    expect(page.get_by_alt_text("Transparent")).to_have_css(
        "background-color", "rgb(255, 255, 255)"
    )
    page.set_viewport_size({"width": 1000, "height": 800})
    symbols = page.locator("main > p", has_text="Baseline").locator(".katex-html .mathnormal")
    tops = [symbol.bounding_box()["y"] for symbol in symbols.all()[:2]]
    assert tops[0] == pytest.approx(tops[1], abs=1)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_menus_popover_and_search_have_no_accessibility_violations(new_page, url, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(url + "index.html")
    assert find_violations(page) == []
    page.goto(url + "1.html")
    page.locator("main a.term").click()
    assert find_violations(page) == []
    page.set_viewport_size(PHONE)
    page.locator(".menu summary").click()
    assert find_violations(page) == []
    page.keyboard.press("/")
    page.keyboard.type("statistic")
    expect(page.locator(".search [role=status]")).to_have_text(re.compile("found"))
    assert find_violations(page) == []
