"""Learning a weight for each of the table's columns, from the examples of one resample.

A k-NN prediction jumps as neighbours change places, so it has no slope to follow. Here every other
example votes instead, by a kernel that fades with distance. The error of that vote changes smoothly
with the weights, so an optimiser can move all of them at once. Each column pays a price for being
used, which takes a column of noise to 0. Weights found on several halves of the rows are then
averaged, which steadies them.
"""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from knnlab.arrays import Floats
from knnlab.data.problem import Prepared
from knnlab.knn.methods.threads import side_by_side
from knnlab.knn.sites import fingerprints

HALVINGS = 4
MOST_ROWS = 2000  # in one half. A larger table is sampled
BLOCK = 64  # queries at once: few enough to stay in the processor's cache
STEPS = 15
PRICE, KNEE = 2.0, 0.1  # a column of weight w costs PRICE * log(1 + w² / KNEE)
NEGLIGIBLE = 0.03  # of the largest weight
# Evidence is counted as a likelihood ratio counts it. Noise alone seldom gathers this much.
CHANCE = 10


def learn_weights(prepared: Prepared) -> dict[str, float] | None:
    """Each source column's weight, the largest being 1. None if no column beats chance."""
    names, shares = _shares(prepared.preparation.sources)
    spread = np.sqrt(np.sort(prepared.examples, axis=0).var(axis=0) @ shares)
    spread[spread == 0] = 1
    units = np.exp(shares @ np.log(spread))  # dividing by them, so that units play no part
    halves = [(points / units, labels) for points, labels in _halves(prepared)]
    with threadpool_limits(1):  # so that the number of cores can't change a sum's last digit
        searches = list(side_by_side(lambda half: _search(*half, shares), halves))
    squares, evidence = (np.mean(part, axis=0) for part in zip(*searches, strict=True))
    found = np.sqrt(squares)
    weights = np.where(found > NEGLIGIBLE * found.max(), found, 0) / spread
    some_left = (shares @ (weights == 0) == 0).any()  # a product of columns needs each of them
    if not (some_left and evidence > CHANCE + 2 * np.log(len(names))):
        return None
    rounded = [float(f"{weight:.2g}") for weight in weights / weights.max()]
    return dict(zip(names, rounded, strict=True))


def _shares(sources: list[tuple[str, ...]]) -> tuple[list[str], Floats]:
    """The source columns, and the share of each in each prepared column's geometric mean."""
    names = list(dict.fromkeys(name for some in sources for name in some))
    place = {name: at for at, name in enumerate(names)}
    shares = np.zeros((len(sources), len(names)))
    for column, some in enumerate(sources):
        shares[column, [place[name] for name in some]] = 1 / max(len(some), 1)
    return names, shares


def _search(points: Floats, labels: Floats, shares: Floats) -> tuple[Floats, float]:
    """Each column's share of the squared weights, and the evidence that they beat a guess."""
    rows, varies = len(points), points.any(axis=0) @ shares > 0
    if not (labels.any() and varies.any()):
        return np.zeros(len(varies)), 0.0
    start = np.sqrt(4 / len(varies))  # two rows start equally far apart, however many columns

    def price(weights: Floats) -> float:
        return PRICE * np.log1p(weights**2 / KNEE).sum()

    def cost(multiples: Floats) -> tuple[float, Floats]:
        weights = start * multiples.clip(min=1e-6)
        placed = points * np.exp(shares @ np.log(weights))
        error, slope = _smooth_error(placed, labels)
        error = error / rows + 1e-3  # a perfect vote mustn't have a logarithm of minus infinity
        rise = slope @ shares / rows / error + 2 * PRICE * weights**2 / (KNEE + weights**2) / rows
        return np.log(error) + price(weights) / rows, rise * start / weights

    bounds, options = [(0, 100)] * len(varies), {"maxfun": STEPS, "ftol": 1e-4}
    found = minimize(
        cost, varies * 1.0, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    squares = found.x**2
    return squares / (squares.sum() or 1), price(start * found.x) - rows * found.fun


def _halves(prepared: Prepared) -> Iterator[tuple[Floats, Floats]]:
    """Random halves of the examples, with their labels, centred. Row order plays no part.

    A class is a 0/1 column, and the labels are scaled to a variance of 1.
    """
    examples, dataset = prepared.examples, prepared.dataset
    codes, rng = dataset.codes[prepared.split.train], np.random.default_rng(0)
    order = np.lexsort((codes, fingerprints(examples)))
    size = min(max(len(codes) // 2, 1), MOST_ROWS)
    for _ in range(HALVINGS):
        shuffled = rng.permutation(order)
        for half in shuffled[:size], shuffled[-size:]:
            labels = codes[half, None]
            if dataset.class_count:
                labels = (labels == np.unique(labels)) * 1.0
            points, labels = (
                np.where(np.ptp(at, axis=0), at - at.mean(axis=0), 0)
                for at in (examples[half], labels)
            )
            yield points, labels / (np.sqrt(labels.var(axis=0).sum()) or 1)


def _smooth_error(exact: Floats, exact_labels: Floats) -> tuple[float, Floats]:
    """The sum of the squared errors, when each row is voted on by all of the others.

    Also its slope against the logarithm of each column's factor.
    """
    points, labels = exact.astype(np.float32), exact_labels.astype(np.float32)
    squares, ones = (points**2).sum(axis=1), np.ones(len(points), np.float32)
    # The product of these two is 1 plus each squared distance. The 1 rounds the kernel's peak.
    left = np.column_stack([-2 * points, ones, squares + 1])
    right = np.column_stack([points, squares, ones]).T
    ballots = np.column_stack([labels, ones])
    error, pulls, cross = 0.0, np.zeros(len(points)), np.zeros(points.shape[1])
    for first in range(0, len(points), BLOCK):
        rows = np.arange(first, min(first + BLOCK, len(points)))
        distances = np.sqrt((left[rows] @ right).clip(min=1))
        distances[np.arange(len(rows)), rows] = np.inf
        votes = distances.min(axis=1, keepdims=True) - distances
        np.exp(2 * votes.clip(min=-20), out=votes)
        tally = votes @ ballots
        total = tally[:, -1:]
        predicted = tally[:, :-1] / total
        miss = predicted - labels[rows]
        error += float((miss**2).sum())
        # How much the error falls as each squared distance grows.
        blame = np.column_stack([miss, -(miss * predicted).sum(axis=1)]) * 2 / total
        votes *= blame @ ballots.T
        votes /= distances
        pulls += votes.sum(axis=0)
        pulls[rows] += votes.sum(axis=1)
        cross += (points[rows] * (votes @ points)).sum(axis=0)
    return error, -2 * (pulls @ points**2 - 2 * cross)
