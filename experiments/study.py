"""The question that a sweep or a batch asks, checked before any work starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from knnlab.data.problem import PROBLEM_OPTIONS, Problem
from knnlab.experiments.grid import grid
from knnlab.experiments.scoring import metric_names
from knnlab.experiments.selection import SELECTIONS
from knnlab.knn.settings import Settings
from knnlab.knn.votes import check_threshold
from knnlab.messages import check_choice
from knnlab.options import deal


@dataclass(frozen=True)
class Choice:
    """How the best setting is chosen. The metric is accuracy or rmse unless given."""

    metric: str = ""
    select: str = "best"

    def __post_init__(self) -> None:
        check_choice("select", self.select, SELECTIONS)


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A problem, the settings to try on it, and how to choose among them.

    `weights` has the column weights that were learned in each resample, if there are any.
    """

    problem: Problem
    grid: list[Settings]
    metric: str
    select: str = "best"
    weights: Sequence[Mapping[str, float] | None] = ()

    def __post_init__(self) -> None:
        dataset = self.problem.dataset
        check_choice(f"metric, for this {dataset.task},", self.metric, metric_names(dataset))
        check_threshold(self.grid[0], dataset.class_count)

    @classmethod
    def of(cls, data: Any, labels: Any = None, **options: Any) -> "Study":
        settings, choosing, *rest = deal(options, Settings, Choice, *PROBLEM_OPTIONS)
        choice = Choice(**choosing)
        problem = Problem.of(data, labels, **{name: some[name] for some in rest for name in some})
        metric = choice.metric or metric_names(problem.dataset)[0]
        return cls(problem, grid(settings, problem.most_k), metric, choice.select)

    @property
    def parts(self) -> list[Problem]:
        """A problem for each resample: all that a worker needs to be sent."""
        dataset, preparer, splits = self.problem.dataset, self.problem.preparer, self.problem.splits
        weights = self.weights or [preparer.weights] * len(splits)
        return [
            Problem(dataset, replace(preparer, weights=own), [split])
            for own, split in zip(weights, splits, strict=True)
        ]

    @property
    def effort(self) -> int:
        """The effort of one resample's searches: there is one for each distance."""
        return sum({one.search_key: one.effort for one in self.grid}.values())

    @property
    def predictions(self) -> int:
        """How many each setting makes, over all the resamples."""
        return sum(len(split.test) for split in self.problem.splits)
