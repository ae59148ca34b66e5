"""Problem 1: three queries in three dimensions, by hand."""

from collections.abc import Iterator

import knnlab
from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_A, world_of
from knnlab.model import KNNModel

QUERIES = [(0, 0, 0), (0.75, 0, 0), (1, 1, 1)]


def world() -> KNNModel:
    return world_of(SET_A, QUERIES, k=3, distance="manhattan")


def solve() -> Iterator[Part]:
    yield from knnlab.explain(
        SET_A, QUERIES, k=[1, 2, 3], distance="manhattan", scale="none", task="classification"
    )
    yield 'A "?" means that the verdict depends on how a tie is broken.'
