"""The assignment: learning a diamond from 121 points, and testing on 40,401."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import WEIGHTED, mesh, scores, world_of
from knnlab.model import KNNModel


def class_of(x: float, y: float) -> int:
    # In whole twentieths, so that a point exactly on the edge is never rounded into the diamond.
    return 1 if abs(round(20 * x)) + abs(round(20 * y)) < 40 else 0


def world(**rule: Any) -> KNNModel:
    rows = [(x, y, class_of(x, y)) for x, y in mesh(-5, 5, 1, dimensions=2)]
    examples = pd.DataFrame(rows, columns=["x", "y", "class"])
    queries = mesh(-5, 5, 20, dimensions=2)
    truth = [class_of(x, y) for x, y in queries]
    return world_of(examples, queries, truth, k=3, distance="manhattan", kernel=WEIGHTED, **rule)


def solve() -> Iterator[Part]:
    yield from scores(world, ks=[3])
