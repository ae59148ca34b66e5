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
    lowest_equal = distances * (1 - tolerance) - slack[:, None]
    starts = np.ones(distances.shape, dtype=bool)
    starts[:, 1:] = distances[:, :-1] < lowest_equal[:, 1:]
    unsure = np.flatnonzero(~starts.all(axis=1))
    while len(unsure):
        crept = group_values(distances[unsure], starts[unsure]) < lowest_equal[unsure]
        again = crept.any(axis=1)
        unsure = unsure[again]
        starts[unsure, crept[again].argmax(axis=1)] = True
    return starts


def group_values(ascending: np.ndarray, starts: Flags) -> np.ndarray:
    """Give every member of a group the value of its first."""
    return np.maximum.accumulate(ascending * starts, axis=1)
