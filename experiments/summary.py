"""A sweep in words and small tables. The terminal and the report both show these."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.cells import cell_len

from knnlab.arrays import Ints
from knnlab.data.cells import cell_text, counted, listing, quote
from knnlab.data.resampling import Split
from knnlab.experiments.grid import describe
from knnlab.experiments.results import Sweep
from knnlab.experiments.selection import standing, summarised
from knnlab.knn.equality import reaches

SHOWN_BY_K = ("accuracy", "kappa", "roc_auc", "ambiguous", "rmse", "mae", "rsq")
MOST_CLASSES_SHOWN = 30


@dataclass(frozen=True)
class Figures:
    """A small table of text. The first column names the rows. `marked` is a row to stress."""

    title: str
    header: list[str]
    rows: list[list[str]]
    marked: int | None = None

    def __str__(self) -> str:
        """The table in full, however narrow the terminal."""
        rows = [[" ".join(cell.split()) for cell in row] for row in [self.header, *self.rows]]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        lines = [self.title]
        for at, row in enumerate(rows):
            pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
            cells = [row[0] + pads[0], *map(str.__add__, pads[1:], row[1:])]
            lines.append("  " + "  ".join(cells) + ("  <- chosen" if at - 1 == self.marked else ""))
        return "\n".join(lines)


def number(value: float, places: int = 4) -> str:
    """A score as people read it.

    >>> [number(value) for value in (0.96666, 45318.18, 0.0000123, float("nan"))]
    ['0.9667', '45,318.2', '1.23e-05', 'undefined']
    """
    if math.isnan(value):
        return "undefined"
    if abs(value) < 1e-15:  # all that rounding leaves of 0
        value = 0.0
    if value and not 1e-3 <= abs(value) < 1e12:
        return f"{value:.3g}"
    return f"{value:,.{1 if abs(value) >= 100 else 2 if abs(value) >= 10 else places}f}"


def mean_score(mean: float, count: int, resamples: int) -> str:
    """A mean over resamples, which says so if some of them had no score.

    >>> mean_score(1.0, 3, resamples=10)
    '1.0000 (3 of 10)'
    """
    return number(mean) + (f" ({count} of {resamples})" if 0 < count < resamples else "")


def resampling(splits: list[Split]) -> str:
    repeats = splits[-1].repeat + 1
    if splits[0].loo:
        words = "leave-one-out"
    elif len(splits) == repeats:
        words = f"{len(splits[0].test):,} rows held out"
    else:
        words = f"{len(splits) // repeats} folds"
    return words + (f", {repeats} repeats" if repeats > 1 else "")


def setting(found: Sweep) -> str:
    """The data, the resampling and the settings that don't vary."""
    dataset, best = found.dataset, found.best
    splits = found.study.problem.splits
    words, rows = [resampling(splits)], len(np.union1d(splits[0].train, splits[0].test))
    if len({one.search_key for one in found.grid}) == 1:
        words.append(f"{best.distance} distance" + (f" with p = {best.p:g}" if best.p else ""))
    if len({one.kernel for one in found.grid}) == 1:
        words.append(f"{best.kernel} kernel")
    if (scale := found.study.problem.preparer.scale) != "standard":
        words.append(f"scale {scale}")
    if best.threshold is not None:
        words.append(f"threshold {best.threshold:g}")
    return (
        f"{dataset.name}: {dataset.task} of {dataset.target} from "
        f"{counted(dataset.features.shape[1], 'column')} and {counted(rows, 'row')}; "
        f"{'; '.join(words)}."
    )


def verdict(found: Sweep) -> str:
    metric = found.study.metric
    mean, std_err, _ = (of[found.best_place] for of in summarised(found.scores_of(metric)))
    lead = "Best" if found.study.select == "best" else "Simplest within one standard error"
    spread = "" if math.isnan(std_err) else f" (standard error {number(std_err)})"
    return f"{lead}: {describe(found.best, found.grid)}, with {metric} {number(mean)}{spread}."


def remarks(found: Sweep) -> list[str]:
    """What else to know of the best setting."""
    return [*(_of_classes(found) if found.classes else []), *_of_the_choice(found)]


def _of_the_choice(found: Sweep) -> list[str]:
    metric, lines = found.study.metric, []
    mean, _, count = summarised(found.scores_of(metric))
    merits = standing(mean, count, metric)
    level = [found.grid[at].k for at in np.flatnonzero(reaches(merits, merits.max()))]
    if found.study.select == "best" and (smaller := sorted(set(level) - {found.best.k})):
        some = ", ".join(map(str, smaller[:5])) + (" and more" if len(smaller) > 5 else "")
        lines.append(f"k = {some} scored the same. A tie goes to the larger k.")
    if count.min() < count.max():
        lines.append(
            f"Some settings have no {metric} on some resamples. Only those that have it on "
            f"{count.max()} could be chosen."
        )
    return lines


def _of_classes(found: Sweep) -> list[str]:
    lines = ["No two classes were confused."]
    if pair := found.most_confused():
        first, second, count = pair
        lines = [
            f"Most confused: {cell_text(first)} and {cell_text(second)}, {counted(count, 'time')}."
        ]
    ambiguous, total = found.ambiguous[found.best_place], found.study.predictions
    lines.append(f"Ambiguous: {ambiguous:,} of {counted(total, 'prediction')}.")
    positive = found.dataset.positive_class
    if positive is not None:
        lines.append(f"The positive class is {cell_text(positive)}.")
    matrix = found.confusion_matrix()
    missed, text = missed_classes(matrix, found.classes)
    if missed:
        guess = number(matrix.sum(axis=1).max() / matrix.sum())
        lines.append(f"{text} Always guessing the commonest class has accuracy {guess}.")
    if missed and positive is not None and positive not in missed:
        lines.append(f"For the recall, f1 and threshold of {quote(missed[0])}, use --positive.")
    return lines


def missed_classes(matrix: Ints, classes: list[Any]) -> tuple[list[Any], str]:
    """The classes that a model neglects, and a sentence about them. Both are empty if none is."""
    observed, right = matrix.sum(axis=1), matrix.diagonal()
    if len(classes) != 2:
        never = [classes[at] for at in np.flatnonzero((observed > 0) & (matrix.sum(axis=0) == 0))]
        text = f"No row was predicted as {listing(never)}, so precision is the mean of the others."
        return never, text if never else ""
    rarer = int(observed.argmin())
    if 2 * right[rarer] >= observed[rarer]:
        return [], ""
    rows = f"{right[rarer]:,} of the {observed[rarer]:,} rows"
    return [classes[rarer]], f"The model finds {rows} of {quote(classes[rarer])}."


def scores_by_k(found: Sweep) -> Figures:
    metric, grid = found.study.metric, found.grid
    mean, std_err, count = summarised(found.scores)
    lines = {one.all_but_k: one for one in grid}
    columns = {"k": [str(one.k) for one in grid]}
    if len(lines) > 1:
        words = {key: describe(one, lines.values(), with_k=False) for key, one in lines.items()}
        columns["setting"] = [words[one.all_but_k] for one in grid]
    for name in dict.fromkeys([metric, *SHOWN_BY_K]):
        if name in found.metrics:
            at = found.metrics.index(name)
            pairs = zip(mean[:, at], count[:, at], strict=True)
            columns[name] = [mean_score(*pair, len(found.scores)) for pair in pairs]
        if name == metric and len(found.scores) > 1:
            columns["std_err"] = list(map(number, std_err[:, found.metrics.index(name)]))
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Figures("Scores by k", list(columns), rows, marked=found.best_place)


def best_metrics(found: Sweep) -> Figures:
    columns = (of.tolist() for of in summarised(found.scores[:, found.best_place]))
    rows = [
        [name, number(mean), number(std_err), str(count)]
        for name, mean, std_err, count in zip(found.metrics, *columns, strict=True)
    ]
    kept = 4 if len(found.scores) > 1 else 2
    title = f"Metrics at {describe(found.best, found.grid)}"
    return Figures(title, ["metric", "mean", "std_err", "n"][:kept], [row[:kept] for row in rows])


def matrix_figures(title: str, matrix: Ints, classes: list[Any]) -> Figures:
    """A confusion matrix. With too many classes to lay out, its largest errors."""
    names = [cell_text(label) for label in classes]
    if len(names) <= MOST_CLASSES_SHOWN:
        rows = [[name, *map(str, row)] for name, row in zip(names, matrix.tolist(), strict=True)]
        return Figures(title, ["observed \\ predicted", *names], rows)
    errors = [
        (int(matrix[row, column]), names[row], names[column])
        for row, column in zip(*matrix.nonzero(), strict=True)
        if row != column
    ]
    largest = sorted(errors, key=lambda error: -error[0])[:10]
    rows = [[observed, predicted, str(count)] for count, observed, predicted in largest]
    return Figures(f"{title}: its largest errors", ["observed", "predicted", "count"], rows)


def best_matrix(found: Sweep) -> Figures:
    title = f"Confusion matrix at {describe(found.best, found.grid)}"
    return matrix_figures(title, found.confusion_matrix(), found.classes)


def wins(found: Sweep) -> Figures | None:
    """How often each setting won, if there were repeats."""
    repeats = found.study.problem.splits[-1].repeat + 1
    if repeats == 1:
        return None
    rows = [[describe(one, found.grid), str(count)] for one, count in found.wins.items()]
    return Figures(f"How often each k won, in {repeats} repeats", ["setting", "wins"], rows)
