"""The PDF handout, read back with PDFium and a QR decoder."""

import logging
import re
from copy import replace
from urllib.parse import parse_qsl

import numpy as np
import pypdfium2
import pytest
import typst
import zxingcpp
from playwright.sync_api import expect

from lecturepages.cli import main
from lecturepages.export.pdf import handout
from lecturepages.export.pdf.handout import create_pdf
from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from lecturepages.support.diagnostics import BuildError
from tests.support.courses import write_files
from tests.support.handout_course import SITE_URL, TYPST_MARKUP, write_handout_course

ORANGE = (0xB8, 0x4F, 0x00)


def extract_pages(data):
    pages = pypdfium2.PdfDocument(data)
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pages]


def extract_text(data):
    return " ".join(extract_pages(data))


def render_pages(data, scale):
    return [
        page.render(scale=scale).to_pil().convert("RGB") for page in pypdfium2.PdfDocument(data)
    ]


def decode_qr_codes(data):
    return [code.text for page in render_pages(data, 3) for code in zxingcpp.read_barcodes(page)]


def build_page(directory, text, **options):
    return build_site(write_files(directory, {"index.md": text}), options=BuildOptions(**options))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_handout_course(tmp_path_factory.mktemp("handout"))


@pytest.fixture(scope="module")
def sample_site(source):
    return build_site(source, options=BuildOptions(is_strict=True))


@pytest.fixture(scope="module")
def student_pdf(sample_site):
    return create_pdf(sample_site)


def test_every_kind_of_content_is_printed(student_pdf):
    expected = """emphasis|struck|inline_code|Ctrl|a toned phrase|Bayes (1763)|An essay
        |https://example.com/a|The footnote's text.|See (1)|An admonition.|3. Third item
        |Nested item|Folded title|Folded body.|Second tab|Second panel.|A quotation.|cell one 12.5
        |Raw caption|Spanning|Raw two|Markdown inside HTML.|Figure 1. A figure's caption.
        |return x**2|Start-->Finish|A film|The probability before the data.|The credit.
        |cell_source = 1|printed <line>|frame head|0.125|(a) The distractor|A hint.|How many?
        |Your formula|please.|def triple(x):|Move the cut to seven.|The caption of the demo.
        |6 dots are below 6.5.|Cut: 6.5|Step 2 of 2|Second step text, with 7 dots."""
    text = extract_text(student_pdf).replace("’", "'")
    assert [part for part in map(str.strip, expected.split("|")) if part not in text] == []


def test_contents_give_the_page_of_each_heading(student_pdf):
    contents, *pages = extract_pages(student_pdf)
    for title, text in [("Demos", "The caption"), ("Tasks", "Which one?"), ("Blocks", "Warning")]:
        number = int(re.search(rf"{title}[ .]*(\d+)", contents)[1])
        assert text in pages[number - 2]


def test_typst_markup_in_text_and_code_stays_text(student_pdf):
    assert extract_text(student_pdf).replace(" ", "").count(TYPST_MARKUP.replace(" ", "")) == 2


def test_student_copy_has_no_solution_or_private_text(student_pdf):
    text = extract_text(student_pdf)
    assert not re.search("SOLUTION|PRIVATE|1234.5|4321|Instructor|✗", text)


def test_instructor_copy_has_every_solution_and_a_notice_on_each_page(source):
    pages = extract_pages(create_pdf(build_site(source, options=BuildOptions(is_instructor=True))))
    assert all("Instructor copy. Do not publish." in page for page in pages)
    text = " ".join(pages)
    kinds = {"FEEDBACK", "TASK", "CODE", "STANDALONE", "RAW", "FOOTNOTE", "VARIANT", "NOTE"}
    assert set(re.findall(r"SOLUTION-([A-Z]+)", text)) == kinds
    assert all(answer in text for answer in ("1234.5", "8642", "(b) ✓ The key"))


def test_chinese_prints_in_text_code_formulas_and_charts(sample_site, monkeypatch):
    class ValidatingCompiler:
        """PDF/A forbids the missing-glyph box."""

        def __init__(self, root, **options):
            template = root / "handout.typ"  # PDF/A also requires a date.
            template.write_bytes(template.read_bytes().replace(b"date: none", b"date: auto"))
            self.compiler = compiler_type(root=root, **options)

        def compile(self, source, **options):
            return self.compiler.compile(source, **options | {"pdf_standards": ["a-2b"]})

    compiler_type = typst.Compiler
    monkeypatch.setattr(typst, "Compiler", ValidatingCompiler)
    text = extract_text(create_pdf(sample_site)).replace(" ", "")
    assert [
        x for x in ("混淆矩阵", "臺灣", "平方", "精确率", "位置", "文字") if x not in text
    ] == []


def test_qr_codes_open_each_demo_and_step_in_its_printed_state(sample_site):
    states = {}
    for url in decode_qr_codes(create_pdf(sample_site, "live.md")):
        page_url, anchor, query = re.fullmatch(r"(.*)#([^&]*)&?(.*)", url).groups()
        assert page_url == f"{SITE_URL}live.html"
        assert f'id="{anchor}"' in sample_site.files["live.html"].decode()
        states[anchor] = dict(parse_qsl(query))
    cuts = {(k, v) for state in states.values() for k, v in state.items() if k.endswith(".cut")}
    expected = {("dots", "6.5"), ("dots-2", "2"), ("dots-2", "8"), ("dots-3", "4.5")}
    assert cuts == {(f"{key}.cut", value) for key, value in expected}
    assert len(states) == 5  # The goal has one too.


def test_site_without_url_has_pictures_but_no_qr_codes(sample_site, caplog):
    context = sample_site.layout.context._replace(settings=replace(sample_site.settings, url=""))
    site = replace(sample_site, layout=sample_site.layout._replace(context=context))
    with caplog.at_level(logging.INFO, "lecturepages"):
        data = create_pdf(site, "live")
    assert decode_qr_codes(data) == []
    assert "position" in extract_text(data) and "Which one?" not in extract_text(data)
    assert "no QR codes" in caplog.text


def test_formulas_are_on_the_baseline_and_numbers_at_the_margin(tmp_path):
    text = r"# T{0}$\orange{{\mathrm{{H}}}}\phantom{{\frac{{y}}{{y_j}}}}$ {{red}}`H`{0}"
    text = text.format("\n\n") + "$$\\green{a}\\tag{7}$$\n\nText $\\blue{\\rlap{W}}$\n"
    [page] = render_pages(create_pdf(build_page(tmp_path, text)), 4)
    pixels = np.asarray(page).astype(int)

    def find_pixels(rgb):
        return np.nonzero(np.abs(pixels - rgb).sum(axis=2) < 30)

    assert abs(find_pixels(ORANGE)[0].max() - find_pixels((0xC0, 0x23, 0x3B))[0].max()) <= 1
    assert len(find_pixels((0x15, 0x65, 0xC0))[0]) > 20  # It is outside its own box.
    rows, columns = find_pixels((0x17, 0x75, 0x53))
    assert columns.mean() / page.width == pytest.approx(0.5, abs=0.01)
    dark_columns = np.nonzero(pixels[rows.min() : rows.max()].sum(axis=2) < 100)[1]
    assert dark_columns.max() / page.width == pytest.approx(188 / 210, abs=0.01)


def test_unprintable_content_gets_a_placeholder_and_a_located_warning(tmp_path, caplog):
    (tmp_path / "corrupt.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    text = "# T\n\nThai ก.\n\n![Broken](corrupt.png)\n\n$\\angl{n}$ and $z$\n"
    site = build_page(tmp_path, text)
    printed = extract_text(create_pdf(site))
    assert all(x in printed for x in ("Thai [U+0E01].", "printed: Broken", r"typeset: \angl{n}"))
    assert printed.count("typeset") == 1
    assert set(re.findall(r"index.md:(\d+)", caplog.text)) == {"3", "5", "7"}
    with pytest.raises(BuildError, match=r"U\+0E01"):
        create_pdf(replace(site, course=replace(site.course, options=BuildOptions(is_strict=True))))


def test_command_replaces_only_an_unmodified_export(tmp_path, capsys):
    source, file = write_files(tmp_path / "course", {"index.md": "# Title"}), tmp_path / "a.pdf"
    arguments = ["export", "pdf", "--source", str(source), "--out", str(file)]
    assert (main(arguments), main(arguments)) == (0, 0)
    assert "Title" in extract_text(file.read_bytes())
    file.write_bytes(annotated := file.read_bytes() + b"% An annotation\n")
    assert main(arguments) == 1
    assert "not an unmodified export" in capsys.readouterr().err
    assert file.read_bytes() == annotated


def test_missing_extra_names_the_install_command(sample_site, monkeypatch):
    monkeypatch.setattr(handout, "find_spec", lambda name: name != "typst")
    with pytest.raises(BuildError, match=re.escape('pip install "lecturepages[pdf]"')):
        create_pdf(sample_site)


@pytest.mark.slow
def test_url_of_a_qr_code_opens_its_step_in_a_browser(sample_site, source, tmp_path, page):
    write_site(sample_site.files, tmp_path / "dist", source)
    [url] = [url for url in decode_qr_codes(create_pdf(sample_site, "live")) if "cut=8" in url]
    page.goto(url.replace(SITE_URL, f"{(tmp_path / 'dist').as_uri()}/"))
    demo = page.locator('[data-instance="dots-2"]')
    expect(demo.locator(".sentence")).to_have_text("7 dots are below 8.", timeout=60_000)
    expect(demo).to_have_attribute("data-scene", "1")
    expect(demo).to_be_in_viewport()
