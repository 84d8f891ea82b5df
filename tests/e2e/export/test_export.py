import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from lecturepages.cli import main
from lecturepages.export.archive import create_site_zip
from lecturepages.export.single_file import create_single_file, remove_unused_fonts
from lecturepages.site.build import build_site
from pycore import tables
from tests.support.demo_driver import ROC_PAGE, DemoDriver
from tests.support.small_course import DEMO, PUBLISHED_URL, read_share_dialog, write_course


@pytest.mark.slow
def test_zip_runs_on_moodle_and_from_file_url(site, tmp_path, serve, page):
    (tmp_path / "site.zip").write_bytes(create_site_zip(site))
    assert (tmp_path / "site.zip").stat().st_size <= 20e6
    ZipFile(tmp_path / "site.zip").extractall(directory := tmp_path / "我的 课程")

    moodle = serve(directory, moodle=True)
    moodle.outer_html = (
        f'<iframe src="{moodle.url}index.html?embed=1" width=1200 height=850></iframe>'
    )
    page.goto(f"{moodle.origin}/outer")
    frame = page.frame_locator("iframe")
    frame.locator(f'.card[href$="{ROC_PAGE}"]').click()
    DemoDriver(frame).root.scroll_into_view_if_needed()
    demo = DemoDriver(frame).wait_until_live().scroll_to_last_step()
    assert demo.set_controls(threshold=0.905).get_readout("true_accuracy") == "0.547"
    demo.root.get_by_role("link", name="See the Python").click()
    expect(frame.locator(".demo-page .site-header")).to_be_visible()
    with page.expect_event("framenavigated"):
        page.frames[1].evaluate("location.reload()")
    expect(frame.locator(".demo-page .site-header")).to_be_visible()
    assert {status for path, status, _ in moodle.request_log if path != "/favicon.ico"} == {200}

    page.goto((directory / "index.html").as_uri())
    page.locator(f'.card[href$="{ROC_PAGE}"]').click()
    DemoDriver(page).root.scroll_into_view_if_needed()
    demo = DemoDriver(page).wait_until_live().scroll_to_last_step()
    assert demo.set_controls(threshold=0.905).get_readout("true_accuracy") == "0.547"


def test_single_file_roc_demo_works_offline(site, tmp_path, new_page):
    (file := tmp_path / "roc.html").write_bytes(create_single_file(site, "roc"))
    assert file.stat().st_size <= 12e6
    page, requested_urls = new_page(offline=True), set()
    page.on("request", lambda request: requested_urls.add(request.url.partition("#")[0]))
    page.goto(file.as_uri())
    demo = DemoDriver(page).wait_until_live().set_controls(mu1=0, mu2=0, sigma1=1, sigma2=1.5)
    assert demo.get_readout("true_auc") == "0.626"  # (2/π)·atan(1.5)
    assert {url for url in requested_urls if not url.startswith(("data:", "blob:"))} == {
        file.as_uri()
    }
    assert page.locator("a[href]:not([href^='#'], [download], [href^=http])").count() == 0
    link, _ = read_share_dialog(page, demo.root.get_by_role("button", name="Share"))
    assert link.startswith(f"{file.as_uri()}#") and "sigma2=1.5" in link


@pytest.mark.parametrize("url", ["", PUBLISHED_URL])
def test_single_file_page_preserves_math_images_and_links(url, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    write_course(tmp_path / "site_src", url)
    assert main(["export", "single", "site_src/第 1 课/one.md"]) == 0
    page.goto((tmp_path / "exports/第-1-课-one.html").as_uri())
    assert page.get_by_text("the index").get_attribute("href") == (
        f"{url}index.html" if url else None
    )
    assert page.get_by_text("below").get_attribute("href") == "#end"
    assert page.get_by_alt_text("a dot").evaluate("image => image.naturalWidth") == 9
    assert page.evaluate("document.fonts.load('italic 1em KaTeX_Math').then(f => f.length)") == 1
    with page.expect_download() as download:
        page.get_by_text("a table").click()
    assert download.value.suggested_filename == "data.csv"
    assert download.value.path().read_text() == "a,b\n1,2\n"


@pytest.mark.slow
def test_single_file_embeds_only_required_assets(course):
    lazy_import_demo = DEMO + "\ndef later():\n    from pycore.tables import read_table\n"
    files = {"demos/line.py": DEMO, "demos/lazy.py": lazy_import_demo, "maths.md": r"$\mathcal{N}$"}
    site = build_site(course(files | {"index.md": "Words."}))

    def list_embedded_assets(name):
        text = create_single_file(site, name).decode()
        return set(re.findall(r'id="asset:(\w+)-\w+\.disk\.js', text)) - {"worker"}

    assert list_embedded_assets("index") == set()
    assert list_embedded_assets("line") == {
        "decoder",
        "interpreter",
        "stdlib",
        "numpy",
        "course",
        "rest",
    }
    assert list_embedded_assets("lazy") - list_embedded_assets("line") == set(tables.PACKAGES)

    def list_used_fonts(path):
        css = site.files[f"assets/{site.config['style']}"].decode()
        pruned_css = remove_unused_fonts(css, [site.files[path].decode()])
        return set(re.findall(r"url\(KaTeX_(\w+)", pruned_css))

    assert list_used_fonts("demos/line.html") == set()
    assert list_used_fonts("maths.html") == {"Main", "Caligraphic"}


def test_single_file_embeds_image_with_angle_bracket_in_alt_text(course):
    files = {"index.md": '<img alt="x > 0" src="dot.svg">', "dot.svg": "<svg/>"}
    text = create_single_file(build_site(course(files)), "index").decode()
    assert '<img alt="x &gt; 0" src="data:image/svg+xml;charset=utf-8;base64,PHN2Zy8+">' in text


def test_course_licences_are_merged_with_runtime_licences(course):
    files = {"index.md": "[Terms](licences.txt)", "licences.txt": "Our own terms"}
    text = build_site(course(files)).files["licences.txt"].decode("utf-8-sig")
    assert text.startswith("Our own terms") and "NumPy Developers" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Say what to export: zip, scorm, single, questions"),
        (["zap"], "Did you mean 'zip'?"),
        (["single"], "export single DEMO_OR_PAGE"),
        (["zip", "line"], "Write it as: export zip"),
        (["single", "lien"], "Did you mean 'line'?"),
        (["zip", "--out", "site_src/index.md"], "must name a file that ends in .zip"),
        (["single", "line", "--out", "dist/a/b.html"], "inside the built site"),
    ],
)
def test_invalid_export_arguments_print_error_and_write_nothing(
    arguments, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    write_course(tmp_path / "site_src")
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist/.lecturepages.json").write_text("[]")
    initial_sizes = {file: file.stat().st_size for file in tmp_path.rglob("*")}
    assert main(["export", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert {file: file.stat().st_size for file in tmp_path.rglob("*")} == initial_sizes


def test_failed_export_preserves_previous_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_course(tmp_path / "site_src")
    assert main(["export", "zip"]) == 0
    previous_export = (tmp_path / "exports/site.zip").read_bytes()

    def fail_partial_write(file, data):
        file.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(type(tmp_path), "write_bytes", fail_partial_write)
    assert main(["export", "zip"]) == 1
    assert "No space left" in capsys.readouterr().err
    assert [file.read_bytes() for file in (tmp_path / "exports").iterdir()] == [previous_export]


@pytest.mark.slow
def test_single_file_pages_meet_size_limit_and_generate_questions_offline(site, tmp_path, new_page):
    pages = [page for page in site.pages if page.kind == "lecture"]
    assert [page.path for page in pages if len(create_single_file(site, page.path)) > 12e6] == []
    generated_question_page = next(
        page for page in pages if 'data-question="generated"' in page.body
    )
    (tmp_path / "page.html").write_bytes(create_single_file(site, generated_question_page.path))
    page = new_page(offline=True)
    page.goto((tmp_path / "page.html").as_uri())
    question = page.locator("[data-question=generated]").first
    initial_prompt = question.locator("[data-part=prompt]").text_content()
    question.get_by_role("button", name="New numbers").click()
    expect(question.locator("[data-part=prompt]")).not_to_have_text(initial_prompt, timeout=90_000)


@pytest.mark.slow
def test_upload_works_in_single_file_and_is_excluded_from_share_link(site, tmp_path, new_page):
    (tmp_path / "own.html").write_bytes(create_single_file(site, "own_data"))
    rows = "".join(f"{i % 2},{i / 20}\n" for i in range(20))
    (tmp_path / "private.csv").write_text(f"label,secret\n{rows}")
    page = new_page(offline=True)
    page.goto((tmp_path / "own.html").as_uri())
    demo = DemoDriver(page, "own_data").wait_until_live()
    demo.get_input("file").set_input_files(tmp_path / "private.csv")
    expect(demo.root).to_contain_text("secret")
    link, _ = read_share_dialog(
        page, demo.wait_until_idle().root.get_by_role("button", name="Share")
    )
    assert link == (tmp_path / "own.html").as_uri()
