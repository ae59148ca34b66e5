"""One query's vote in full: who voted, with what weight, and why the winner won."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.equality import reaches
from knnlab.knn.neighbours import Neighbours, TiedNeighbours
from knnlab.knn.settings import Settings
from knnlab.knn.sites import Sites, runs
from knnlab.knn.votes import Poll, Voters

Reason = Literal["mean", "threshold", "most weight", "nearest voter", "earlier row", "first label"]


@dataclass(frozen=True)
class Explanation:
    """The examples in or tied for the k places, nearest first, and what they decided.

    Attributes:
        shares: The part of a place that each example holds. 0 if it lost a tie to an earlier row.
        tally: For each class, the sum of weight times share. Empty for a regression.
        contenders: The classes that win or draw under some valid choice of the k nearest.
    """

    rows: Ints
    distances: Floats
    weights: Floats
    shares: Floats
    tally: Floats
    contenders: Ints
    reason: Reason


def seats(
    block: Neighbours, at: int, sites: Sites, k: int, distance_ties: str
) -> tuple[Ints, Floats]:
    """The rows in or tied for the k places of the query `at` in a block, and their shares."""
    rows = block.rows[at, :k]
    if not isinstance(block, TiedNeighbours):
        return rows, np.ones(k)
    start, size = block.group_start[at, k - 1], block.group_size[at, k - 1]
    if start + size > k:
        tied_sites = block.sites[at][block.site_start[at] == start]
        tied = np.sort(sites.rows[runs(sites.starts[tied_sites], sites.sizes[tied_sites])])
        rows = np.concatenate([rows[:start], tied[tied != block.left_out[at]]])
    shares = np.ones(len(rows))
    if distance_ties == "share":
        shares[start:] = (k - start) / size
    else:
        shares[k:] = 0
    return rows, shares


def explain(voters: Voters, block: Neighbours, at: int, settings: Settings) -> Explanation:
    """Explain the vote at `settings.k` of the query `at` in a block."""
    k = settings.k
    rows, shares = seats(block, at, voters.index.sites, k, settings.distance_ties)
    place = np.minimum(np.arange(len(rows)), k - 1)
    poll = Poll(block[at : at + 1], voters, settings, np.array([k]))
    distances, weights = block.distances[at, place], poll.weights(k)[place, 0]
    if not voters.classes:
        nothing = np.arange(0)
        return Explanation(rows, distances, weights, shares, np.zeros(0), nothing, "mean")

    tally = poll.tally[0, :, 0]
    leaders = np.flatnonzero(reaches(tally, tally.max()))
    labels = voters.ballots.labels[rows]
    reason: Reason = "first label"
    if settings.threshold is not None:
        reason = "threshold"
    elif len(leaders) == 1:
        reason = "most weight"
    elif settings.vote_ties == "nearest":
        nearest = sorted(distances[(labels == leader) & (shares > 0)][0] for leader in leaders)
        if nearest[0] < nearest[1]:
            reason = "nearest voter"
        elif settings.distance_ties == "first":
            reason = "earlier row"
    return Explanation(rows, distances, weights, shares, tally, poll.contenders(), reason)
