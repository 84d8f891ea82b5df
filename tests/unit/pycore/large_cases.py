"""Results large enough to overflow 32 bits. The browser's Python runs this too."""

import numpy as np

from pycore import KNN, LDA, QDA, LogisticModel, roc_auc
from pycore.binormal import Binormal, Normal
from pycore.binormal_sample import Sample
from pycore.curves import precision_recall_curve
from pycore.metrics import ConfusionMatrix


def compute_large_results():
    results = {}
    model = Binormal(Normal(-1, 0.9), Normal(1, 0.6), prior=0.5)
    for n in (100, 100_000, 1_000_000):
        sample = Sample(model, n, n, seed=1)
        results[f"sample of {n}"] = [sample.auc(), *sample.counts(0.3), sample.curve()[1].sum()]
    rng = np.random.default_rng(2)
    y = (rng.random(150_000) < 0.4).astype(int)
    x = rng.normal(size=(len(y), 2)) + y[:, None]
    matrix = ConfusionMatrix.from_labels(actual=y, predicted=(x[:, 0] > 0.5).astype(int))
    results["scores"] = [
        roc_auc(y, x[:, 0].round(1)),
        precision_recall_curve(y, x[:, 1]).precision.mean(),
        float(matrix.macro_f1),
    ]
    for classifier in (LDA(), QDA(), LogisticModel(), KNN(k=15)):
        results[type(classifier).__name__] = (
            classifier.fit(x, y).predict_proba(x[:5])[:, 1].tolist()
        )
    return results
