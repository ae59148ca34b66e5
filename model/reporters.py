"""What a model reports about itself: NetLogo's monitors."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from operator import is_
from typing import Any

import numpy as np
from mesa import Agent

from knnlab.agents.view import View
from knnlab.arrays import Ints
from knnlab.knn import metrics
from knnlab.knn.votes import Votes
from knnlab.messages import InputError, notify

COUNTS = ("count_examples", "count_queries", "count_correct", "count_wrong", "count_ambiguous")
CLASS_REPORTERS = ("ticks", *metrics.CLASSIFICATION, "confusion_matrix", *COUNTS)
NUMBER_REPORTERS = ("ticks", *metrics.REGRESSION, *COUNTS[:2])


class Outcome:
    """How the queries did at one tick. It is read from the labels that they chose themselves."""

    def __init__(self, view: View) -> None:
        queries, census = view.census.queries, view.census
        labels, truths = [query.label for query in queries], [query.truth for query in queries]
        if not all(map(is_, labels, view.winners.values())):
            _check_votes(labels)
        scored: Any = slice(None)
        if None in labels or None in truths:
            scored = [
                at for at, pair in enumerate(zip(labels, truths, strict=True)) if None not in pair
            ]
            labels, truths = [labels[at] for at in scored], [truths[at] for at in scored]

        # A rule of the user's own may invent a label, such as "?". It goes after the classes.
        invented = sorted(set(labels) - set(census.classes), key=str) if census.classes else []
        census = replace(census, classes=census.classes + invented)
        probabilities = view.votes.probabilities[scored]
        if invented:
            probabilities = np.pad(probabilities, [(0, 0), (0, len(invented))])
        self.classes, self.positive = census.classes, census.positive
        self.observed = census.codes(truths)
        predicted = census.codes(labels)
        if census.classes and (own := predicted != view.votes.predicted[scored]).any():
            # A query that overrules its neighbours is taken to be sure.
            sure = predicted[:, None] == np.arange(len(census.classes))
            probabilities = np.where(own[:, None], sure, probabilities)
        self.votes = Votes(predicted, probabilities, view.votes.ambiguous[scored])

    @cached_property
    def scores(self) -> dict[str, float]:
        found = metrics.scores(self.observed, self.votes, self.positive)
        return {name: float(value) for name, value in found.items()}


def _check_votes(labels: list[Any]) -> None:
    for label in labels:
        if isinstance(label, Agent) or not isinstance(label, Hashable):
            kind = type(label).__name__
            raise InputError(f"vote must return one label, such as example.label, not this {kind}.")
    if all(label is None for label in labels):
        notify("No query has a label. Does your vote end with return?")


class Metric:
    """A reporter for the metric that it is named after. NaN where that is undefined."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: "Reporters | None", owner: type) -> Any:
        if model is None:
            return self
        return model.outcome.scores.get(self.name, np.nan) if model.outcome else np.nan


class Reporters:
    """The reporters of `KNNModel`. Scores count the queries that have both a label and a truth."""

    space: Any
    view: View | None
    outcome: Outcome | None
    known_classes: list[Any]

    accuracy = Metric()
    precision = Metric()
    recall = Metric()
    specificity = Metric()
    fpr = Metric()
    f1 = Metric()
    kappa = Metric()
    mcc = Metric()
    roc_auc = Metric()
    log_loss = Metric()
    ambiguous = Metric()

    rmse = Metric()
    mae = Metric()
    mape = Metric()
    rsq = Metric()
    rsq_trad = Metric()
    ccc = Metric()

    @property
    def classes(self) -> list[Any]:
        """The classes, in the order of the confusion matrix. Empty in a regression."""
        return self.outcome.classes if self.outcome else self.known_classes

    @property
    def confusion_matrix(self) -> Ints:
        """Counts of queries: a row for each observed class, a column for each predicted one."""
        size = len(self.classes)
        if not self.outcome or not size:
            return np.zeros((size, size), dtype=np.intp)
        return metrics.confusion_matrix(self.outcome.observed, self.outcome.votes.predicted, size)

    @property
    def votes(self) -> Votes:
        """Every query's answer as arrays, for an experiment to score."""
        if not (self.view and self.outcome) or self.outcome.classes != self.view.census.classes:
            raise InputError("Every query must have voted for one of the data's classes.")
        if len(self.outcome.observed) < self.count_queries:
            raise InputError("Every query must have a truth, and must have voted for a label.")
        return self.outcome.votes

    @property
    def count_examples(self) -> int:
        return len(self.space.breeds()[0])

    @property
    def count_queries(self) -> int:
        return len(self.space.breeds()[1])

    @property
    def count_correct(self) -> int:
        return int(self.confusion_matrix.trace())

    @property
    def count_wrong(self) -> int:
        return int(self.confusion_matrix.sum()) - self.count_correct

    @property
    def count_ambiguous(self) -> int:
        return int(self.view.votes.ambiguous.sum()) if self.view else 0
