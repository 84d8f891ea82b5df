"""The `own_data` demo, compared with scikit-learn."""

from functools import partial
from itertools import count

import numpy as np
import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pycore.demo.files import store_upload
from pycore.held_out import split
from tests.support.frames import DemoResult, request_frame
from tests.support.workbooks import write_workbook

upload_counter = count()
rng = np.random.default_rng(0)
IS_ILL = rng.random(900) < 0.3
X = rng.normal(IS_ILL[:, None] * [1, 0.5, 0], 1 + IS_ILL[:, None] * [0, 0, 1]) * [1, 1000, 0.01]
MARKS = (50 + 12 * X[:, 0]).round().clip(0, 100)
MARKS[:2] = 0, 100


def format_csv(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


PREDICTORS_CSV = format_csv(id=range(900), a=X[:, 0], b=X[:, 1], c=X[:, 2], y=IS_ILL.astype(int))
SCORES_CSV = format_csv(label=np.where(IS_ILL, "ill", "well"), mark=MARKS)


class UnbiasedCovariance:
    """A covariance estimator that divides by n - 1, as pycore does. The default divides by n."""

    def fit(self, points):
        self.covariance_ = np.cov(points.T)


def upload_file(content):
    """Store `content` as an upload, and return the file control's value for it."""
    upload_id = f"{next(upload_counter)}:{len(content)}"
    store_upload("test", upload_id, content.encode() if isinstance(content, str) else content)
    return upload_id


@pytest.mark.parametrize(
    ("source", "model"),
    [
        (0, LinearDiscriminantAnalysis()),
        (
            1,
            QuadraticDiscriminantAnalysis(
                solver="eigen", covariance_estimator=UnbiasedCovariance()
            ),
        ),
        (2, LogisticRegression(alpha=1e-9, tol=1e-9)),
        (3, KNeighborsClassifier(15)),
    ],
)
def test_held_out_metrics_match_scikit_learn(source, model):
    train, test = split(IS_ILL, 0.3, seed=1)
    fitted = make_pipeline(StandardScaler(), model).fit(X[train], IS_ILL[train])
    posteriors = fitted.predict_proba(X[test])[:, 1]
    result = DemoResult("own_data", file=upload_file(PREDICTORS_CSV), source=source, threshold=0.4)
    assert metrics.roc_auc_score(IS_ILL[test], posteriors) == result.get_approx("auc")
    assert metrics.f1_score(IS_ILL[test], posteriors > 0.4) == result.get_approx("f1")
    assert result.frame["options"]["predictors"]["chosen"] == ["1", "2", "3"]


def test_score_column_keeps_its_units_in_both_directions():
    run_demo = partial(DemoResult, "own_data", file=upload_file(SCORES_CSV))
    result = run_demo(threshold=0.58)
    assert "“ill” if its “mark” is above 58." in result.sentence
    assert metrics.roc_auc_score(IS_ILL, MARKS) == result.get_approx("auc")
    assert metrics.precision_score(IS_ILL, MARKS > 58) == result.get_approx("precision")
    result = run_demo(threshold=0.58, positive=1, direction=1)
    assert metrics.roc_auc_score(~IS_ILL, -MARKS) == result.get_approx("auc")
    assert metrics.recall_score(~IS_ILL, MARKS < 58) == result.get_approx("sensitivity")


def test_actions_select_the_optimal_threshold():
    run_demo = partial(DemoResult, "own_data", file=upload_file(SCORES_CSV))
    predictions = [threshold < MARKS for threshold in range(-1, 101)]
    assert max((predicted == IS_ILL).mean() for predicted in predictions) == run_demo(
        "best_accuracy"
    ).get_approx("accuracy")
    f1 = max(
        2 * (predicted & IS_ILL).sum() / (predicted.sum() + IS_ILL.sum())
        for predicted in predictions
    )
    assert f1 == run_demo("best_f1").get_approx("f1")
    specificity = max(
        (~predicted[~IS_ILL]).mean()
        for predicted in predictions
        if predicted[IS_ILL].mean() >= 0.95
    )
    assert specificity == run_demo("sensitive").get_approx("specificity")


@pytest.mark.parametrize(
    "content", [PREDICTORS_CSV, SCORES_CSV, SCORES_CSV + "ill,x\n"], ids=["X", "score", "bad"]
)
def test_threshold_change_does_not_parse_fit_or_sort(monkeypatch, content):
    run_demo = partial(request_frame, "own_data", file=upload_file(content))
    before = run_demo()
    for target in ("pycore.tables.detect_layout", "pycore.classifier.Classifier.fit", "numpy.sort"):
        monkeypatch.setattr(target, None)
    after = run_demo(threshold=0.2)
    assert after["notice"] == before["notice"]
    assert (after["frame"] != before["frame"]) != bool(after["notice"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\nlabel,score\nill,0.9\n\nill,O.5\nwell,0.1\n", "Row 6, column “score” has"),
        ("label,score\nill,NA\nwell,0.5\nwell,0.1\n", "Every positive row has a gap"),
        ("label,score\nill,0.9\nwell,1e200\n", "Row 3, column “score” is beyond"),
        ("label,note\nill,a\nwell,b\n", "needs a column of numbers"),
        ("label,score\nill,1\nill,1\n", "No column can be the label"),
        ("label,a,b\nill,1,2\nwell,2,3\nwell,4,1\n", "at least 2 rows"),
        (format_csv(y=IS_ILL, a=X[:, 0], b=IS_ILL * 2.5), "LDA cannot be fitted"),
    ],
    ids=range(7),
)
def test_unusable_file_returns_a_notice_and_no_metrics(content, message):
    response = request_frame("own_data", file=upload_file(content))
    assert message in response["notice"]
    assert not response["frame"]["tables"]
    assert "output" not in response["frame"]["readouts"]


def test_unknown_or_oversized_upload_id_is_an_error():
    upload_file(SCORES_CSV)
    assert "Choose it again" in request_frame("own_data", file="777:5")["errors"]["file"]
    assert "limit of 100 MB" in request_frame("own_data", file="777:100000001")["errors"]["file"]


def test_qda_outperforms_lda_only_with_the_pulse_predictor():
    (lda, qda), (lda_without, qda_without) = (
        [
            DemoResult("own_data", source=source, predictors=predictors).get_number("auc")
            for source in (0, 1)
        ]
        for predictors in ("1.2.3", "1.3")
    )
    assert qda - lda > 0.05
    assert abs(qda_without - lda_without) < 0.02


def test_typed_threshold_uses_the_score_units():
    scores = 370 + 2.7 * MARKS
    run_demo = partial(
        DemoResult, "own_data", file=upload_file(format_csv(label=IS_ILL, score=scores))
    )
    result = run_demo(threshold="=536")
    assert "is above 536." in result.sentence
    assert metrics.recall_score(IS_ILL, scores > 536) == result.get_approx("sensitivity")
    assert result.frame["options"]["threshold"]["labels"][2][1] == "536"
    assert "from 0 to 1, so the middle is used" in run_demo(threshold="=536", source=0).sentence
    assert "not a number" in request_frame("own_data", threshold="=high")["errors"]["threshold"]


def test_released_url_threshold_is_a_relative_position():
    result = DemoResult("own_data", source=7, threshold=0.25)
    low, high = result.tables["view"]["x"]
    assert f"“age” is above {low + (high - low) / 4:g}." in result.sentence


Y_TRUE, PROBABILITIES = IS_ILL.astype(int), (1 / (1 + np.exp(0.5 - X[:, 0]))).round(4)
Y_PRED, CLASS_NAMES = (PROBABILITIES > 0.5).astype(int), np.where(IS_ILL, "ill", "well")
ROLE_CASES = [
    {"y_test": Y_TRUE, "y_pred": Y_PRED, "y_proba": PROBABILITIES},
    {"Predicted Label": Y_PRED, "Confidence": PROBABILITIES, "True Label": Y_TRUE},
    {"sick": Y_TRUE, "prediction": Y_PRED, "probability": PROBABILITIES},
    {"y_true": Y_TRUE, "y_pred": PROBABILITIES, "age": MARKS},
    {"actual": Y_TRUE, "prob_0": 1 - PROBABILITIES, "prob_1": PROBABILITIES},
    {"actual": Y_TRUE, "p1": PROBABILITIES, "p0": 1 - PROBABILITIES},
    {"actual": Y_TRUE, "prob_0": 1 - PROBABILITIES},
    {
        "actual": np.where(IS_ILL, "yes", "no"),
        "proba_0": 1 - PROBABILITIES,
        "proba_1": PROBABILITIES,
    },
    {"actual": CLASS_NAMES, "P(well)": 1 - PROBABILITIES, "P(ill)": PROBABILITIES},
    {"actual": np.where(IS_ILL, "cat", "dog"), "prob_dog": 1 - PROBABILITIES},
    {"PatientID": np.arange(900) % 400, "class": CLASS_NAMES, "marker": PROBABILITIES},
    {"y": np.arange(900) % 5, "class": CLASS_NAMES, "score": PROBABILITIES},
    {"sex": np.arange(900) % 2, "outcome": Y_TRUE, "score": PROBABILITIES},
    {"真实标签": Y_TRUE, "预测标签": Y_PRED, "预测概率": PROBABILITIES},
]


@pytest.mark.parametrize("columns", ROLE_CASES, ids=",".join)
def test_label_score_and_direction_are_inferred(columns):
    result = DemoResult("own_data", file=upload_file(format_csv(**columns)))
    assert metrics.roc_auc_score(IS_ILL, PROBABILITIES) == result.get_approx("auc")


def test_inferred_score_depends_on_the_selected_positive_class():
    result = DemoResult(
        "own_data",
        file=upload_file(format_csv(actual=Y_TRUE, prob_0=1 - PROBABILITIES, prob_1=PROBABILITIES)),
        positive=0,
    )
    assert "The label is “actual”" in result.sentence
    assert "The score is “prob_0”" in result.sentence
    assert metrics.roc_auc_score(~IS_ILL, 1 - PROBABILITIES) == result.get_approx("auc")


@pytest.mark.parametrize(
    ("columns", "control", "choice"),
    [
        ({"smoker": Y_PRED, "cough": Y_TRUE, "score": PROBABILITIES}, "label", 1),
        ({"y_pred": Y_TRUE, "y_proba": PROBABILITIES}, "label", 0),
        ({"y": Y_TRUE, "score_1": MARKS, "score_2": PROBABILITIES}, "source", 6),
        ({"y": CLASS_NAMES, "prob_0": PROBABILITIES, "prob_1": 1 - PROBABILITIES}, "source", 5),
        ({"y": 2 - Y_TRUE, "prob_0": PROBABILITIES, "prob_1": 1 - PROBABILITIES}, "source", 5),
    ],
)
def test_ambiguous_column_role_requires_a_selection(columns, control, choice):
    file = upload_file(format_csv(**columns))
    response = request_frame("own_data", file=file)
    assert response["notice"].startswith("Which column")
    assert response["frame"]["options"][control]["chosen"] == []
    assert not response["frame"]["tables"]
    result = DemoResult("own_data", file=file, **{control: choice})
    assert metrics.roc_auc_score(IS_ILL, PROBABILITIES) == result.get_approx("auc")


@pytest.mark.parametrize(
    ("name", "step"), [("PatientID", 0.5), ("PassengerId", 1), ("学号", 1), ("visitor", 7)]
)
def test_identifier_column_is_not_a_default_predictor(name, step):
    identifiers = (np.arange(900) * step).astype(int)
    content = format_csv(**{name: identifiers}, y=np.sort(Y_TRUE), a=X[:, 0], credit_score=X[:, 1])
    result = DemoResult("own_data", file=upload_file(content))
    assert "The predictors are “a” and “credit_score”." in result.sentence
    assert f"Not used, as it looks like an ID: “{name}”." in result.sentence
    assert result.get_number("auc") == pytest.approx(0.5, abs=0.1)


def test_class_spellings_are_merged_and_a_typo_is_not_the_positive_class():
    labels = np.where(IS_ILL, "cat", "dog")
    labels[np.flatnonzero(IS_ILL)[:3]], labels[np.flatnonzero(~IS_ILL)[0]] = "Cat", "dgo"
    file = upload_file(format_csv(label=labels, score=PROBABILITIES))
    result = DemoResult("own_data", file=file)
    assert f"{IS_ILL.sum()} “cat”, 1 “dgo”" in result.sentence
    assert "“cat” and “Cat” count as one class" in result.sentence
    assert "Is “cat” the class" in result.sentence
    assert "Is “cat” the class" not in DemoResult("own_data", file=file, positive=0).sentence
    assert metrics.roc_auc_score(IS_ILL, PROBABILITIES) == result.get_approx("auc")


def test_only_rows_missing_a_selected_column_are_excluded():
    index = np.arange(900)
    y, a, b = (
        np.where(index % period == 5, marker, values.astype(str))
        for period, marker, values in [(100, "NA", Y_TRUE), (10, "", X[:, 0]), (7, "?", X[:, 1])]
    )
    file = upload_file(format_csv(y=y, a=a, b=b, c=X[:, 2], junk=np.where(index == 9, "oops", "1")))
    is_used = index % 10 != 5
    result = DemoResult("own_data", file=file, source=5)
    assert "90 rows are left out for a gap in “y” or “a”; the first is row 7." in result.sentence
    assert metrics.roc_auc_score(IS_ILL[is_used], X[is_used, 0]) == result.get_approx("auc")

    is_used &= index % 7 != 5
    points, labels = X[is_used], IS_ILL[is_used]
    train, test = split(labels, 0.3, seed=1)
    oracle = LinearDiscriminantAnalysis().fit(points[train], labels[train])
    result = DemoResult("own_data", file=file, predictors="1.2.3")
    assert f"{(~is_used).sum()} rows are left out" in result.sentence
    expected = metrics.roc_auc_score(labels[test], oracle.decision_function(points[test]))
    assert expected == result.get_approx("auc")


@pytest.mark.parametrize(
    ("encoding", "name", "heading"),
    [("cp1252", "Windows-1252", "pontuação"), ("gbk", "GBK", "分數"), ("big5", "Big5", "分數")],
)
def test_encoding_is_reported_and_selectable(encoding, name, heading):
    file = upload_file(format_csv(y=Y_TRUE, **{heading: PROBABILITIES}).encode(encoding))
    frame = DemoResult("own_data", file=file).frame
    assert "The file was read as" in frame["sentence"]
    choice = next(key for key, label in frame["options"]["encoding"]["labels"] if name in label)
    result = DemoResult("own_data", file=file, encoding=choice)
    assert f"The score is “{heading}”" in result.sentence
    assert f"({name})" in result.sentence
    response = request_frame("own_data", file=file, encoding=0)
    assert "cannot be read as UTF-8" in response["notice"]
    assert response["frame"]["options"]["encoding"]["chosen"] == ["0"]


def test_workbook_sheet_is_selectable():
    rows = [("y", "score"), *zip(Y_TRUE.tolist(), PROBABILITIES.tolist(), strict=True)]
    file = upload_file(write_workbook({"Notes": [["Read me"]], "Data": rows}))
    response = request_frame("own_data", file=file)
    assert response["frame"]["options"]["sheet"]["labels"] == [["0", "Notes"], ["1", "Data"]]
    result = DemoResult("own_data", file=file, sheet=1)
    assert "The sheet is “Data”" in result.sentence
    assert metrics.roc_auc_score(IS_ILL, PROBABILITIES) == result.get_approx("auc")


@pytest.mark.parametrize("spelling", ["Ill", "ILL", "ill.", "ｉｌｌ"])
def test_variant_spelling_of_the_positive_class_is_positive(spelling):
    labels = CLASS_NAMES.copy()
    labels[np.flatnonzero(IS_ILL)[:3]] = spelling
    result = DemoResult("own_data", file=upload_file(format_csv(label=labels, score=PROBABILITIES)))
    assert metrics.roc_auc_score(IS_ILL, PROBABILITIES) == result.get_approx("auc")
