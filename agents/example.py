"""An example: one training row."""

from typing import Any

from mesa import Model
from mesa.experimental.continuous_space import ContinuousSpaceAgent


class Example(ContinuousSpaceAgent):
    """A point with a known label. It does nothing but wait to be found.

    Make one with `model.add_example`. Between ticks you may set its `label`, `remove()` it, or
    move it. Its position is after scaling: `example.position = model.position_of([5.1, 3.5])`.

    Attributes:
        label: A class, or a number in a regression.
        row: Its number in the table, counting from 1. None if it was added later.
    """

    def __init__(self, model: Model, label: Any, row: int | None = None) -> None:
        super().__init__(model.space, model)
        model.space.place_newest_at_origin()
        self.label = label
        self.row = row

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of row {self.row}: {self.label!r}>"
