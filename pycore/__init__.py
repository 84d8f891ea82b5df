"""Classification, written to be read. It needs NumPy, and runs in the browser too."""

from pycore._models.logistic import LogisticModel
from pycore._models.neighbours import KNN
from pycore.curves import roc_auc
from pycore.discriminant import LDA, QDA
from pycore.errors import DataError
from pycore.tables import read_table

__all__ = ["KNN", "LDA", "QDA", "DataError", "LogisticModel", "read_table", "roc_auc"]
