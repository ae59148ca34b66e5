"""Names for a model's agents that outlast a new scale, a new split and an undo."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnlab.agents import Example, Query
from knnlab.arrays import Floats
from knnlab.data.cells import cell_text
from knnlab.data.columns import matching
from knnlab.data.table import Table
from knnlab.model import KNNModel
from knnlab.page.state.units import Units

Agent = Example | Query
Key = int | str  # a row's number, or a name such as "new 1"


def known_label(agent: Agent) -> Any:
    """An example's label, or a query's truth."""
    return getattr(agent, label_attribute(agent))


def label_attribute(agent: Agent) -> str:
    return "label" if isinstance(agent, Example) else "truth"


def breed_of(agent: Agent) -> str:
    return "example" if isinstance(agent, Example) else "query"


@dataclass(frozen=True, eq=False)
class Absent:
    """All that is needed to bring back an agent that was removed."""

    is_example: bool
    position: Floats
    label: Any
    row: int | None
    unique_id: int


class Roll:
    """A model's agents by key.

    Attributes:
        keyed_by: The attribute that gave the first agents their keys.
        asked: For a query from a table of queries, by `unique_id`: that table and its place there.
    """

    def __init__(self, model: KNNModel) -> None:
        self.model, self.units = model, Units(model.preparation)
        agents = [agent for breed in model.space.breeds() for agent in breed]
        rows = {agent.row for agent in agents} - {None}
        self.keyed_by = "row" if len(rows) == len(agents) else "unique_id"
        self.agents: dict[Key, Agent] = {getattr(one, self.keyed_by): one for one in agents}
        self.asked: dict[int, tuple[Table, int]] = {}

    def names(self, agents: Sequence[Agent]) -> list[str]:
        """As in a worked exercise: e4 and q1, unless the table has a column of names."""
        dataset = self.model.dataset
        numbers: dict[Agent, int] = {}
        if any(agent.row is None for agent in agents):  # these count on from the table's last row
            for breed in self.model.space.breeds():
                added = [one for one in breed if one.row is None]
                last = int(dataset.rows.max()) if len(added) < len(breed) else 0
                numbers |= {one: number for number, one in enumerate(added, last + 1)}
        return [
            self._own_name(one) or f"{breed_of(one)[0]}{one.row or numbers[one]}" for one in agents
        ]

    def given(self, agent: Agent, column: str) -> Any:
        """The cell that a query's own table has in a column, if it came from one."""
        table, place = self.asked.get(agent.unique_id, (None, 0))
        name = matching(column, table.columns) if table else None
        return table.cells[name].iloc[place] if table and name else None

    def _own_name(self, agent: Agent) -> str:
        dataset = self.model.dataset
        if (column := dataset.name_column) is None:
            return ""
        places = np.flatnonzero(dataset.rows == agent.row)
        name = (
            dataset.others[column].iloc[places[0]]
            if len(places) == 1
            else self.given(agent, column)
        )
        return "" if pd.isna(name) else cell_text(name)

    def find(self, key: Key | None) -> Agent | None:
        agent = None if key is None else self.agents.get(key)
        return agent if agent is not None and agent.space is not None else None

    def keys(self, agents: list[Any]) -> list[Key]:
        known = {agent: key for key, agent in self.agents.items()}
        for agent in agents:
            if agent not in known:  # added in a notebook, behind the page's back
                known[agent] = key = f"#{agent.unique_id}"
                self.agents[key] = agent
        return [known[agent] for agent in agents]

    def key_of_number(self, unique_id: object) -> Key | None:
        found = [one for one in self.model.space.active_agents if one.unique_id == unique_id]
        return self.keys(found)[0] if found else None

    def add(self, key: Key, is_example: bool, position: Floats, label: Any) -> Agent:
        breed = Example if is_example else self.model.query_type
        agent = self.agents[key] = self.model.sprout(breed, position, label)
        return agent

    def take_out(self, key: Key) -> Absent:
        agent = self.agents.pop(key)
        place, label = agent.position.copy(), known_label(agent)
        agent.remove()
        return Absent(isinstance(agent, Example), place, label, agent.row, agent.unique_id)

    def put_back(self, key: Key, absent: Absent) -> None:
        agent = self.add(key, absent.is_example, absent.position, absent.label)
        # Its old number puts it back in its place in the order, which the `first` rule reads.
        agent.row, agent.unique_id = absent.row, absent.unique_id
