"""Euclidean search by a matrix product, which is fast in many columns and needs no compiling.

The score sum(x * x) - 2 * sum(x * q) differs from the squared distance only by sum(q * q), the
same for every point. In whatever order BLAS adds, a sum of d products is wrong by at most d
roundings of their total size. Centring and the final measuring add as many again, so no score is
wrong by more than (d + 4) * epsilon * (|x| + |q|) ** 2. Every point within twice that of the
`count`-th score is then measured properly.
"""

import numpy as np

from knnlab.arrays import Floats
from knnlab.knn.methods.plain import (
    EPSILON,
    TINY,
    UNSETTLED,
    Answer,
    blank_answer,
    measure,
    smallest,
)

BLOCK = 2**19  # numbers held at once


@np.errstate(all="ignore")
def nearest(points: Floats, queries: Floats, count: int) -> Answer:
    """Search. A query is unsettled if the scores can't tell most points from its nearest."""
    distances, rows = blank_answer(len(queries), count)
    rows[:, 0] = UNSETTLED
    columns = points.shape[1]
    centre = points.mean(axis=0)
    centred = points - centre
    squares = np.einsum("ij,ij->i", centred, centred)

    step = max(1, BLOCK // len(points))
    for start in range(0, len(queries), step):
        block = queries[start : start + step] - centre
        size = (np.sqrt(squares.max()) + np.linalg.norm(block, axis=1)) ** 2
        error = (columns + 4) * EPSILON * size + TINY
        scores = (-2 * block) @ centred.T
        scores += squares
        limits = np.partition(scores, count - 1, axis=1)[:, count - 1] + 2 * error
        kept = scores <= limits[:, None]
        sizes = np.count_nonzero(kept, axis=1)
        settled = np.flatnonzero((size < 1e300) & (sizes <= count + len(points) // 8))

        few = max(1, BLOCK // (columns * sizes[settled].max(initial=1)))
        for first in range(0, len(settled), few):
            some = settled[first : first + few]
            real = np.arange(sizes[some].max()) < sizes[some, None]
            candidates = np.zeros(real.shape, np.intp)
            candidates[real] = np.flatnonzero(kept[some]) % len(points)
            near = np.moveaxis(points[candidates], 2, 0)
            measured = measure(near, queries[start + some].T[:, :, None], 2.0)
            distances[start + some], places = smallest(np.where(real, measured, np.inf), count)
            rows[start + some] = np.take_along_axis(candidates, places, axis=1)
    return distances, rows
