"""A sweep: one search for each resample serves every k and every kernel."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from knnlab.data.problem import Problem
from knnlab.data.recipes import TransformerRecipe
from knnlab.experiments.jobs import HERE, Workers
from knnlab.experiments.results import Sweep
from knnlab.experiments.scoring import Advance, Scored, score_split
from knnlab.experiments.study import Study
from knnlab.knn.methods.threads import side_by_side
from knnlab.knn.settings import Settings
from knnlab.messages import Progress, unheard
from knnlab.options import deal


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

    def reported(results: Iterable[Scored]) -> Iterator[Scored]:
        for scored, split in zip(results, study.problem.splits, strict=True):
            advance(len(split.test) * len(study.grid))
            yield scored

    unwatched = partial(_score, study.grid, unheard)
    if workers.elsewhere:  # there, nobody hears of progress until a whole resample is done
        return Sweep(study, reported(workers.map(unwatched, study.parts)))
    if _suits_threads(study):
        with closing(side_by_side(unwatched, study.parts)) as results:  # so a cancel stops them
            return Sweep(study, reported(results))
    return Sweep(study, (_score(study.grid, advance, part) for part in study.parts))


def _suits_threads(study: Study) -> bool:
    """Whether a resample is long enough to gain from a core of its own, and short to wait for.

    A transformer is the user's code, which may not bear threads.
    """
    dataset, splits, grid = study.problem.dataset, study.problem.splits, study.grid
    if len(splits) < 2 or isinstance(study.problem.preparer.recipe, TransformerRecipe):
        return False
    cells = len(dataset) * dataset.prepared_columns
    votes = len(grid) * max(dataset.class_count, 2) * (1 + grid[-1].k / 20)
    seconds = cells * 2e-8 + len(splits[0].test) * (cells * study.effort * 3e-11 + votes * 1e-8)
    return 0.003 < seconds < 0.5


def _score(grid: list[Settings], advance: Advance, part: Problem) -> Scored:
    return score_split(part, part.splits[0], grid, advance)
