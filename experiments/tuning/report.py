"""The report of `tune`. It leads with the answer, and then shows how that was reached."""

from collections.abc import Iterator

from knnlab.experiments.plots import confusion
from knnlab.experiments.report import Section, page
from knnlab.experiments.summary import MOST_CLASSES_SHOWN, matrix_figures
from knnlab.experiments.tuning import plots, words
from knnlab.experiments.tuning.outcome import Tuning


def tuning_report(found: Tuning) -> str:
    title = f"Predicting {found.summary['target']} with k-NN"
    notes = words.notes(found) + found.summary["notices"]
    return page(title, words.answer(found), notes, list(_sections(found)))


def _sections(found: Tuning) -> Iterator[Section]:
    yield Section("The chosen setting", tables=(words.scores(found),))
    panels = filter(None, [plots.chosen_metric(found), plots.other_metrics(found)])
    text = (
        "Cross-validated means, with bars of one standard error each way. A small k follows the "
        "noise, and a large one blurs the pattern. The ring is the chosen setting."
    )
    if found.summary["choose_threshold"]:
        text += " The cut-off was chosen afterwards. Its effect is under the ROC curve, below."
    yield Section("Each metric against k", text, tuple(panels))
    yield Section("The best settings", tables=(words.top(found),))
    if len(found.weights):
        bars = plots.bars(found.weights["column"], found.weights["weight"], "weight")
        yield Section("Column weights", words.weighing(found), (bars,), (words.weights(found),))
    elif words.weighing(found):
        yield Section("Column weights", words.weighing(found))
    if len(rows := found.importance):
        label = f"worsening of {found.summary['metric']}"
        bars = plots.bars(rows["column"], rows["importance"], label, rows["std_dev"])
        yield Section("Importance", words.shuffling(found), (bars,), (words.importance(found),))
    yield from _test_sections(found)
    yield Section(
        "The data", tables=tuple(filter(None, [words.columns(found), words.recipe_steps(found)]))
    )


def _test_sections(found: Tuning) -> Iterator[Section]:
    classes = found.summary["classes"]
    if not classes:
        text = "Each point is a test row. On the dashed line, the prediction is exact."
        yield Section(
            "Predicted against observed", text, (plots.predicted_against_observed(found),)
        )
        return
    matrix = words.tested_matrix(found)
    too_many = len(classes) > MOST_CLASSES_SHOWN
    errors = (matrix_figures("The matrix", matrix, classes),) if too_many else ()
    text = "The test rows, by their observed class and the predicted one."
    yield Section("Confusion matrix", text, (confusion(matrix, classes),), errors)
    if len(found.curves):
        text = "A lower cut-off finds more of the positive rows, and raises more false alarms."
        curves = plots.curve(found, "fpr", "recall"), plots.curve(found, "recall", "precision")
        yield Section("ROC and precision-recall curves", text, curves, (words.cut_offs(found),))
