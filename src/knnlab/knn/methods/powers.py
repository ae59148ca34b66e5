"""The arithmetic of `plain.measure`, compiled. A total is a distance before its root is taken."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.knn.methods.compiling import inlined
from knnlab.knn.methods.lanes import get, greatest, magnitude
from knnlab.knn.methods.plain import TINY


@inlined
def grown(totals: Any, gaps: Any, p: float) -> Any:
    """Lanes of totals after one more column, for a simple p."""
    if p == 2:
        return totals + gaps * gaps
    gaps = magnitude(gaps)
    if p == np.inf:
        return greatest(totals, gaps)
    if p == 1:
        return totals + gaps
    powers = gaps * gaps
    for _ in range(2, np.int64(p)):
        powers = powers * gaps
    return totals + powers


@inlined
def root(total: float, p: float) -> float:
    if p == 2:
        return np.sqrt(total)
    return total if p == 1 or p == np.inf else total ** (1 / p)


@inlined
def largest_gap(points: Floats, row: int, queries: Floats, query: int) -> float:
    columns = points.shape[1]
    largest = 0.0
    for column in range(columns):
        gap = np.abs(get(points, row * columns + column) - get(queries, query * columns + column))
        largest = gap if gap > largest else largest
    return largest


@inlined
def distance(points: Floats, row: int, queries: Floats, query: int, p: float) -> float:
    """The distance between one point and one query, for any finite p and values of any size."""
    unit = 1.0
    for rescaled in range(2):
        total = 0.0
        for column in range(points.shape[1]):
            gap = np.abs(points[row, column] - queries[query, column]) / unit
            if p <= 8 and p == np.floor(p):
                power = gap
                for _ in range(1, np.int64(p)):
                    power *= gap
            else:
                power = gap**p
            total += power
        if rescaled or p == 1 or TINY <= total < np.inf:
            break
        unit = largest_gap(points, row, queries, query)
        if unit == 0 or unit == np.inf:
            return unit
    return unit * root(total, p)
