"""The five distances, each as a Minkowski distance that the search methods can measure."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats
from knnlab.knn.equality import TOLERANCE
from knnlab.knn.methods.plain import EPSILON, TINY
from knnlab.knn.settings import Settings
from knnlab.messages import InputError

LARGEST = float(np.finfo(np.float64).max)


@dataclass(frozen=True)
class Minkowski:
    """The p-th root of the sum of the differences' p-th powers."""

    p: float
    tolerance: float = TOLERANCE

    def placed(self, points: Floats, role: str) -> Floats:
        """Where the search should see these points."""
        return points

    def slack(self, queries: Floats, origin: Floats | float) -> Floats:
        """How far the last digits of each query's values could move its distances.

        `origin` is where the data's own zero lies after scaling. A latitude near 42 keeps the
        rounding error of a number near 42, however it is centred.
        """
        size = _sizes(queries, self.p)
        unscaled = _sizes(queries - origin, self.p) if np.any(origin) else size
        return 2 * EPSILON * size + 2 * EPSILON * unscaled

    def reported(self, measured: Floats, slack: Floats) -> Floats:
        """The distances that a user sees, from those that the search measured."""
        return measured

    def measured(self, reported: Floats) -> Floats:
        """The other way round."""
        return reported


class Cosine(Minkowski):
    """1 minus the cosine: half the squared Euclidean distance between rows of length 1.

    Measured that way it is never negative, and it keeps its digits at small angles.
    """

    def __init__(self) -> None:
        super().__init__(p=2.0, tolerance=TOLERANCE / 2)  # squaring doubles a relative difference

    def placed(self, points: Floats, role: str) -> Floats:
        return points / _lengths(points, role)[:, None]

    def slack(self, queries: Floats, origin: Floats | float) -> Floats:
        return super().slack(queries, origin) / _lengths(queries, "Query") + 4 * EPSILON

    def reported(self, measured: Floats, slack: Floats) -> Floats:
        return np.where(measured > slack[:, None], measured**2 / 2, 0.0)

    def measured(self, reported: Floats) -> Floats:
        return np.sqrt(2 * reported)


class ZeroRowError(InputError):
    """A row of zeros under the cosine distance. `position` counts from 0 among those searched."""

    def __init__(self, role: str, position: int) -> None:
        super().__init__(role, position)
        self.role, self.position = role, position

    def __str__(self) -> str:
        return (
            f"{self.role} row {self.position + 1} is all zeros, after any scaling, so it has no "
            "direction for the cosine distance. Remove it, or choose another distance or scale."
        )


def _lengths(points: Floats, role: str) -> Floats:
    lengths = _sizes(points, 2)
    if not lengths.all():
        raise ZeroRowError(role, int(lengths.argmin()))
    return lengths


@np.errstate(all="ignore")
def _sizes(points: Floats, p: float) -> Floats:
    """Each row's Euclidean length if p is 2, and otherwise the sum of its values' sizes."""
    if p != 2:
        return np.einsum("ij->i", np.abs(points)).clip(max=LARGEST)
    squares = np.einsum("ij,ij->i", points, points)
    lengths, lost = np.sqrt(squares), (squares < TINY) | (squares == np.inf)
    if lost.any():
        lengths[lost] = np.hypot.reduce(points[lost], axis=1, initial=0).clip(max=LARGEST)
    return lengths


def distance_of(settings: Settings) -> Minkowski:
    if settings.distance == "cosine":
        return Cosine()
    if np.isnan(settings.power):
        raise NotImplementedError(f"distance_of has no class for {settings.distance!r}. Add one.")
    return Minkowski(settings.power)


def as_points(values: ArrayLike, role: str) -> Floats:
    """A checked array of shape (rows, columns). `role` names the rows in an error."""
    try:
        points = np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{role} rows must be numbers, all of one length: {error}") from None
    if points.ndim != 2 or points.shape[1] == 0:
        raise InputError(f"{role} rows must have the shape (rows, columns), not {points.shape}.")
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise InputError(
            f"{role} row {row + 1} holds {points[row, column]} in column {column + 1}. "
            "Distances need finite numbers."
        )
    return points
