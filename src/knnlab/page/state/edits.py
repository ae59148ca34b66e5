"""What a visitor does to the agents. An edit can be undone, redone on a new model, and written.

Edits hold values in the data's own units, so they mean the same after a change of scale.
"""

from collections.abc import Collection
from dataclasses import dataclass
from textwrap import fill
from typing import Any

import numpy as np

from knnlab.data.table import Table
from knnlab.page.state import work
from knnlab.page.state.roll import Absent, Key, Roll, known_label, label_attribute


@dataclass
class Add:
    key: Key
    is_example: bool
    values: dict[str, float]
    label: Any

    def apply(self, roll: Roll) -> None:
        position = roll.units.placed(self.values, np.zeros(len(roll.units.names)))
        roll.add(self.key, self.is_example, position, self.label)
        self.position, self.row = position.tolist(), roll.units.as_row(position)

    def undo(self, roll: Roll) -> None:
        roll.take_out(self.key)

    def code(self) -> list[str]:
        if self.row is None:
            breed = "knnlab.Example" if self.is_example else "model.query_type"
            call = f"sprout({breed}, {self.position}"
        else:
            call = f"{'add_example' if self.is_example else 'add_query'}({self.row}"
        return [f"agents[{self.key!r}] = model.{call}, {self.label!r})"]


@dataclass
class Ask:
    """Adds a query for each row of a table. Their keys are `prefix` and a number."""

    table: Table
    prefix: str

    def apply(self, roll: Roll) -> None:
        work.check_agents(len(roll.agents) + len(self.table), roll.model.space.ndims)
        queries = roll.model.add_queries(self.table)
        self.keys = [f"{self.prefix} {at + 1}" for at in range(len(queries))]
        roll.agents |= dict(zip(self.keys, queries, strict=True))
        roll.asked |= {query.unique_id: (self.table, at) for at, query in enumerate(queries)}

    def undo(self, roll: Roll) -> None:
        for key in reversed(self.keys):
            roll.take_out(key)

    def code(self) -> list[str]:
        return [
            f"for number, query in enumerate(model.add_queries({self.table.name!r}), 1):",
            f'    agents[f"{self.prefix} {{number}}"] = query',
        ]


@dataclass
class Change:
    """A move, a new label, or both. With no `label`, the old one stays."""

    key: Key
    values: dict[str, float]
    label: Any = None

    def apply(self, roll: Roll) -> None:
        agent = roll.agents[self.key]
        self.before = agent.position.copy(), known_label(agent)
        self.attribute = label_attribute(agent)
        agent.position = roll.units.placed(self.values, agent.position)
        row = roll.units.as_row(agent.position)
        self.where = agent.position.tolist() if row is None else f"model.position_of({row})"
        if self.label is not None:
            setattr(agent, self.attribute, self.label)

    def undo(self, roll: Roll) -> None:
        agent = roll.agents[self.key]
        agent.position = self.before[0]
        setattr(agent, self.attribute, self.before[1])

    def code(self) -> list[str]:
        agent = f"agents[{self.key!r}]"
        moved = [f"{agent}.position = {self.where}"] if self.values else []
        relabelled = [] if self.label is None else [f"{agent}.{self.attribute} = {self.label!r}"]
        return moved + relabelled


@dataclass
class Remove:
    """Removes some agents. Those that a method of selection dropped stay on show, faded."""

    keys: Collection[Key]
    method: str = ""

    def apply(self, roll: Roll) -> None:
        self.absent: dict[Key, Absent] = {}
        self.change_to(self.keys, roll)

    def change_to(self, keys: Collection[Key], roll: Roll) -> None:
        """Remove these agents in place of the last ones."""
        for key in [key for key in self.absent if key not in keys]:
            roll.put_back(key, self.absent.pop(key))
        leaving = [key for key in keys if key not in self.absent]
        # Mesa removes the newest agents fastest.
        for key in sorted(leaving, key=lambda key: -roll.agents[key].unique_id):
            self.absent[key] = roll.take_out(key)
        self.keys = keys

    def undo(self, roll: Roll) -> None:
        self.change_to((), roll)

    def code(self) -> list[str]:
        if not self.method:
            return [f"agents[{key!r}].remove()" for key in self.keys]
        keys = ", ".join(repr(key).replace(" ", "\0") for key in reversed(list(self.keys)))
        listed = fill(keys, 88, initial_indent="    ", subsequent_indent="    ").replace("\0", " ")
        loop = f"for key in dropped:  # by the {self.method} method"
        return ["dropped = [", listed, "]", loop, "    agents[key].remove()"]


Edit = Add | Ask | Change | Remove
