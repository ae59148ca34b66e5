"""How the queries did at one tick: the labels that they chose, beside their truths."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from operator import is_
from typing import Any

import numpy as np
from mesa import Agent

from knnlab.agents.view import View
from knnlab.knn import metrics
from knnlab.knn.votes import Votes
from knnlab.messages import InputError, notify


class Outcome:
    """The queries that have both a label and a truth, as arrays for the metrics.

    Attributes:
        classes: The data's, and then any label that a rule of your own invented, such as "?".
        observed: Each query's truth, as its place in `classes` or as a number.
        votes: What each one predicted, and how sure it was.
    """

    def __init__(self, view: View) -> None:
        queries, census = view.census.queries, view.census
        labels, truths = [query.label for query in queries], [query.truth for query in queries]
        if not all(map(is_, labels, view.winners.values())):  # some query has a rule of its own
            _check_votes(labels)

        self.queries, self.unlabelled = len(labels), labels.count(None)
        usual = view.votes
        if self.unlabelled or None in truths:
            scored = [at for at in range(len(labels)) if None not in (labels[at], truths[at])]
            labels, truths = [labels[at] for at in scored], [truths[at] for at in scored]
            usual = usual[scored]

        if census.classes:
            invented = sorted(set(labels) - set(census.classes), key=str)
            census = replace(census, classes=census.classes + invented)
        self.classes, self.positive = census.classes, census.positive
        self.observed = census.codes(truths)
        self.votes = _overruled(usual, census.codes(labels), len(self.classes))

    def notify_of_unlabelled(self) -> None:
        if self.unlabelled:
            notify(
                f"{self.unlabelled} of the {self.queries} queries have no label, so the scores "
                "leave them out. Does every path through your vote end with return?"
            )

    @cached_property
    def scores(self) -> dict[str, float]:
        found = metrics.scores(self.observed, self.votes, self.positive)
        return {name: float(value) for name, value in found.items()}


def _overruled(usual: Votes, chosen: np.ndarray, classes: int) -> Votes:
    """The usual votes, with the queries' own choices. One that differs is taken to be sure."""
    probabilities, differs = usual.probabilities, chosen != usual.predicted
    if classes and differs.any():
        probabilities = np.pad(probabilities, [(0, 0), (0, classes - probabilities.shape[1])])
        probabilities[differs] = np.eye(classes)[chosen[differs]]
    return Votes(chosen, probabilities, usual.ambiguous)


def _check_votes(labels: list[Any]) -> None:
    for label in labels:
        if isinstance(label, Agent | tuple) or not isinstance(label, Hashable):
            kind = type(label).__name__
            raise InputError(f"vote must return one label, such as example.label, not this {kind}.")
