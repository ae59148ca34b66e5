"""Learning a weight for each of the table's columns, from the examples of one resample.

A k-NN prediction jumps as neighbours change places, so it has no slope to follow. Here every other
example votes instead, by a kernel that fades with distance. The error of that vote changes smoothly
with the weights, so an optimiser can move all of them at once. Each column pays a price for being
used, which takes a column of noise to 0.
"""

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from knnlab.arrays import Floats
from knnlab.data.problem import Prepared

MOST_EXAMPLES, MOST_QUERIES = 4000, 2000  # a larger table is sampled
BLOCK = 64  # queries at once: few enough to stay in the processor's cache
STEPS = 20
PRICE, KNEE = 2.0, 0.1  # a column of weight w costs PRICE * log(1 + w² / KNEE)
NEGLIGIBLE = 0.03  # of the largest weight
# Evidence is counted as a likelihood ratio counts it. Noise alone seldom gathers this much.
CHANCE = 15


def learn_weights(prepared: Prepared) -> dict[str, float] | None:
    """Each source column's weight, the largest being 1. None if no column beats chance."""
    points, labels = _sample(prepared)
    if not labels.any() or not points.any():
        return None
    sources = prepared.preparation.sources
    names = list(dict.fromkeys(name for some in sources for name in some))
    place = {name: at for at, name in enumerate(names)}
    # A prepared column's factor is the geometric mean of its sources' weights.
    shares = np.zeros((len(sources), len(names)))
    for column, some in enumerate(sources):
        shares[column, [place[name] for name in some]] = 1 / max(len(some), 1)
    queries = min(len(points), MOST_QUERIES)
    start = np.sqrt(4 / len(names))

    def cost(multiples: Floats) -> tuple[float, Floats]:
        multiples = multiples.clip(min=1e-6)
        factors = np.exp(shares @ np.log(start * multiples / spread))
        error, slope = _smooth_error(points * factors, labels, queries)
        size = (start * multiples) ** 2 / KNEE
        price, rise = PRICE * np.log1p(size).sum(), PRICE * 2 * size / (1 + size)
        return np.log(error) + price / queries, (
            slope @ shares / error + rise / queries
        ) / multiples

    with threadpool_limits(1):  # so that the number of cores can't change a sum's last digit
        spread = np.sqrt(points.var(axis=0) @ shares)
        varies, spread = spread > 0, np.where(spread > 0, spread, 1)
        bounds, options = [(0, 100)] * len(names), {"maxfun": STEPS, "ftol": 1e-4}
        found = minimize(
            cost, varies * 1.0, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
    price = PRICE * np.log1p((start * found.x) ** 2 / KNEE).sum()
    evidence = (
        queries * np.log((labels[:queries] ** 2).sum() / queries) - queries * found.fun + price
    )
    weights = np.where(found.x > NEGLIGIBLE * found.x.max(), found.x, 0) / spread
    if not evidence > CHANCE + 2 * np.log(len(names)):
        return None
    if not (shares @ (weights == 0) == 0).any():  # each prepared column has lost a source
        return None
    return {
        name: float(f"{at:.2g}") for name, at in zip(names, weights / weights.max(), strict=True)
    }


def _sample(prepared: Prepared) -> tuple[Floats, Floats]:
    """Some examples and their labels, centred. A class is a 0/1 column. Row order plays no part."""
    points, dataset = prepared.examples, prepared.dataset
    codes = dataset.codes[prepared.split.train]
    keys = np.einsum("ij,j->i", points, 1 / np.sqrt(np.pi + np.arange(points.shape[1])))
    chosen = np.random.default_rng(0).permutation(np.lexsort((codes, keys)))[:MOST_EXAMPLES]
    points, codes = points[chosen], codes[chosen]
    labels = (codes[:, None] == np.unique(codes)) * 1.0 if dataset.class_count else codes[:, None]
    points, labels = (
        np.where(np.ptp(at, axis=0), at - at.mean(axis=0), 0) for at in (points, labels)
    )
    return points, labels / (np.sqrt(labels.var(axis=0).sum()) or 1)


def _smooth_error(exact: Floats, exact_labels: Floats, queries: int) -> tuple[float, Floats]:
    """The mean squared error of the first rows, each voted on by all of the others.

    Also its slope against the logarithm of each column's factor.
    """
    points, labels = exact.astype(np.float32), exact_labels.astype(np.float32)
    squares, ones = (points**2).sum(axis=1), np.ones(len(points), np.float32)
    # The product of these two is 1 plus each squared distance. The 1 rounds the kernel's peak.
    left = np.column_stack([-2 * points, ones, squares + 1])
    right = np.column_stack([points, squares, ones]).T
    ballots = np.column_stack([labels, ones])
    error, pulls, cross = 0.0, np.zeros(len(points)), np.zeros(points.shape[1])
    for first in range(0, queries, BLOCK):
        rows = np.arange(first, min(first + BLOCK, queries))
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
    slope = -2 * (pulls @ points**2 - 2 * cross)
    return error / queries + 1e-3, slope / queries  # a perfect vote mustn't have a log of -inf
