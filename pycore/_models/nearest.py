"""Exact k-nearest-neighbour search, using the leaves of a k-d tree.

A query visits the leaves in order of distance to their bounding boxes, and stops when the next box
is further away than the k-th nearest case so far.
"""

import math
from collections.abc import Iterator

import numpy as np

from pycore._models.numerics import Indices
from pycore.gaussian import Floats

DISTANCES_PER_BATCH = 20_000
LEAVES_PER_STEP = 4
MAX_EXPONENT = 500  # 2**500 can be squared, and the squares summed, without overflow


class SpatialIndex:
    """Points (n, K), split recursively at the median of the predictor with the widest range.

    >>> index = SpatialIndex(np.array([[0.0], [1], [2], [8], [9]]))
    >>> [(distances, rows)] = index.iter_neighbours(np.array([[6.0]]), 1)
    >>> distances.tolist(), rows.tolist()
    ([[2.0]], [[3]])
    """

    def __init__(self, points: Floats) -> None:
        n, predictors = len(points), points.T.copy()
        depth = round(math.log2(2 * math.sqrt(n)))  # About 2√n leaves.
        # Pad the leaves to one size. Rows from n up wrap around until they are set to inf below.
        rows = np.arange(2**depth * math.ceil(n / 2**depth))[None, :]
        for _ in range(depth):
            values = predictors.take(rows, axis=1, mode="wrap")
            widest = values[np.ptp(values, axis=2).argmax(axis=0), np.arange(len(rows))]
            middle = rows.shape[1] // 2
            order = widest.argpartition(middle, axis=1)
            rows = np.take_along_axis(rows, order, axis=1).reshape(-1, middle)
        self.rows = rows  # (leaves, leaf_size)
        self.values = predictors.take(rows, axis=1, mode="wrap")  # (K, leaves, leaf_size)
        self.low, self.high = self.values.min(axis=2), self.values.max(axis=2)
        self.values[:, rows >= n] = np.inf
        self.max_magnitude = np.abs(points).max()

    def iter_neighbours(self, queries: Floats, k: int) -> Iterator[tuple[Floats, Indices]]:
        """Yield unsorted distances (m, k) and rows (m, k) for each batch of m queries.

        Batching bounds the memory that the distances need.
        """
        leaf_count, leaf_size = self.rows.shape
        step = max(LEAVES_PER_STEP, math.ceil(2 * k / leaf_size))
        batch_size = math.ceil(DISTANCES_PER_BATCH / max(leaf_count, step * leaf_size))
        for start in range(0, len(queries) or 1, batch_size):
            yield self._search_batch(queries[start : start + batch_size], k, step)

    def _search_batch(self, queries: Floats, k: int, step: int) -> tuple[Floats, Indices]:
        scales = self._compute_scales(queries)
        lower_bounds = self._compute_lower_bounds(queries, scales)
        order, query_indices = lower_bounds.argsort(axis=1), np.arange(len(queries))
        squares = np.full((len(queries), k), np.inf)
        rows = np.full(squares.shape, self.rows.size)
        for start in range(0, len(self.rows), step):
            active = np.flatnonzero(
                lower_bounds[query_indices, order[:, start]] <= squares.max(axis=1)
            )
            if not len(active):
                break
            leaves = order[active, start : start + step]
            new_squares = self._compute_squared_distances(queries[active], scales[active], leaves)
            new_rows = self.rows[leaves].reshape(new_squares.shape)
            squares[active], rows[active] = _select_k_smallest(
                np.hstack([squares[active], new_squares]), np.hstack([rows[active], new_rows]), k
            )
        return np.sqrt(squares) / scales, rows

    def _compute_scales(self, queries: Floats) -> Floats:
        """A power of 2 for each query, shape (m, 1), that multiplies its differences exactly.

        Without it, a difference of 1e-170 would underflow to 0 when squared.
        """
        magnitudes = np.abs(queries).max(axis=1, keepdims=True, initial=self.max_magnitude)
        _, exponents = np.frexp(magnitudes)
        return np.asarray(np.ldexp(1.0, np.minimum(MAX_EXPONENT - exponents, 2 * MAX_EXPONENT)))

    def _compute_lower_bounds(self, queries: Floats, scales: Floats) -> Floats:
        """Return the squared distance from each query (m, K) to each bounding box: (m, leaves)."""
        squares = np.zeros((len(queries), len(self.rows)))
        for coordinates, low, high in zip(queries.T[:, :, None], self.low, self.high, strict=True):
            squares += (
                (np.minimum(np.maximum(coordinates, low), high) - coordinates) * scales
            ) ** 2
        return squares

    def _compute_squared_distances(
        self, queries: Floats, scales: Floats, leaves: Indices
    ) -> Floats:
        """Return those from each query (m, K) to its `leaves` (m, step): (m, step × leaf_size)."""
        squares = np.zeros((len(queries), leaves.shape[1] * self.rows.shape[1]))
        for coordinates, values in zip(queries.T[:, :, None], self.values, strict=True):
            differences = values.take(leaves, axis=0).reshape(squares.shape)
            differences -= coordinates  # In place: this loop is most of kNN's running time.
            differences *= scales
            squares += np.square(differences, out=differences)
        return squares


def _select_k_smallest(squares: Floats, rows: Indices, k: int) -> tuple[Floats, Indices]:
    """Return each query's k smallest `squares` and their `rows`. Ties go to the earlier row."""
    kth = np.partition(squares, k - 1, axis=1)[:, [k - 1]]
    is_selected = squares <= kth
    if np.count_nonzero(is_selected) > k * len(squares):
        rank = np.where(squares < kth, -1, np.where(is_selected, rows, rows.max() + 1))
        is_selected = np.zeros_like(is_selected)
        np.put_along_axis(is_selected, rank.argpartition(k - 1, axis=1)[:, :k], True, axis=1)
    return squares[is_selected].reshape(-1, k), rows[is_selected].reshape(-1, k)
