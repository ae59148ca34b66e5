"""The tie rule: groups of equally distant examples fill the k places, each group in row order."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.neighbours import Neighbours, TiedNeighbours
from knnlab.knn.sites import Sites, runs

FEW = 2000  # untied places that aren't worth setting apart from the tied ones
ROW = 2**32 - 1  # a key holds a row in these bits, and its group in the bits above


@dataclass(frozen=True)
class Found:
    """The nearest sites of some queries, as a search method gave them: (queries, found) each.

    Attributes:
        starts: Marks the first site of each group of equal distances.
        left_out: (queries,) the row that may not vote for each query, or -1. None if none is.
        sizes: How many examples at each site may vote. None if that is always one.
        before: How many may at the sites before it.
        untied: Whether each of the k places is known to have just one claimant.
    """

    queries: Ints
    sites: Ints
    distances: Floats
    starts: Flags
    left_out: Ints | None
    among: Sites
    k: int
    sizes: Ints | None = None
    before: Ints | None = None
    untied: bool = False

    @classmethod
    def of(
        cls,
        queries: Ints,
        sites: Ints,
        distances: Floats,
        starts: Flags,
        left_out: Ints | None,
        among: Sites,
        k: int,
    ) -> Self:
        found = cls(queries, sites, distances, starts, left_out, among, k)
        if left_out is None and not among.has_copies:
            return found
        sizes = among.sizes.take(sites)
        if left_out is not None:
            sizes -= sites == np.where(left_out < 0, -1, among.of_row[left_out])[:, None]
        before = np.cumsum(sizes).reshape(sizes.shape) - sizes  # far faster than along an axis
        return replace(found, sizes=sizes, before=before - before[:, :1])

    def __getitem__(self, some: Flags) -> Self:
        if some.all():
            return self
        at, values = np.flatnonzero(some), vars(self).values()
        taken: Any = (one.take(at, 0) if isinstance(one, np.ndarray) else one for one in values)
        return type(self)(*taken)

    def sorted_out(self) -> tuple[list[Self], Ints]:
        """The untied queries and the tied ones; and those whose last group may have more to it."""
        rest, parts = self, []
        untied = self._untied()
        if untied.all():
            return [replace(self, untied=True)], self.queries[:0]
        if np.count_nonzero(untied) * self.k > FEW:
            rest, parts = self[~untied], [replace(self[untied], untied=True)]
        finished = _any_in_row(rest._beyond()) | (self.sites.shape[1] == len(self.among))
        if finished.any():
            parts.append(rest[finished])
        return parts, rest.queries[~finished]

    def needed(self) -> Ints:
        """How many sites each finished query had to see."""
        beyond = self._beyond()
        return np.where(beyond.any(axis=1), beyond.argmax(axis=1) + 1, beyond.shape[1])

    def answer(self) -> tuple[Floats, Ints]:
        """The distance and the row at each of the k places."""
        if self.untied:
            block = self.neighbours()
            return block.distances[:, :-1], block.rows
        groups = Groups(self)
        return groups.by_place(groups.distance), groups.rows()

    def neighbours(self) -> Neighbours:
        if not self.untied:
            return Groups(self).neighbours()
        first = int(self.left_out is not None)  # a row that is left out is its own nearest
        rows = self.sites[:, first : first + self.k]
        if self.among.has_copies:
            rows = self.among.rows.take(self.among.starts.take(rows))
        return Neighbours(self.queries, rows, self.distances[:, first : first + self.k + 1])

    def _untied(self) -> Flags:
        first = int(self.left_out is not None)
        end = first + self.k
        if end >= self.sites.shape[1]:
            return np.zeros(len(self.queries), dtype=bool)
        untied = ~_any_in_row(~self.starts[:, : end + 1])
        if self.before is not None:
            untied &= (self.before[:, first] == 0) & (self.before[:, end] == self.k)
        return untied

    def _beyond(self) -> Flags:
        """Marks the groups that come after the k places are full."""
        before = np.arange(self.sites.shape[1]) if self.before is None else self.before
        return self.starts & (before >= self.k)


def _any_in_row(flags: Flags) -> Flags:
    """`any(axis=1)`, which is slow on short rows."""
    if flags.shape[1] > 32:
        return np.asarray(flags.any(axis=1))
    return np.asarray(np.ascontiguousarray(flags.T).any(axis=0))


class Groups:
    """The groups of some finished queries, one query's after another's.

    Attributes:
        heads: Where each group begins among all of the found sites. `lengths` counts its sites.
        start: Its first place.
        size: How many of its examples may vote. `seats` is how many places they get.
    """

    def __init__(self, found: Found) -> None:
        self.found, (self.count, self.width) = found, found.sites.shape
        self.heads = np.flatnonzero(found.starts)
        ends = np.append(self.heads[1:], found.starts.size)
        self.lengths = ends - self.heads
        self.distance = found.distances.take(self.heads)
        if found.before is None or found.sizes is None:
            self.start, self.size = self.heads - self.heads // self.width * self.width, self.lengths
        else:
            self.start = found.before.take(self.heads)
            self.size = found.before.take(ends - 1) + found.sizes.take(ends - 1) - self.start
        self.seats = np.minimum(np.maximum(found.k - self.start, 0), self.size)

    def by_place(self, values: np.ndarray) -> np.ndarray:
        """Each group's value, at each of its places: (queries, k)."""
        return np.repeat(values, self.seats).reshape(self.count, -1)

    def rows(self) -> Ints:
        """The example in each place: (queries, k)."""
        found, among = self.found, self.found.among
        group = np.cumsum(found.starts) - 1
        if found.sizes is None:
            keys = (group << 32).reshape(self.count, -1) | found.sites
            keys.sort(axis=1)
            return keys[:, : found.k] & ROW

        # No site can give more rows than its group has seats, and one that is left out.
        most = self.seats if found.left_out is None else self.seats + (self.seats > 0)
        sites = found.sites.ravel()
        wanted = np.minimum(among.sizes.take(sites), most.take(group))
        rows = among.rows.take(runs(among.starts.take(sites), wanted))
        keys = np.repeat(group << 32, wanted) | rows
        if found.left_out is not None:
            keys = keys[rows != np.repeat(np.repeat(found.left_out, self.width), wanted)]
        keys.sort()
        firsts = np.searchsorted(keys, group[:: self.width] << 32)
        return keys.take(firsts[:, None] + np.arange(found.k)) & ROW

    def neighbours(self) -> TiedNeighbours:
        found, k = self.found, self.found.k
        group = self.by_place(np.arange(len(self.heads)))
        last = group[:, -1]
        is_final = (self.heads[last] + self.lengths[last]) % self.width == 0
        beyond = np.where(
            is_final, 2 * self.distance[last], self.distance.take(last + 1, mode="clip")
        )
        beyond = np.where(self.seats[last] < self.size[last], self.distance[last], beyond)
        site_start = np.repeat(np.minimum(self.start, k), self.lengths).reshape(self.count, -1)
        if found.left_out is not None:
            site_start[found.sizes == 0] = k
        return TiedNeighbours(
            queries=found.queries,
            rows=self.rows(),
            distances=np.column_stack([self.distance.take(group), beyond]),
            group_start=self.start.take(group),
            group_size=self.size.take(group),
            sites=found.sites,
            site_start=site_start,
            left_out=np.full(self.count, -1) if found.left_out is None else found.left_out,
        )
