"""One search for all the queries, which is far faster than a search by each.

A `Census` copies the agents into arrays. A `Survey` searches those arrays, and stays good until an
agent changes. You can write a rule of your own without reading this file or `view.py`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from mesa import Agent

from knnlab.agents.example import Example
from knnlab.arrays import Floats
from knnlab.knn.neighbours import Neighbours
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Voters
from knnlab.messages import InputError


@dataclass(frozen=True, eq=False)
class Census:
    """The agents at one moment, oldest first.

    Attributes:
        labels: Each example's label.
        classes: The distinct labels, in order. Empty in a regression.
        positive: With two classes, the positive one's place among them.
        origin: Where the table's own zero stands after scaling. It tells rounding from a tie.
    """

    examples: list[Example]
    queries: list[Agent]
    example_points: Floats
    query_points: Floats
    labels: list[Any]
    classes: list[Any]
    positive: int | None
    origin: Floats

    def same_as(self, other: "Census") -> bool:
        return (
            (self.examples, self.queries) == (other.examples, other.queries)
            and (self.labels, self.classes) == (other.labels, other.classes)
            and np.array_equal(self.example_points, other.example_points)
            and np.array_equal(self.query_points, other.query_points)
        )

    def codes(self, labels: Iterable[Any]) -> np.ndarray:
        """Labels as the arithmetic takes them: places among the classes, or numbers."""
        if self.classes:
            place = {label: at for at, label in enumerate(self.classes)}
            return np.fromiter(map(place.__getitem__, labels), dtype=np.intp)
        try:
            numbers = np.fromiter(labels, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"In a regression every label must be a number: {error}") from None
        if not np.isfinite(numbers).all():
            raise InputError("In a regression every label must be a finite number.")
        return numbers

    def voters(self, settings: Settings) -> Voters:
        index = Index(self.example_points, settings, self.origin)
        return Voters(index, self.codes(self.labels), len(self.classes), self.positive)


class Survey:
    """The `settings.k` nearest examples of every query. It serves every tick up to k.

    The search answers in `blocks`, each for some of the queries.
    """

    def __init__(self, census: Census, settings: Settings) -> None:
        self.census, self.settings = census, settings
        self.voters = census.voters(settings)
        self.blocks = list(self.voters.index.search(census.query_points, settings.k))

    def serves(self, census: Census, settings: Settings) -> bool:
        return (
            settings.search_key == self.settings.search_key
            and settings.k <= self.settings.k
            and census.same_as(self.census)
        )

    @cached_property
    def whereabouts(self) -> dict[Agent, tuple[Neighbours, int]]:
        """Each query's block, and its row in that block."""
        return {
            self.census.queries[place]: (block, at)
            for block in self.blocks
            for at, place in enumerate(block.queries.tolist())
        }
