"""Exact search. The methods in `methods` find near points; the one rule for ties is here."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.distances import as_points, distance_of
from knnlab.knn.equality import group_starts
from knnlab.knn.methods import Searcher
from knnlab.knn.neighbours import Found, Neighbours, seat_tied, seat_untied
from knnlab.knn.settings import Settings, check_k
from knnlab.knn.sites import Sites
from knnlab.messages import InputError

BLOCK = 2**20  # neighbours held at once
FEW = 128  # queries that aren't worth sorting into tied and untied


class Index:
    """Examples, arranged for finding the nearest ones under one distance.

    Args:
        examples: (rows, columns).
        settings: Only the distance is read.
        origin: For each column, where the data's own zero lies after scaling.
    """

    def __init__(self, examples: ArrayLike, settings: Settings, origin: Floats | float = 0.0):
        points = as_points(examples, "Example")
        self.count, self.columns = points.shape
        self.origin = origin
        self.distance = distance_of(settings)
        self.sites = Sites(self.distance.placed(points, "Example"))
        self.searcher = Searcher(self.sites.points, self.distance.p)

    def search(
        self, queries: ArrayLike, k: int, leave_out: Ints | None = None
    ) -> Iterator[Neighbours]:
        """The k nearest examples of each query, a block at a time, in no set order.

        `leave_out` is for queries that are themselves examples: it gives each one's own row, or -1.
        """
        points = self._checked(queries, k, spare=leave_out is not None)
        return self._blocks(points, k, leave_out)

    def nearest(
        self, queries: ArrayLike, k: int, leave_out: Ints | None = None
    ) -> tuple[Floats, Ints]:
        """The distances and the rows that `search` finds, in the queries' order."""
        points = self._checked(queries, k, spare=leave_out is not None)
        distances = np.empty((len(points), k))
        rows = np.empty((len(points), k), dtype=np.intp)
        for block in self._blocks(points, k, leave_out):
            distances[block.queries] = block.distances[:, :k]
            rows[block.queries] = block.rows
        return distances, rows

    def _blocks(self, points: Floats, k: int, leave_out: Ints | None) -> Iterator[Neighbours]:
        slack = self.distance.slack(points, self.origin)
        points = self.distance.placed(points, "Query")
        left_out = np.full(len(points), -1) if leave_out is None else leave_out

        # One site more than k shows whether the last place is tied. Where it is, look further.
        width = untied_width = k + 1 + (leave_out is not None)
        waiting = np.arange(len(points))
        while len(waiting):
            width = min(width, len(self.sites))
            step = max(1, BLOCK // max(width, k))
            unfinished = []
            for start in range(0, len(waiting), step):
                block = waiting[start : start + step]
                found = self._find(block, points[block], slack[block], left_out[block], width)
                if width == untied_width and len(block) > FEW:
                    untied = self._untied(found) & ((found.left_out >= 0) | (leave_out is None))
                    if untied.any():
                        yield seat_untied(found[untied], self.sites, k)
                    found = found[~untied]
                finished = self._finished(found, k)
                if finished.any():
                    yield seat_tied(found[finished], self.sites, k)
                unfinished.append(found.queries[~finished])
            waiting = np.concatenate(unfinished)
            width = 2 * width + 8

    def _checked(self, queries: ArrayLike, k: int, spare: bool) -> Floats:
        points = as_points(queries, "Query")
        if points.shape[1] != self.columns:
            raise InputError(
                f"The queries have {points.shape[1]} columns, but the examples have {self.columns}."
            )
        check_k(k, self.count - spare)
        return points

    def _find(
        self, block: Ints, points: Floats, slack: Floats, left_out: Ints, width: int
    ) -> Found:
        measured, sites = self.searcher.nearest(points, width)
        if not np.isfinite(measured[:, -1]).all():
            raise InputError("Some distances are too large to hold. Scale the columns, or raise p.")
        starts = group_starts(measured, slack, self.distance.tolerance)
        return Found(block, sites, self.distance.reported(measured, slack), starts, left_out)

    def _untied(self, found: Found) -> Flags:
        alone = found.starts
        if self.sites.has_copies:
            alone = alone & (self.sites.sizes[found.sites] == 1)
        return np.asarray(alone.all(axis=1))

    def _finished(self, found: Found, k: int) -> Flags:
        """Whether k places are full before the last group found, which may have more members."""
        width = found.sites.shape[1]
        if width == len(self.sites):
            return np.ones(len(found.queries), dtype=bool)
        last_start = width - 1 - found.starts[:, ::-1].argmax(axis=1)
        before = np.arange(width) < last_start[:, None]
        return (found.sizes(self.sites) * before).sum(axis=1) >= k


def nearest(
    examples: ArrayLike, queries: ArrayLike, k: int, distance: str = "", p: float | None = None
) -> tuple[Floats, Ints]:
    """The distances to each query's k nearest examples, and their rows: (queries, k) each.

    Equally distant examples come in row order. The distance is euclidean unless given.

    >>> distances, rows = nearest([[0, 0], [3, 4], [0, 1]], [[0, 0]], k=3)
    >>> distances.tolist(), rows.tolist()
    ([[0.0, 1.0, 5.0]], [[0, 2, 1]])
    """
    settings = Settings(k=k, distance=distance, p=p)
    return Index(examples, settings).nearest(queries, settings.k)
