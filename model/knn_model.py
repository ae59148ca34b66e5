"""The k-NN simulation: one tick is one more neighbour."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import mesa
import numpy as np
from mesa.agent import AgentSet
from numpy.typing import ArrayLike

from knnlab.agents import Example, Query
from knnlab.agents.survey import Census, Survey
from knnlab.agents.view import View
from knnlab.arrays import Floats
from knnlab.data.labels import class_spelt, label_order
from knnlab.data.queries import load_queries, one_row
from knnlab.data.table import Table
from knnlab.data.truths import truths_in
from knnlab.knn.distances import as_points
from knnlab.knn.settings import check_k
from knnlab.knn.votes import check_threshold
from knnlab.messages import InputError
from knnlab.model.outcome import Outcome
from knnlab.model.reporters import CLASS_REPORTERS, NUMBER_REPORTERS, Reporters
from knnlab.model.sliders import Sliders
from knnlab.model.start import start, start_from_arrays
from knnlab.model.world import World


class KNNModel(Sliders, Reporters, mesa.Model):
    """Examples and queries in a continuous space. At tick t each query asks its t nearest examples.

    The run stops at tick k, so the rows in `datacollector` are a sweep of 1..k.

    Args:
        dataset: A bundled name, a file or a DataFrame.
        query_type: `Query`, or a subclass with a rule of its own.
        split_seed: Decides which rows become queries.
        fold: With `folds`, `fold_column` or `loo`, the fold that becomes queries, from 0.
        rng: Seeds Mesa's random numbers. It follows `split_seed` unless given.
        options: As on the command line: `k`, `distance`, `kernel`, `scale`, `target`, and so on.
            A third of the rows are held out as queries. With `holdout=0`, none are.

    >>> model = KNNModel("iris", k=5)
    >>> model.run_model()
    >>> model.ticks, model.count_queries
    (5, 50)
    """

    def __init__(
        self,
        dataset: Any = "iris",
        *,
        query_type: type[Query] = Query,
        split_seed: int = 0,
        fold: int = 0,
        rng: Any = None,
        **options: Any,
    ) -> None:
        prepared, self.settings = start(dataset, split_seed, fold, options)
        super().__init__(rng=int(split_seed) if rng is None else rng)
        self.__dict__.update(dataset=prepared.dataset, query_type=query_type)  # both are `Fixed`
        self.preparation = prepared.preparation
        check_threshold(self.settings, self.dataset.class_count)
        self.space = World(np.vstack([prepared.examples, prepared.queries]), self.random)
        self._survey: Survey | None = None

        labels, rows, split = self.dataset.labels, self.dataset.rows, prepared.split
        self._create(Example, prepared.examples, labels[split.train], rows[split.train].tolist())
        self._create(query_type, prepared.queries, labels[split.test], rows[split.test].tolist())
        self.setup()

    @classmethod
    def from_arrays(
        cls, examples: Any, labels: Any, queries: Any, truth: Any = None, **options: Any
    ) -> Self:
        """A model of your own points. They stand where you put them, unless you give a `scale`."""
        prepared, options = start_from_arrays(examples, labels, options)
        model = cls(prepared, **options)
        if len(queries):
            model.add_queries(queries, truth)
        return model

    def setup(self) -> None:
        """Return to tick 0, where no query has a label."""
        self.go_to(0)
        self.datacollector = mesa.DataCollector({name: name for name in self.reporters})

    def step(self) -> None:
        """One tick. At tick k it only takes in your edits."""
        if self.ticks < self.k:
            self.go_to(self.ticks + 1)
            self.datacollector.collect(self)
        else:
            self.go_to(self.ticks)

    def go(self) -> None:
        """NetLogo's name for `step`."""
        self.step()

    def run_model(self) -> None:
        """The forever button: go until tick k. After a finished run, it starts again."""
        if self.ticks >= self.k:
            self.setup()
        super().run_model()

    def go_to(self, tick: int) -> None:
        """Jump to a tick without collecting data. `go_to(model.ticks)` takes in your edits."""
        self.view = self._view_at(tick) if tick else None
        self.ticks = tick
        self.queries.do("step" if tick else "forget")
        self.outcome = Outcome(self.view) if self.view else None
        self.running = self.ticks < self.k
        if self.outcome and not self.running:
            self.outcome.notify_of_unlabelled()

    @cached_property
    def known_classes(self) -> list[Any]:
        """The table's classes, whether or not an agent has them now. Empty in a regression."""
        return [] if self.dataset.classes is None else self.dataset.classes.tolist()

    @property
    def reporters(self) -> Sequence[str]:
        """The names that `datacollector` gathers at each tick."""
        return CLASS_REPORTERS if self.known_classes else NUMBER_REPORTERS

    @property
    def examples(self) -> AgentSet:
        return self.space.agentsets()[0]

    @property
    def queries(self) -> AgentSet:
        return self.space.agentsets()[1]

    def add_example(self, values: Any, label: Any) -> Example:
        """A new example. Give its values as the table would, in a list or by name in a dict."""
        label = class_spelt(label, self.known_classes)
        return self.sprout(Example, self.position_of(values), label)

    def add_query(self, values: Any, truth: Any = None) -> Query:
        truth = class_spelt(truth, self.known_classes)
        return self.sprout(self.query_type, self.position_of(values), truth)

    def add_queries(self, table: Any, truth: Any = None) -> list[Query]:
        """A query for each row of a file, a DataFrame or a list. A target column gives `truth`."""
        given, points = self._read(table)
        truth = truths_in(given, self.dataset) if truth is None else truth
        return self._create(self.query_type, points, truth)

    def position_of(self, values: Any) -> Floats:
        """Where a row of the table would stand in the space, once it is scaled."""
        _, (position,) = self._read(one_row(values))
        return position

    def sprout(self, breed: type, position: ArrayLike, label: Any) -> Any:
        """A new agent at a position in the space. A query's `label` is its truth."""
        if not isinstance(breed, type):
            raise InputError(f"A breed is a class, such as knnlab.Example, not {breed!r}.")
        return self._create(breed, [position], [label])[0]

    def _read(self, table: Any) -> tuple[Table, Floats]:
        given, features = load_queries(table, self.dataset, name="the input")
        self.preparation.notify_unseen(features)
        return given, self.preparation.transform(features)

    def _create(self, breed: Any, positions: Any, labels: Any, rows: Any = None) -> list[Any]:
        points = as_points(positions, breed.__name__)
        if points.shape != (len(labels), self.space.ndims):
            raise InputError(
                f"{len(labels)} labels need {len(labels)} positions of {self.space.ndims} numbers, "
                f"but there are {len(points)} of {points.shape[1]}."
            )
        labels = np.asarray(labels, dtype=object).tolist()
        agents = list(breed.create_agents(self, len(points), labels, rows))
        self.space.place_newest(points)
        return agents

    def census(self) -> Census:
        """The agents as they are now. A label that is new to the model becomes a class."""
        examples, queries = self.space.breeds()
        labels = [example.label for example in examples]
        classes, positive = self.known_classes, self.dataset.positive
        if classes:
            if None in labels:
                raise InputError("An example has no label. Give it one, or remove it.")
            new = {*labels, *(query.truth for query in queries)} - {*classes, None}
            classes = sorted([*classes, *new], key=label_order)
        at, query_at = self.space.positions()
        return Census(
            examples, queries, at, query_at, labels, classes, positive, self.preparation.origin
        )

    def _view_at(self, tick: int) -> View:
        """The last search serves again, unless an agent or the distance has changed."""
        census = self.census()
        check_k(tick, len(census.examples))
        furthest = replace(self.settings, k=min(max(self.k, tick), len(census.examples)))
        if self._survey is None or not self._survey.serves(census, furthest):
            self._survey = Survey(census, furthest)
        return View(self._survey, replace(self.settings, k=tick))
