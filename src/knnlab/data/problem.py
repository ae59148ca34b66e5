"""A dataset with its preparation and its resamples: what every model and experiment starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.data.columns import Columns, find_column
from knnlab.data.dataset import Dataset
from knnlab.data.loading import load_dataset
from knnlab.data.preparation import Preparation, Preparer
from knnlab.data.recipes import TransformerRecipe
from knnlab.data.resampling import Resampling, Split
from knnlab.data.truths import with_test_rows
from knnlab.knn.distances import ZeroRowError
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.knn.stretched import Stretch, StretchedSearcher
from knnlab.knn.votes import Voters
from knnlab.messages import InputError
from knnlab.options import Options, deal

# The dataclasses whose fields are a problem's options.
PROBLEM_OPTIONS = (Columns, Preparer, Resampling)


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """One resample, placed in space by a preparation that saw only its examples.

    `fitted_on` are the rows that it saw, even if some are later dropped from `split`.
    `stretch` is for leave-one-out, where each query has a slightly different scale.
    """

    dataset: Dataset
    split: Split
    preparer: Preparer
    fitted_on: Ints
    preparation: Preparation
    examples: Floats
    queries: Floats
    stretch: Stretch | None = None

    @classmethod
    def of(cls, dataset: Dataset, preparer: Preparer, split: Split | None = None) -> "Prepared":
        """With no split, every row is an example."""
        split = split or Split(np.arange(len(dataset)), np.arange(0))
        train = dataset.features.take(split.train)
        preparation = preparer.fit(train, dataset.labels[split.train])
        examples = preparation.transform(train)
        queries = examples[:0]
        if len(split.test):
            queries = preparation.transform(dataset.features.take(split.test))
        return cls(dataset, split, preparer, split.train, preparation, examples, queries)

    def voters(self, settings: Settings) -> Voters:
        """The examples with their labels, ready to search under the distance of `settings`."""
        dataset = self.dataset
        with self.naming_rows():
            index = Index(self.examples, settings, self.preparation.origin)
        if self.stretch:
            index.searcher = StretchedSearcher(index.sites.points, index.distance.p, self.stretch)
        return Voters(index, dataset.codes[self.split.train], dataset.class_count, dataset.positive)

    @contextmanager
    def naming_rows(self) -> Iterator[None]:
        """Have an error about a row give its number in the table, not in the resample."""
        try:
            yield
        except ZeroRowError as error:
            side = self.split.train if error.role == "Example" else self.split.test
            raise ZeroRowError("Data", int(self.dataset.rows[side[error.position]]) - 1) from None


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """A dataset, how to prepare it, and its resamples."""

    dataset: Dataset
    preparer: Preparer
    splits: list[Split]

    @classmethod
    def of(cls, data: Any, labels: Any = None, **options: Any) -> "Problem":
        """Load `data` and resample it. The options are the fields of `PROBLEM_OPTIONS`."""
        columns, preparing, resampling_options = deal(options, *PROBLEM_OPTIONS)
        resampling = Resampling(**resampling_options)
        if resampling.fold_column is not None:
            columns["reserved"] = (*columns.get("reserved", ()), resampling.fold_column)
        dataset, preparer = dataset_and_preparer(data, labels, columns, preparing)
        if resampling.test is None:
            return cls(dataset, preparer, resampling.splits(dataset))
        both = with_test_rows(dataset, resampling.test)
        held = np.arange(len(both)) >= len(dataset)
        preparer.fit(dataset.features, dataset.labels).notify_unseen(both.features[held])
        return cls(both, preparer, [Split.holding_out(held)])

    @property
    def most_k(self) -> int:
        """The largest k that every resample has examples for."""
        return min(len(split.train) - split.loo for split in self.splits)

    def prepared(self, split: Split) -> Prepared:
        return Prepared.of(self.dataset, self.preparer, split)


def dataset_and_preparer(
    data: Any, labels: Any, columns: Options, preparing: Options
) -> tuple[Dataset, Preparer]:
    """Both are made from options: those of `Columns` and of `Preparer`."""
    preparer = Preparer(**preparing)
    recipe = preparer.recipe
    if recipe is not None and "scale" in preparing:
        raise InputError("A recipe replaces the default preparation, so leave --scale out.")
    if recipe is not None and recipe.columns:
        if columns.get("features"):
            raise InputError("The recipe names the columns to use, so leave --features out.")
        if columns.get("target") in recipe.columns:
            raise InputError(f"{columns['target']!r} is the target. Take it out of the recipe.")
        columns = columns | {"features": recipe.columns}
    dataset = load_dataset(data, labels, Columns(**columns))
    if recipe is not None:
        recipe.check(dataset.features)
    if preparer.weights:
        if isinstance(recipe, TransformerRecipe):
            raise InputError("weights name the table's columns, which a transformer replaces.")
        names = dataset.features.columns.tolist()
        weights = {find_column(at, names, "The model"): by for at, by in preparer.weights.items()}
        preparer = replace(preparer, weights=weights)
    return dataset, preparer
