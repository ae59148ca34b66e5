"""A sweep: one search for each resample serves every k and every kernel."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from knnlab.data.problem import Problem
from knnlab.experiments.jobs import HERE, Workers
from knnlab.experiments.results import Sweep
from knnlab.experiments.scoring import Advance, Scored, score_split, unheard
from knnlab.experiments.study import Study
from knnlab.knn.settings import Settings
from knnlab.options import deal

# Told the share of the work that is done, from 0 to 1. It may raise an error to cancel the work.
Progress = Callable[[float], object]


def sweep(
    data: Any,
    labels: Any = None,
    *,
    progress: Progress | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Sweep:
    """Score many settings by resampling.

    Args:
        data: A bundled name, a file, a DataFrame or an array.
        labels: One for each row, where `data` has no target column.
        jobs, scheduler: Share the resamples among processes, or a Dask cluster's workers.
        options: As on the command line: `k`, `kernel`, `folds`, `scale`, `metric`, and so on.

    >>> found = sweep("iris", k=range(1, 11), folds=5)
    >>> found.results.columns.tolist()
    ['k', 'kernel', 'distance', 'p', 'metric', 'mean', 'std_err', 'n']
    """
    workers = Workers(**deal({"jobs": jobs, "scheduler": scheduler}, Workers)[0])
    return run(Study.of(data, labels, **options), progress, workers)


def run(study: Study, progress: Progress | None = None, workers: Workers = HERE) -> Sweep:
    total, done = study.predictions * len(study.grid), 0.0

    def advance(predictions: float) -> None:
        nonlocal done
        done += predictions
        if progress:
            progress(done / total)

    def from_workers() -> Iterator[Scored]:
        results = workers.map(partial(_score, study.grid, unheard), study.parts)
        for scored, split in zip(results, study.problem.splits, strict=True):
            advance(len(split.test) * len(study.grid))
            yield scored

    if workers.elsewhere:  # there, nobody hears of progress until a whole resample is done
        return Sweep(study, from_workers())
    return Sweep(study, (_score(study.grid, advance, part) for part in study.parts))


def _score(grid: list[Settings], advance: Advance, part: Problem) -> Scored:
    return score_split(part, part.splits[0], grid, advance)
