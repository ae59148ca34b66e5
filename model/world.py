"""The space that the agents stand in."""

from itertools import count
from operator import attrgetter
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from mesa import Agent, Model
from mesa.agent import AgentSet
from mesa.experimental.continuous_space import ContinuousSpace
from numpy.typing import ArrayLike

from knnlab.agents import Example, Query
from knnlab.arrays import Floats
from knnlab.messages import InputError


class World(ContinuousSpace):
    """Mesa's continuous space, with no edges. `dimensions` only frames the first agents."""

    def __init__(self, points: Floats, random: Random) -> None:
        seen = points if len(points) else np.zeros((1, points.shape[1]))
        least, most = seen.min(axis=0), seen.max(axis=0)
        margin = np.where(most > least, (most - least) / 20, 1)
        frame = np.column_stack([least - margin, most + margin])
        # Mesa can't grow a very small space, so leave room.
        super().__init__(frame, random=random, n_agents=len(points) + 100)
        self._roll: list[Agent] = []
        self._examples: list[Example] = []
        self._queries: list[Query] = []
        self._places = np.arange(0), np.arange(0)
        self._sets: tuple[AgentSet, ...] = ()

    def in_bounds(self, point: ArrayLike) -> bool:
        """Any point will do, if it has a finite number for each column."""
        if np.shape(point) != (self.ndims,) or not np.isfinite(np.asarray(point)).all():
            raise InputError(f"A position here is {self.ndims} finite numbers, not {point!r}.")
        return True

    def place_newest_at_origin(self) -> None:
        """Mesa leaves a new agent wherever its memory happens to say."""
        self.agent_positions[-1] = 0

    def place_newest(self, points: Floats) -> None:
        """Position the agents that were just created, all at once."""
        if len(points):
            self.agent_positions[-len(points) :] = points

    def breeds(self) -> tuple[list[Example], list[Query]]:
        """The examples and the queries, oldest first. The lists are new only after a change."""
        if self._roll != self.active_agents:
            self._roll = list(self.active_agents)
            order = np.argsort(list(map(attrgetter("unique_id"), self._roll))).tolist()
            examples = [at for at in order if isinstance(self._roll[at], Example)]
            queries = [at for at in order if isinstance(self._roll[at], Query)]
            self._examples = [self._roll[at] for at in examples]
            self._queries = [self._roll[at] for at in queries]
            self._places = np.array(examples, dtype=np.intp), np.array(queries, dtype=np.intp)
            self._sets = ()
        return self._examples, self._queries

    def agentsets(self) -> tuple[AgentSet, ...]:
        """The same two breeds, as Mesa's agent sets."""
        breeds = self.breeds()
        self._sets = self._sets or tuple(AgentSet(breed, self.random) for breed in breeds)
        return self._sets

    def positions(self) -> tuple[Floats, Floats]:
        """Where the examples and the queries are, in the order of `breeds`."""
        points = self.agent_positions if self.breeds() != ([], []) else np.empty((0, self.ndims))
        return points[self._places[0]], points[self._places[1]]


class _Counters(WeakKeyDictionary[Model, Any]):
    """Each model's source of agent numbers, forgotten along with the model."""

    def __getitem__(self, model: Model) -> Any:
        return self.get(model) or self.setdefault(model, count(1))


# Mesa 3.3 keeps these counters in a plain dictionary, so it never frees a model.
Agent._ids = _Counters(getattr(Agent, "_ids", {}))
