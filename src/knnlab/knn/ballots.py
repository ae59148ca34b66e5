"""What each place puts into the vote.

A ballot for classes has a 1 for the example's class and a 0 for the others. A ballot for numbers
is the pair (label, 1), so that adding weighted ballots gives both halves of a weighted mean.
Arrays here are (places, entries of a ballot, queries).
"""

from functools import cached_property

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.neighbours import Neighbours, TiedNeighbours
from knnlab.knn.sites import Sites, runs


class ClassBallots:
    """The ballots of examples whose labels are class numbers, from 0."""

    def __init__(self, labels: Ints, classes: int, sites: Sites) -> None:
        self.labels, self.entries, self.sites = labels, classes, sites

    def own(self, block: Neighbours) -> Floats:
        """The ballot of the example that holds each place."""
        labels = np.ascontiguousarray(self.labels[block.rows].T)
        return (labels[:, None, :] == np.arange(self.entries)[:, None]).astype(np.float64)

    def of_groups(self, block: TiedNeighbours) -> Floats:
        """For each place, the sum of the ballots of all the examples that are tied for it."""
        count, k = block.rows.shape
        query, start, site = _seated_sites(block)
        first, labels, copies = self._site_counts
        lengths = first[site + 1] - first[site]
        entry = runs(first[site], lengths)
        cell = np.repeat(start * self.entries * count + query, lengths) + labels[entry] * count
        totals = np.bincount(cell, copies[entry], k * self.entries * count)
        totals = totals.reshape(k, self.entries, count)
        query, row = _left_out_copies(block, self.sites)
        totals[0, self.labels[row], query] -= 1
        return _by_place(totals, block)

    @cached_property
    def _site_counts(self) -> tuple[Ints, Ints, Ints]:
        """Each (site, label) that occurs: where each site's begin, the labels, and their counts."""
        pairs, copies = np.unique(
            self.sites.of_row * self.entries + self.labels, return_counts=True
        )
        first = np.searchsorted(pairs, np.arange(len(self.sites) + 1) * self.entries)
        return first, pairs % self.entries, copies


class NumberBallots:
    """The ballots of examples whose labels are numbers."""

    entries = 2

    def __init__(self, labels: Floats, sites: Sites) -> None:
        self.labels, self.sites = labels, sites

    def own(self, block: Neighbours) -> Floats:
        ballots = np.ones((block.rows.shape[1], 2, len(block)))
        ballots[:, 0] = self.labels[block.rows].T
        return ballots

    def of_groups(self, block: TiedNeighbours) -> Floats:
        count, k = block.rows.shape
        query, start, site = _seated_sites(block)
        totals = _sums(start * count + query, self._site_sums[site], k * count).reshape(k, 1, count)
        query, row = _left_out_copies(block, self.sites)
        totals[0, 0, query] -= self.labels[row]
        return np.concatenate([_by_place(totals, block), block.group_size.T[:, None]], axis=1)

    @cached_property
    def _site_sums(self) -> Floats:
        if not self.sites.has_copies:
            return self.labels
        return _sums(self.sites.of_row, self.labels, len(self.sites))


def _sums(groups: Ints, values: Floats, count: int) -> np.ndarray:
    """The sum of each group, smallest value first, so that row order can't change a last digit."""
    order = np.argsort(values)
    return np.bincount(groups[order], values[order], count)


def _seated_sites(block: TiedNeighbours) -> tuple[Ints, Ints, Ints]:
    """The query, the group's first place and the site, for each site that has a vote."""
    seated = block.site_start < block.rows.shape[1]
    return np.nonzero(seated)[0], block.site_start[seated], block.sites[seated]


def _left_out_copies(block: TiedNeighbours, sites: Sites) -> tuple[Ints, Ints]:
    """The queries whose own row was counted along with its copies, and those rows."""
    rows = block.left_out
    counted = np.flatnonzero((rows >= 0) & (sites.sizes[sites.of_row[rows]] > 1))
    return counted, rows[counted]


def _by_place(totals: np.ndarray, block: TiedNeighbours) -> Floats:
    """Copy each group's total from its first place to its other places."""
    return np.take_along_axis(totals, np.ascontiguousarray(block.group_start.T)[:, None], axis=0)
