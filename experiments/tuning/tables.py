"""The tidy frames that `tune` adds to a sweep's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knnlab.arrays import Ints
from knnlab.data.cells import cell_text
from knnlab.data.columns import is_identifier
from knnlab.data.dataset import Dataset
from knnlab.data.problem import Problem
from knnlab.experiments.predict import beside, with_answers
from knnlab.experiments.tuning.cutoff import CURVE_COLUMNS, curve
from knnlab.knn.votes import Votes


def predictions(dataset: Dataset, rows: Ints, votes: Votes, **more: Ints) -> pd.DataFrame:
    """Each row's number in its table and its identifiers, then what was observed and predicted."""
    ours = pd.DataFrame({"row": dataset.rows[rows], **more, "observed": dataset.labels[rows]})
    ours = with_answers(ours, votes, dataset.classes)
    names = dataset.others[_identifiers(dataset)].reindex(rows).reset_index(drop=True)
    frame = beside(names, ours)
    return frame[["row", *frame.columns.drop("row")]]


def cv_predictions(problem: Problem, held_out: list[Votes]) -> pd.DataFrame:
    tests = [split.test for split in problem.splits]
    resample = np.repeat(np.arange(len(tests)) + 1, list(map(len, tests)))
    votes = Votes.joined(held_out, axis=0)
    frame = predictions(problem.dataset, np.concatenate(tests), votes, resample=resample)
    return frame.sort_values(["row", "resample"], ignore_index=True)


def _identifiers(dataset: Dataset) -> list[str]:
    """Also those that the reader never judged, because the user chose the features."""

    def names_rows(name: str) -> bool:
        column = dataset.others[name]
        if column.dtype.kind in "iuf":
            return is_identifier(dataset.others, name, "number")
        return is_identifier(column.astype("category").to_frame(), name, "category")

    return [name for name in dataset.others if name in dataset.identifiers or names_rows(name)]


def curves(dataset: Dataset, **predicted: pd.DataFrame) -> pd.DataFrame:
    """The curves of each named set of predictions. Empty unless there are two classes."""
    header = ["rows", *CURVE_COLUMNS]
    if dataset.classes is None or dataset.positive is None:
        return pd.DataFrame(columns=header)
    positive = dataset.classes.tolist()[dataset.positive]
    column = f"prob_{cell_text(positive)}"
    each = [
        curve((frame["observed"] == positive).to_numpy(), frame[column].to_numpy()).assign(
            rows=name
        )
        for name, frame in predicted.items()
    ]
    return pd.concat(each, ignore_index=True)[header]


def weights(found: Mapping[str, float] | None) -> pd.DataFrame:
    """The heaviest column first. Empty if the columns weigh the same."""
    ranked = sorted((found or {}).items(), key=lambda pair: -pair[1])
    return pd.DataFrame(ranked, columns=["column", "weight"])
