"""Labelling new rows."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from knnlab.arrays import Labels
from knnlab.data.cells import cell_text
from knnlab.data.loading import Columns, Schema, load_queries
from knnlab.data.preparation import Preparation, Preparer
from knnlab.data.problem import Prepared, load
from knnlab.knn.settings import Settings, fitting
from knnlab.knn.votes import Voters, Votes
from knnlab.messages import notify
from knnlab.options import deal


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A fitted model: how to read new rows, where to place them, and who votes on them."""

    schema: Schema
    preparation: Preparation
    voters: Voters
    classes: Labels | None
    settings: Settings

    @classmethod
    def of(cls, prepared: Prepared, settings: Settings) -> "Predictor":
        dataset, voters = prepared.dataset, prepared.voters(settings)
        return cls(Schema.of(dataset), prepared.preparation, voters, dataset.classes, settings)

    def predict(self, queries: Any) -> pd.DataFrame:
        """The queries' own columns, then the answers. One row for each query, in order."""
        given, features = load_queries(queries, self.schema)
        self.preparation.notify_unseen(features)
        votes = self.voters.predict(self.preparation.transform(features), self.settings)
        return with_answers(given, votes, self.classes)


def predict(train: Any, queries: Any, labels: Any = None, **options: Any) -> pd.DataFrame:
    """Label the rows of `queries` from those of `train`.

    The result has the queries' own columns, then `prediction`, and for classes also `ambiguous`
    and a `prob_<class>` for each class. The options are those of `knnlab predict`.

    >>> found = predict([[0], [1], [5], [6]], [[0.4], [7]], labels=["a", "a", "b", "b"], k=1)
    >>> found.prediction.tolist()
    ['a', 'b']
    """
    chosen, columns, preparing = deal(options, Settings, Columns, Preparer)
    dataset, preparer = load(train, labels, columns, preparing)
    settings = fitting(chosen, len(dataset))
    return Predictor.of(Prepared.of(dataset, preparer), settings).predict(queries)


def with_answers(given: pd.DataFrame, votes: Votes, classes: Labels | None) -> pd.DataFrame:
    """The frame with the votes' columns added. A column of the user's is never overwritten."""
    answers = pd.DataFrame({"prediction": votes.predicted}, index=given.index)
    if classes is not None:
        names = [f"prob_{cell_text(label)}" for label in classes.tolist()]
        shares = pd.DataFrame(votes.probabilities, given.index, names, copy=False)
        answers = answers.assign(prediction=classes[votes.predicted], ambiguous=votes.ambiguous)
        answers = pd.concat([answers, shares], axis=1)
    renamed = {}
    for name in given.columns.intersection(answers.columns):
        renamed[name] = f"{name}_given"
        while renamed[name] in given.columns or renamed[name] in answers.columns:
            renamed[name] += "_"
        notify(f"The queries have a column called {name!r}, so it is now {renamed[name]!r}.")
    return pd.concat([given.rename(columns=renamed), answers], axis=1)
