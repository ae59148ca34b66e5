"""What a search finds: who holds each of the k places, and who is tied for them."""

from dataclasses import dataclass, fields
from typing import Self

from knnlab.arrays import Floats, Ints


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


def as_slice(ascending: Ints) -> slice | Ints:
    """The same positions as a slice, which is faster to index by, if they have no holes."""
    first, last = ascending[0], ascending[-1]
    return slice(first, last + 1) if last - first + 1 == len(ascending) else ascending
