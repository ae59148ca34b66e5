"""Prototype selection, a step at a time. The examples that are dropped really leave the model."""

import math
from dataclasses import replace

import numpy as np

from knnlab import limits
from knnlab.knn import prototypes
from knnlab.page.state import work
from knnlab.page.state.bench import Bench
from knnlab.page.state.edits import Remove
from knnlab.page.state.roll import Key

FRAMES = 60  # the most that playing a whole selection takes


class Replay:
    """Chooses prototypes under the bench's settings, and then shows the steps as one edit.

    Attributes:
        before: The accuracy with every example.
    """

    def __init__(self, bench: Bench, method: str, shuffle: bool) -> None:
        census, settings = bench.census, replace(bench.settings, threshold=None)
        count, columns = census.example_points.shape
        work.check(count, limits.MAX_PAGE_PROTOTYPE_ROWS, "examples", "Take a sample")
        work.check(count * settings.k, limits.MAX_PAGE_NEIGHBOURS // 50, "neighbours", "Lower k")
        cost = count * work.search_cost(count, columns, settings)
        work.check(cost, limits.MAX_PAGE_SEARCH // 10, "steps of search", "Take a sample")
        order = bench.model.rng.permutation(count) if shuffle else np.arange(count)
        points, labels = census.example_points[order], census.codes(census.labels)[order]
        self.selection = prototypes.select(method, points, labels, settings, census.origin)
        self.keys = bench.roll.keys([census.examples[at] for at in order])
        self.bench, self.method, self.shuffle, self.done = bench, method, shuffle, 0
        bench.adjust()
        self.settings, self.before = bench.settings, bench.model.accuracy
        self.edit = Remove(self._dropped(), method)
        bench.edit(self.edit)

    @property
    def is_live(self) -> bool:
        """Whether this is still the last thing done to the agents."""
        return bool(self.bench.edits) and self.bench.edits[-1] is self.edit

    @property
    def is_over(self) -> bool:
        return self.done == len(self.selection.steps) or not self.is_live

    @property
    def stride(self) -> int:
        return math.ceil(len(self.selection.steps) / FRAMES)

    @property
    def latest(self) -> Key | None:
        """The example that the last step added or dropped."""
        return self.keys[self.selection.steps[self.done - 1]] if self.done else None

    def step(self, steps: int = 1) -> None:
        if not self.is_over:
            self.done = min(self.done + steps, len(self.selection.steps))
            self.edit.change_to(self._dropped(), self.bench.roll)
            self.bench.take_in_edits()

    def status(self) -> str:
        verb = "adds" if self.method in prototypes.ADDING else "drops"
        model, total = self.bench.model, len(self.selection.steps)
        text = (
            f"{self.method} at k = {self.settings.k} {verb} an example each step. Step {self.done} "
            f"of {total}: {model.count_examples:,} of {len(self.keys):,} kept."
        )
        if any(isinstance(edit, Remove) and edit.method for edit in self.bench.edits[:-1]):
            text += " It began where the last method ended: undo all starts afresh."
        if math.isnan(self.before + model.accuracy):
            return text
        return f"{text} Accuracy {model.accuracy:.3f}, from {self.before:.3f} before."

    def _dropped(self) -> dict[Key, None]:
        dropped = np.flatnonzero(~self.selection.kept_after(self.done))
        return dict.fromkeys(self.keys[at] for at in dropped)
