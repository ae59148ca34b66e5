"""Predictions worked out in tables, as a hand solution sets them down."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.data.cells import as_text, cell_text, listing, quote
from knnlab.data.columns import matching
from knnlab.data.labels import label_order
from knnlab.data.preparation import DefaultPreparation
from knnlab.data.queries import Schema, load_queries
from knnlab.data.table import Table
from knnlab.data.truths import truths_in
from knnlab.experiments.grid import values_of_k
from knnlab.experiments.predict import Predictor, fit
from knnlab.experiments.summary import Figures, matrix_figures
from knnlab.knn.explain import Explanation
from knnlab.knn.explain import explain as explain_vote
from knnlab.knn.metrics import confusion_matrix, number_scores
from knnlab.messages import InputError, notify

MOST_LISTED = 30  # with more examples than this, only the neighbours are listed
MOST_TIED = 8


class Tables(list[Figures]):
    """A list of tables that prints as one page."""

    def __repr__(self) -> str:
        return "\n\n".join(map(str, self))


def explain(train: Any, queries: Any, labels: Any = None, **options: Any) -> Tables:
    """The tables of a hand solution: distances, neighbours, their labels and the verdict.

    It takes the options of `predict`, and `k` may be several. With a weighted kernel, a table of
    the votes comes before the verdict. Queries that bring their label are scored.

    >>> print(explain([[1], [2], [9]], [[0]], ["b", "a", "a"], k=[1, 2], scale="none")[-1])
    Verdict
      query  k = 1       k = 2
      q1         b  ? (a or b)
    """
    ks = values_of_k(options.pop("k")) if options.get("k") is not None else []
    predictor = fit(train, labels, **options | ({"k": ks[-1]} if ks else {}))
    if predictor.preparation.origin.any():
        notify("These distances are after scaling. For the values as given, use --scale none.")
    if categories := Schema.of(predictor.training).categories:
        names = listing(categories, 5)
        notify(f"Each level of {names} is a 0/1 column, so a mismatch differs in two columns.")
    return Tables(_worked(predictor, queries, ks or [predictor.settings.k]))


def _worked(predictor: Predictor, queries: Any, ks: list[int]) -> list[Figures]:
    given, features = load_queries(queries, predictor.training)
    if len(features) > limits.MAX_EXPLAINED_QUERIES:
        raise InputError(
            f"Worked tables are for {limits.MAX_EXPLAINED_QUERIES} queries at most, but there are "
            f"{len(features):,}. Give fewer."
        )
    predictor.preparation.notify_unseen(features)
    _notify_of_gaps(predictor, features)
    exercise = Exercise(predictor, features, *_names(predictor, given))
    votes = [exercise.explanations(k) for k in ks]

    def table(title: str, cell: Callable[[Explanation, int], str]) -> Figures:
        cells = [[cell(vote, k) for vote in at_k] for k, at_k in zip(ks, votes, strict=True)]
        lines = [list(line) for line in zip(exercise.queries, *cells, strict=True)]
        return Figures(title, ["query", *(f"k = {k}" for k in ks)], lines)

    weighted = predictor.settings.kernel != "rectangular"
    return [
        exercise.distances(votes[-1]),
        table("Neighbours", lambda vote, k: _seated(vote, k, exercise.examples)),
        table("Their labels", lambda vote, k: _seated(vote, k, exercise.labels)),
        *([table("Weighted votes", lambda vote, k: exercise.tally(vote))] if weighted else []),
        table(
            "Verdict" if exercise.classes else "Verdict: the mean",
            lambda vote, k: exercise.verdict(vote),
        ),
        *_scores(exercise, truths_in(given, predictor.training), ks),
    ]


def _notify_of_gaps(predictor: Predictor, features: pd.DataFrame) -> None:
    if isinstance(preparation := predictor.preparation, DefaultPreparation):
        for name, median in zip(preparation.numbers, preparation.median, strict=True):
            if predictor.training.features[name].hasnans or features[name].hasnans:
                notify(f"A gap in {quote(name)} takes the examples' median, {_short(median)}.")


def _scores(exercise: "Exercise", truths: list[Any], ks: list[int]) -> Iterator[Figures]:
    """For the queries that bring their label: a confusion matrix for each k, or their errors."""
    known = [at for at, truth in enumerate(truths) if truth is not None]
    if not known:
        return
    points, observed = exercise.points[known], [truths[at] for at in known]
    votes = {k: exercise.voters.predict(points, replace(exercise.settings, k=k)) for k in ks}
    if not exercise.classes:
        found = [number_scores(np.array(observed), one.predicted) for one in votes.values()]
        rows = [[name, *(_short(float(at[name])) for at in found)] for name in ("rmse", "mae")]
        yield Figures("Errors", ["metric", *(f"k = {k}" for k in ks)], rows)
        return
    classes = sorted({*exercise.known_classes, *observed}, key=label_order)
    for k, one in votes.items():
        predicted = [exercise.known_classes[code] for code in one.predicted]
        sides = [np.array(list(map(classes.index, side))) for side in (observed, predicted)]
        settled = [
            f"{exercise.queries[known[at]]} counts as {cell_text(predicted[at])}"
            for at in np.flatnonzero(one.ambiguous)
        ]
        ties = f" (by the tie rules, {', '.join(settled)})" if settled else ""
        matrix = confusion_matrix(sides[0], sides[1], len(classes))
        yield matrix_figures(f"Confusion matrix at k = {k}{ties}", matrix, classes)


def _names(predictor: Predictor, queries: Table) -> tuple[list[str], list[str]]:
    """What the examples and the queries are called: e1 and q1, unless the table names its rows."""
    dataset, train = predictor.prepared.dataset, predictor.prepared.split.train
    examples = pd.Series([f"e{row}" for row in dataset.rows[train].tolist()])
    asked = pd.Series([f"q{place + 1}" for place in range(len(queries))])
    if name := dataset.name_column:
        examples = dataset.others[name].iloc[train].reset_index(drop=True).fillna(examples)
        if own := matching(name, queries.columns):
            asked = as_text(queries.cells[own]).fillna(asked)
    return examples.tolist(), asked.tolist()


class Exercise:
    """The examples and queries of one exercise, with the names that its tables give them."""

    def __init__(
        self, predictor: Predictor, features: pd.DataFrame, examples: list[str], queries: list[str]
    ) -> None:
        self.voters, self.settings = predictor.voters, predictor.settings
        self.points = predictor.preparation.transform(features)
        self.examples, self.queries = examples, queries
        self.known_classes = [] if predictor.classes is None else predictor.classes.tolist()
        self.classes = list(map(cell_text, self.known_classes))
        codes = self.voters.ballots.labels.tolist()
        self.labels = [self.classes[code] if self.classes else _short(code) for code in codes]

    def explanations(self, k: int) -> list[Explanation]:
        settings = replace(self.settings, k=k)
        found = {
            query: explain_vote(self.voters, block, at, settings)
            for block in self.voters.index.search(self.points, k)
            for at, query in enumerate(block.queries.tolist())
        }
        return [found[query] for query in sorted(found)]

    def distances(self, widest: list[Explanation]) -> Figures:
        everyone = len(self.examples) <= MOST_LISTED
        votes = self.explanations(len(self.examples)) if everyone else widest
        cells = [
            dict(zip(one.rows.tolist(), map(_short, one.distances), strict=True)) for one in votes
        ]
        lines = [
            [self.examples[row], self.labels[row], *(column.get(row, "") for column in cells)]
            for row in sorted(set[int]().union(*cells))
        ]
        title = f"Distances ({self.settings.distance})" + ("" if everyone else " to the neighbours")
        return Figures(title, ["example", "label", *self.queries], lines)

    def tally(self, vote: Explanation) -> str:
        if not self.classes:
            weights = zip(vote.rows, vote.weights * vote.shares, strict=True)
            return ", ".join(f"{self.examples[row]}: {_short(by)}" for row, by in weights if by)
        totals = zip(self.classes, vote.tally, strict=True)
        return ", ".join(f"{name}: {_short(total)}" for name, total in totals if total)

    def verdict(self, vote: Explanation) -> str:
        if not self.classes:
            labels = self.voters.ballots.labels[vote.rows]
            mean = _short(np.average(labels, weights=vote.weights * vote.shares))
            if (vote.shares == 1).all():
                return mean
            return f"{mean} ({'the tied share' if vote.shares.all() else 'earlier rows first'})"
        names = [self.classes[code] for code in vote.contenders]
        return names[0] if len(names) == 1 else f"? ({' or '.join(names)})"


def _seated(vote: Explanation, k: int, names: list[str]) -> str:
    """Those who have a place for certain, then those who are tied for the places left."""
    named = [names[row] for row in vote.rows.tolist()]
    if len(named) == k:
        return ", ".join(named)
    certain = int((vote.distances < vote.distances[-1]).sum())
    tied = named[certain:]
    more = f" and {len(tied) - MOST_TIED:,} more" if len(tied) > MOST_TIED else ""
    return ", ".join([*named[:certain], f"{k - certain} of ({', '.join(tied[:MOST_TIED])}{more})"])


def _short(value: float) -> str:
    return f"{value:.6g}"
