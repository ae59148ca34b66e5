"""Labelling new rows."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from knnlab.arrays import Labels
from knnlab.data.cells import cell_text, listing, quote
from knnlab.data.columns import Columns
from knnlab.data.dataset import Dataset
from knnlab.data.dates import dates_of
from knnlab.data.labels import positive_of
from knnlab.data.loading import load_dataset
from knnlab.data.preparation import Preparation, Preparer
from knnlab.data.problem import Prepared, dataset_and_preparer
from knnlab.data.queries import Schema, columns_for, load_queries
from knnlab.data.table import Table
from knnlab.data.writing import check_file, write_file
from knnlab.experiments import saved
from knnlab.knn.settings import Settings, check_k, fitting
from knnlab.knn.votes import Voters, Votes
from knnlab.messages import InputError, notify
from knnlab.options import Options, deal


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A fitted model: how to read new rows, where to place them, and who votes on them."""

    prepared: Prepared
    voters: Voters
    settings: Settings

    @classmethod
    def of(cls, prepared: Prepared, settings: Settings) -> "Predictor":
        return cls(prepared, prepared.voters(settings), settings)

    def __repr__(self) -> str:
        dataset, count = self.prepared.dataset, len(self.prepared.examples)
        return f"<Predictor of {dataset.target}: k = {self.settings.k}, {count} examples>"

    @property
    def preparation(self) -> Preparation:
        return self.prepared.preparation

    @property
    def classes(self) -> Labels | None:
        return self.prepared.dataset.classes

    @cached_property
    def training(self) -> Dataset:
        """The rows that the preparation was learned from."""
        dataset, rows = self.prepared.dataset, self.prepared.fitted_on
        return dataset if len(rows) == len(dataset) else dataset.take(rows)

    def predict(self, queries: Any, *, typed: bool = False, **settings: Any) -> pd.DataFrame:
        """The queries' own columns, then the answers. One row for each query, in order.

        Args:
            queries: A file, rows of values, or a DataFrame, whose index the result keeps.
            typed: Give a file's numbers and dates as such, and not as the text that it holds.
            settings: Others than the model's own, such as `k` or `threshold`.
        """
        if settings:
            return self.with_settings(**settings).predict(queries, typed=typed)
        table, features = load_queries(queries, self.training)
        self.preparation.notify_unseen(features)
        self._notify_of_strangers(features)
        votes = self.voters.predict(self.preparation.transform(features), self.settings)
        given = self._typed(table, features) if typed else table.cells
        answered = with_answers(given, votes, self.classes)
        if isinstance(queries, pd.DataFrame):
            answered.index = queries.index[: len(answered)]  # without any rows of totals
        return answered

    def with_settings(self, **settings: Any) -> "Predictor":
        """The same examples under another k, kernel, threshold and so on."""
        (chosen,) = deal(settings, Settings)
        return Predictor.of(self.prepared, _changed(self.settings, chosen, self.prepared))

    def refit(self, data: Any, labels: Any = None, **settings: Any) -> "Predictor":
        """The same columns and preparation, with these rows as examples, and any new `settings`."""
        old, schema = self.training, Schema.of(self.training)
        columns = Columns(
            target=old.target if labels is None else None,
            features=list(schema.features),
            categories=schema.categories,
            task=old.task,
            positive=old.positive_class,
            no_header=bool(old.by_position),
        )
        dataset = load_dataset(data, labels, columns)
        prepared, (chosen,) = Prepared.of(dataset, self.prepared.preparer), deal(settings, Settings)
        return Predictor.of(prepared, _changed(self.settings, chosen, prepared))

    def _typed(self, table: Table, features: pd.DataFrame) -> pd.DataFrame:
        given = table.frame(strict=False)
        for name, reading in Schema.of(self.training).features.items():
            if reading.kind == "date":
                given[columns_for([name], table)[0]] = dates_of(features[name])
        return given

    @cached_property
    def _spans(self) -> pd.DataFrame:
        """The least and the most of each column of plain numbers. New dates are always later."""
        readings = Schema.of(self.training).features
        numbers = self.training.features[[at for at in readings if readings[at].kind == "number"]]
        return pd.DataFrame({"least": numbers.min(), "most": numbers.max()}, dtype=float)

    def _notify_of_strangers(self, features: pd.DataFrame) -> None:
        """A column that is all gaps, or in other units, still gets predictions, but poor ones."""
        spans, numbers = self._spans, features[self._spans.index]
        least, most = numbers.min(), numbers.max()
        room = (10 * (spans.most - spans.least)).where(spans.most > spans.least)
        far = (most > spans.most + room) | (least < spans.least - room)
        if len(features) >= 5:
            far |= ((least > spans.most) | (most < spans.least)) & room.notna()
        if far.any():
            notify(
                f"Some queries lie far outside the examples in {listing(spans.index[far])}. "
                "Check their units, such as 33 for 33%."
            )
        if len(features) > 2 and (empty := features.isna().all()).any():
            names = listing(features.columns[empty])
            notify(f"Every query has a gap in {names}, so all get one value there, and may be off.")

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write a file that `knnlab.load` and `knnlab predict` open. It holds the examples."""
        if not saved.is_model(path):
            raise InputError(f"A model's name ends in .knn, and {path} doesn't. Try model.knn.")
        check_file(path, force=force)
        write_file(path, saved.model_bytes(self.prepared, self.settings))


def fit(train: Any, labels: Any = None, **options: Any) -> Predictor:
    """A model with every row of `train` as an example. The options are those of `predict`.

    `train` may be a saved model. Then the options can change its settings and its positive class.
    """
    chosen, columns, preparing = deal(options, Settings, Columns, Preparer)
    train = saved.model_in(train)
    if saved.is_model(train):
        positive = columns.pop("positive", None)
        if fixed := [*columns, *preparing] if labels is None else ["labels"]:
            raise InputError(f"A saved model has its own columns and recipe. Leave {fixed[0]} out.")
        prepared, settings = _reopened(train, positive, chosen)
    else:
        dataset, preparer = dataset_and_preparer(train, labels, columns, preparing)
        prepared, settings = Prepared.of(dataset, preparer), fitting(chosen, len(dataset))
    positive = prepared.dataset.positive_class
    if settings.threshold is not None and positive is not None:
        notify(
            f"The positive class is {quote(positive)}. It is predicted from a "
            f"probability of {settings.threshold:.4g} up."
        )
    return Predictor.of(prepared, settings)


def _reopened(path: Any, positive: object, chosen: Options) -> tuple[Prepared, Settings]:
    prepared, settings = saved.read_model(path)
    dataset = prepared.dataset
    if (
        positive is not None
        and (place := positive_of(dataset.classes, positive)) != dataset.positive
    ):
        prepared = replace(prepared, dataset=replace(dataset, positive=place))
        settings = replace(settings, threshold=None)  # it was for the other class
    return prepared, _changed(settings, chosen, prepared)


def _changed(settings: Settings, chosen: Options, prepared: Prepared) -> Settings:
    changed = settings.but(**chosen)
    check_k(changed.k, len(prepared.examples))
    return changed


def load(path: str | os.PathLike[str]) -> Predictor:
    """Open a saved model. It predicts as it did before it was saved."""
    return Predictor.of(*saved.read_model(saved.model_in(path)))


def predict(train: Any, queries: Any, labels: Any = None, **options: Any) -> pd.DataFrame:
    """Label the rows of `queries` from those of `train`, which may be a saved model.

    The result has the queries' own columns, then `prediction`, and for classes also `ambiguous`
    and a `prob_<class>` for each class. The options are those of `knnlab predict`.

    >>> found = predict([[0], [1], [5], [6]], [[0.4], [7]], labels=["a", "a", "b", "b"], k=1)
    >>> found.prediction.tolist()
    ['a', 'b']
    """
    return fit(train, labels, **options).predict(queries)


def with_answers(given: pd.DataFrame, votes: Votes, classes: Labels | None) -> pd.DataFrame:
    """The frame with the votes' columns added. A column of the user's is never overwritten."""
    answers = pd.DataFrame({"prediction": votes.predicted}, index=given.index)
    if classes is not None:
        names = [f"prob_{cell_text(label)}" for label in classes.tolist()]
        shares = pd.DataFrame(votes.probabilities, given.index, names, copy=False)
        answers = answers.assign(prediction=classes[votes.predicted], ambiguous=votes.ambiguous)
        answers = pd.concat([answers, shares], axis=1)
    return beside(given, answers)


def beside(given: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, renamed where they clash, and then ours."""
    renamed = {}
    for name in given.columns.intersection(answers.columns):
        renamed[name] = f"{name}_given"
        while renamed[name] in given.columns or renamed[name] in answers.columns:
            renamed[name] += "_"
        notify(f"The queries have a column called {name!r}, so it is now {renamed[name]!r}.")
    return pd.concat([given.rename(columns=renamed), answers], axis=1)
