"""Round points to 16-bit whole numbers, on a grid as fine as their spread allows."""

import numpy as np
from numpy.typing import NDArray

from knnlab.arrays import Floats
from knnlab.knn.methods.compiling import compiled

Wholes = NDArray[np.int32]
OUTSIDE = -(2**31)  # the weight of a point that lies beyond the grid


def scattered(count: int) -> Floats:
    """Numbers from 0 to 1, evenly spread in no repeating order: multiples of the golden ratio."""
    return np.modf(np.arange(count) * 0.6180339887498949)[0]


class Grid:
    """A grid that covers all but the outliers among some points, for p = 1, 2 or infinity.

    Attributes:
        centre: The point that rounds to zeros.
        scale: Steps of the grid in one unit of the data.
        radius: How many steps from the centre a point may lie, so that no score overflows.
    """

    @np.errstate(all="ignore")
    def __init__(self, points: Floats, p: float) -> None:
        self.p = p
        self.radius = 32000.0 if p == 2 else min(16000.0, 4e8 / points.shape[1])
        sample = points[(scattered(min(len(points), 256)) * len(points)).astype(np.intp)]
        few = np.sort(sample[:16], axis=0)
        self.centre = few[len(few) // 8 : len(few) - len(few) // 8].mean(axis=0)
        gaps = sample - self.centre
        if p == 2:
            reaches = np.sort(np.sqrt(np.einsum("ij,ij->i", gaps, gaps)))
        else:
            reaches = np.sort(np.abs(gaps, out=gaps).max(axis=1))
        reach = min(1.5 * reaches[-1], 16 * reaches[len(reaches) * 98 // 100])
        self.scale = float(min(self.radius / reach, 1e300))

    def round(self, points: Floats, spare: int = 0) -> tuple[Wholes, Wholes]:
        """Each point's steps from the centre, in pairs, and its weight. Spare rows lie outside.

        A weight is the sum of the steps' squares if p is 2, thrice their sum if p is 1, and
        otherwise 0.
        """
        pairs = np.zeros((len(points) + spare, (points.shape[1] + 1) // 2), np.int32)
        weights = np.full(len(pairs), OUTSIDE, np.int32)
        steps = pairs.view(np.int16)
        _round(points, self.centre, self.scale, self.radius, self.p, steps, weights)
        return pairs, weights


@compiled
def _round(
    points: Floats,
    centre: Floats,
    scale: float,
    radius: float,
    p: float,
    steps: NDArray[np.int16],
    weights: Wholes,
) -> None:
    for row in range(points.shape[0]):
        total = squares = np.int64(0)
        beyond = 0
        for column in range(points.shape[1]):
            exact = (points[row, column] - centre[column]) * scale
            inside = np.abs(exact) <= radius
            step = np.int32(np.rint(exact if inside else 0.0))
            steps[row, column] = step
            total += step
            squares += np.int32(step * step)
            beyond += not inside
        if beyond == 0 and (p != 2 or squares <= radius * radius):
            weights[row] = squares if p == 2 else 3 * total if p == 1 else 0
