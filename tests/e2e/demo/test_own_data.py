"""File uploads to the own_data demo, on Pyodide."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import recall_score, roc_auc_score

from tests.support.demo_driver import DemoDriver
from tests.support.workbooks import write_workbook

COLUMN_NAME_WITH_HTML = "<img src=x>得分"


def upload_csv(demo, text, encoding="gbk"):
    file = {"name": "病人.csv", "mimeType": "text/csv", "buffer": text.encode(encoding)}
    demo.get_input("file").set_input_files(file)
    return demo.wait_until_idle()


def generate_csv(row_count):
    rng = np.random.default_rng(3)
    is_positive = rng.random(row_count) < 0.2
    scores = rng.normal(0.4 + 0.2 * is_positive, 0.1).clip(0, 1).round(4)
    lines = (
        f"{'阳性' if label else '阴性'},{score}\r\n"
        for label, score in zip(is_positive, scores, strict=True)
    )
    return is_positive, scores, f"诊断,{COLUMN_NAME_WITH_HTML}\r\n" + "".join(lines)


def count_worker_uploads(page):
    return page.workers[-1].evaluate("pyodide.pyimport('pycore.demo.files')._uploads.length")


def approximate_readout(text):
    return pytest.approx(float(text), abs=0.000501)


@pytest.mark.slow
def test_large_gbk_csv_is_analyzed_without_leaving_browser(host, page):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    page.goto(host.url + "your-data.html")
    demo = DemoDriver(page, "own_data").wait_until_live()
    sentence, example_auc = demo.root.locator(".sentence"), demo.get_readout("auc")
    demo.root.get_by_label("pulse").uncheck()
    assert demo.wait_until_idle().get_readout("auc") != example_auc
    page.wait_for_url("**predictors=1.3*")
    assert not [
        request.url for request in requests if re.search("/rest|calamine|chardet", request.url)
    ]

    upload_csv(demo, "诊断,得分\r\n阳性,0.9\r\n阴性,0.2\r\n阴性,高\r\n")
    expect(demo.root.locator(".notice")).to_contain_text("Row 4, column “得分” has “高”")
    expect(demo.root.locator("output")).to_have_count(0)

    upload_csv(demo, "y,分數\r\n1,0.9\r\n0,0.2\r\n", "big5")
    demo.root.get_by_label("Encoding").select_option(label="Traditional Chinese (Big5)")
    expect(sentence).to_contain_text("The score is “分數”")
    assert not [request.url for request in requests if "calamine" in request.url]
    assert count_worker_uploads(page) == 1
    assert demo.click_button("Close file").get_readout("auc") == example_auc
    assert count_worker_uploads(page) == 0

    is_positive, scores, text = generate_csv(200_000)
    upload_csv(demo, text)
    expect(sentence).to_contain_text(
        f"all 200,000 rows are used. A case is called “阳性” if its “{COLUMN_NAME_WITH_HTML}”"
    )
    assert roc_auc_score(is_positive, scores) == approximate_readout(demo.get_readout("auc"))
    assert recall_score(is_positive, scores > 0.55) == approximate_readout(
        demo.set_controls(threshold=0.55).get_readout("sensitivity")
    )
    demo.root.get_by_label("Score from").select_option(label="QDA")
    expect(sentence).to_contain_text("60,000 are held out")
    assert float(demo.wait_until_idle().get_readout("auc")) == pytest.approx(
        roc_auc_score(is_positive, scores), abs=0.01
    )
    expect(demo.root.get_by_label(COLUMN_NAME_WITH_HTML)).to_be_checked()
    expect(demo.root.locator("img")).to_have_count(0)

    assert "own_data" not in page.url
    stored_keys = page.evaluate("[localStorage, sessionStorage].flatMap(Object.keys)")
    assert [key for key in stored_keys if ":reading:" not in key] == []
    assert all(request.method == "GET" and "?" not in request.url for request in requests)

    # Use a small table, because the restarted worker parses it again.
    upload_csv(demo, generate_csv(300)[2], "utf-16")
    auc = demo.get_readout("auc")
    page.workers[0].evaluate("postMessage({ failed: 'It ran out of memory.' })")
    expect(demo.set_controls(threshold=0.3).root.locator(".sentence")).to_contain_text("above 0.3.")
    assert demo.get_readout("auc") == auc != example_auc

    page.reload()
    assert demo.wait_until_live().get_readout("auc") == example_auc
    expect(sentence).to_contain_text("Made-up example")
    expect(demo.root.locator(".file-name")).to_have_text("No file is open.")

    upload_csv(demo, generate_csv(300)[2])
    assert count_worker_uploads(page) == 1
    page.locator("a[href$='index.html']").first.click()
    expect(demo.root).to_have_count(0)
    assert count_worker_uploads(page) == 0


@pytest.mark.slow
def test_reuploaded_workbook_keeps_selections_and_threshold(host, page):
    def upload_workbook(columns, name="loans.xlsx"):
        data = write_workbook({"Data": [list(columns), *zip(*columns.values(), strict=True)]})
        demo.get_input("file").set_input_files({"name": name, "mimeType": "", "buffer": data})
        demo.wait_until_idle()

    page.goto(host.url + "demos/own_data.html")
    demo = DemoDriver(page, "own_data").wait_until_live()
    sentence, threshold_input = demo.root.locator(".sentence"), demo.get_input("threshold")
    label_select = demo.root.get_by_label("Label column")
    scores = np.array([370, 480, 536, 540, 410, 600, 640, 520])
    repaid = np.array(["late", "late", "paid", "late", "late", "paid", "paid", "paid"])
    columns = {"repaid": repaid.tolist(), "town": list("abababab"), "score": scores.tolist()}
    upload_workbook(columns)
    expect(demo.root.locator(".notice")).to_contain_text("Which column holds the true class?")
    expect(label_select.locator("option:checked")).to_have_text("Choose…")
    label_select.select_option(label="repaid")
    demo.root.get_by_label("Positive class").select_option(label="paid")
    expect(threshold_input).to_have_value("500")

    threshold_input.fill("")
    threshold_input.press_sequentially("536")
    expect(sentence).to_contain_text("“paid” if its “score” is above 536.")
    expect(threshold_input).to_have_value("536")
    assert recall_score(repaid == "paid", scores > 536) == approximate_readout(
        demo.get_readout("sensitivity")
    )

    # Upload the same file, then a version with different column and class indices.
    upload_workbook(columns)
    expect(sentence).to_contain_text("“paid” if its “score” is above 536.")
    upload_workbook({"sex": list("ffffmmmm"), **columns, "repaid": ["bad", *repaid[1:].tolist()]})
    expect(sentence).to_contain_text("The label is “repaid”, with 1 “bad”")
    expect(sentence).to_contain_text("“paid” if its “score” is above 536.")

    demo.wait_until_idle().get_slider("threshold").fill("10")
    expect(sentence).to_contain_text("above 380.")
    expect(threshold_input).to_have_value("380")
    threshold_input.press("ArrowUp")
    expect(threshold_input).to_have_value("388")
    demo.click_button("Best accuracy")
    expect(sentence).to_contain_text("above 500.")
    expect(threshold_input).to_have_value("500")

    upload_workbook(columns, "other.xlsx")
    expect(label_select.locator("option:checked")).to_have_text("Choose…")
    demo.click_button("Close file")
    expect(threshold_input).to_have_value("0.5")


@pytest.mark.slow
def test_upload_from_file_url_enforces_size_limit_and_close_restores_example(dist, page, tmp_path):
    page.goto((dist / "demos" / "own_data.html").as_uri() + "#file=1:5&label=99")
    demo = DemoDriver(page, "own_data").wait_until_live()
    example_auc = demo.get_readout("auc")
    is_positive, scores, text = generate_csv(300)
    assert roc_auc_score(is_positive, scores) == approximate_readout(
        upload_csv(demo, text).get_readout("auc")
    )
    with (tmp_path / "huge.csv").open("wb") as oversized_file:
        oversized_file.truncate(100_000_001)
    demo.get_input("file").set_input_files(tmp_path / "huge.csv")
    expect(demo.get_error("file")).to_contain_text("limit of 100 MB")
    assert demo.click_button("Close file").get_readout("auc") == example_auc
