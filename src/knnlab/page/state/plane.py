"""The flat view of a space that may have any number of columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knnlab.agents.survey import Census
from knnlab.arrays import Flags, Floats
from knnlab.knn.metrics import ratio
from knnlab.knn.settings import Settings
from knnlab.page.state.units import Units

PCA_ROWS = 2_000  # enough to find the two widest directions
MOST_COLUMNS_TO_PAIR = 20  # with more, any two show too little
ANGLES = np.linspace(0, 2 * np.pi, 120, endpoint=False)


@dataclass(frozen=True, eq=False)
class Plane:
    """Two directions in the space, with the units that the axes show them in.

    Attributes:
        columns: The two columns that are the axes, or None for principal components.
        basis: (2, columns) the directions. With a single column, the second is all zeros.
        anchor: A point of the slice that the regions are painted on.
    """

    names: tuple[str, str]
    columns: tuple[int, int] | None
    basis: Floats
    anchor: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def along(cls, x: int, y: int, census: Census, units: Units) -> Self:
        basis, both = np.zeros((2, len(units.names))), [x, y]
        basis[0, x], basis[1, y] = 1, x != y
        names = units.names[x], units.names[y]
        return cls(names, (x, y), basis, _mean(census), units.centre[both], units.spread[both])

    @classmethod
    def principal(cls, census: Census) -> Self:
        from sklearn.utils.extmath import randomized_svd

        mean = _mean(census)
        points = census.example_points[:: 1 + len(census.examples) // PCA_ROWS] - mean
        points = np.vstack([points, np.zeros((2, len(mean)))])  # so that there are two rows
        _, sizes, basis = randomized_svd(points, 2, random_state=0)
        first, second = np.nan_to_num(ratio(sizes**2, (points**2).sum()))
        names = f"component 1 ({first:.0%} of variance)", f"component 2 ({second:.0%})"
        return cls(names, None, basis, mean, -basis @ mean, np.ones(2))

    @classmethod
    def clearest(cls, census: Census, units: Units) -> Self:
        """The two number columns that say most about the label, or else the components."""
        if len(units.names) <= 2:
            return cls.along(0, len(units.names) - 1, census, units)
        if units.numbers < 2 or len(units.names) > MOST_COLUMNS_TO_PAIR or not census.examples:
            return cls.principal(census)
        if len(census.examples) < 10:  # too few to judge by, and an exercise expects its first two
            return cls.along(0, 1, census, units)
        x, y = sorted(np.argsort(-_explained(census)[: units.numbers], kind="stable")[:2].tolist())
        return cls.along(x, y, census, units)

    @property
    def is_line(self) -> bool:
        return len(self.anchor) == 1

    @property
    def shown(self) -> Flags:
        """The columns that a move on the screen changes."""
        return np.asarray((self.basis != 0).any(axis=0))

    def flat(self, points: Floats) -> Floats:
        """Where points of the space are on the axes."""
        return points @ self.basis.T * self.spread + self.centre

    def lifted(self, places: Floats, start: Floats | None = None) -> Floats:
        """The points at these places on the axes. What the axes don't show is as at `start`."""
        start = self.anchor if start is None else start
        unseen = start - start @ self.basis.T @ self.basis
        return unseen + (places - self.centre) / self.spread @ self.basis

    def outline(self, point: Floats, reach: float, settings: Settings, far: float) -> Floats:
        """The shadow on the axes of all that is within `reach` of a point, as a polygon.

        `far` is a length in the space that leaves the screen.
        """
        circle = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).round(12)
        if settings.distance == "cosine":
            if len(point) != 2:
                return np.empty((0, 2))
            half = np.arccos(np.clip(1 - reach, -1, 1))
            angles = np.arctan2(point[1], point[0]) + np.linspace(-half, half, 60)
            arc = np.column_stack([np.cos(angles), np.sin(angles)]) * far
            return self.flat(np.vstack([np.zeros(2), arc]))
        directions, p = circle @ self.basis, settings.power
        if self.columns is None:
            directions = _furthest_along(directions, max(p, 1.01))
        directions /= np.abs(directions).max(axis=1, keepdims=True)  # so that no power overflows
        with np.errstate(over="ignore"):
            lengths = np.linalg.norm(directions, ord=p, axis=1, keepdims=True)
        return self.flat(point + reach * directions / lengths)


def _furthest_along(directions: Floats, p: float) -> Floats:
    """Towards the point of a Minkowski ball that is furthest in each direction."""
    sizes = np.abs(directions) / np.abs(directions).max(axis=1, keepdims=True)
    return np.sign(directions) * sizes ** (1 / (p - 1))


def _mean(census: Census) -> Floats:
    points = census.example_points
    return points.sum(axis=0) / max(len(points), 1)


def _explained(census: Census) -> Floats:
    """For each column, the share of its variance that goes with the label."""
    points, labels = census.example_points - _mean(census), census.codes(census.labels)
    if census.classes:
        sums = np.zeros((len(census.classes), points.shape[1]))
        np.add.at(sums, labels, points)
        sizes = np.bincount(labels, minlength=len(sums)).clip(1)
        between = (sums**2 / sizes[:, None]).sum(axis=0)
    else:
        between = ((labels - labels.mean()) @ points) ** 2
    return np.nan_to_num(ratio(between, (points**2).sum(axis=0)))
