"""What a search finds: who holds each of the k places, and who is tied for them."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.equality import group_values
from knnlab.knn.sites import Sites, runs


@dataclass(frozen=True)
class Neighbours:
    """The k nearest examples of a block of queries. Every array has one row for each query.

    Attributes:
        queries: Which queries these are.
        rows: (queries, k) the example in each place, by distance and then by row.
        distances: (queries, k + 1). The last is to neighbour k + 1, where the kernels end, or
            twice that to neighbour k if there is no other. Equal distances are identical.
    """

    queries: Ints
    rows: Ints
    distances: Floats

    def __len__(self) -> int:
        return len(self.queries)

    def __getitem__(self, some: slice) -> Self:
        return type(self)(*(getattr(self, field.name)[some] for field in fields(self)))


@dataclass(frozen=True)
class TiedNeighbours(Neighbours):
    """Neighbours of which some are equally distant. The last group can reach past place k.

    Attributes:
        group_start: (queries, k) the first place of each place's group.
        group_size: (queries, k) how many examples are in that group.
        sites: (queries, found) the sites that the search found.
        site_start: (queries, found) the first place of each site's group; k or more for none.
        left_out: (queries,) the row that may not vote for each query, or -1.
    """

    group_start: Ints
    group_size: Ints
    sites: Ints
    site_start: Ints
    left_out: Ints


@dataclass(frozen=True)
class Found:
    """The nearest sites of some queries, as a search method gave them: (queries, found) each."""

    queries: Ints
    sites: Ints
    distances: Floats
    starts: Flags
    left_out: Ints

    def __getitem__(self, some: Flags) -> Self:
        if some.all():
            return self
        return type(self)(*(getattr(self, field.name)[some] for field in fields(self)))

    def sizes(self, sites: Sites) -> Ints:
        """How many examples at each found site may vote."""
        own_site = np.where(self.left_out < 0, -1, sites.of_row[self.left_out])
        return sites.sizes[self.sites] - (self.sites == own_site[:, None])


def seat_untied(found: Found, sites: Sites, k: int) -> Neighbours:
    """Seat neighbours that are all at different distances. A row left out is its own nearest."""
    skip = found.sites.shape[1] - k - 1
    rows = found.sites[:, skip:-1]
    if sites.has_copies:
        rows = sites.rows[sites.starts[rows]]
    return Neighbours(found.queries, rows, found.distances[:, skip:])


def seat_tied(found: Found, sites: Sites, k: int) -> TiedNeighbours:
    """Seat groups of equally distant examples, each in row order, until k places are full."""
    count = len(found.queries)
    sizes = found.sizes(sites)
    distances = group_values(found.distances, found.starts)
    site_start = group_values(np.cumsum(sizes, axis=1) - sizes, found.starts)
    seated = (site_start < k) & (sizes > 0)

    # Number each group by its query and its first place. Then one sort orders them all.
    query, start, site = np.nonzero(seated)[0], site_start[seated], found.sites[seated]
    group = query * k + start
    wanted = np.minimum(sites.sizes[site], k - start + 1)  # one spare, for a row left out
    rows = sites.rows[runs(sites.starts[site], wanted)]
    keys = np.repeat(group, wanted) << 32 | rows
    keys = np.sort(keys[rows != np.repeat(found.left_out[query], wanted)])
    first_keys = np.searchsorted(keys, np.arange(count) * k << 32)
    keys = keys[first_keys[:, None] + np.arange(k)]
    place_group = keys >> 32

    group_distance = np.empty(count * k)
    group_distance[group] = distances[seated]
    group_size = np.bincount(group, sizes[seated], count * k).astype(np.intp)[place_group]
    group_start = place_group - np.arange(count)[:, None] * k

    last = group_distance[place_group[:, -1]]
    beyond = np.where(site_start >= k, distances, np.inf).min(axis=1)
    beyond = np.where(np.isinf(beyond), 2 * last, beyond)
    beyond = np.where(group_start[:, -1] + group_size[:, -1] > k, last, beyond)
    return TiedNeighbours(
        queries=found.queries,
        rows=keys & 0xFFFFFFFF,
        distances=np.column_stack([group_distance[place_group], beyond]),
        group_start=group_start,
        group_size=group_size,
        sites=found.sites,
        site_start=np.where(seated, site_start, k),
        left_out=found.left_out,
    )
