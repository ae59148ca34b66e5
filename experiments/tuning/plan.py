"""What `tune` is asked to do, checked before any work starts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Flags
from knnlab.data.cells import as_text, quote
from knnlab.data.dataset import Dataset
from knnlab.data.problem import PROBLEM_OPTIONS, Problem, dataset_and_preparer
from knnlab.data.resampling import DEFAULT_FOLDS, Resampling, Split
from knnlab.data.truths import with_test_rows
from knnlab.experiments.grid import grid, space_filling
from knnlab.experiments.jobs import Workers
from knnlab.experiments.study import Choice, Study
from knnlab.experiments.tuning.cutoff import CUTOFF_METRICS
from knnlab.experiments.tuning.importance import Shuffling
from knnlab.knn.settings import Settings
from knnlab.messages import InputError, check_choice, check_two_classes, notify, whole_number
from knnlab.options import Options, deal

TEST_SHARE = 0.25
DEFAULT_MOST_K = 100
DEFAULT_KERNELS = ("rectangular", "triangular", "inv", "gaussian")


@dataclass(frozen=True)
class Aims:
    """The options that only `tune` has.

    Attributes:
        split_column: A column that says train or test.
        grid_size: Try only so many settings, spread over the grid.
        weigh_columns: Learn a weight for each of the table's columns.
        choose_threshold: With two classes, choose the cut-off that is best by this metric.
    """

    split_column: str | None = None
    grid_size: int | None = None
    weigh_columns: bool = False
    choose_threshold: str | None = None

    def __post_init__(self) -> None:
        if self.grid_size is not None:
            whole_number("grid_size", self.grid_size, least=1)
        if self.choose_threshold is not None:
            check_choice("choose_threshold", self.choose_threshold, CUTOFF_METRICS)


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """`study` holds only the training rows, so nothing that it chooses can depend on the others."""

    dataset: Dataset
    split: Split
    study: Study
    aims: Aims
    shuffling: Shuffling
    workers: Workers
    seed: int

    @classmethod
    def of(cls, data: Any, labels: Any = None, **options: Any) -> "Plan":
        aiming, explaining, working, choosing, settings, columns, preparing, folding = deal(
            options, Aims, Shuffling, Workers, Choice, Settings, *PROBLEM_OPTIONS
        )
        aims, shuffling = Aims(**aiming), Shuffling(**explaining)
        workers, choice = Workers(**working), Choice(**choosing)
        testing: Options = {way: folding.pop(way) for way in ("holdout", "test") if way in folding}
        resampling = Resampling(**folding)
        named = [name for name in (aims.split_column, resampling.fold_column) if name is not None]
        columns["reserved"] = (*columns.get("reserved", ()), *named)
        dataset, preparer = dataset_and_preparer(data, labels, columns, preparing)
        _check_aims(aims, dataset, options)

        dataset, split = _divided(dataset, aims.split_column, testing, resampling.seed)
        training = dataset.take(split.train)
        _notify_of_copies(dataset, split)
        _notify_of_large_positive(training, aims, options)
        if preparer.recipe is not None and "test" in testing:
            preparer.recipe.check(dataset.features)
        if not resampling.given:
            resampling = Resampling(**folding, folds=_default_folds(training))
        problem = Problem(training, preparer, resampling.splits(training))
        tried = grid({"kernel": DEFAULT_KERNELS} | settings, problem.most_k, DEFAULT_MOST_K)
        tried = space_filling(tried, aims.grid_size or len(tried))
        study = Study(problem, tried, choice.metric or _default_metric(problem), choice.select)
        return cls(dataset, split, study, aims, shuffling, workers, resampling.seed)


def _check_aims(aims: Aims, dataset: Dataset, options: Options) -> None:
    if aims.weigh_columns and options.get("loo"):
        raise InputError("--weigh-columns learns again in each fold. Use --folds, not --loo.")
    if aims.weigh_columns and options.get("weights"):
        raise InputError("weigh_columns learns the weights. Give it or weights, not both.")
    if aims.choose_threshold and options.get("threshold") is not None:
        raise InputError("Give --threshold or --choose-threshold, not both.")
    if aims.choose_threshold:
        check_two_classes("--choose-threshold", dataset.class_count)


def _divided(
    dataset: Dataset, column: str | None, testing: Options, seed: int
) -> tuple[Dataset, Split]:
    """All of the rows, and which of them are kept for the test."""
    ways = [*testing] if column is None else [*testing, "split_column"]
    if len(ways) > 1:
        raise InputError(f"Choose one way to set test rows aside, not {' and '.join(ways)}.")
    if column is not None:
        return dataset, Split.holding_out(_marked_test(dataset, column))
    if "test" in testing:
        both = with_test_rows(dataset, testing["test"])
        return both, Split.holding_out(np.arange(len(both)) >= len(dataset))
    if len(dataset) < 3:
        raise InputError(f"Tuning needs 3 rows or more, but there are {len(dataset)}.")
    holdout = Resampling(holdout=testing.get("holdout", TEST_SHARE), seed=seed)
    return dataset, holdout.splits(dataset)[0]


def _marked_test(dataset: Dataset, column: str) -> Flags:
    marks = as_text(dataset.others[column]).fillna("")
    is_test, is_train = ((marks.str.lower() == side).to_numpy() for side in ("test", "train"))
    if not (is_test | is_train).all():
        at = (is_test | is_train).argmin()
        raise InputError(
            f"Row {dataset.rows[at]} of column {quote(column)} holds {quote(marks.iloc[at])}. "
            "Every row of a split column says train or test."
        )
    if is_test.all() or is_train.all():
        raise InputError(
            f"Column {quote(column)} needs rows that say train and rows that say test."
        )
    return is_test


def _notify_of_copies(dataset: Dataset, split: Split) -> None:
    """Rows that are alike by chance often differ in their labels. Rows entered twice don't."""
    features = pd.util.hash_pandas_object(dataset.features, index=False)
    whole = pd.util.hash_pandas_object(pd.DataFrame({"x": features, "y": dataset.codes}), False)
    alike, same = (at.iloc[split.test].isin(at.iloc[split.train]).sum() for at in (features, whole))
    if same >= max(0.98 * alike, 0.05 * len(split.test), 3):
        notify(
            f"{same:,} of the {len(split.test):,} test rows are identical to a training row. If "
            "they are the same cases entered twice, the scores are too good: remove the copies."
        )


def _notify_of_large_positive(training: Dataset, aims: Aims, options: Options) -> None:
    if aims.choose_threshold == "f1" and options.get("positive") is None:
        assert training.classes is not None
        if (share := (training.codes == training.positive).mean()) > 0.6:
            notify(
                f"f1 is about the positive class, which has {share:.0%} of the rows. "
                f"To find the rarer one, add --positive {quote(training.classes[0])}."
            )


def _default_folds(training: Dataset) -> int | None:
    """Fewer folds than usual, if that gives each one two classes to tell apart."""
    if training.classes is None:
        return None
    second = np.sort(np.bincount(training.codes, minlength=2))[-2]
    if not 2 <= second < DEFAULT_FOLDS:
        return None
    notify(f"The second largest class has {second} training rows, so there are {second} folds.")
    return int(second)


def _default_metric(problem: Problem) -> str:
    if problem.dataset.classes is None:
        return "rmse"
    if any(np.ptp(problem.dataset.codes[split.test]) for split in problem.splits):
        return "roc_auc"
    notify("No fold has two classes, which roc_auc needs, so the metric is accuracy.")
    return "accuracy"
