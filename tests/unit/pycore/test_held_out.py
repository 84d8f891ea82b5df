import numpy as np
import pytest

from pycore import KNN, LDA, QDA, LogisticModel
from pycore.held_out import for_knn, held_out_scores, split


def test_split_is_a_partition_and_knn_subset_is_stratified():
    is_positive = np.arange(200_000) < 20_000
    rows = split(is_positive, 0.3, seed=2)
    assert np.array_equal(np.sort(np.concatenate(rows)), np.arange(200_000))
    assert (len(rows.test), is_positive[rows.test].sum()) == (60_000, 6_000)
    knn_rows = for_knn(rows, 5).train
    assert len(knn_rows) == 1_000
    assert abs(is_positive[knn_rows].sum() - 100) <= 1


@pytest.mark.parametrize("model", [LDA(), QDA(), LogisticModel(), KNN()])
@pytest.mark.parametrize("scale", [1e-160, 1e-250])
def test_scores_are_invariant_to_predictor_scale(model, scale):
    y = np.arange(80) < 30
    X, rows = np.random.default_rng(0).normal(y[:, None], size=(80, 2)), split(y, 0.3, seed=1)
    expected = held_out_scores(model, X, y, rows)
    assert held_out_scores(model, X * [scale, 1], y, rows) == pytest.approx(expected)
    expected = model.fit(X, y).predict_proba(X)
    assert model.fit(X * scale, y).predict_proba(X * scale) == pytest.approx(expected)
