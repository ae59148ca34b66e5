"""Exact search where each query stretches the columns a little, in a way of its own.

Leave-one-out needs this, because a column's deviation changes slightly with the row left out.
"""

from collections.abc import Callable

import numpy as np

from knnlab.arrays import Floats
from knnlab.knn.methods import Searcher
from knnlab.knn.methods.plain import Answer, blank_answer, measure, smallest

BLOCK = 2**20  # values measured at once

# From queries to the factor for each of their columns: (queries, columns) both.
Stretch = Callable[[Floats], Floats]


class StretchedSearcher(Searcher):
    """Finds a few more than it needs with no stretch, then measures those again."""

    def __init__(self, points: Floats, p: float, stretch: Stretch) -> None:
        super().__init__(points, p)
        self.stretch = stretch

    def nearest(
        self, queries: Floats, count: int, method: str | None = None, to_come: int = 0
    ) -> Answer:
        distances, rows = blank_answer(len(queries), count)
        waiting, width = np.arange(len(queries)), count
        while len(waiting):
            width = min(width + width // 2 + 4, len(self.points))
            unsure = []
            blocks = 1 + len(waiting) * width * queries.shape[1] // BLOCK
            for block in np.array_split(waiting, min(blocks, len(waiting))):
                unstretched, found = super().nearest(queries[block], width, method, to_come)
                factors = self.stretch(queries[block])
                gaps = (self.points[found] - queries[block, None]) * factors[:, None]
                again = measure(gaps.transpose(2, 0, 1), np.zeros((queries.shape[1], 1, 1)), self.p)
                distances[block], places = smallest(again, count)
                rows[block] = np.take_along_axis(found, places, axis=1)
                # No point that wasn't found can be nearer than this.
                unseen = unstretched[:, -1] * factors.min(axis=1)
                unsure.append(block[(unseen < distances[block, -1]) & (width < len(self.points))])
            waiting = np.concatenate(unsure)
        return distances, rows
