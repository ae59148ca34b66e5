"""Scoring every setting on one resample. Settings that share a distance share one search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.data.dataset import Dataset
from knnlab.data.leave_one_out import turns
from knnlab.data.problem import Prepared, Problem
from knnlab.data.resampling import Split
from knnlab.knn import metrics
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Votes
from knnlab.messages import unheard

HELD = 2**23  # probabilities held at once

# Told of each piece of work as it ends, counted in predictions.
Advance = Callable[[float], object]


@dataclass(frozen=True)
class Scored:
    """One resample's outcome. Each array has an entry for each setting.

    Attributes:
        scores: (settings, metrics), the metrics in the order of `metric_names`.
        matrices: (settings, classes, classes). Empty for a regression.
        ambiguous: (settings,) how many predictions were.
    """

    scores: Floats
    matrices: Ints
    ambiguous: Ints


def metric_names(dataset: Dataset) -> Sequence[str]:
    return metrics.REGRESSION if dataset.classes is None else metrics.CLASSIFICATION


def score_split(
    problem: Problem, split: Split, grid: Sequence[Settings], advance: Advance = unheard
) -> Scored:
    return score_votes(problem.dataset, split, split_votes(problem, split, grid, advance))


def score_votes(dataset: Dataset, split: Split, votes: Iterable[Votes]) -> Scored:
    """Score the votes on a resample's queries. Each of `votes` is for the next few settings."""
    observed, parts = dataset.codes[split.test], []
    for some in votes:
        if dataset.classes is None:
            matrices = np.zeros((len(some.predicted), 0, 0), dtype=np.intp)
            found = metrics.number_scores(observed, some.predicted)
        else:
            matrices = metrics.confusion_matrix(observed, some.predicted, len(dataset.classes))
            found = metrics.class_scores(observed, some, matrices, dataset.positive)
        scores = np.column_stack([found[name] for name in metric_names(dataset)])
        parts.append((scores, matrices.astype(np.int32), some.ambiguous.sum(axis=1)))
    return Scored(*map(np.concatenate, zip(*parts, strict=True)))


def split_votes(
    problem: Problem, split: Split, grid: Sequence[Settings], advance: Advance = unheard
) -> Iterator[Votes]:
    """The votes on a resample's queries, a few settings at a time, in the grid's order."""
    if not split.loo:
        yield from prepared_votes(problem.prepared(split), grid, advance)
        return
    rows, votes = [], []
    for turn in turns(problem, split, cosine=any(one.distance == "cosine" for one in grid)):
        rows.append(turn.split.test)
        votes.append(Votes.joined(prepared_votes(turn, grid, advance), axis=0))
    yield Votes.joined(votes, axis=1)[:, np.concatenate(rows).argsort()]


def prepared_votes(
    prepared: Prepared, grid: Sequence[Settings], advance: Advance = unheard
) -> Iterator[Votes]:
    count, leave_out = len(prepared.queries), prepared.split.test if prepared.split.loo else None
    for _, group in groupby(grid, key=lambda settings: settings.search_key):
        alike = list(group)
        voters, blocks = prepared.voters(alike[0]), []
        most = max(one.k for one in alike)
        with prepared.naming_rows():
            for block in voters.index.search(prepared.queries, most, leave_out):
                blocks.append(block)
                advance(len(block) * len(alike) / 2)  # the search counts as half of the work
        step = max(1, HELD // (count * voters.ballots.entries))
        for _, line in groupby(alike, key=lambda settings: settings.kernel):
            same_kernel = list(line)
            for start in range(0, len(same_kernel), step):
                ks = [one.k for one in same_kernel[start : start + step]]
                yield voters.vote(blocks, count, same_kernel[0], ks)
                advance(count * len(ks) / 2)
