"""One visitor's model. A request that fails leaves it as it was."""

from copy import copy
from dataclasses import replace
from typing import Any

from knnlab import limits
from knnlab.agents.survey import Census
from knnlab.data.cells import counted
from knnlab.knn.distances import ZeroRowError
from knnlab.knn.settings import Settings, check_k
from knnlab.messages import InputError, notify
from knnlab.model import KNNModel
from knnlab.options import Options
from knnlab.page.state import work
from knnlab.page.state.edits import Edit, Remove
from knnlab.page.state.roll import Roll
from knnlab.page.state.sources import FIRST_OPTIONS, ReadyWorld, Source, TableWorld


class Bench:
    """A model, what it was built from, and what has been done to it since.

    Attributes:
        options: How a table is scaled and split.
        tick: The tick asked for. The model is at an earlier one while it has too few examples.
    """

    source: Source
    options: Options
    model: KNNModel
    roll: Roll
    edits: list[Edit]
    tick: int

    def __init__(self, source: Source) -> None:
        self.options = FIRST_OPTIONS
        self._shared: tuple[Roll, list[Edit]] | None = None
        if isinstance(source, ReadyWorld):
            self.open(source, None)
        else:
            self.open(source, source.settings or Settings(), options=source.options)

    @property
    def settings(self) -> Settings:
        return self.model.settings

    @property
    def census(self) -> Census:
        return self.model.view.census if self.model.view else self.model.census()

    @property
    def last_tick(self) -> int:
        return min(self.model.k, self.model.count_examples)

    def open(
        self,
        source: Source,
        settings: Settings | None,
        edits: list[Edit] | None = None,
        options: Options | None = None,
    ) -> None:
        """Build a model, redo some edits on it, and run it. With no settings, it keeps its own."""
        options = options or self.options
        model = source.build(options)
        settings = settings or model.settings
        if isinstance(source, ReadyWorld) and source.is_shared:  # it still holds its edits
            roll, redone = self._shared = self._shared or (Roll(model), [])
        else:
            roll = Roll(model)
            if source.asked:
                copy(source.asked).apply(roll)
            redone = _redone(edits or [], roll)
        if 0 < model.count_examples < settings.k:
            settings = replace(settings, k=model.count_examples)
            notify(f"The world has only {counted(settings.k, 'example')}, so k is {settings.k}.")
        _run(roll, settings, settings.k)
        if isinstance(source, TableWorld) and source is not getattr(self, "source", None):
            for notice in source.notices:
                notify(notice)
        self.source, self.options, self.model, self.roll = source, options, model, roll
        self.edits, self.tick = redone, settings.k

    def rebuild(self, **options: Any) -> None:
        """Change the scale or the split, and keep the edits."""
        if isinstance(self.source, ReadyWorld):
            raise InputError("This world comes with its own scale and queries.")
        self.open(self.source, self.settings, self.edits, self.options | options)

    def adjust(self, **changes: Any) -> None:
        """Change some settings, and run to k."""
        if "distance" in changes:
            changes.setdefault("p", 3.0 if changes["distance"] == "minkowski" else None)
        before, settings = self.settings, replace(self.settings, **changes)
        if settings.k > before.k:
            check_k(settings.k, self.model.count_examples)
        try:
            _run(self.roll, settings, settings.k)
        except Exception:
            _run(self.roll, before, self.tick)
            raise
        self.tick = settings.k

    def setup(self) -> None:
        self.model.setup()
        self.tick = 0

    def go_once(self) -> None:
        if self.model.ticks >= self.last_tick:
            advice = "raise k" if self.model.k < self.model.count_examples else "add examples"
            notify(f"The run stops at tick {self.last_tick}. Press setup, or {advice}.")
            return
        self.model.step()
        self.tick = self.model.ticks

    def edit(self, edit: Edit) -> None:
        """Make an edit, and stay at the same tick."""
        work.check(len(self.edits) + 1, limits.MAX_PAGE_EDITS, "edits", "Download the examples")
        edit.apply(self.roll)
        self.edits.append(edit)
        try:
            self.take_in_edits()
        except Exception:
            self.undo()
            raise

    def undo(self) -> None:
        if not self.edits:
            return
        edit = self.edits.pop()
        was = copy(edit)
        edit.undo(self.roll)
        try:
            self.take_in_edits()
        except InputError:  # the settings have changed since, to ones that the old world can't take
            was.apply(self.roll)
            self.edits.append(was)
            self.take_in_edits()
            raise

    def undo_all(self) -> None:
        tick, self.tick = self.tick, 0  # at tick 0 nobody searches
        while self.edits:
            self.edits.pop().undo(self.roll)
        self.take_in_edits()
        _run(self.roll, self.settings, tick)
        self.tick = tick

    def take_in_edits(self) -> None:
        _run(self.roll, self.settings, self.tick)


def _redone(edits: list[Edit], roll: Roll) -> list[Edit]:
    """Copies of the edits, made again on a new model."""
    redone = [copy(edit) for edit in edits if not (isinstance(edit, Remove) and edit.method)]
    if len(redone) < len(edits):
        notify("The dropped examples are back: the prototypes were chosen for another model.")
    for edit in redone:
        edit.apply(roll)
    return redone


def _run(roll: Roll, settings: Settings, tick: int) -> None:
    model = roll.model
    work.check_run(model, settings)
    model.settings = settings
    try:
        model.go_to(min(tick, model.count_examples))
    except ZeroRowError as error:
        agent = model.space.breeds()[error.role == "Query"][error.position]
        (name,) = roll.names([agent])
        raise InputError(
            f"After scaling, {name} is all zeros, so it has no direction for the cosine "
            "distance. Move it, or choose another distance or scale."
        ) from None
