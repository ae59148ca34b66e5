"""The rows that are kept so far, as the judges of any row. Prototype selection changes them."""

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.distances import distance_of
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Voters
from knnlab.messages import Progress, unheard

MARGIN = 1e-6  # far more than the difference between two distances that count as equal


class Jury:
    """Rows with class numbers, of which those marked in `kept` may vote."""

    def __init__(
        self,
        points: Floats,
        labels: Ints,
        kept: Flags,
        settings: Settings,
        origin: Floats | float,
        progress: Progress | None,
    ) -> None:
        self.points, self.labels, self.kept = points, labels, kept
        self.settings, self.origin = settings, origin
        self.progress = progress or unheard
        self.classes = int(labels.max()) + 1
        self.distance = distance_of(settings)
        self.placed = self.distance.placed(points, "Example")
        self.slack = self.distance.slack(points, origin)

    def judge(self, rows: Ints) -> tuple[Flags, Floats]:
        """Whether the kept rows, other than itself, classify each row rightly; and its horizon.

        The horizon is a little past neighbour k + 1. No row beyond it can change the vote.
        """
        k, kept = self.settings.k, np.flatnonzero(self.kept)
        index = Index(self.points.take(kept, axis=0), self.settings, self.origin)
        own_row = np.where(self.kept[rows], np.searchsorted(kept, rows), -1)
        leave_out = own_row if self.kept[rows].any() else None
        blocks = list(index.search(self.points[rows], k, leave_out))
        voters = Voters(index, self.labels[kept], self.classes)
        predicted = voters.vote(blocks, len(rows), self.settings, [k]).predicted[0]
        horizon = np.full(len(rows), np.inf)
        if len(kept) > k + 1:  # otherwise there may be no neighbour k + 1
            for block in blocks:
                horizon[block.queries] = self.distance.measured(block.distances[:, k])
        return predicted == self.labels[rows], horizon * (1 + MARGIN) + 4 * self.slack[rows]

    def sight(self, watchers: Ints, horizon: Floats, others: Ints) -> Flags:
        """Whether each of `others` is within each watcher's horizon: (others, watchers)."""
        points = self.placed if len(watchers) == len(self.placed) else self.placed[watchers]
        distances = cdist(self.placed[others], points, "minkowski", p=self.distance.p)
        # A power that overflowed says nothing of how far the row is.
        seen = (distances <= horizon) | np.isinf(distances)
        return seen & (others[:, None] != watchers)
