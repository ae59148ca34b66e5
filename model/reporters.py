"""What a model reports about itself: NetLogo's monitors."""

from typing import Any

import numpy as np

from knnlab.agents.view import View
from knnlab.arrays import Ints
from knnlab.knn import metrics
from knnlab.knn.votes import Votes
from knnlab.messages import InputError
from knnlab.model.outcome import Outcome

COUNTS = ("count_examples", "count_queries", "count_correct", "count_wrong", "count_ambiguous")
CLASS_REPORTERS = ("ticks", *metrics.CLASSIFICATION, "confusion_matrix", *COUNTS)
NUMBER_REPORTERS = ("ticks", *metrics.REGRESSION, *COUNTS[:2])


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
    known_classes: Any
    view: View | None
    outcome: Outcome | None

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
            raise InputError(
                "A batch scores only the data's own classes, so vote must return one of them. "
                'For a label such as "?", run a KNNModel.'
            )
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
