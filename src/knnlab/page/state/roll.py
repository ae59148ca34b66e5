"""Names for a model's agents that outlast a new scale, a new split and an undo."""

from dataclasses import dataclass
from typing import Any

from knnlab.agents import Example, Query
from knnlab.arrays import Floats
from knnlab.model import KNNModel
from knnlab.page.state.units import Units

Agent = Example | Query
Key = int | str  # a row's number, or a name such as "new 1"


def known_label(agent: Agent) -> Any:
    """An example's label, or a query's truth."""
    return getattr(agent, label_attribute(agent))


def label_attribute(agent: Agent) -> str:
    return "label" if isinstance(agent, Example) else "truth"


def name_of(agent: Agent) -> str:
    """The breed, then the row in the table. Those of a breed that have no row count from #1."""
    examples, queries = agent.model.space.breeds()
    breed, all_of_it = ("example", examples) if isinstance(agent, Example) else ("query", queries)
    if agent.row is not None:
        return f"{breed} {agent.row}"
    return f"{breed} #{[one for one in all_of_it if one.row is None].index(agent) + 1}"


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
    """

    def __init__(self, model: KNNModel) -> None:
        self.model, self.units = model, Units(model.preparation)
        agents = [agent for breed in model.space.breeds() for agent in breed]
        rows = {agent.row for agent in agents} - {None}
        self.keyed_by = "row" if len(rows) == len(agents) else "unique_id"
        self.agents: dict[Key, Agent] = {getattr(one, self.keyed_by): one for one in agents}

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
