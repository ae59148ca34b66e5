"""How well probabilities rank the classes, whatever the cut-off."""

from dataclasses import dataclass

import numpy as np

from knnlab.arrays import Floats, Ints

LABEL_BITS = 20
PIECE = 2**17  # probabilities ranked at once: few enough to stay in the processor's cache


def _levels(probabilities: Floats) -> Ints:
    """Each one's nearest step of 2 ** -40, so that 1/3 + 1/3 + 1/3 ties with 1.

    Those are the steps of a float64 near 4096, and its last bits count them.
    """
    levels = np.add(probabilities, 4096.0, order="C").view(np.int64)
    levels &= 2**42 - 1
    return levels


def roc_auc(observed: Ints, probabilities: Floats) -> Floats:
    """The chance that a row of one class outranks a row of another on its own class's probability.

    With more than two classes it is the mean over the pairs that occur, as Hand and Till (2001)
    define it. `probabilities` is (..., queries, classes).
    """
    *front, count, classes = probabilities.shape
    sizes = np.bincount(observed, minlength=classes)
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return np.full(front, np.nan)
    judged = present[1:] if classes == 2 else present  # two classes mirror each other
    by_class = probabilities.swapaxes(-1, -2).reshape(-1, classes, count)
    if len(judged) < classes:
        by_class = by_class[:, judged]
    rankings, judged = by_class.reshape(-1, count), np.tile(judged, len(by_class))
    step = 1 + PIECE // count
    areas = [
        _areas(rankings[at : at + step], judged[at : at + step], observed, sizes)
        for at in range(0, len(rankings), step)
    ]
    return np.concatenate(areas).reshape(*front, -1).mean(axis=-1).round(12).clip(0, 1)


def _areas(rankings: Floats, judged: Ints, observed: Ints, sizes: Ints) -> Floats:
    """For each row of probabilities, how well it ranks its judged class above each other class."""
    count = len(observed)
    # Sorting level and label together, and counting the repeats, leaves little to add up: k-NN
    # gives few distinct probabilities.
    keys = _levels(rankings)
    keys <<= LABEL_BITS
    keys |= observed
    keys.sort(axis=-1)
    is_new = np.ones(keys.shape, dtype=bool)
    np.not_equal(keys[:, 1:], keys[:, :-1], out=is_new[:, 1:])
    first = np.flatnonzero(is_new)
    ranking, key = first // count, keys.ravel()[first]
    label = key & (2**LABEL_BITS - 1)
    share = np.diff(first, append=keys.size) / sizes[label]
    is_judged = label == judged[ranking]

    new_level = (np.diff(key >> LABEL_BITS, prepend=-1) != 0) | (first % count == 0)
    level = np.cumsum(new_level) - 1
    own, others = np.bincount(level, share * is_judged), np.bincount(level, share * ~is_judged)
    rivals = np.count_nonzero(sizes) - 1  # the others' shares add up to this in every ranking
    ranking = ranking[new_level]
    below = np.cumsum(others - rivals * (first[new_level] % count == 0)) + rivals - others / 2
    return np.bincount(ranking, own * below) / rivals


@dataclass(frozen=True)
class Cutoffs:
    """What each cut-off on the positive class's probability would give, from highest to lowest.

    `matrices` is (cut-offs, 2, 2), with the positive class second. `metrics.matrix_scores` of it
    gives the ROC curve (`fpr`, `recall`) and the precision-recall curve.
    """

    thresholds: Floats
    matrices: Ints


def cutoffs(is_positive: np.ndarray, probability: Floats) -> Cutoffs:
    """Try every distinct probability as the cut-off, after one (infinity) that no row reaches."""
    _, first, level = np.unique(-_levels(probability), return_index=True, return_inverse=True)
    called = np.zeros((len(first) + 1, 2), dtype=np.intp)
    np.add.at(called, (level + 1, is_positive.astype(np.intp)), 1)
    called = called.cumsum(axis=0)
    matrices = np.stack([called[-1] - called, called], axis=-1)
    return Cutoffs(np.concatenate([[np.inf], probability[first]]), matrices)
