"""From a model's options to its first examples, queries and settings."""

from typing import Any

from knnlab.data.problem import PROBLEM_OPTIONS, Prepared, Problem, dataset_and_preparer
from knnlab.data.resampling import Resampling
from knnlab.knn.settings import Settings, fitting
from knnlab.messages import InputError, whole_number
from knnlab.options import Options, deal

DEFAULT_HOLDOUT = 1 / 3


def start(dataset: Any, split_seed: int, fold: int, options: Options) -> tuple[Prepared, Settings]:
    """The resample that a model runs on, and its checked settings."""
    if isinstance(dataset, Prepared):
        prepared, (chosen,) = dataset, deal(options, Settings)
    else:
        if "seed" in options:
            raise InputError("A model takes split_seed for its split, and rng for Mesa, not seed.")
        chosen, columns, preparing, resampling = deal(options, Settings, *PROBLEM_OPTIONS)
        if resampling == {"holdout": 0}:
            prepared = Prepared.of(*dataset_and_preparer(dataset, None, columns, preparing))
        else:
            if not Resampling(**resampling).given:
                resampling["holdout"] = DEFAULT_HOLDOUT
            problem = Problem.of(dataset, **columns, **preparing, **resampling, seed=split_seed)
            prepared = _resample(problem, whole_number("fold", fold, least=0))
    settings = fitting(chosen, len(prepared.examples))
    if settings.distance == "cosine":  # now, while an error can name the row in the table
        with prepared.naming_rows():
            prepared.voters(settings).index.distance.placed(prepared.queries, "Query")
    return prepared, settings


def _resample(problem: Problem, fold: int) -> Prepared:
    first = problem.splits[0]
    count = len(first.test) if first.loo else len(problem.splits)
    if fold >= count:
        raise InputError(f"fold counts from 0, so here it goes up to {count - 1}, not {fold}.")
    return problem.prepared(first.leaving_out(fold) if first.loo else problem.splits[fold])


def start_from_arrays(examples: Any, labels: Any, options: Options) -> tuple[Prepared, Options]:
    """The examples, and the options that are left for the model."""
    rest = dict(options)
    columns: Options = {name: rest.pop(name) for name in ("task", "positive") if name in rest}
    preparing: Options = {name: rest.pop(name) for name in ("scale", "recipe") if name in rest}
    unscaled = {"scale": "none"}
    return Prepared.of(
        *dataset_and_preparer(examples, labels, columns, preparing or unscaled)
    ), rest
