"""Choosing a setting from its scores over the resamples."""

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.equality import reaches
from knnlab.knn.metrics import SMALLER_IS_BETTER, mean_of_defined, ratio
from knnlab.messages import InputError

SELECTIONS = ("best", "one-se")


def summarised(scores: Floats) -> tuple[Floats, Floats, Ints]:
    """The mean, its standard error and the count, over the resamples where a score is defined."""
    mean, count = mean_of_defined(scores, axis=0), (~np.isnan(scores)).sum(axis=0)
    squares = np.nansum((scores - mean) ** 2, axis=0)
    return mean, np.sqrt(ratio(squares, count * (count - 1))), count


def merit(scores: Floats, metric: str) -> Floats:
    """Scores turned so that more is better. An undefined one is the worst."""
    turned = -scores if metric in SMALLER_IS_BETTER else scores
    return np.where(np.isnan(turned), -np.inf, turned)


def standing(mean: Floats, count: Ints, metric: str) -> Floats:
    """The merit of each setting's mean. One that is defined on fewer resamples is the worst.

    A model that hardly ever says yes can have a precision of 1, on the one fold where it has any.
    """
    return merit(np.where(count == count.max(), mean, np.nan), metric)


def selected(ks: Ints, scores: Floats, metric: str, select: str = "best") -> int:
    """The place of the chosen setting. `scores` is (resamples, settings).

    A larger k is the simpler model. So `best` gives it a tie, and `one-se` takes the largest k
    within one standard error of the best.
    """
    mean, std_err, count = summarised(scores)
    if not count.any():
        raise InputError(f"{metric} is undefined for every setting here. Choose another metric.")
    merits = standing(mean, count, metric)
    best = int((ks * reaches(merits, merits.max())).argmax())
    if select == "best" or np.isnan(std_err[best]):
        return best
    near = reaches(merits, merits[best] - std_err[best])
    return int(np.where(near & (ks == ks[near].max()), merits, -np.inf).argmax())
