"""What `tune` found, in words and small tables. The terminal and the report both show these."""

import numpy as np
import pandas as pd

from knnlab.arrays import Ints
from knnlab.data.cells import cell_text, counted, quote
from knnlab.experiments.summary import Figures, mean_score, missed_classes, number
from knnlab.experiments.tuning.outcome import Tuning
from knnlab.knn.equality import reaches
from knnlab.knn.metrics import confusion_matrix

MOST_COLUMNS_SHOWN = 25
RECALLS = (0.25, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def answer(found: Tuning) -> str:
    about, best = found.summary, found.best
    metric = about["metric"]
    guess = "commonest class" if about["classes"] else "mean"
    beside = [about["choose_threshold"] if about["choose_threshold"] in found.test else "accuracy"]
    if best.threshold is not None and not about["choose_threshold"]:
        beside = ["recall", "precision"]  # a cut-off of your own trades accuracy for these
    shown = [name for name in dict.fromkeys([metric, *beside]) if name in found.test]
    ours, theirs = (_listed(shown, scores) for scores in (found.test, found.baseline))
    distance = best.distance + (f" (p = {best.p:g})" if best.p else "")
    extras = ["weighted columns"] if len(found.weights) else []
    if best.threshold is not None:
        extras.append(f"a cut-off of {number(best.threshold)} for {cell_text(about['positive'])}")
    also = f", with {' and '.join(extras)}," if extras else ""
    return (
        f"k = {best.k}, the {best.kernel} kernel and the {distance} distance{also} give {ours} "
        f"on {counted(about['test_rows'], 'test row')}. Always guessing the {guess} gives {theirs}."
    ) + _neglect(found)


def _listed(names: list[str], scores: dict[str, float]) -> str:
    *others, last = (f"{name} {number(scores[name])}" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def notes(found: Tuning) -> list[str]:
    about, threshold = found.summary, found.best.threshold
    task = "classification" if about["classes"] else "regression"
    recipe = f", prepared by {about['recipe']}" if about["recipe"] else ""
    how = "the best" if about["select"] == "best" else "the simplest within one standard error"
    tried = len(found.results) // len(found.test)
    chosen = f"Of {tried:,} settings, {how} by {about['metric']} was chosen,"
    if tried == 1:
        chosen = "The one setting was"
    lines = [
        f"{about['data']}: {task} of {about['target']} from "
        f"{counted(len(about['features']), 'column')}{recipe}.",
        f"{chosen} cross-validated on {counted(about['training_rows'], 'training row')} "
        f"({about['resampling']}). The test rows had no part in any choice.",
        "The saved model's examples are the training rows. `knnlab refit` can give it all rows.",
    ]
    ks = found.results["k"]
    if ks.min() < found.best.k and 0.9 * ks.max() < found.best.k < about["training_rows"] / 5:
        lines.append(f"No k above {ks.max()} was tried, and one may do better. Use -k for more.")
    if about["positive"] is not None:
        lines.append(f"The positive class is {cell_text(about['positive'])}.")
    if threshold is not None:
        lines[-1] += f" It is predicted from a probability of {number(threshold)} up."
    if about["choose_threshold"]:
        lines[-1] += f" That cut-off has the best cross-validated {about['choose_threshold']}."
        lines[-1] += " The settings were compared before it was chosen, by majority vote."
    return lines


def _neglect(found: Tuning) -> str:
    """A rare class may never win a vote, however well the probabilities rank its rows."""
    classes = found.summary["classes"]
    if not classes:
        return ""
    missed, text = missed_classes(tested_matrix(found), classes)
    if missed and len(classes) == 2 and found.best.threshold is None:
        text += f" To find more, use --positive {quote(missed[0])} --choose-threshold f1."
    return f" {text}" if text else ""


def columns(found: Tuning) -> Figures:
    read = zip(*(found.summary[part] for part in ("features", "kinds", "gaps")), strict=True)
    rows = [[name, kind, f"{gaps:,}"] for name, kind, gaps in read]
    return Figures("The features", ["column", "read as", "gaps"], rows)


def recipe_steps(found: Tuning) -> Figures | None:
    rows = [
        [", ".join(f"{key} = {value}" for key, value in step.items())]
        for step in found.summary["recipe_steps"]
    ]
    return Figures("The recipe", ["steps, in order"], rows) if rows else None


def scores(found: Tuning) -> Figures:
    about = found.summary
    resamples = found.resamples
    header = ["metric", "test", "no skill", "cross-validated", "std_err"]
    rows = [
        [
            name,
            number(found.test[name]),
            number(found.baseline[name]),
            mean_score(about["cv"][name], about["cv_n"][name], resamples),
            number(about["cv_std_err"][name]),
        ]
        for name in found.test
    ]
    kept = 5 if resamples > 1 else 4
    marked = list(found.test).index(about["metric"])
    return Figures("Scores", header[:kept], [row[:kept] for row in rows], marked)


def top(found: Tuning, most: int = 10) -> Figures:
    """The best settings, and below them the chosen one if it isn't among them."""
    best, metric = found.best, found.summary["metric"]
    ranked, resamples = found.top(len(found.results)), found.resamples
    same = (
        (ranked.k == best.k) & (ranked.kernel == best.kernel) & (ranked.distance == best.distance)
    )
    chosen = int((same & (ranked.p == best.p) if best.p else same).argmax())
    places = list(dict.fromkeys([*range(min(most, len(ranked))), chosen]))
    rows = [
        [str(at + 1), str(row.k), row.kernel]
        + [row.distance + (f" p = {row.p:g}" if row.distance == "minkowski" else "")]
        + [mean_score(row.mean, row.n, resamples), number(row.std_err)]
        for at, row in zip(places, ranked.iloc[places].itertuples(), strict=True)
    ]
    header = ["rank", "k", "kernel", "distance", metric, "std_err"]
    return Figures(f"Ranked by cross-validated {metric}", header, rows, places.index(chosen))


def cut_offs(found: Tuning) -> Figures:
    """The model's cut-off, and the highest that reaches each of a few recalls."""
    points = found.curves[found.curves["rows"] == "cv"].dropna(subset="recall")
    places = np.searchsorted(points["recall"], RECALLS).tolist()
    own = None
    if found.best.threshold is not None:  # the last point that is at the cut-off or above it
        own = int(reaches(points["threshold"].to_numpy()[1:], found.best.threshold).sum())
        places.append(own)
    places = sorted({at for at in places if at < len(points)})
    rows = []
    for at, (_, point) in zip(places, points.iloc[places].iterrows(), strict=True):
        # Rounded down, so that the rows at the cut-off itself still reach it.
        threshold = (
            found.best.threshold if at == own else np.floor(point.threshold * 1e4 + 1e-9) / 1e4
        )
        f1 = point.recall and 2 * point.precision * point.recall / (point.precision + point.recall)
        rows.append(
            list(map(number, [threshold or 0, point.recall, point.precision, f1, point.fpr]))
        )
    header = ["threshold", "recall", "precision", "f1", "fpr"]
    marked = places.index(own) if own in places else None
    return Figures("Some cut-offs, cross-validated", header, rows, marked)


def weighing(found: Tuning) -> str:
    """What came of `weigh_columns`. Empty if it wasn't asked for."""
    compared, metric = found.summary["weighing"], found.summary["metric"]
    if not compared:
        return ""
    if compared["weighted"] is None:
        return "No column predicted the target better than chance would, so all weigh the same."
    both = (
        f"The best cross-validated {metric} is {number(compared['weighted'])} with weights that "
        f"each fold learned for itself, and {number(compared['equal'])} with equal weights."
    )
    if compared["kept"]:
        return f"{both} A weight multiplies a column after its preparation, and 0 leaves it out."
    return f"{both} Weights didn't help, so all columns weigh the same."


def weights(found: Tuning) -> Figures:
    shown = found.weights.head(MOST_COLUMNS_SHOWN)
    rows = [[name, f"{weight:g}"] for name, weight in shown.to_numpy()]
    return Figures(_first("Column weights", found.weights), ["column", "weight"], rows)


def shuffling(found: Tuning) -> str:
    first, side = found.importance.iloc[0], found.summary["importance_on"]
    text = (
        f"How much worse {first.metric} gets on {counted(first.rows, f'{side} row')} when a column "
        f"is shuffled: the mean of {counted(first.shuffles, 'shuffle')}, and their standard "
        "deviation. Columns that say the same thing cover for each other."
    )
    if side == "training":
        text += " Each training row finds itself, which inflates these."
    return text


def importance(found: Tuning) -> Figures:
    shown = found.importance.head(MOST_COLUMNS_SHOWN)
    rows = [[row.column, number(row.importance), number(row.std_dev)] for row in shown.itertuples()]
    title = _first(f"Importance, in {found.summary['metric']}", found.importance)
    return Figures(title, ["column", "importance", "std_dev"], rows)


def _first(title: str, frame: pd.DataFrame) -> str:
    more = len(frame) > MOST_COLUMNS_SHOWN
    return f"{title}: the first {MOST_COLUMNS_SHOWN} of {len(frame):,}" if more else title


def tested_matrix(found: Tuning) -> Ints:
    """The confusion matrix of the test rows."""
    classes = pd.Index(found.summary["classes"])
    sides = (classes.get_indexer(found.test_predictions[at]) for at in ("observed", "prediction"))
    observed, predicted = sides
    return confusion_matrix(observed, predicted, len(classes))
