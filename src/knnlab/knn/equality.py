"""When two distances, or two votes, count as equal.

In binary, 0.1 and 0.3 aren't equally far from 0.2. Rounding mustn't decide an answer, so numbers
are equal when they differ by no more than a billionth of the larger.
"""

import numpy as np

from knnlab.arrays import Flags, Floats

TOLERANCE = 1e-9


def reaches(value: Floats | float, target: Floats | float) -> Flags:
    """Whether a value is above the target or equal to it."""
    return np.greater_equal(value, target - TOLERANCE * np.abs(target))


def group_starts(distances: Floats, slack: Floats, tolerance: float = TOLERANCE) -> Flags:
    """Mark the first of each group of equal distances.

    A group is measured from its nearest member, so it can't creep outwards in small steps.

    Args:
        distances: (queries, places), each row ascending.
        slack: (queries,) the further difference that rounding the query's values could make.
    """
    # Most distances are plainly apart, or identical. That is quickest to see in one long row.
    flat, width = distances.ravel(), distances.shape[1]
    starts = np.empty(distances.shape, dtype=bool)
    np.less(flat[:-1], flat[1:] * (1 - tolerance) - slack.max(), out=starts.ravel()[1:])
    starts[:, 0] = True
    if starts.all():
        return starts
    nearly = np.flatnonzero(~starts.ravel()[1:] & (flat[:-1] != flat[1:]))
    unsure = np.flatnonzero(np.bincount(nearly // width))
    if len(unsure):
        lowest_equal = distances[unsure] * (1 - tolerance) - slack[unsure, None]
        starts[unsure] = _starts(distances[unsure], lowest_equal)
    return starts


def _starts(distances: Floats, lowest_equal: Floats) -> Flags:
    starts = np.ones(distances.shape, dtype=bool)
    starts[:, 1:] = distances[:, :-1] < lowest_equal[:, 1:]
    while True:
        heads = np.flatnonzero(starts)
        firsts = np.repeat(distances.take(heads), np.diff(heads, append=starts.size))
        crept = firsts.reshape(starts.shape) < lowest_equal
        if not crept.any():
            return starts
        again = np.flatnonzero(crept.any(axis=1))
        starts[again, crept[again].argmax(axis=1)] = True
