"""A visitor shares the server with a class, so the size of their work is checked beforehand."""

from knnlab import limits
from knnlab.experiments.study import Study
from knnlab.knn.settings import Settings
from knnlab.messages import InputError
from knnlab.model import KNNModel


def check(amount: float, limit: int, what: str, advice: str) -> None:
    if amount > limit:
        raise InputError(
            f"That is {amount:,.0f} {what}, and the page's limit is {limit:,}. "
            f"{advice}, or use the command line."
        )


def search_cost(examples: int, columns: int, settings: Settings) -> int:
    """The arithmetic that one query needs, at worst."""
    return examples * columns * settings.effort


def check_agents(rows: int, prepared_columns: int) -> None:
    check(rows, limits.MAX_PAGE_AGENTS, "rows", "Take a sample")
    what = "numbers, with a column for each category's level"
    check(rows * prepared_columns, limits.MAX_PAGE_CELLS, what, "Choose fewer columns")


def check_run(model: KNNModel, settings: Settings) -> None:
    queries, most = model.count_queries, limits.MAX_PAGE_NEIGHBOURS
    check(queries * settings.k, most, "neighbours in all", "Choose a smaller k")
    check(queries * len(model.known_classes), most, "probabilities", "Choose fewer queries")
    cost = queries * search_cost(model.count_examples, model.space.ndims, settings)
    check(cost, limits.MAX_PAGE_SEARCH, "steps of search", "Choose fewer rows or columns")


def check_sweep(study: Study) -> None:
    dataset, grid = study.problem.dataset, study.grid
    check(len(grid), limits.MAX_PAGE_SETTINGS, "settings", "Try fewer")
    classes, most_k = max(dataset.class_count, 2), max(one.k for one in grid)
    check(len(grid) * classes**2, limits.MAX_PAGE_CELLS, "cells of matrices", "Try fewer settings")
    queries = max(len(split.test) for split in study.problem.splits)
    check(queries * most_k, limits.MAX_PAGE_NEIGHBOURS, "neighbours in all", "Try a smaller k")
    votes = study.predictions * len(grid) * classes
    check(votes, limits.MAX_PAGE_SWEEP_VOTES, "votes", "Try fewer settings or repeats")
    if study.problem.splits[0].loo:  # some rows may need a preparation of their own
        check(len(dataset), limits.MAX_PAGE_LOO_ROWS, "rows to leave out", "Use folds")
    cost = study.predictions * len(dataset) * dataset.prepared_columns * study.effort
    check(cost, limits.MAX_PAGE_SWEEP_SEARCH, "steps of search", "Try fewer distances or repeats")
