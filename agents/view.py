"""What the queries see at one tick, worked out for all of them at once.

The arithmetic in `knn` speaks of numbered rows and classes. A `View` turns those back into agents
and labels, for the query that asks.
"""

from dataclasses import dataclass
from typing import Any

from mesa import Agent

from knnlab.agents.example import Example
from knnlab.agents.survey import Survey
from knnlab.knn.explain import Explanation, explain, seats
from knnlab.knn.settings import Settings


@dataclass(frozen=True)
class Link:
    """From a query to an example, which adds `weight * share` to the vote."""

    example: Example
    distance: float
    weight: float
    share: float


class View:
    """The neighbours and votes of every query when k is `settings.k`.

    Attributes:
        winners: For each query, the label that won its vote.
    """

    def __init__(self, survey: Survey, settings: Settings) -> None:
        self.survey, self.settings, self.census = survey, settings, survey.census
        queries, classes = self.census.queries, self.census.classes
        self.votes = survey.voters.vote(survey.blocks, len(queries), settings, [settings.k])[0]
        predicted = self.votes.predicted.tolist()
        labels = map(classes.__getitem__, predicted) if classes else predicted
        self.winners: dict[Agent, Any] = dict(zip(queries, labels, strict=True))

    def neighbours(self, query: Agent) -> list[Example]:
        sites, settings = self.survey.voters.index.sites, self.settings
        block, at = self.survey.whereabouts[query]
        rows, shares = seats(block, at, sites, settings.k, settings.distance_ties)
        return [self.census.examples[row] for row in rows[shares > 0].tolist()]

    def explanation(self, query: Agent) -> Explanation:
        return explain(self.survey.voters, *self.survey.whereabouts[query], self.settings)

    def links(self, query: Agent) -> list[Link]:
        found = self.explanation(query)
        examples = [self.census.examples[row] for row in found.rows.tolist()]
        numbers = found.distances.tolist(), found.weights.tolist(), found.shares.tolist()
        return list(map(Link, examples, *numbers))

    def probabilities(self, query: Agent) -> dict[Any, float]:
        shares = self.votes.probabilities[self._place(query)].tolist()
        return dict(zip(self.census.classes, shares, strict=True))

    def ambiguous(self, query: Agent) -> bool:
        return bool(self.votes.ambiguous[self._place(query)])

    def _place(self, query: Agent) -> int:
        block, at = self.survey.whereabouts[query]
        return block.queries[at]
