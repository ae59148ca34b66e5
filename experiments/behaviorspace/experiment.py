"""A BehaviorSpace experiment, and the runs that it asks for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

ValueSets = dict[str, list[Any]]  # the values to try for each variable


@dataclass(frozen=True)
class Run:
    """`number` counts from 1, and `repetition` from 0. A value of None leaves the default."""

    number: int
    repetition: int
    values: dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    """An experiment as its file states it, whether or not `KNNModel` can run it.

    Attributes:
        constants: The variables outside any sub-experiment, which fill in for each of them.
        code: Each piece of NetLogo code that isn't empty, by its tag: `setup`, `go` and so on.
        time_limit: The last step. 0 is no limit.
    """

    name: str
    repetitions: int
    sequential: bool
    every_step: bool
    time_limit: int
    metrics: list[str]
    constants: ValueSets
    sub_experiments: list[ValueSets]
    code: dict[str, str]

    @property
    def variables(self) -> list[str]:
        sets = [self.constants, *self.sub_experiments]
        return list(dict.fromkeys(name for one in sets for name in one))

    @property
    def count(self) -> int:
        return self.repetitions * sum(prod(map(len, one.values())) for one in self._filled())

    def runs(self) -> list[Run]:
        """In NetLogo's order: the first variable changes slowest, and repetitions are adjacent.

        If the experiment isn't sequential, it changes fastest, and the whole round is repeated.
        """
        settings, repetitions = list(self._settings()), range(self.repetitions)
        if self.sequential:
            order = [(repetition, values) for values in settings for repetition in repetitions]
        else:
            order = list(product(repetitions, settings))
        return [Run(number, *run) for number, run in enumerate(order, start=1)]

    def _filled(self) -> list[ValueSets]:
        defaults: ValueSets = {name: [None] for name in self.variables}
        return [defaults | self.constants | own for own in self.sub_experiments or [{}]]

    def _settings(self) -> Iterator[dict[str, Any]]:
        for sets in self._filled():
            names = list(sets) if self.sequential else list(reversed(sets))
            for values in product(*map(sets.__getitem__, names)):
                yield sets | dict(zip(names, values, strict=True))
