"""Measure points where they lie, eight at a time. With no index to build, it suits few queries."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods import best
from knnlab.knn.methods.compiling import compiled, inlined
from knnlab.knn.methods.lanes import (
    bits,
    counting,
    first_bit,
    gather,
    gather_eight,
    get,
    load,
    repeat,
    store,
    where,
)
from knnlab.knn.methods.plain import Answer, blank_answer
from knnlab.knn.methods.powers import grown
from knnlab.knn.methods.threads import share


def nearest(points: Floats, queries: Floats, count: int, p: float, seconds: float) -> Answer:
    """Search every point, for a simple p, in about so many seconds."""
    distances, rows = blank_answer(len(queries), count)
    everything = np.arange(len(points) + 8)[None]

    def work(start: int, stop: int) -> None:
        sizes = np.full(stop - start, len(points))
        block = slice(start, stop)
        among(points, everything, sizes, queries[block], p, (distances[block], rows[block]))

    share(work, len(queries), seconds)
    return distances, rows


def among(
    points: Floats, candidates: Ints, sizes: Ints, queries: Floats, p: float, answer: Answer
) -> None:
    """Write each query's nearest candidates to `answer`. One with too few is left unsettled.

    Args:
        candidates: Rows of `points`: one list for each query, or one for all. A list has room for
            8 more than its size.
        sizes: How long each query's list is.
    """
    room = best.room(answer[1].shape[1])
    _among(points, candidates, sizes, queries, p, *room, np.empty(8), *answer)


@compiled
def _among(
    points: Floats,
    candidates: Ints,
    sizes: Ints,
    queries: Floats,
    p: float,
    totals: Floats,
    rows: Ints,
    eight: Floats,
    distances: Floats,
    found: Ints,
) -> None:
    count = found.shape[1]
    for query in range(queries.shape[0]):
        first = query * candidates.shape[1] if candidates.shape[0] > 1 else 0
        size = get(sizes, query)
        best.clear(totals, rows, count)
        worst = np.inf
        for start in range(0, size, 8):
            real = counting(8) < size - start
            some = where(real, load(candidates, first + start, 8), repeat(0, 8))
            measured = _measure(points, some, queries, query, p)
            store(eight, 0, measured)
            hopeful = bits(measured < worst) & bits(real)
            while hopeful:
                lane = first_bit(hopeful)
                hopeful &= hopeful - 1
                if get(eight, lane) < worst:
                    row = get(candidates, first + start + lane)
                    worst = best.add(totals, rows, count, get(eight, lane), row, worst)
        best.report(totals, rows, p, points, queries, query, (distances, found))


@inlined
def _measure(points: Floats, some: Any, queries: Floats, query: int, p: float) -> Any:
    """The totals from one query to the points in 8 rows."""
    columns = points.shape[1]
    starts, at = some * columns, query * columns
    totals = repeat(0.0, 8)
    for column in range(0, columns - 7, 8):
        values = gather_eight(points, starts + column)
        for i in range(8):
            totals = grown(totals, values[i] - get(queries, at + column + i), p)
    for column in range(columns & -8, columns):
        totals = grown(totals, gather(points, starts + column) - get(queries, at + column), p)
    return totals
