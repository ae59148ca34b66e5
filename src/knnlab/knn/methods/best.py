"""The best points found so far for one query: their totals and their rows.

A short list stays sorted, and lanes slide a newcomer into it without a branch. A long list is a
heap with the worst on top. Either starts full of infinite totals.
"""

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods.compiling import aligned, inlined
from knnlab.knn.methods.lanes import get, greatest, least, load, repeat, shift, store, where
from knnlab.knn.methods.plain import TINY, UNSETTLED
from knnlab.knn.methods.powers import largest_gap, root

SHORT = 384


def room(count: int) -> tuple[Floats, Ints]:
    """Memory for the totals and the rows of one list."""
    size = (count + 7) // 8 * 8
    memory = aligned(2 * size, np.float64)
    return memory[:size], memory[size:].view(np.intp)


@inlined
def clear(totals: Floats) -> None:
    for place in range(0, totals.shape[0], 8):
        store(totals, place, repeat(np.inf, 8))


@inlined
def add(totals: Floats, rows: Ints, count: int, total: float, row: int) -> float:
    """Put a point in place of the worst, and return the total that is now the worst."""
    if count > SHORT:
        _sink(totals, rows, count, total, row)
        return get(totals, 0)
    before, rows_before = repeat(-np.inf, 8), repeat(row, 8)
    new = repeat(total, 8)
    first, last = 0, (count + 7) >> 3
    if last > 3:  # in a longer list, skip the totals that are lower, and those still infinite
        eighths, last = last, 1
        for eighth in range(1, eighths):
            end = get(totals, 8 * eighth - 1)
            first += end <= total
            last += end < np.inf
    for eighth in range(first, last):
        old, old_rows = load(totals, 8 * eighth, 8), load(rows, 8 * eighth, 8)
        moved, moved_rows = shift(before, old), shift(rows_before, old_rows)
        arriving_rows = where(new < moved, moved_rows, repeat(row, 8))
        store(totals, 8 * eighth, least(greatest(moved, new), old))
        store(rows, 8 * eighth, where(new < old, arriving_rows, old_rows))
        before, rows_before = old, old_rows
    return get(totals, count - 1)


@inlined
def _sink(totals: Floats, rows: Ints, size: int, total: float, row: int) -> None:
    place, child = 0, 1
    while child < size:
        if child + 1 < size:
            child += get(totals, child + 1) > get(totals, child)
        if get(totals, child) <= total:
            break
        store(totals, place, get(totals, child))
        store(rows, place, get(rows, child))
        place, child = child, 2 * child + 1
    store(totals, place, total)
    store(rows, place, row)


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
        for last in range(count - 1, 0, -1):
            total, row = get(totals, last), get(rows, last)
            store(totals, last, get(totals, 0))
            store(rows, last, get(rows, 0))
            _sink(totals, rows, last, total, row)

    settled = get(totals, count - 1) < np.inf
    for place in range(count):
        total, row = get(totals, place), get(rows, place)
        if total < TINY and 1 < p < np.inf and largest_gap(points, row, queries, query) > 0:
            settled = False
        store(distances, query * count + place, root(total, p))
        store(found, query * count + place, row)
    if not settled:
        store(found, query * count, UNSETTLED)
