from math import inf, pi

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pycore import DataError
from pycore.contours import Plane

PLANE = Plane(x=(-2, 2), y=(-4, 4))
X, Y = PLANE.points.T


def parse_rings(shape):
    corners = (ring.removesuffix("Z").split() for ring in shape.split("M")[1:])
    return [np.array([corner.split(",") for corner in ring], dtype=float) for ring in corners]


def compute_area(shape):
    """The shoelace formula. A hole is subtracted only if it is wound the other way."""
    signed = (x @ np.roll(y, 1) - y @ np.roll(x, 1) for x, y in (r.T for r in parse_rings(shape)))
    return abs(sum(signed)) / 2


def compute_areas(table):
    return [compute_area(shape) for shape in table["shape"]]


def test_circle_is_one_closed_path_in_plane_units():
    line = PLANE.lines(np.hypot(X, Y - 1), 1.5)
    assert_allclose(np.hypot(line["x"], np.subtract(line["y"], 1)), 1.5, atol=0.005)
    assert set(line["path"]) == {0}
    assert line["order"] == list(range(len(line["x"])))
    assert (line["x"][0], line["y"][0]) == (line["x"][-1], line["y"][-1])


def test_separate_lines_have_separate_paths():
    line = PLANE.lines(np.abs(X), 1)
    sides = set(zip(line["path"], np.round(line["x"], 6), strict=True))
    assert sides in ({(0, -1), (1, 1)}, {(0, 1), (1, -1)})
    assert PLANE.lines(X, 99) == {"x": [], "y": [], "path": [], "order": []}


def test_bands_have_holes_and_fill_the_plane():
    bands = PLANE.bands(np.hypot(X, Y), [-inf, 1, 1.5, 99, inf])
    assert_allclose(
        compute_areas(bands), [pi / 32, 1.25 * pi / 32, 1 - 2.25 * pi / 32, 0], atol=0.002
    )
    assert bands["band"] == [0, 1, 2, 3]
    assert (bands["low"], bands["high"]) == ([-inf, 1, 1.5, 99], [1, 1.5, 99, inf])
    assert bands["shape"][3] == ""


def test_shapes_have_y_downwards_and_three_decimals():
    (corner,) = parse_rings(PLANE.bands(np.minimum(X - 1, Y - 2), [0, inf])["shape"][0])
    assert_allclose([corner.min(axis=0), corner.max(axis=0)], [[0.75, 0], [1, 0.25]])
    assert (corner == corner.round(3)).all()


def test_bands_include_posteriors_0_and_1():
    assert_allclose(compute_areas(PLANE.bands(X > 0, [0, 0.5, 1])), [0.5, 0.5])


def test_infinite_values_are_clipped():
    log_odds = np.where(X > 0, inf, -inf)
    assert_allclose(PLANE.lines(log_odds, 0)["x"], np.zeros(60), atol=1e-9)
    assert_allclose(compute_areas(PLANE.bands(log_odds, [-inf, 0, inf])), [0.5, 0.5])
    assert_allclose(
        compute_areas(PLANE.regions(np.column_stack([log_odds, -log_odds]))), [0.5, 0.5]
    )


def test_regions_have_smooth_edges_and_fill_the_plane():
    regions = PLANE.regions(np.column_stack([X, Y, 0 * X, X - 1]))
    assert regions["region"] == [0, 1, 2, 3]
    assert_allclose(compute_areas(regions), [10 / 32, 14 / 32, 8 / 32, 0], atol=0.001)
    (ring,) = parse_rings(PLANE.regions(np.column_stack([X, Y]))["shape"][0])
    inner = ring[((ring > 0) & (ring < 1)).all(axis=1)]
    assert_allclose(4 * inner[:, 0] - 2, 4 - 8 * inner[:, 1], atol=0.007)


def test_tied_region_belongs_to_first_class():
    assert compute_areas(PLANE.regions(np.column_stack([0 * X, 1 + 0 * X, 1 + 0 * X]))) == [0, 1, 0]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (Plane, ((1, 1), (0, 1)), "low below high"),
        (Plane, ((0, 1), (0, 1), 1), "at least 2"),
        (PLANE.lines, (X[1:], 0), "3600 points"),
        (PLANE.lines, (X * np.nan, 0), "missing"),
        (PLANE.lines, (X, np.nan), "level"),
        (PLANE.bands, (X, [1, 0]), "higher"),
        (PLANE.regions, (X,), "row of scores"),
        (PLANE.regions, (X[:, None],), "two classes"),
    ],
)
def test_invalid_input_raises_data_error(function, arguments, message):
    with pytest.raises(DataError, match=message):
        function(*arguments)
