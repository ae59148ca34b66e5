"""Counting the vote, for many queries and many values of k at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.ballots import ClassBallots, NumberBallots
from knnlab.knn.equality import TOLERANCE, reaches
from knnlab.knn.kernels import SAME_AT_EVERY_K, weights
from knnlab.knn.neighbours import Neighbours, TiedNeighbours, as_slice
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.messages import check_two_classes

BLOCK = 2**17  # ballot entries counted at once: few enough to stay in the processor's cache
LEAST_QUERIES = 32


@dataclass(frozen=True)
class Votes:
    """Predictions. After a sweep each array has one more axis in front, for k.

    Attributes:
        predicted: (queries,) class numbers, or the predicted numbers of a regression.
        probabilities: (queries, classes) each class's share of the weight. Empty for numbers.
        ambiguous: (queries,) whether more than one class could win. All false for numbers.
    """

    predicted: np.ndarray
    probabilities: Floats
    ambiguous: Flags

    def __getitem__(self, which: Any) -> Self:
        return type(self)(self.predicted[which], self.probabilities[which], self.ambiguous[which])

    @classmethod
    def joined(cls, parts: Iterable["Votes"], axis: int) -> Self:
        arrays = [(part.predicted, part.probabilities, part.ambiguous) for part in parts]
        return cls(*(np.concatenate(same, axis) for same in zip(*arrays, strict=True)))


class Voters:
    """Examples with their labels.

    Args:
        labels: Class numbers from 0, or numbers for a regression.
        classes: How many classes there are. 0 for a regression.
        positive: With two classes, the one that a threshold is for.

    >>> settings = Settings(k=1)
    >>> voters = Voters(Index([[-1], [1], [1]], settings), np.array([0, 1, 1]), classes=2)
    >>> votes = voters.predict(np.array([[0.0]]), settings)
    >>> votes.predicted.tolist(), votes.probabilities.round(2).tolist(), votes.ambiguous.tolist()
    ([1], [[0.33, 0.67]], [True])
    """

    def __init__(self, index: Index, labels: np.ndarray, classes: int, positive: int | None = 1):
        self.index, self.classes = index, classes
        self.positive = 1 if positive is None else positive
        self.ballots = (
            ClassBallots(labels, classes, index.sites)
            if classes
            else NumberBallots(labels, index.sites)
        )

    def predict(self, queries: Floats, settings: Settings, leave_out: Ints | None = None) -> Votes:
        """Search, then vote at `settings.k`."""
        blocks = self.index.search(queries, settings.k, leave_out)
        return self.vote(blocks, len(queries), settings, [settings.k])[0]

    def vote(
        self, blocks: Iterable[Neighbours], count: int, settings: Settings, ks: Sequence[int]
    ) -> Votes:
        """The votes of `count` queries at each of `ks`, from one search to the largest or more."""
        check_threshold(settings, self.classes)
        predicted = np.empty((len(ks), count), dtype=np.intp if self.classes else np.float64)
        probabilities = np.empty((len(ks), self.classes, count))
        ambiguous = np.zeros((len(ks), count), dtype=bool)
        for whole in blocks:
            step = max(LEAST_QUERIES, BLOCK // (whole.rows.shape[1] * self.ballots.entries))
            for start in range(0, len(whole), step):
                block = whole[start : start + step]
                poll = Poll(block, self, settings, np.asarray(ks))
                at = as_slice(block.queries)
                if self.classes:
                    predicted[:, at] = poll.winners()
                    probabilities[:, :, at] = poll.tally / poll.total[:, None]
                    ambiguous[:, at] = poll.ambiguous()
                else:
                    predicted[:, at] = poll.tally[:, 0] / poll.tally[:, 1]
        return Votes(predicted, probabilities.swapaxes(1, 2), ambiguous)


def check_threshold(settings: Settings, classes: int) -> None:
    if settings.threshold is not None:
        check_two_classes("A threshold", classes)


class Poll:
    """The vote of one block of queries. `tally` is (values of k, entries of a ballot, queries)."""

    def __init__(self, block: Neighbours, voters: Voters, settings: Settings, ks: Ints) -> None:
        self.voters, self.settings, self.ks = voters, settings, ks
        self.distances = np.ascontiguousarray(block.distances.T)
        self.groups: tuple[Ints, Ints] | None = None
        if isinstance(block, TiedNeighbours):
            self.groups = block.group_start.T.copy(), block.group_size.T.copy()
            self.group_ballots = voters.ballots.of_groups(block)
            # Tied examples share their places: each place casts its group's mean ballot.
            self.ballots = self.group_ballots / self.groups[1][:, None]
        else:
            self.ballots = voters.ballots.own(block)
        self.shared_tally, self.last_weight = self._add_up(self.ballots)
        self.tally = self.shared_tally
        if self.groups and settings.distance_ties == "first":
            self.ballots = voters.ballots.own(block)
            self.tally, _ = self._add_up(self.ballots)
        self.total = self.tally.sum(axis=1)

    def weights(self, k: int) -> Floats:
        columns = self.voters.index.columns
        return weights(self.settings.kernel, self.distances[: k + 1], columns, self.groups)

    def _add_up(self, ballots: Floats) -> tuple[Floats, Floats]:
        """The weighted sum of the ballots at each k, and the weight of place k."""
        if self.settings.kernel in SAME_AT_EVERY_K:
            weight = self.weights(int(self.ks.max()))
            running = ballots[: len(weight)] * weight[:, None]
            for place in range(1, len(running)):  # several times faster than cumsum on this axis
                running[place] += running[place - 1]
            every_k = np.array_equal(self.ks - 1, np.arange(len(weight)))
            lasts = slice(None) if every_k else self.ks - 1
            return running[lasts], weight[lasts]
        tally = np.empty((len(self.ks), *ballots.shape[1:]))
        last_weight = np.empty((len(self.ks), ballots.shape[2]))
        for at, k in enumerate(self.ks.tolist()):
            weight = self.weights(k)
            np.einsum("pq,peq->eq", weight, ballots[:k], out=tally[at])
            last_weight[at] = weight[-1]
        return tally, last_weight

    @cached_property
    def leading(self) -> Flags:
        """Which classes have the most weight. Shaped as `tally`."""
        return reaches(self.tally, self.tally.max(axis=1, keepdims=True))

    def winners(self) -> Ints:
        """The winning class: (values of k, queries)."""
        threshold, positive = self.settings.threshold, self.voters.positive
        if threshold is not None:
            is_positive = reaches(self.tally[:, positive], threshold * self.total)
            return np.where(is_positive, positive, 1 - positive)
        # Of the leading classes, the one with the highest precedence wins.
        classes, places = self.voters.classes, len(self.ballots)
        precedence = np.arange(classes - 1, -1, -1, dtype=np.int32)[:, None]
        if self.settings.vote_ties == "nearest":
            nearness = np.arange(places, 0, -1, dtype=np.int32)[:, None, None]
            precedence = precedence + classes * ((self.ballots > 0) * nearness).max(axis=0)
        return classes - 1 - (self.leading * precedence).max(axis=1) % classes

    def ambiguous(self) -> Flags:
        """Whether more than one class could win or draw: (values of k, queries)."""
        return self._hopeful().sum(axis=1, dtype=np.int32) > 1

    def contenders(self) -> Ints:
        """For one query and one k: the classes that win or draw under some valid choice."""
        hopeful = np.flatnonzero(self._hopeful())
        if self.groups is None or self.settings.threshold is not None:
            return hopeful
        certain, weight, places, tied = (part.ravel() for part in self._last_group())
        taken = np.minimum(places, tied)[hopeful]
        most = (certain[hopeful] + weight * taken) * (1 + TOLERANCE)
        # The places that a class can't take must go to its rivals, and none of them may pass it.
        room = np.minimum(np.floor((most[:, None] - certain) / weight), tied)
        room[np.arange(len(hopeful)), hopeful] = taken
        return hopeful[room.sum(axis=1) >= places]

    def _hopeful(self) -> Flags:
        """Which classes, at their best, reach every rival at its worst. Shaped as `tally`."""
        threshold = self.settings.threshold
        if threshold is None and self.groups is None:
            return self.leading
        least = most = self.tally
        if self.groups is not None:
            certain, weight, places, tied = self._last_group()
            size = self.groups[1][self.ks - 1][:, None]
            least = certain + weight * np.maximum(places - size + tied, 0)
            most = certain + weight * np.minimum(places, tied)
        if threshold is None:
            return reaches(most, least.max(axis=1, keepdims=True))
        needed = np.where(np.arange(2) == self.voters.positive, threshold, 1 - threshold)
        return reaches(most, needed[:, None] * self.total[:, None])

    def _last_group(self) -> tuple[Floats, Floats, Ints, Floats]:
        """The tally without the last group; its weight, its places, and its count by class."""
        assert self.groups is not None
        last = self.ks - 1
        size, tied = self.groups[1][last][:, None], self.group_ballots[last]
        places = (self.ks[:, None] - self.groups[0][last])[:, None]
        weight = self.last_weight[:, None]
        return self.shared_tally - weight * places / size * tied, weight, places, tied
