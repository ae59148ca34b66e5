"""The best points found so far for one query: their totals and their rows.

A short list starts full of infinite totals and stays sorted: lanes slide a newcomer into it without
a branch. A long one is a pile in no order, which is thinned now and then and sorted at the end.
"""

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods.compiling import aligned, inlined
from knnlab.knn.methods.lanes import (
    bit_count,
    bits,
    get,
    greatest,
    least,
    load,
    lowest,
    repeat,
    shift,
    store,
    where,
)
from knnlab.knn.methods.plain import TINY, UNSETTLED
from knnlab.knn.methods.powers import largest_gap, root

SHORT = 8  # as many as fit in one set of lanes
# A pile's size, and the size at which it is next thinned, are kept just before its rows.
SIZE, FULL = -1, -2


def room(count: int) -> tuple[Floats, Ints]:
    """Memory for the totals and the rows of one list. A pile sorts itself in the further parts."""
    size = 3 * _part.py_func(count)
    memory = aligned(2 * size + 8, np.float64)
    return memory[:size], memory[size + 8 :].view(np.intp)


@inlined
def _part(count: int) -> int:
    return (2 * count + 40) & -8


@inlined
def clear(totals: Floats, rows: Ints, count: int) -> None:
    store(totals, 0, repeat(np.inf, 8))
    store(rows, SIZE, 0)
    store(rows, FULL, count)


@inlined
def add(totals: Floats, rows: Ints, count: int, total: float, row: int, worst: float) -> float:
    """Take in a point whose total is under `worst`. Return what the next one must be under."""
    if count > SHORT:
        size = get(rows, SIZE)
        store(totals, size, total)
        store(rows, size, row)
        store(rows, SIZE, size + 1)
        return _thin(totals, rows, count) if size + 1 == get(rows, FULL) else worst
    old, old_rows, new = load(totals, 0, 8), load(rows, 0, 8), repeat(total, 8)
    moved, moved_rows = shift(repeat(-np.inf, 8), old), shift(old_rows, old_rows)
    arriving_rows = where(new < moved, moved_rows, repeat(row, 8))
    store(totals, 0, least(greatest(moved, new), old))
    store(rows, 0, where(new < old, arriving_rows, old_rows))
    return get(totals, count - 1)


@inlined
def _thin(totals: Floats, rows: Ints, count: int) -> float:
    """Find a limit that a few more than `count` of a pile are within, and drop the others."""
    size = get(rows, SIZE)
    store(totals, size, repeat(get(totals, 0), 8))
    lows = highs = load(totals, 0, 8)
    for place in range(8, size, 8):
        lows, highs = least(lows, load(totals, place, 8)), greatest(highs, load(totals, place, 8))
    low, limit, left = lowest(lows), -lowest(highs * -1.0), size
    store(totals, size, repeat(np.inf, 8))
    under = 0
    for _ in range(6):
        if left <= count + count // 16:
            break
        share = (1.03 * count - under) / (left - under)  # a guess, as if they were evenly spread
        middle, within = low + (limit - low) * share, 0
        for place in range(0, size, 8):
            within += bit_count(bits(load(totals, place, 8) <= middle))
        if within < count:
            low, under = middle, within
        else:
            limit, left = middle, within

    if left > count + count // 2:  # many are equal, or their sizes are far apart
        _sort(totals, rows, count)
        left, limit = count, get(totals, count - 1)
    elif left < size:
        left = 0
        for place in range(size):
            total, row = get(totals, place), get(rows, place)
            store(totals, left, total)
            store(rows, left, row)
            left += total <= limit
    store(rows, SIZE, left)
    store(rows, FULL, left + count // 3)
    return limit


@inlined
def _sort(totals: Floats, rows: Ints, count: int) -> None:
    """Put a pile's lowest totals first, in order. Each one's place is the number of lower ones."""
    size, part = get(rows, SIZE), _part(count)
    for first in range(0, size, 16):
        some, lower = load(totals, first, 16) * -1.0, repeat(0, 16)
        for place in range(size):
            lower = lower - where(some < -get(totals, place), -1, repeat(0, 16))
        store(rows, part + first, lower)
        store(rows, 2 * part + first, repeat(0, 16))
    for place in range(size):
        lower = get(rows, part + place)
        equal = get(rows, 2 * part + lower)
        store(rows, 2 * part + lower, equal + 1)
        store(totals, part + lower + equal, get(totals, place))
        store(totals, 2 * part + lower + equal, np.float64(get(rows, place)))
    for place in range(min(size, count)):
        store(totals, place, get(totals, part + place))
        store(rows, place, np.int64(get(totals, 2 * part + place)))


@inlined
def report(
    totals: Floats,
    rows: Ints,
    p: float,
    points: Floats,
    queries: Floats,
    query: int,
    answer: tuple[Floats, Ints],
) -> None:
    """Write a query's answer, or leave it unsettled if its totals overflowed or underflowed."""
    distances, found = answer
    count = found.shape[1]
    if count > SHORT:
        _sort(totals, rows, count)
        for place in range(get(rows, SIZE), count):
            store(totals, place, np.inf)

    settled = get(totals, count - 1) < np.inf
    for place in range(count):
        total, row = get(totals, place), get(rows, place)
        if total < TINY and 1 < p < np.inf and largest_gap(points, row, queries, query) > 0:
            settled = False
        store(distances, query * count + place, root(total, p))
        store(found, query * count + place, row)
    if not settled:
        store(found, query * count, UNSETTLED)
