"""What the visitor holds and points at: a tool, a label to add, an agent, a cell of the matrix."""

from itertools import count
from typing import Any

import numpy as np

from knnlab import limits
from knnlab.agents import Example, Query
from knnlab.arrays import Floats
from knnlab.data.labels import class_spelt
from knnlab.data.table import Table
from knnlab.messages import InputError, check_choice
from knnlab.page.state import work
from knnlab.page.state.bench import Bench
from knnlab.page.state.camera import Camera, pair
from knnlab.page.state.edits import Add, Ask, Change, Remove
from knnlab.page.state.inks import Inks
from knnlab.page.state.inspector import typed_columns
from knnlab.page.state.roll import Agent, Key, known_label
from knnlab.page.state.typed import typed_number

TOOLS = ("inspect", "example", "query")
LONGEST_LABEL = 60


class Hand:
    """Turns clicks and drags on the axes into edits.

    Attributes:
        brush: The label of the next example.
        lit: The observed and the predicted class of the queries that are lit up.
    """

    brush: Any
    chosen: Key | None
    lit: tuple[Any, Any] | None

    def __init__(self, bench: Bench, camera: Camera) -> None:
        self.bench, self.camera, self._added = bench, camera, count(1)
        self.let_go()

    def let_go(self) -> None:
        """Start afresh, in a new world."""
        census = self.bench.census
        self.tool = "inspect" if census.examples else "example"
        self.brush = census.classes[0] if census.classes else float(np.median(census.labels or 0))
        self.chosen = self.lit = None

    @property
    def agent(self) -> Agent | None:
        return self.bench.roll.find(self.chosen)

    def take(self, tool: str) -> None:
        check_choice("The tool", tool, TOOLS)
        self.tool = tool

    def dip(self, text: str) -> None:
        self.brush, self.tool = self._label(text), "example"

    def light(self, observed: Any, predicted: Any) -> None:
        self.lit = None if self.lit == (observed, predicted) else (observed, predicted)

    def choose(self, unique_id: int | None) -> None:
        self.chosen = self.bench.roll.key_of_number(unique_id)

    def click(self, place: Any, unique_id: int | None = None) -> None:
        """Use the tool at a place on the axes, where there may be an agent."""
        if self.tool == "inspect":
            self.choose(unique_id)
            return
        at, is_example = pair(place), self.tool == "example"
        label = self._height_as_label(at, self.brush) if is_example else None
        key = f"new {next(self._added)}"
        self.bench.edit(Add(key, is_example, self._values(at, None), label))
        # A chosen query stays chosen, to show how a new example sways it, if that is in sight.
        if not (is_example and isinstance(self.agent, Query) and self.bench.model.space.ndims <= 2):
            self.chosen = key

    def drop(self, place: Any, unique_id: int) -> None:
        """End a drag."""
        key, at = self.bench.roll.key_of_number(unique_id), pair(place)
        if key is not None:
            agent = self.bench.roll.agents[key]
            label = None if known_label(agent) is None else self._height_as_label(at, None)
            self.bench.edit(Change(key, self._values(at, agent.position), label))

    def relabel(self, text: str) -> None:
        """Set the chosen example's label, or the chosen query's truth."""
        if self.chosen is None or (agent := self.agent) is None:
            return
        if not text.strip() and not isinstance(agent, Example) and agent.truth is None:
            return
        if (label := self._label(text)) != known_label(agent):
            self.bench.edit(Change(self.chosen, {}, label))

    def place(self, text: str) -> None:
        """Move the chosen agent to typed values, one for each of the table's columns."""
        if self.chosen is None or (agent := self.agent) is None:
            return
        names, text = typed_columns(self.bench), text.strip("()[] ")
        parts = [part.strip() for part in text.split(",")] if "," in text else text.split()
        if len(parts) != len(names):
            raise InputError(f"A position here is {len(names)} values: {', '.join(names)}.")
        point = self.bench.model.position_of(dict(zip(names, parts, strict=True)))
        values = self.bench.roll.units.named(point, np.full(len(point), True))
        # A box tells its text again when the cursor leaves it, and that is no new edit.
        if values != self.bench.roll.units.named(agent.position, np.full(len(point), True)):
            self.bench.edit(Change(self.chosen, values))

    def ask(self, table: Table) -> None:
        self.bench.edit(Ask(table, f"table {next(self._added)}, row"))

    def delete(self) -> None:
        if self.chosen is not None and self.agent is not None:
            self.bench.edit(Remove([self.chosen]))

    def _values(self, at: Floats, start: Floats | None) -> dict[str, float]:
        plane, units = self.camera.plane, self.bench.roll.units
        point = units.snapped(plane.lifted(at, start), plane.shown, start)
        return units.named(point, np.full(len(point), True) if start is None else point != start)

    def _height_as_label(self, at: Floats, otherwise: Any) -> Any:
        """With one column, the upright axis is the label."""
        if not self.camera.plane.is_line:
            return otherwise
        classes = Inks(self.bench.model, self.bench.census).classes
        if not classes:
            return float(at[1])
        if otherwise is not None and otherwise not in classes:  # a new class has no lane yet
            return otherwise
        return classes[int(np.clip(round(at[1]), 0, len(classes) - 1))]

    def _label(self, text: str) -> Any:
        """What typed text means: a number in a regression, or else an old class or a new one."""
        classes = self.bench.census.classes
        for spelling in text, text.strip():
            if (known := class_spelt(spelling, classes)) in classes:
                return known
        if not (text := text.strip()) or len(text) > LONGEST_LABEL:
            raise InputError(f"A label takes from 1 to {LONGEST_LABEL} characters.")
        if not classes:
            return typed_number("In a regression, a label", text)
        work.check(len(classes) + 1, limits.MAX_CLASSES, "classes", "Choose an old one")
        return int(text) if type(classes[0]) is int and text.isdecimal() else text
