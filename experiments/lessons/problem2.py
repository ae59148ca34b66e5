"""Problem 2: three queries in the plane, by hand."""

from collections.abc import Iterator

import knnlab
from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_B, world_of
from knnlab.model import KNNModel

QUERIES = [(0.5, 1), (0, 0), (0.5, 0.5)]


def world() -> KNNModel:
    return world_of(SET_B, QUERIES, k=5)


def solve() -> Iterator[Part]:
    yield from knnlab.explain(SET_B, QUERIES, k=[1, 3, 5], scale="none", task="classification")

    model = world()
    for k in 1, 3, 5:
        model.go_to(k)
        labels = ", ".join(str(query.label) for query in model.queries)
        yield f"At k = {k} the course's rule, where the earlier row wins a tie, gives {labels}."


if __name__ == "__main__":
    print(*solve(), sep="\n\n")
