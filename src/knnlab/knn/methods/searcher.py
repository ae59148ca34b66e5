"""Choose the fastest method for each search. All of them give the same distances, bit for bit.

| Method       | Suits                                                     |
|--------------|-----------------------------------------------------------|
| plain        | Small jobs, and whatever the others leave unsettled       |
| product      | Small Euclidean jobs with many columns                    |
| scan         | Too few queries to pay for an index                       |
| sieve        | Points that fill many dimensions                          |
| tree         | Points that fill few                                      |
| careful_tree | Any p, and values whose powers would overflow or underflow |

The first two use only NumPy. The rest are compiled, and imported only when a job is worth the wait.
"""

from importlib import import_module
from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.knn.methods import plain, product
from knnlab.knn.methods.costs import Job
from knnlab.knn.methods.plain import UNSETTLED, Answer

COMPILED = ("tree", "sieve", "scan", "careful_tree")
LOADING = 0.8  # seconds that a process may lose to slower methods before it loads a faster one
NEGLIGIBLE = 0.002  # seconds lost in one search that never count towards that
MOST_SIEVED = 2048  # above this count, the sieve takes too long to keep its lowest scores in order

_loaded = {"plain", "product"}
_lost = dict.fromkeys(COMPILED, 0.0)


class Searcher:
    """Finds the nearest of `points`, a finite array (n, d), by Minkowski's distance for any p > 0.

    It builds an index once that pays, and keeps it. Several threads may search at once.

    >>> Searcher(np.array([[0.0, 0], [3, 4], [0, 1]]), p=2).nearest(np.array([[0.0, 0]]), 3)
    (array([[0., 1., 5.]]), array([[0, 2, 1]]))
    """

    def __init__(self, points: Floats, p: float) -> None:
        self.points = _uniform(points)
        self.p = float(p)
        self._indexes: dict[str, Any] = {}
        self._spent = 0.0  # seconds of searching so far, which an index might have shortened
        self._luck = 0.0  # after a trial of the tree: its reads, as a share of those expected

    def __reduce__(self) -> tuple[type["Searcher"], tuple[Floats, float]]:
        return Searcher, (self.points, self.p)

    def nearest(
        self, queries: Floats, count: int, method: str | None = None, to_come: int = 0
    ) -> Answer:
        """The distances, ascending, and the rows of each query's `count` nearest points.

        Of points at exactly the same distance, any may be chosen. `method` names the one to
        try first, for tests and benchmarks. Queries `to_come` help to pay for an index.
        """
        queries = _uniform(queries)
        # Compiled code checks no bounds.
        if queries.shape[1:] != self.points.shape[1:] or not 1 <= count <= len(self.points):
            raise ValueError(f"Can't find {count} of {self.points.shape} for {queries.shape}.")
        if not len(queries):
            return plain.blank_answer(0, count)
        return self._settle(queries, int(count), self.methods(count), method, to_come)

    def methods(self, count: int) -> set[str]:
        """The methods that can measure this distance and find so many."""
        able = {
            "plain": True,
            "product": self.p == 2,
            "scan": plain.is_simple(self.p),
            "sieve": self.p in (1, 2, np.inf) and count <= MOST_SIEVED,
            "tree": plain.is_simple(self.p),
            "careful_tree": self.p < np.inf,
        }
        return {method for method in able if able[method]}

    def _settle(
        self, queries: Floats, count: int, methods: set[str], method: str | None, to_come: int = 0
    ) -> Answer:
        job = Job(len(self.points), self.points.shape[1], len(queries) + to_come, count, self.p)
        costs = self._costs(job, methods, job.likely_reads())
        if method is None:
            method, costs = self._choose(job, queries, methods, costs)
        seconds = costs[method] * len(queries) / job.queries
        distances, rows = self._search(method, queries, count, seconds)
        _loaded.add(method)
        self._spent += seconds

        unsettled = np.flatnonzero(rows[:, 0] == UNSETTLED)
        if len(unsettled):
            # The tree and the scan give up only on totals too large or small for all their kind.
            failed = (
                {"tree", "scan", "sieve", "product"} if method in ("tree", "scan") else {method}
            )
            rest = self._settle(_uniform(queries[unsettled]), count, methods - failed, None)
            distances[unsettled], rows[unsettled] = rest
        return distances, rows

    def _costs(self, job: Job, methods: set[str], reads: float) -> dict[str, float]:
        """Each method's seconds for the search itself."""
        return {
            method: getattr(job, method)(reads) if "tree" in method else getattr(job, method)()
            for method in sorted(methods)
        }

    def _choose(
        self, job: Job, queries: Floats, methods: set[str], costs: dict[str, float]
    ) -> tuple[str, dict[str, float]]:
        building = {"sieve": job.sieve_building(), "tree": job.tree_building()}
        owed = {
            index: 0.0 if index in self._indexes else max(0.0, seconds - self._spent)
            for index, seconds in building.items()
        }

        def total(method: str) -> float:
            return costs[method] + owed.get(method.removeprefix("careful_"), 0.0)

        fastest = min(costs, key=total)
        if fastest not in _loaded:
            at_hand = min(_loaded & methods, key=total)
            loss = total(at_hand) - total(fastest)
            if loss <= NEGLIGIBLE:
                return at_hand, costs
            if _lost[fastest] + loss < LOADING:
                _lost[fastest] += loss * len(queries) / job.queries
                return at_hand, costs

        # Clustered or correlated points suit a tree even in many columns, but only a trial tells.
        stake = costs[fastest] + self._spent
        odds = min(job.columns / 4, 4)  # against the tree's winning
        affordable = "tree" in self._indexes or odds * building["tree"] < stake
        long_enough = costs[fastest] > (NEGLIGIBLE if "tree" in _loaded else LOADING)
        if (
            "tree" in methods
            and fastest != "tree"
            and affordable
            and long_enough
            and job.queries > 64
        ):
            if not self._luck:
                reads = self._index("tree").reads(queries, job.count, self.p)
                self._luck = reads / job.likely_reads()
                _loaded.add("tree")
            costs["tree"], owed["tree"] = job.tree(self._luck * job.likely_reads()), 0.0
            fastest = min(fastest, "tree", key=total)
        return fastest, costs

    def _search(self, method: str, queries: Floats, count: int, seconds: float) -> Answer:
        match method:
            case "plain":
                return plain.nearest(self.points, queries, count, self.p)
            case "product":
                return product.nearest(self.points, queries, count)
            case "scan":
                return _module("scan").nearest(self.points, queries, count, self.p, seconds)
            case "sieve":
                return self._index("sieve").nearest(queries, count, seconds)
        return self._index("tree").nearest(queries, count, self.p, method != "tree", seconds)

    def _index(self, name: str) -> Any:
        if name not in self._indexes:
            module = _module(name)
            built = (
                module.Tree(self.points) if name == "tree" else module.Sieve(self.points, self.p)
            )
            self._indexes[name] = built
        return self._indexes[name]


def warm_up() -> None:
    """Load every compiled method, so that no later search waits and small ones use them too.

    Searches in other threads carry on meanwhile, with the methods that are already loaded.
    """
    points = np.arange(16.0).reshape(8, 2)
    searcher = Searcher(points, 2)
    for method in COMPILED:
        searcher.nearest(points, 1, method)
    searcher._index("tree").halving.by_leaf(searcher.points)


def _module(name: str) -> Any:
    return import_module(f"knnlab.knn.methods.{name}")


def _uniform(array: Floats) -> Floats:
    """A read-only view in C order. Numba would compile each other kind of array afresh."""
    view = np.require(array, np.float64, ["C", "A", "E"]).view()
    view.flags.writeable = False
    return view
