"""Which rows are examples and which are queries, in each resample."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Flags, Ints
from knnlab.data.dataset import Dataset
from knnlab.limits import MAX_RESAMPLES
from knnlab.messages import InputError, notify, whole_number

DEFAULT_FOLDS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """One resample, as positions in the dataset.

    Under `loo` every row is on both sides, and each query meets every example but itself.
    """

    train: Ints
    test: Ints
    repeat: int = 0
    loo: bool = False

    @classmethod
    def holding_out(cls, held: Flags, repeat: int = 0) -> "Split":
        return cls(np.flatnonzero(~held), np.flatnonzero(held), repeat)

    def leaving_out(self, place: int) -> "Split":
        """One turn of a leave-one-out."""
        return Split(np.delete(self.train, place), self.train[[place]])


@dataclass(frozen=True, eq=False)
class Resampling:
    """One way to resample: ten folds unless another is given.

    Attributes:
        folds: How many folds. Classes are spread evenly over them.
        fold_column: A column whose values name the folds.
        holdout: How many rows to test on, or what share of them.
        test: A table of rows to test on.
        loo: Leave one row out at a time, and pool the predictions.
        cv: A scikit-learn splitter, or pairs of training and test positions.
        repeats: How often to draw the folds or the holdout. Repeat r uses `seed + r`.
    """

    folds: int | None = None
    fold_column: str | None = None
    holdout: float | None = None
    test: Any = None
    loo: bool = False
    cv: Any = None
    repeats: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.given) > 1:
            raise InputError(f"Choose one way to resample, not {' and '.join(self.given)}.")
        whole_number("seed", self.seed, least=0)
        if self.folds is not None:
            whole_number("folds", self.folds, least=2)
        if whole_number("repeats", self.repeats, least=1) > 1 and not self.is_random:
            raise InputError(
                f"repeats draws new folds or a new holdout, but {self.given[0]} always gives the "
                "same split. Leave one of them out."
            )
        if self.repeats * (1 if self.holdout else self.folds or DEFAULT_FOLDS) > MAX_RESAMPLES:
            raise InputError(
                f"That is over the limit of {MAX_RESAMPLES:,} resamples. Use fewer of them."
            )
        if self.holdout is not None and not (
            isinstance(self.holdout, Real)
            and (0 < self.holdout < 1 or (self.holdout >= 1 and self.holdout % 1 == 0))
        ):
            raise InputError(
                f"holdout must be a share from 0 to 1, or a count of rows, not {self.holdout!r}."
            )

    @property
    def given(self) -> list[str]:
        ways = ("folds", "fold_column", "holdout", "test", "cv")
        given = [way for way in ways if getattr(self, way) is not None]
        return [*given, "loo"] if self.loo else given

    @property
    def is_random(self) -> bool:
        return self.given in ([], ["folds"], ["holdout"])

    def splits(self, dataset: Dataset) -> list[Split]:
        """The resamples of a dataset, for every way but `test`, which brings rows of its own."""
        if len(dataset) < 2:
            raise InputError(f"Resampling needs 2 rows or more, but there are {len(dataset)}.")
        # A fold of one row has no kappa or f1 of its own, so such folds are better pooled.
        too_few = not self.given and self.repeats == 1 and len(dataset) < DEFAULT_FOLDS
        if too_few:
            notify(f"There are only enough rows for {len(dataset)} folds of one, scored together.")
        if self.loo or too_few:
            return [Split(np.arange(len(dataset)), np.arange(len(dataset)), loo=True)]
        if self.fold_column is not None:
            return _named_folds(dataset, self.fold_column)
        if self.cv is not None:
            return _given_splits(dataset, self.cv)
        if self.holdout is not None:
            return [
                Split.holding_out(held_out(dataset, self.holdout, self.seed + repeat), repeat)
                for repeat in range(self.repeats)
            ]
        folds = self._fold_count(len(dataset))
        splits = []
        for repeat in range(self.repeats):
            fold_of = np.empty(len(dataset), dtype=np.intp)
            fold_of[_shuffled(dataset, self.seed + repeat)] = np.arange(len(dataset)) % folds
            splits += [Split.holding_out(fold_of == fold, repeat) for fold in range(folds)]
        return splits

    def _fold_count(self, rows: int) -> int:
        if self.folds is None and rows < DEFAULT_FOLDS:
            notify(f"There are only {rows} rows, so there are {rows} folds.")
            return rows
        if self.folds is not None and self.folds > rows:
            raise InputError(
                f"{self.folds} folds need {self.folds} rows, but there are {rows}. Use fewer folds."
            )
        return self.folds or DEFAULT_FOLDS


def _shuffled(dataset: Dataset, seed: int) -> Ints:
    """Every position in random order, class after class, so that dealing them stratifies."""
    order = np.random.default_rng(seed).permutation(len(dataset))
    if dataset.classes is None:
        return order
    return order[np.argsort(dataset.codes[order], kind="stable")]


def held_out(dataset: Dataset, size: float, seed: int) -> Flags:
    """Choose `size` rows, or that share of the rows, with each class in proportion."""
    rows = len(dataset)
    count = int(size) if size >= 1 else min(max(round(size * rows), 1), rows - 1)
    if count >= rows:
        raise InputError(f"A holdout of {count} leaves no examples: there are {rows} rows.")
    offset = np.random.default_rng([seed, 1]).integers(rows)
    held = np.zeros(rows, dtype=bool)
    held[_shuffled(dataset, seed)[(np.arange(count) * rows + offset) // count]] = True
    return held


def _named_folds(dataset: Dataset, column: str) -> list[Split]:
    fold_of, names = pd.factorize(dataset.others[column], sort=True)
    if len(names) < 2:
        raise InputError(f"Column {column!r} names {len(names)} folds, and 2 are the fewest.")
    if unused := int((fold_of < 0).sum()):
        notify(f"Left out {unused} rows that have no fold in column {column!r}.")
    return [
        Split(np.flatnonzero((fold_of >= 0) & (fold_of != fold)), np.flatnonzero(fold_of == fold))
        for fold in range(len(names))
    ]


def _given_splits(dataset: Dataset, cv: Any) -> list[Split]:
    if isinstance(cv, Real | str):
        raise InputError(f"cv takes a splitter or pairs of positions, not {cv!r}. Use folds.")
    if hasattr(cv, "split"):
        pairs = list(cv.split(dataset.features, dataset.codes))
        position = np.arange(len(dataset))
    else:
        # These count the rows as the user gave them, with any that were left out for no label.
        pairs = list(cv)
        position = np.full(dataset.rows.max(), -1)
        position[dataset.rows - 1] = np.arange(len(dataset))
    try:
        sides = [(position[np.asarray(train)], position[np.asarray(test)]) for train, test in pairs]
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"cv must give pairs of training and test positions: {error}") from None
    splits = [Split(train[train >= 0], test[test >= 0]) for train, test in sides]
    if not splits or not all(len(split.train) and len(split.test) for split in splits):
        raise InputError("cv must give at least one split, with rows on both sides of each.")
    return splits
