"""Examples at the very same point share a site, so a thousand copies are searched as one."""

import numpy as np

from knnlab.arrays import Floats, Ints


class Sites:
    """The distinct points among the examples, and the rows at each.

    Attributes:
        points: (sites, columns).
        rows: Every row, site after site, ascending within a site.
        starts: Where each site begins in `rows`.
        sizes: How many rows each site holds.
        of_row: The site of each row.
    """

    def __init__(self, examples: Floats) -> None:
        count, columns = examples.shape
        self.points = examples
        self.rows = self.starts = self.of_row = np.arange(count)
        self.sizes = np.ones(count, dtype=np.intp)

        # Equal rows have equal keys. Unequal rows seldom do, and then only cost a little time.
        keys = np.einsum("ij,j->i", examples, 1 / np.sqrt(np.pi + np.arange(columns)))
        ascending = np.sort(keys)
        if (ascending[1:] == ascending[:-1]).any():
            self._merge(examples, np.argsort(keys, kind="stable"))

    def _merge(self, examples: Floats, order: Ints) -> None:
        ordered = examples[order]
        is_new = np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)])
        if is_new.all():
            return
        self.points = ordered[is_new]
        self.rows = order
        self.starts = np.flatnonzero(is_new)
        self.sizes = np.diff(self.starts, append=len(order))
        self.of_row = np.empty_like(order)
        self.of_row[order] = np.cumsum(is_new) - 1

    def __len__(self) -> int:
        return len(self.points)

    @property
    def has_copies(self) -> bool:
        return len(self.points) < len(self.rows)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges, end to end.

    >>> runs(np.array([10, 50]), np.array([2, 3])).tolist()
    [10, 11, 50, 51, 52]
    """
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(lengths.sum())
