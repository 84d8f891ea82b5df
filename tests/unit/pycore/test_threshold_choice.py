import numpy as np
import pytest

from pycore.threshold_choice import Ranking, Scale


@pytest.mark.parametrize("falling", [False, True])
def test_scale_limits_are_roc_end_points(falling):
    ranking = Ranking(np.array([0.0, 1, 0, 1]), np.arange(4) < 2, Scale(falling=falling))
    predicted_positive = [ranking.at(end).tp + ranking.at(end).fp for end in (0, 1)]
    assert predicted_positive == ([0, 4] if falling else [4, 0])
