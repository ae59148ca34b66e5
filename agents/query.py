"""A query: a point that wants a label."""

from typing import Any

from mesa import Model
from mesa.experimental.continuous_space import ContinuousSpaceAgent

from knnlab.agents.example import Example
from knnlab.agents.view import Link, View


class Query(ContinuousSpaceAgent):
    """A point with no label. Each tick it looks one neighbour further, then takes their vote.

    To try a rule of your own, override `vote` and give the model your class as `query_type`.

    Attributes:
        label: What it believes now. None until the first tick.
        truth: The label that was observed, for scoring. None if nobody knows.
        row: Its number in the table, counting from 1. None if it was added later.
    """

    label: Any
    view: View | None

    def __init__(self, model: Model, truth: Any = None, row: int | None = None) -> None:
        super().__init__(model.space, model)
        model.space.place_newest_at_origin()
        self.truth = truth
        self.row = row
        self.forget()

    def step(self) -> None:
        self.look()
        self.label = self.vote()

    def look(self) -> None:
        """See as far as the nearest `ticks` examples. One search serves all the queries."""
        self.view = self.model.view

    def vote(self) -> Any:
        """The class with the most weight among the neighbours, or their weighted mean.

        The view has counted every query's vote at once. Ties and kernels aside, this is
        `statistics.mode(example.label for example in self.neighbours)`.
        `netlogo/textbook.py` has the whole of k-NN in that plain style.
        """
        return self.view.winners[self] if self.view else None

    def forget(self) -> None:
        self.view = None
        self.label = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of row {self.row}: {self.label!r}>"

    @property
    def neighbours(self) -> list[Example]:
        """The examples that have a vote, nearest first. With a shared place, more than `ticks`."""
        return self.view.neighbours(self) if self.view else []

    @property
    def links(self) -> list[Link]:
        """Each example in or tied for a place, with its distance, weight and share of a place."""
        return self.view.links(self) if self.view else []

    @property
    def reach(self) -> float:
        """The distance to the furthest neighbour."""
        return max((link.distance for link in self.links), default=0.0)

    @property
    def probabilities(self) -> dict[Any, float]:
        """Each class's share of the weight."""
        return self.view.probabilities(self) if self.view else {}

    @property
    def ambiguous(self) -> bool:
        """Whether another class could have won, with another choice among tied neighbours."""
        return self.view.ambiguous(self) if self.view else False
