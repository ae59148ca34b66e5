"""A sweep: one search for each resample serves every k and every kernel."""

from collections.abc import Callable
from typing import Any

from knnlab.experiments.results import Sweep
from knnlab.experiments.scoring import score_split
from knnlab.experiments.study import Study

# Told the share of the work that is done, from 0 to 1. It may raise an error to cancel the work.
Progress = Callable[[float], object]


def sweep(
    data: Any, labels: Any = None, *, progress: Progress | None = None, **options: Any
) -> Sweep:
    """Score many settings by resampling.

    Args:
        data: A bundled name, a file, a DataFrame or an array.
        labels: One for each row, where `data` has no target column.
        options: As on the command line: `k`, `kernel`, `folds`, `scale`, `metric`, and so on.

    >>> found = sweep("iris", k=range(1, 11), folds=5)
    >>> found.results.columns.tolist()
    ['k', 'kernel', 'distance', 'p', 'metric', 'mean', 'std_err', 'n']
    """
    return run(Study.of(data, labels, **options), progress)


def run(study: Study, progress: Progress | None = None) -> Sweep:
    total, done = study.predictions * len(study.grid), 0.0

    def advance(predictions: float) -> None:
        nonlocal done
        done += predictions
        if progress:
            progress(done / total)

    problem = study.problem
    return Sweep(study, (score_split(problem, one, study.grid, advance) for one in problem.splits))
