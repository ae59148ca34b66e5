"""Examples at the very same point share a site, so a thousand copies are searched as one."""

from functools import cached_property

import numpy as np

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.methods.threads import in_pieces

PIECE = 2**16  # numbers handled at once: few enough to stay in the processor's cache


class Sites:
    """The distinct points among the examples, and the rows at each.

    Unless `merged`, every row has a site of its own. Only the speed of a search depends on that.

    Attributes:
        points: (sites, columns).
        rows: Every row, site after site, ascending within a site.
        starts: Where each site begins in `rows`.
        sizes: How many rows each site holds.
    """

    def __init__(self, examples: Floats, merged: bool = True) -> None:
        self.points, self.count, self.merged = examples, len(examples), merged
        if merged and len(examples) > 1:
            rows, is_new = _copies_together(examples)
            if not is_new.all():
                self.rows, self.starts = rows, np.flatnonzero(is_new)
                self.sizes = np.diff(self.starts, append=len(rows))
                self.points = examples.take(rows[self.starts], axis=0)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def has_copies(self) -> bool:
        return len(self.points) < self.count

    # With no copies these three are seldom needed, so they are made only when they are.
    @cached_property
    def rows(self) -> Ints:
        return np.arange(self.count)

    @cached_property
    def starts(self) -> Ints:
        return self.rows

    @cached_property
    def sizes(self) -> Ints:
        return np.ones(self.count, dtype=np.intp)

    @cached_property
    def of_row(self) -> Ints:
        """The site of each row."""
        found = np.empty_like(self.rows)
        found[self.rows] = np.repeat(np.arange(len(self)), self.sizes)
        return found


def usual_copies(examples: Floats) -> float:
    """Roughly how many other rows share a row's point, from the pairs that do in a sample."""
    sample = examples[:: 1 + int(len(examples) ** 0.5) // 4]
    hashes = np.sort(_hashes(sample))
    earlier_copies = np.arange(len(sample)) - np.searchsorted(hashes, hashes)
    return 2 * int(earlier_copies.sum()) * len(examples) / max(len(sample), 1) ** 2


@np.errstate(all="ignore")
def fingerprints(points: Floats) -> Floats:
    """A number for each row, wherever it stands. Unequal rows seldom get the same one."""
    return np.einsum("ij,j->i", points, 1 / np.sqrt(np.pi + np.arange(points.shape[1])))


def _hashes(points: Floats) -> Ints:
    """Fingerprints whose high bits depend on all the others. A clash only costs a little time."""
    return fingerprints(points).view(np.int64) * 0x5851F42D4C957F2D


def _copies_together(examples: Floats) -> tuple[Ints, Flags]:
    """The rows in an order that brings copies together, and which of them differ from the last."""
    count, columns = examples.shape
    row_bits, step = 2 ** count.bit_length() - 1, 1 + PIECE // columns

    def keyed(some: slice) -> Ints:  # sorting such keys is several times faster than argsort
        return _hashes(examples[some]) & ~row_bits | np.arange(*some.indices(count))

    keys = np.concatenate(in_pieces(keyed, count, step, count * (8 + columns) * 1e-9))
    keys.sort()
    is_new = np.concatenate([[True], (keys[1:] ^ keys[:-1]).view(np.uint64) > row_bits])
    rows, suspects = np.bitwise_and(keys, row_bits, out=keys), np.flatnonzero(~is_new)

    def compare(some: slice) -> None:
        at = suspects[some]
        differ = examples.take(rows[at], axis=0) != examples.take(rows[at - 1], axis=0)
        is_new[at[np.flatnonzero(differ) // columns]] = True

    in_pieces(compare, len(suspects), step, len(suspects) * (20 + 2 * columns) * 1e-9)
    return rows, is_new


def runs(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges, end to end.

    >>> runs(np.array([10, 50]), np.array([2, 3])).tolist()
    [10, 11, 50, 51, 52]
    """
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(lengths.sum())
