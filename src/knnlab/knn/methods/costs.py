"""Rough seconds that each method takes on one core. They steer the choice, and never an answer."""

from dataclasses import dataclass
from math import log, log2

from knnlab.knn.methods.plain import is_simple

NANOSECOND = 1e-9


@dataclass(frozen=True)
class Job:
    """The size of one search."""

    points: int
    columns: int
    queries: int
    count: int
    p: float

    def plain(self) -> float:
        column = 0.5 if self.p == 2 else 0.9 if is_simple(self.p) else 12
        calls = (10 + self.columns) * (1 + self.queries * self.points / 2**15)
        each = self.points * (3 + column * self.columns) + 20 * self.count
        return self._for_each(each, 2 * calls + self.points * self.columns / 200)

    def product(self) -> float:
        each = self.points * (2.5 + 0.03 * self.columns) + self.count * (30 + 3 * self.columns)
        return self._for_each(each, 100 + 2 * self.columns + self.points * self.columns / 400)

    def scan(self) -> float:
        each = self.points * (0.4 + 0.2 * self.columns) + self._arrivals() * self._placing()
        return self._for_each(each, 15)

    def sieve_building(self) -> float:
        return (80_000 + self.points * (10 + self.columns)) * NANOSECOND

    def sieve(self) -> float:
        scoring = self.points * (self.columns + 4) * (0.005 if self.p == 2 else 0.009)
        measuring = self.count * (0.25 * self.columns + self._placing())
        return self._for_each(scoring + 12 * self._arrivals() + measuring + self.columns, 30)

    def tree_building(self) -> float:
        halvings = log2(1 + self.points / 32)
        copying = 3 * self.columns + 6 * max(self.columns - 16, 0)  # long rows overflow the cache
        return (30_000 + self.points * (2.5 * halvings + copying)) * NANOSECOND

    def tree(self, reads: float) -> float:
        """`reads` counts the leaves and nodes that one query reads."""
        return self._for_each(
            reads * (15 + 1.5 * self.columns) + 2 * self.count * self._placing(), 15
        )

    def careful_tree(self, reads: float) -> float:
        powers = 2 * self.count * 12 * (self.columns + 1) + reads * 10 * self.columns
        return self.tree(reads) + self._for_each(powers, 0)

    def likely_reads(self) -> float:
        """The reads in a tree of points that are spread evenly. Real ones mostly take fewer."""
        leaves = (1.1 + (self.count / 32) ** (1 / self.columns)) ** min(self.columns, 30)
        return min(leaves, self.points / 28) + log(self.points, 8)

    def _arrivals(self) -> float:
        """How many points, met in random order, are for a while among the nearest."""
        return self.count * (1 + log(self.points / self.count))

    def _placing(self) -> float:
        """For one arrival, with its part of the final sorting."""
        return 12 + self.count / 24

    def _for_each(self, nanoseconds: float, overhead_microseconds: float) -> float:
        return (self.queries * nanoseconds + 1000 * overhead_microseconds) * NANOSECOND
