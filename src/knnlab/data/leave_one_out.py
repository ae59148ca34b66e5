"""Leave-one-out, with the preparation learned without each row, in only a few searches.

Leaving a row out changes the default preparation very little. A median moves by one place, up or
down. A deviation changes by a known factor, which the search can apply for each query. So most
rows can share a turn, and only a row that is one of a kind needs a turn of its own.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from knnlab.arrays import Flags, Floats, Ints
from knnlab.data.preparation import DefaultPreparation
from knnlab.data.problem import Prepared, Problem
from knnlab.data.resampling import Split
from knnlab.knn.stretched import Stretch

LEAST_SHARED = 8  # fewer rows than this take a turn each


def turns(problem: Problem, split: Split, cosine: bool) -> Iterator[Prepared]:
    """Prepared resamples whose queries, between them, are every row once."""
    scale = problem.preparer.scale
    whole = Prepared.of(problem.dataset, problem.preparer)
    if not isinstance(whole.preparation, DefaultPreparation) or (cosine and scale == "standard"):
        groups = list(split.test[:, None])  # a recipe may do anything, and angles need the centre
    else:
        groups = _groups(problem.dataset.features, whole.preparation, whole.examples, scale)
    for rows in groups:
        if len(rows) < LEAST_SHARED:
            yield from (problem.prepared(split.leaving_out(row)) for row in rows)
            continue
        first = problem.prepared(split.leaving_out(rows[0]))
        points = np.insert(first.examples, rows[0], first.queries[0], axis=0)
        shared = replace(
            first, split=replace(split, test=rows), examples=points, queries=points[rows]
        )
        if scale == "standard" and isinstance(first.preparation, DefaultPreparation):
            shared = replace(shared, stretch=_stretch(points, len(first.preparation.numbers)))
        yield shared


def _groups(
    features: pd.DataFrame, preparation: DefaultPreparation, points: Floats, scale: str
) -> list[Ints]:
    """Rows that can share a turn: on the same side of every median that fills a gap."""
    values = features[preparation.numbers].to_numpy(dtype=np.float64)
    has_gaps = np.isnan(values).any(axis=0)
    sides = np.nan_to_num(np.sign(values - preparation.median)[:, has_gaps], nan=2)
    alone = _one_of_a_kind(points, len(preparation.numbers), scale)
    keys = pd.DataFrame(np.column_stack([sides, np.where(alone, np.arange(len(points)), -1)]))
    return list(keys.groupby(keys.columns.tolist()).indices.values())


def _one_of_a_kind(points: Floats, numbers: int, scale: str) -> Flags:
    """Rows without which a level would vanish, or a column's scale would change a lot."""
    values, dummies = points[:, :numbers], points[:, numbers:]
    marks = [(dummies == 1) & (dummies.sum(axis=0) == 1)]
    if scale == "minmax":
        for end in (values == values.min(axis=0), values == values.max(axis=0)):
            marks.append(end & (end.sum(axis=0) == 1))
    if scale == "standard":
        marks.append(values**2 > (len(points) - 1) / 4)  # a quarter of the variance
    return np.asarray(np.hstack(marks).any(axis=1))


def _stretch(points: Floats, numbers: int) -> Stretch:
    """For any row as a query, the factors that give each column a deviation of 1 without it."""
    count, mean = len(points), points[:, :numbers].mean(axis=0)
    squares = ((points[:, :numbers] - mean) ** 2).sum(axis=0)

    def stretch(queries: Floats) -> Floats:
        left = squares - (queries[:, :numbers] - mean) ** 2 * count / (count - 1)
        factors = np.ones(queries.shape)
        factors[:, :numbers] = np.sqrt((count - 2) / np.where(left > 0, left, count - 2))
        return factors

    return stretch
