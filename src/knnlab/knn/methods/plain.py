"""The plain method: measure every pair with NumPy, and keep the nearest.

`measure` defines the distance down to the last bit. Every other method repeats its arithmetic.
"""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Ints

BLOCK = 2**15  # pairs measured at once
EPSILON = float(np.finfo(np.float64).eps)
TINY = 1e-280  # a sum of powers below this may have lost terms to underflow
UNSETTLED = -1  # a method puts this first in a query's rows to leave the query to another method

Answer = tuple[Floats, Ints]


def nearest(points: Floats, queries: Floats, count: int, p: float) -> Answer:
    """The distances, ascending, and the rows of each query's `count` nearest points."""
    distances, rows = blank_answer(len(queries), count)
    columns = np.ascontiguousarray(points.T)[:, None, :]
    step = max(1, BLOCK // len(points))
    for start in range(0, len(queries), step):
        block = slice(start, start + step)
        every = measure(columns, queries[block].T[:, :, None], p)
        distances[block], rows[block] = smallest(every, count)
    return distances, rows


def blank_answer(queries: int, count: int) -> Answer:
    return np.empty((queries, count)), np.empty((queries, count), np.intp)


def smallest(values: Floats, count: int) -> Answer:
    """The `count` smallest values in each row, ascending, and where in the row they are."""
    each = np.arange(len(values))[:, None]
    if 2 * count >= values.shape[1]:
        places = values.argsort(axis=1)[:, :count]
    else:
        places = values.argpartition(count - 1, axis=1)[:, :count]
        places = places[each, values[each, places].argsort(axis=1)]
    return values[each, places], places


def is_simple(p: float) -> bool:
    """Whether this distance needs no more than a few multiplications in each column."""
    return p == np.inf or p in range(1, 9)


@np.errstate(all="ignore")
def measure(first: Floats, second: Floats, p: float) -> Floats:
    """The distances between points given column by column, as arrays (d, ...) that broadcast."""
    total = np.zeros(np.broadcast(first[0], second[0]).shape)
    gaps = np.empty_like(total)
    for one, other in zip(first, second, strict=True):
        np.subtract(one, other, out=gaps)
        if p == np.inf:
            np.maximum(total, np.abs(gaps, out=gaps), out=total)
        else:
            total += _power(gaps, p)
    if p in (1, np.inf):
        return total

    # Where the powers overflowed or underflowed, measure again in units of the largest gap.
    distances = _root(total, p)
    if total.min() < TINY or total.max() == np.inf:
        lost = np.nonzero((total < TINY) | (total == np.inf))
        first, second = np.broadcast_arrays(first, second)
        step = max(1, 8 * BLOCK // len(first))
        for start in range(0, len(lost[0]), step):
            some: Any = (..., *(axis[start : start + step] for axis in lost))
            distances[some] = _rescaled(np.abs(first[some] - second[some]), p)
    return distances


def _rescaled(gaps: Floats, p: float) -> Floats:
    largest = gaps.max(axis=0)
    distances = largest * _root(np.cumsum(_power(gaps / largest, p), axis=0)[-1], p)
    return np.where((largest == 0) | (largest == np.inf), largest, distances)


def _power(gaps: Floats, p: float) -> Floats:
    """The p-th powers of the gaps' sizes. The gaps are overwritten."""
    if p == 2:
        return np.square(gaps, out=gaps)
    power = np.abs(gaps, out=gaps)
    if not is_simple(p):
        return np.float_power(gaps, p)  # the C library's, like Numba's; `**` rounds its own way
    for _ in range(1, int(p)):
        power = power * gaps
    return power


def _root(total: Floats, p: float) -> Floats:
    return np.sqrt(total) if p == 2 else np.float_power(total, 1 / p)
