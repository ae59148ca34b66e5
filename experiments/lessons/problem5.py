"""Problem 5: problem 2's models, scored on a small grid."""

from collections.abc import Iterator
from typing import Any

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_B, mesh, scores, world_of
from knnlab.model import KNNModel


def world(**rule: Any) -> KNNModel:
    queries = mesh(0, 5, 1, dimensions=2)
    truth = [1 if x < 3 else 0 for x, y in queries]
    return world_of(SET_B, queries, truth, k=5, **rule)


def solve() -> Iterator[Part]:
    # At each k, this reads model.confusion_matrix, model.accuracy and the other reporters.
    yield from scores(world, ks=[1, 3, 5])
