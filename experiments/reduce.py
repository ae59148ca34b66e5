"""Shrinking a table to its prototypes, and measuring what that costs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Ints
from knnlab.data.problem import PROBLEM_OPTIONS, Prepared, Problem
from knnlab.data.resampling import Split
from knnlab.data.sources import as_table, bundled_as
from knnlab.experiments.predict import Predictor
from knnlab.knn import prototypes
from knnlab.knn.settings import Settings, fitting
from knnlab.messages import InputError, Progress, check_choice, notify
from knnlab.model.start import DEFAULT_HOLDOUT
from knnlab.options import deal

DEFAULT_K = {"condensed": 1, "hart": 1, "reduced": 1, "edited": 3}


@dataclass(frozen=True, repr=False)
class Trial:
    """The method run on some of the rows, and the accuracy on the rows that it never saw.

    Attributes:
        after: With the kept rows where they stood, as in `Reduction.model`.
        after_alone: With the kept rows prepared afresh, as when they are a table of their own.
    """

    examples: int
    kept: int
    queries: int
    before: float
    after: float
    after_alone: float


@dataclass(frozen=True, eq=False, repr=False)
class Reduction:
    """The prototypes of a whole table.

    Attributes:
        table: The kept rows, in the order visited, indexed by their positions in the table.
        total: How many rows they were chosen from.
        model: Predicts from the kept rows, under the scale that chose them.
    """

    table: pd.DataFrame
    total: int
    model: Predictor
    held_out: Trial

    def __repr__(self) -> str:
        return (
            f"<Reduction to {len(self.table)} of {self.total} rows. Held-out accuracy: "
            f"{self.held_out.before:.4f} before, {self.held_out.after:.4f} after>"
        )


def reduce(
    data: Any,
    labels: Any = None,
    *,
    method: str = "hart",
    shuffle: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Reduction:
    """Keep the rows that `method` chooses: condensed, hart, reduced or edited.

    The method runs twice: on all the rows for the result, and without a `holdout` (a third) for
    the accuracy. With `test`, once. `shuffle` visits the rows in a random order, from `seed`.

    >>> len(reduce("iris", method="condensed", distance="manhattan", scale="none").table)
    7
    """
    check_choice("method", method, prototypes.METHODS)
    chosen, columns, preparing, resampling = deal(options, Settings, *PROBLEM_OPTIONS)
    if others := set(resampling) - {"holdout", "test", "seed"}:
        raise InputError(
            f"reduce tests on a holdout or a test table, so it takes no {min(others)}."
        )
    if "test" not in resampling:
        resampling.setdefault("holdout", DEFAULT_HOLDOUT)
    table = as_table(data, no_header=columns.get("no_header", False))
    problem = Problem.of(
        data if bundled_as(data) else table, labels, **columns, **preparing, **resampling
    )
    (split,) = problem.splits
    settings = fitting({"k": DEFAULT_K[method]} | chosen, len(split.train))
    if method != "edited" and not shuffle:
        notify("What is kept depends on the order of the rows. --shuffle tries another.")
    seed = resampling.get("seed", 0) if shuffle else None

    def run(prepared: Prepared, half: int) -> Prepared:
        told = (lambda share: progress((half + share) / 2)) if progress else None
        return _reduced(prepared, method, settings, seed, told)

    before = problem.prepared(split)
    after = whole = run(before, 0)
    held_out = _trial(problem, before, after, settings)
    total = len(split.train)
    if "test" not in resampling:
        whole, total = run(Prepared.of(problem.dataset, problem.preparer), 1), len(problem.dataset)
    kept = table.cells.iloc[problem.dataset.rows[whole.split.train] - 1]
    model = Predictor.of(whole, replace(settings, k=min(settings.k, len(kept))))
    return Reduction(kept, total, model, held_out)


def _reduced(
    prepared: Prepared, method: str, settings: Settings, seed: int | None, told: Progress | None
) -> Prepared:
    """The same resample, with only the examples that the method keeps."""
    train = prepared.split.train
    order: Ints = np.arange(len(train))
    if seed is not None:
        np.random.default_rng(seed).shuffle(order)
    prepared.voters(settings)  # so that an error about a row names its place in the table
    points, labels = prepared.examples[order], prepared.dataset.codes[train[order]]
    found = prototypes.select(method, points, labels, settings, prepared.preparation.origin, told)
    kept = order[found.kept]  # in that order, since an earlier row may win a tie
    if not len(kept):
        raise InputError(f"{method} keeps no rows: each is misclassified by its neighbours.")
    split = Split(train[kept], prepared.split.test)
    return replace(prepared, split=split, examples=prepared.examples[kept])


def _trial(problem: Problem, before: Prepared, after: Prepared, settings: Settings) -> Trial:
    def accuracy(prepared: Prepared) -> float:
        fitted = replace(settings, k=min(settings.k, len(prepared.examples)))
        with prepared.naming_rows():
            votes = prepared.voters(fitted).predict(prepared.queries, fitted)
        return float((votes.predicted == problem.dataset.codes[prepared.split.test]).mean())

    counts = len(before.examples), len(after.examples), len(before.queries)
    return Trial(
        *counts, accuracy(before), accuracy(after), accuracy(problem.prepared(after.split))
    )
