"""Problem 6: problem 1's models, scored on a mesh in three dimensions."""

from collections.abc import Iterator
from typing import Any

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_A, mesh, scores, world_of
from knnlab.model import KNNModel


def world(**rule: Any) -> KNNModel:
    queries = mesh(-1, 1, 10, dimensions=3)
    # In whole tenths, so that a point exactly on the sphere is never rounded into it.
    truth = ["SI" if sum(round(10 * x) ** 2 for x in point) < 25 else "NO" for point in queries]
    return world_of(SET_A, queries, truth, k=3, distance="manhattan", **rule)


def solve() -> Iterator[Part]:
    yield from scores(world, ks=[1, 2, 3])
