"""The monitors: the confusion matrix and the metrics, at the current tick."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlab.arrays import Ints
from knnlab.experiments.summary import number
from knnlab.knn import metrics
from knnlab.model import KNNModel
from knnlab.page.state.inks import Ink, Inks
from knnlab.page.state.markup import brief, render
from knnlab.page.state.roll import Roll

MOST_CLASSES = 12  # with more, a list of the largest errors takes the matrix's place
MOST_ERRORS = 8
MOST_VERDICTS = 8


@dataclass(frozen=True)
class Cell:
    """`shade` runs from 0 to 1 with the cell's share of its row."""

    observed: Any
    predicted: Any
    count: int
    shade: float
    lit: bool = False

    @property
    def words(self) -> str:
        return f"observed {brief(self.observed)}, predicted {brief(self.predicted)}"


@dataclass(frozen=True)
class Matrix:
    """A row of cells for each ink. With too many classes there are no inks, and one row."""

    inks: list[Ink]
    rows: list[list[Cell]]

    @classmethod
    def of(cls, counts: Ints, classes: list[Any], inks: list[Ink], lit: object = None) -> "Matrix":
        # The root makes a few errors visible beside many right answers.
        shades = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1)).round(2)

        def cell(row: int, column: int) -> Cell:
            pair = classes[row], classes[column]
            return Cell(*pair, int(counts[row, column]), float(shades[row, column]), pair == lit)

        each = range(len(classes))
        if len(classes) <= MOST_CLASSES:
            return cls(inks, [[cell(row, column) for column in each] for row in each])
        errors = (counts - np.diag(np.diag(counts))).ravel()
        largest = np.argsort(-errors, kind="stable")[:MOST_ERRORS].tolist()
        return cls([], [[cell(*divmod(at, len(classes))) for at in largest if errors[at]]])


def matrix_of(model: KNNModel, inks: Inks, lit: object) -> Matrix | None:
    if not (classes := model.classes):
        return None
    return Matrix.of(
        model.confusion_matrix, classes, [inks.all[at] for at in inks.places(classes)], lit
    )


def has_no_truths(model: KNNModel) -> bool:
    queries = model.space.breeds()[1]
    return bool(queries) and all(query.truth is None for query in queries)


def verdicts(roll: Roll, inks: Inks) -> str:
    """With nothing to score, a table of what the queries say takes the monitors' place."""
    if not has_no_truths(roll.model):
        return ""
    queries = roll.model.space.breeds()[1]
    names = roll.names(queries[:MOST_VERDICTS])
    rows = [(name, inks.of(one.label), one) for name, one in zip(names, queries, strict=False)]
    return render("verdicts.html", rows=rows, more=len(queries) - len(rows), voted=inks.classes)


def monitors(model: KNNModel) -> list[tuple[str, str]]:
    """Each metric's name and value. Ambiguous predictions are counted."""
    if not model.known_classes:
        return [(name, number(getattr(model, name))) for name in metrics.REGRESSION]
    names = [name for name in metrics.CLASSIFICATION if name != "ambiguous"]
    counts = [("wrong", f"{model.count_wrong:,}"), ("ambiguous", f"{model.count_ambiguous:,}")]
    return [(name, number(getattr(model, name))) for name in names] + counts
