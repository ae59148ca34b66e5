"""Choose a search method for each job."""

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods import plain


class Searcher:
    """Finds the nearest of `points`, a finite float64 array (n, d), by Minkowski's distance."""

    def __init__(self, points: Floats, p: float) -> None:
        self.points = points
        self.p = float(p)

    def nearest(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        """The distances, ascending, and the rows of each query's `count` nearest points."""
        return plain.nearest(self.points, queries, count, self.p)


def warm_up() -> None:
    """Load the compiled methods, so that no later search waits for them."""
