"""The plain method: measure every pair with NumPy, and keep the nearest."""

import numpy as np

from knnlab.arrays import Floats, Ints

BLOCK = 2**15  # pairs measured at once
TINY = 1e-280  # a sum of powers below this may have lost terms to underflow


def nearest(points: Floats, queries: Floats, count: int, p: float) -> tuple[Floats, Ints]:
    """The distances, ascending, and the rows of each query's `count` nearest points."""
    distances = np.empty((len(queries), count))
    rows = np.empty((len(queries), count), np.intp)
    columns = np.ascontiguousarray(points.T)
    step = max(1, BLOCK // len(points))
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        every = measure(columns, queries[block], p)
        chosen = np.argpartition(every, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(every, chosen, axis=1).argsort(axis=1)
        rows[block] = np.take_along_axis(chosen, order, axis=1)
        distances[block] = np.take_along_axis(every, rows[block], axis=1)
    return distances, rows


@np.errstate(all="ignore")
def measure(columns: Floats, queries: Floats, p: float) -> Floats:
    """The distance (m, n) from each query (m, d) to each point, given by column (d, n)."""
    total = np.zeros((len(queries), columns.shape[1]))
    for column, values in zip(columns, queries.T, strict=True):
        gaps = np.abs(values[:, None] - column)
        if p == np.inf:
            np.maximum(total, gaps, out=total)
        else:
            total += gaps**p
    if p in (1, np.inf):
        return total
    distances = total ** (1 / p)
    query, row = np.nonzero((total < TINY) | (total == np.inf))
    if len(query):
        gaps = np.abs(queries[query].T - columns[:, row])
        largest = gaps.max(axis=0, initial=0)
        scaled = largest * sum((gaps / largest) ** p) ** (1 / p)
        distances[query, row] = np.where(np.isnan(scaled), largest, scaled)
    return distances
