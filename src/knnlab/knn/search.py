"""Exact search. The methods in `methods` find near points; this looks as far as ties reach."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Ints
from knnlab.knn.distances import as_points, distance_of
from knnlab.knn.equality import group_starts
from knnlab.knn.methods import Searcher
from knnlab.knn.methods.plain import blank_answer
from knnlab.knn.methods.threads import in_pieces
from knnlab.knn.neighbours import Neighbours, as_slice
from knnlab.knn.seating import Found
from knnlab.knn.settings import Settings, check_k
from knnlab.knn.sites import Sites, usual_copies
from knnlab.messages import InputError

BLOCK = 2**20  # neighbours found at once
PIECE = 2**16  # and seated at once: few enough to stay in the processor's cache
SEATING = 3e-8  # seconds for each neighbour
TRIAL = 32  # queries that show how far the others will have to look

Result = TypeVar("Result")


class Index:
    """Examples, arranged for finding the nearest ones under one distance.

    Args:
        examples: (rows, columns).
        settings: Only the distance is read.
        origin: For each column, where the data's own zero lies after scaling.
        only_for: The number of queries, if one call of `nearest` is all that it is for. Then
            copies are merged only if that pays.
    """

    def __init__(
        self,
        examples: ArrayLike,
        settings: Settings,
        origin: Floats | float = 0.0,
        only_for: int | None = None,
    ) -> None:
        points = as_points(examples, "Example")
        self.count, self.columns = points.shape
        self.origin = origin
        self.distance = distance_of(settings)
        points = self.distance.placed(points, "Example")
        merged = only_for is None or self._merging_pays(4 * only_for * usual_copies(points))
        self._arrange(points, merged)

    def search(
        self, queries: ArrayLike, k: int, leave_out: Ints | None = None
    ) -> Iterator[Neighbours]:
        """The k nearest examples of each query, a block at a time, in no set order.

        `leave_out` is for queries that are themselves examples: it gives each one's own row, or -1.
        """
        return self._seated(self._asking(queries, k, leave_out), Found.neighbours)

    def nearest(
        self, queries: ArrayLike, k: int, leave_out: Ints | None = None
    ) -> tuple[Floats, Ints]:
        """The distances and the rows that `search` finds, in the queries' order."""
        asking = self._asking(queries, k, leave_out)
        distances, rows = blank_answer(len(asking.points), k)

        def write(found: Found) -> None:
            at = as_slice(found.queries)
            distances[at], rows[at] = found.answer()

        deque(self._seated(asking, write), maxlen=0)
        return distances, rows

    def _arrange(self, points: Floats, merged: bool) -> None:
        self.sites = Sites(points, merged)
        self.searcher = Searcher(self.sites.points, self.distance.p)

    def _merging_pays(self, neighbours_saved: float) -> bool:
        return neighbours_saved > self.count * (4 + self.columns) / 16

    def _asking(self, queries: ArrayLike, k: int, leave_out: Ints | None) -> "Asking":
        points = as_points(queries, "Query")
        if points.shape[1] != self.columns:
            raise InputError(
                f"The queries have {points.shape[1]} columns, but the examples have {self.columns}."
            )
        check_k(k, self.count - (leave_out is not None))
        slack = self.distance.slack(points, self.origin)
        return Asking(self.distance.placed(points, "Query"), slack, k, leave_out)

    def _seated(self, asking: "Asking", use: Callable[[Found], Result]) -> Iterator[Result]:
        everyone = np.arange(len(asking.points))
        # One site more than k shows whether the last place is tied.
        width = asking.k + 1 + (asking.leave_out is not None)
        work = len(everyone) * (width + self.count * self.columns / 2000)
        if len(everyone) >= 6 * TRIAL and work > 10_000 and self._may_tie():
            width = self._best_width(asking, width + width // 2 + 16)
        return self._rounds(asking, everyone, width, use)

    def _best_width(self, asking: "Asking", generous: int) -> int:
        """By a trial of a few queries. One that must be asked again costs about double."""
        count = len(asking.points)
        trial = np.arange(0, count, -(-count // TRIAL))
        needed = np.concatenate(list(self._rounds(asking, trial, generous, Found.needed, count)))
        again = (needed > needed[:, None]) * (2 * needed + 32)
        return int(needed[(needed + again.mean(axis=1)).argmin()])

    def _may_tie(self) -> bool:
        """Whether a column repeats its values. If one doesn't, ties are rare."""
        values = np.sort(self.sites.points[:256, 0])
        return self.sites.has_copies or bool((values[1:] == values[:-1]).any())

    def _rounds(
        self,
        asking: "Asking",
        waiting: Ints,
        width: int,
        use: Callable[[Found], Result],
        to_come: int = 0,
    ) -> Iterator[Result]:
        """Find `width` sites for each query. Where the last place is still open, look further."""
        growth = 1.5
        while len(waiting):
            width = min(width, len(self.sites))
            step, unfinished = max(1, BLOCK // max(width, asking.k)), []
            for start in range(0, len(waiting), step):
                block, later = waiting[start : start + step], max(len(waiting) - start - step, 0)
                for results, left in self._look(asking, block, width, use, to_come + later):
                    yield from results
                    unfinished.append(left)
            waiting = np.concatenate(unfinished)
            width, growth = int(width * growth) + 8, min(2 * growth, 5)
            beyond_k = len(waiting) * (min(width, self.count) - asking.k)
            if growth > 3 and not self.sites.merged and self._merging_pays(beyond_k):
                self._arrange(self.sites.points, merged=True)

    def _look(
        self, asking: "Asking", block: Ints, width: int, use: Callable[[Found], Result], later: int
    ) -> list[tuple[list[Result], Ints]]:
        """For each piece of a block: what `use` made of the finished queries, and the others."""
        points = asking.points[as_slice(block)]
        measured, sites = self.searcher.nearest(points, width, to_come=later)
        if not np.isfinite(measured[:, -1]).all():
            if np.isnan(points).any() or np.isnan(self.sites.points).any():
                raise ValueError(f"{type(self.distance).__name__}.placed gave NaN for some rows.")
            raise InputError("Some distances are too large to hold. Scale the columns, or raise p.")

        def seat(some: slice) -> tuple[list[Result], Ints]:
            queries = block[some]
            slack = asking.slack[queries]
            found = Found.of(
                queries,
                sites[some],
                self.distance.reported(measured[some], slack),
                group_starts(measured[some], slack, self.distance.tolerance),
                None if asking.leave_out is None else asking.leave_out[queries],
                self.sites,
                asking.k,
            )
            finished, unfinished = found.sorted_out()
            return list(map(use, finished)), unfinished

        places = max(width, asking.k)
        return in_pieces(seat, len(block), 1 + PIECE // places, len(block) * places * SEATING)


@dataclass(frozen=True)
class Asking:
    """Checked queries, placed where the search should see them."""

    points: Floats
    slack: Floats
    k: int
    leave_out: Ints | None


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
    count = len(queries) if isinstance(queries, np.ndarray) and queries.ndim else None
    return Index(examples, settings, only_for=count).nearest(queries, settings.k)
