"""Problem 1: three queries in three dimensions, by hand."""

from collections.abc import Iterator, Sequence

import knnlab
from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_A, world_of
from knnlab.model import KNNModel

QUERIES = [(0, 0, 0), (0.75, 0, 0), (1, 1, 1)]


def manhattan(one: Sequence[float], another: Sequence[float]) -> float:
    return sum(abs(a - b) for a, b in zip(one, another, strict=True))


def distances(query: Sequence[float]) -> list[tuple[float, str]]:
    """One column of the table of distances, nearest first."""
    rows = [(manhattan(point, query), label) for *point, label in SET_A.to_numpy()]
    return sorted(rows, key=lambda row: row[0])


# The page loads `world`, and shows each thing that `solve` yields.
def world() -> KNNModel:
    return world_of(SET_A, QUERIES, k=3, distance="manhattan")


def solve() -> Iterator[Part]:
    yield from knnlab.explain(
        SET_A, QUERIES, k=[1, 2, 3], distance="manhattan", scale="none", task="classification"
    )
    yield 'A "?" means that the verdict depends on how a tie is broken.'
    yield f"distances({QUERIES[0]}) gives {distances(QUERIES[0])}."


if __name__ == "__main__":
    print(*solve(), sep="\n\n")
