"""How good predictions are. The definitions are those of R's yardstick, and 0/0 is NaN.

One differs: f1 is 0, not NaN, for a class that occurs but is never predicted. Otherwise a mean over
folds or classes would leave out just the ones where the model failed.

Predictions may have axes in front, such as one for k. Each metric then has those axes too.
"""

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.roc import roc_auc
from knnlab.knn.votes import Votes

CLASSIFICATION = (
    "accuracy",
    "precision",
    "recall",
    "specificity",
    "fpr",
    "f1",
    "kappa",
    "mcc",
    "roc_auc",
    "log_loss",
    "ambiguous",
)
REGRESSION = ("rmse", "mae", "mape", "rsq", "rsq_trad", "ccc")
SMALLER_IS_BETTER = ("fpr", "log_loss", "ambiguous", "rmse", "mae", "mape")

Scores = dict[str, Floats]


def ratio(above: np.ndarray | float, below: np.ndarray | float) -> Floats:
    """One over the other, or NaN where the other is 0."""
    return np.divide(above, np.where(below == 0, np.nan, below))


def mean_of_defined(values: Floats, axis: int = -1) -> Floats:
    return ratio(np.nansum(values, axis=axis), (~np.isnan(values)).sum(axis=axis))


def confusion_matrix(observed: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts with a row for each observed class and a column for each predicted one.

    >>> confusion_matrix(np.array([0, 0, 1]), np.array([0, 1, 1]), classes=2).tolist()
    [[1, 1], [0, 1]]
    """
    front = predicted.shape[:-1]
    matrices = int(np.prod(front))
    cells = predicted + observed * classes
    cells += np.arange(matrices).reshape(*front, 1) * classes**2
    counts = np.bincount(cells.ravel(), minlength=matrices * classes**2)
    return counts.reshape(*front, classes, classes)


def matrix_scores(matrix: Ints, positive: int | None = None) -> Scores:
    """The metrics that a confusion matrix decides.

    With two classes they are for the positive one, by default the second. With more they are
    the plain mean over the classes where the metric is defined.
    """
    right = np.diagonal(matrix, axis1=-2, axis2=-1).astype(np.float64)
    observed = matrix.sum(axis=-1, dtype=np.float64)
    predicted = matrix.sum(axis=-2, dtype=np.float64)
    total = observed.sum(axis=-1)
    negatives = total[..., None] - observed
    by_class = {
        "precision": ratio(right, predicted),
        "recall": ratio(right, observed),
        "specificity": ratio(negatives - (predicted - right), negatives),
        "fpr": ratio(predicted - right, negatives),
        "f1": ratio(2 * right, observed + predicted),
    }
    stacked = np.stack(list(by_class.values()))
    if matrix.shape[-1] == 2:
        overall = stacked[..., 1 if positive is None else positive]
    else:
        overall = mean_of_defined(stacked)

    by_chance = (observed * predicted).sum(axis=-1)
    above_chance = total * right.sum(axis=-1) - by_chance
    spread = (total**2 - (observed**2).sum(axis=-1)) * (total**2 - (predicted**2).sum(axis=-1))
    return {
        "accuracy": ratio(right.sum(axis=-1), total),
        **dict(zip(by_class, overall, strict=True)),
        "kappa": ratio(above_chance, total**2 - by_chance),
        "mcc": ratio(above_chance, np.sqrt(spread)),
    }


def log_loss(observed: Ints, probabilities: Floats) -> Floats:
    """The mean of -log of the probability given to the observed class."""
    *front, count, classes = probabilities.shape
    by_class = probabilities.swapaxes(-1, -2).reshape(*front, classes * count)
    given = by_class.take(observed * count + np.arange(count), axis=-1)
    least = np.finfo(np.float64).eps
    return ratio(-np.log(given.clip(least, 1 - least, out=given), out=given).sum(axis=-1), count)


def class_scores(observed: Ints, votes: Votes, matrix: Ints, positive: int | None) -> Scores:
    """Every metric for classes. `matrix` is the confusion matrix of these votes."""
    return {
        **matrix_scores(matrix, positive),
        "roc_auc": roc_auc(observed, votes.probabilities),
        "log_loss": log_loss(observed, votes.probabilities),
        "ambiguous": ratio(votes.ambiguous.sum(axis=-1), len(observed)),
    }


def number_scores(observed: Floats, predicted: Floats) -> Scores:
    """Every metric for a regression. `mape` is a percentage, undefined if an observation is 0."""
    count = len(observed)
    error = np.abs(predicted - observed)
    squared_error = _dot(error, error)
    observed_off, observed_mean = _centred(observed)
    predicted_off, predicted_mean = _centred(predicted)
    observed_squares = _dot(observed_off, observed_off)
    predicted_squares = _dot(predicted_off, predicted_off)
    products = _dot(observed_off, predicted_off)
    bias = (count - 1) * (observed_mean - predicted_mean) ** 2
    return {
        "rmse": np.sqrt(ratio(squared_error, count)),
        "mae": ratio(error.sum(axis=-1), count),
        "mape": 100 * ratio(_dot(error, ratio(1.0, np.abs(observed))), count),
        "rsq": ratio(products, observed_squares) * ratio(products, predicted_squares),
        "rsq_trad": 1 - ratio(squared_error, observed_squares),
        "ccc": ratio(2 * products, observed_squares + predicted_squares + bias),
    }


def scores(observed: np.ndarray, votes: Votes, positive: int | None = None) -> Scores:
    """Every metric for the task that these votes are of."""
    classes = votes.probabilities.shape[-1]
    if not classes:
        return number_scores(observed, votes.predicted)
    matrix = confusion_matrix(observed, votes.predicted, classes)
    return class_scores(observed, votes, matrix, positive)


def _dot(left: Floats, right: Floats) -> Floats:
    return np.einsum("...q,...q->...", left, right)


def _centred(values: Floats) -> tuple[Floats, Floats]:
    """The values less their mean, and the mean. Values that differ only by rounding give zeros."""
    mean = ratio(values.sum(axis=-1, keepdims=True), values.shape[-1])
    off = values - mean
    varies = np.abs(off).max(axis=-1, keepdims=True, initial=0) > 1e-14 * np.abs(mean)
    return off * varies, mean[..., 0]
