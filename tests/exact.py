"""k-NN in exact fractions, by trying every valid choice of the k nearest: the tests' oracle."""

from collections import Counter
from fractions import Fraction
from itertools import combinations


def exact_distance(a, b, distance):
    """A fraction that orders pairs as the distance does. For two of them it is the distance."""
    gaps = [abs(x - y) for x, y in zip(a, b, strict=True)]
    if distance == "cosine":
        dot = sum(x * y for x, y in zip(a, b, strict=True))
        return 1 - Fraction(dot * abs(dot), sum(x * x for x in a) * sum(y * y for y in b))
    if distance == "chebyshev":
        return max(gaps)
    return sum(gap ** {"manhattan": 1, "euclidean": 2, "minkowski": 3}[distance] for gap in gaps)


def choices(distances, k):
    """Every valid set of k nearest rows. The first takes tied rows in order."""
    order = sorted(range(len(distances)), key=distances.__getitem__)
    edge = distances[order[k - 1]]
    inside = [row for row in order if distances[row] < edge]
    tied = [row for row in order if distances[row] == edge]
    return [inside + list(chosen) for chosen in combinations(tied, k - len(inside))]


def exact_weights(distances, rows, kernel):
    k, near = len(rows), [distances[row] for row in rows]
    if kernel == "rectangular":
        return [Fraction(1)] * k
    if kernel == "inv_floor":
        return [1 / max(d, Fraction(1, 1000)) for d in near]
    if kernel == "rank":
        return [Fraction(sum(k - i for i in range(k) if near[i] == d), near.count(d)) for d in near]
    h = sorted(distances)[k] if k < len(distances) else 2 * near[-1]
    edge = Fraction(1, 10**6)
    u = [min(max(d / h if h else 0, edge), 1 - edge) for d in near]
    return [{"triangular": 1 - x, "inv": 1 / x, "biweight": (1 - x * x) ** 2}[kernel] for x in u]


def tally(distances, labels, rows, kernel):
    totals = Counter()
    for row, weight in zip(rows, exact_weights(distances, rows, kernel), strict=True):
        totals[labels[row]] += weight
    return totals


def leaders(totals):
    most = max(totals.values())
    return {label for label, total in totals.items() if most - total <= most / 10**9}


def exact_vote(distances, labels, k, kernel, distance_ties, vote_ties="nearest"):
    """(winner, each label's share, ambiguous). Sharing a place is the mean over every choice."""
    every = choices(distances, k)
    tallies = [tally(distances, labels, rows, kernel) for rows in every]
    ambiguous = len(set().union(*map(leaders, tallies))) > 1
    if distance_ties == "first":
        every, tallies = every[:1], tallies[:1]
    totals = sum(tallies, Counter())
    voters = [row for rows in every for row in rows if labels[row] in leaders(totals)]
    if vote_ties == "label":
        winner = min(leaders(totals))
    elif distance_ties == "first":
        winner = labels[voters[0]]
    else:
        winner = min((distances[row], labels[row]) for row in voters)[1]
    return winner, {label: total / totals.total() for label, total in totals.items()}, ambiguous
